//! Point-to-point messages, kept as their two ends.
//!
//! Each track lists its sends and its receives in time order. An end has its time, the number of its partner among all
//! ends of the other side, and an envelope of a few bytes. That makes about 15 bytes an end, however many different
//! peers, tags and sizes a run has.

mod cancels;
mod ends;
mod matched;
mod matching;
mod message;
mod packed_rows;

pub(crate) use cancels::Surpluses;
pub(crate) use ends::Ends;
pub use matched::Messages;
pub(crate) use matching::UnrecordedReceives;
pub use message::{Channel, Message, MessageEnd, Receipt, Side};
