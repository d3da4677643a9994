//! Links: keeping the address in step with the view, opening what a link names, and the dialog that hands links out.

mod address;
mod dialog;
mod follow;
mod hosted;
mod screens;

pub use address::{go_back, keep_address};
pub use dialog::Share;
pub use hosted::{Hosted, UrlField};
pub use screens::{Awaiting, LinkNotice};
