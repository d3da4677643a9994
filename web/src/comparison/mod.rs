//! Several runs at once. Each is an open trace with a worker of its own, so one that fails leaves the others.

mod alignment;
mod asking;
mod bars;
mod load;
mod panels;
mod report;
mod screen;
mod stack;
pub mod state;

pub use bars::{CompareAll, CompareInputs, CompareMenu, ComparisonBar};
pub use load::{add_files, follow_link};
pub use report::ReportItems;
pub use screen::ComparisonScreen;
