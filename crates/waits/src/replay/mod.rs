//! Replays a run's dependencies with some of its work made shorter.
//!
//! A replay keeps what each track does and the order in which it does it, and the time that a call takes once its
//! partners have come. Only the waits are worked out anew, so a change that merely moves a wait gains nothing.

mod changes;
mod gain;
mod history;
mod ramp;
mod run;

pub(crate) use changes::time_saved;
pub(crate) use gain::{Fix, gain};
