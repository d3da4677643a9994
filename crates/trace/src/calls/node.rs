//! The tree over a track's blocks. The other files of this module add the queries.

use super::block::{Block, Room, Share};
use super::sums::Total;
use crate::{Nanos, PathId, TimeRange};

#[derive(Debug, Default)]
pub struct Calls {
    pub(super) root: Option<Node>,
}

#[derive(Debug)]
pub(super) struct Node {
    /// Encloses its events and the one before them.
    pub bounds: TimeRange,
    /// No interval that ends here starts before this.
    pub first_start: Nanos,
    /// How many intervals end here.
    pub ended: u32,
    pub content: Content,
}

#[derive(Debug)]
pub(super) enum Content {
    Block(Block),
    Branch { children: Box<[Node]>, shares: Box<[Share]>, totals: Option<Box<[(PathId, Total)]>> },
}

impl Calls {
    pub fn count(&self) -> u32 {
        self.root.as_ref().map_or(0, |root| root.ended)
    }

    pub(crate) fn shift(&mut self, by: Nanos) {
        if let Some(root) = &mut self.root {
            root.shift(by);
        }
    }
}

impl Node {
    /// Encloses every interval that ends here.
    #[inline]
    pub fn reach(&self) -> TimeRange {
        TimeRange::new(self.first_start, self.bounds.end)
    }

    /// Lists every path that holds at some point here, even for no time.
    #[inline]
    pub fn shares<'a>(&'a self, room: &'a mut Room) -> &'a [Share] {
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
            Content::Branch { children, .. } => {
                for child in children {
                    child.shift(by);
                }
            }
        }
    }
}
