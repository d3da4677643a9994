//! Chrome Trace Event JSON, as the PyTorch profiler and many other tools write it.
//!
//! ```text
//! container -> events -> collection (one file, by thread) -> assembly -> builder
//! ```
//!
//! Events come in any order, and a file's rank and clock may follow them. So the events of one file are collected at
//! 32 bytes a call, and go into the index before the next file is read.

mod assembly;
mod categories;
mod collection;
mod collectives;
mod container;
mod decimal;
mod event;
mod flows;
mod format;
mod grouping;
mod groups;
mod header;
mod lanes;
mod peers;
mod places;
#[cfg(not(target_family = "wasm"))]
mod ranks;
#[cfg(test)]
mod tests;
mod thread;

pub(crate) use format::Chrome;
