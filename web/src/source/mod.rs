//! Where a trace comes from: the user's files, a sample, a server or a link.

mod hosted;
mod kinds;
mod samples;

pub use hosted::{Hosted, is_loopback, site};
pub use kinds::{Files, Source, dropped_file, name_of_files};
pub use samples::SAMPLES;
