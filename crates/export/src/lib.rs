//! Results that leave Rankline.

mod csv;

pub use self::csv::write_csv;
