//! The strip that shows the whole run, from the file's own statistics or computed from its calls.

mod frames;
mod sets;
mod strip;

pub use strip::{EarlyPreview, Preview};
