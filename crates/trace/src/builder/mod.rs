//! Takes what a decoder reads and does the work that all formats share.

mod calls;
mod definitions;
mod draft;
mod events;
mod finish;
mod nesting;
mod stack;
mod strays;

pub use draft::Builder;
pub use events::SendId;
