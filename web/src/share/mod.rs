//! Handing out links, and saying so when the open trace is an excerpt from one.

mod dialog;
mod excerpt;
mod link_field;

pub use dialog::Share;
pub use excerpt::ExcerptNotice;
pub use link_field::LinkField;
