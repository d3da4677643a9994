//! Takes what a decoder reads and does the work that all formats share.

mod calls;
mod definitions;
mod draft;
mod events;
mod finish;
mod nesting;
mod parts;
mod stack;
mod strays;

pub use draft::Builder;
pub use events::SendId;
pub use parts::Renumbering;
