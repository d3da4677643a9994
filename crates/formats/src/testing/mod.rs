//! What the tests of all decoders share: ways to make files, to open them, and to look at the trace.

mod inspecting;
mod opening;
mod packing;

pub use inspecting::*;
pub use opening::*;
pub use packing::*;
