//! What the user is looking at ([`View`]), and the link that spells it.

mod lens;
pub mod link;
mod panels;
mod view;

pub use panels::*;
pub use view::View;
