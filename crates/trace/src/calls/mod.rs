//! One track's intervals, under an index that makes a picture cost by its pixels and a table by its rows.
//!
//! The intervals are stored as a walk over their tree. Each event of the walk is a time and the call path that holds
//! after it, so the innermost procedure is known at any point without a stack:
//!
//! ```text
//! solve  [=====================]        events  0: solve   2: solve > dot   5: solve   9: root
//! dot         [======]                  shares  solve 6, solve > dot 3
//!        0    2      5         9        totals  solve: 1 call of 9;  solve > dot: 1 call of 3
//! ```
//!
//! Events are packed 64 to a [block](block::Block), and blocks are the leaves of a tree of fan-out 8. Every node holds
//! the *shares* of its events, for painting. Large nodes also hold the *totals* of the intervals that end in them.
//!
//! Time may step back along the walk: clocks do, and so does an interval that starts before its neighbour has ended.
//! Nodes therefore carry bounds and no query assumes an order. A step back is a negative share of the caller,
//! which is just what makes exclusive time equal a call's length less its children's.

mod block;
mod intervals;
mod retiming;
mod shares;
mod totals;
mod writer;

pub use intervals::{Interval, Intervals};
pub use shares::{Share, Stretch};
pub use totals::{ProcedureTotal, Total, Totals};
pub(crate) use writer::{Scratch, Writer};

use crate::{Nanos, PathId, TimeRange};
use block::{Block, Room};

#[derive(Debug, Default)]
pub struct Calls {
    root: Option<Node>,
}

#[derive(Debug)]
struct Node {
    /// Of its events and the one before them.
    bounds: TimeRange,
    /// No interval that ends here starts before this.
    first_start: Nanos,
    /// How many intervals end here.
    ended: u32,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Block(Block),
    Branch { children: Box<[Node]>, shares: Box<[Share]>, totals: Option<Box<[(PathId, Total)]>> },
}

impl Calls {
    pub fn count(&self) -> u32 {
        self.root.as_ref().map_or(0, |root| root.ended)
    }

    pub(crate) fn shift(&mut self, by: Nanos) {
        self.root.iter_mut().for_each(|root| root.shift(by));
    }
}

impl Node {
    /// Encloses every interval that ends here.
    fn reach(&self) -> TimeRange {
        TimeRange::new(self.first_start, self.bounds.end)
    }

    /// Lists every path that holds at some point here, even for no time.
    #[inline]
    fn shares<'a>(&'a self, room: &'a mut Room) -> &'a [Share] {
        match &self.content {
            Content::Block(block) => block.shares(room),
            Content::Branch { shares, .. } => shares,
        }
    }

    fn shift(&mut self, by: Nanos) {
        self.bounds = self.bounds.shifted(by);
        self.first_start += by;
        match &mut self.content {
            Content::Block(block) => block.base += by,
            Content::Branch { children, .. } => children.iter_mut().for_each(|child| child.shift(by)),
        }
    }
}
