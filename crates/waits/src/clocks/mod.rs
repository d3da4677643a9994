//! Finds out whether the clocks of processes disagree, and how to correct them.
//!
//! The evidence is things that must happen in order: a message leaves before it arrives, a synchronous send ends after
//! its receive is posted, and nobody leaves a collective before those whom it needs have entered. Clocks that break no
//! such order are left alone.

mod bounds;
mod estimate;
mod evidence;
mod exits;

pub use estimate::estimate_clocks;
pub(crate) use evidence::{Disagreement, Evidence};
