//! One HTML file on one run or several, which needs no script and no network. `docs/comparing.md` describes it.
//!
//! Like a comparison, it is made from the answers of each run's engine, so the page and the command line share it.

mod charts;
mod comparison_part;
mod document;
mod exhibits;
mod markup;
mod privacy;
mod report;
mod run_part;

pub use charts::{efficiency_chart, speedup_chart};
pub use exhibits::ReportedRun;
pub use report::{MOST_BYTES, MOST_RUNS, Options, report};
