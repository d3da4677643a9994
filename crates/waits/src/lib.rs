//! Who waits for whom in a trace, whose doing it is, and what a fix would gain.
//!
//! ```text
//! calls, messages, records -> matchers -> graph -> verdict, critical path, replay, steps
//! ```
//!
//! There is a matcher for each paradigm, and all give the same record of a dependency. Everything after the graph reads
//! only those records. Every step takes time linear in the trace, and comes in slices.

mod chain;
mod clocks;
mod graph;
mod matchers;
mod path;
mod replay;
mod spread;
mod steps;
mod verdict;
mod waits;

pub use clocks::estimate_clocks;
pub use waits::Waits;
