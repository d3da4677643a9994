//! What changed from one run to another. `docs/comparing.md` defines each figure.
//!
//! Each run has an engine of its own, perhaps in another worker, so this crate never sees a trace. It
//! [gathers](RunFigures::gather) a few answers from each, and a [`Comparison`] is pure logic over those.

mod colours;
mod comparison;
mod labels;
mod names;
mod noise;
mod run;
mod sentence;
mod tables;
mod tree;

pub use colours::shared_colours;
pub use comparison::{Comparison, Loss, Presence, Scaling};
pub use labels::{is_named_as_baseline, labels, letter};
pub use names::joined_name;
pub use run::{Ask, ProcedureFigures, RunFigures};
pub use tables::FigureRow;
pub use tree::Unfolding;
