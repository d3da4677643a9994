//! Results that leave Rankline.

mod chrome;
mod csv;

pub use self::csv::write_csv;
pub use chrome::write_chrome;
