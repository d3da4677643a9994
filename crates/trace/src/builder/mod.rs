//! Takes what a decoder reads and does the work that all formats share.

mod calls;
mod definitions;
mod draft;
mod events;
mod finish;
mod nesting;
#[cfg(not(target_family = "wasm"))]
mod outlet;
mod parts;
mod stack;
mod strays;

pub use draft::Builder;
pub use events::SendId;
#[cfg(not(target_family = "wasm"))]
pub use outlet::Outlet;
pub use parts::Renumbering;
