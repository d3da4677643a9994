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
mod joint_totals;
mod node;
mod renumbering;
mod retiming;
mod stretches;
mod sums;
mod totals;
mod writer;

pub use block::Share;
pub use intervals::{Interval, Intervals};
pub(crate) use joint_totals::JointTotals;
pub use node::Calls;
pub use stretches::{Piece, Stretch};
pub use sums::{ProcedureTotal, Total, Totals};
pub(crate) use writer::{Scratch, Writer};
