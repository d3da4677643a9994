//! Results that leave Rankline.

mod chrome;
mod csv;
pub mod excerpt;
mod trace_events;

pub use self::csv::{RecordsCsv, write_csv};
pub use chrome::write_chrome;
