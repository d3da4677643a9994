//! Where a trace comes from: the user's files, a sample, a web server, a link, or `rankline serve`.

mod hosted;
mod kinds;
mod samples;
mod served;

pub use hosted::{Hosted, is_loopback, site};
pub use kinds::{Files, Source, dropped_file, name_of_files};
pub use samples::SAMPLES;
pub use served::{is_served, needs_server, secret, take_secret_from_address};
