//! All that comes before a trace is on screen: taking files, loading them, and saying why that failed.

mod drop;
mod load;
mod samples;
mod screens;
mod source;

pub use drop::{DropZone, choose_files, choose_folder};
pub use samples::SAMPLES;
pub use screens::{Loading, RunChooser, Welcome};
pub use source::Source;
