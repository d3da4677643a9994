//! The panels under the timeline. Only the open one exists, so only it asks the worker.

mod about;
mod call_tree;
mod cursor;
mod devices;
mod durations;
mod messages;
mod path;
mod procedures;
mod ranks;
mod records;
mod steps;
mod tabs;
mod waits;

pub use tabs::Panels;
pub use waits::CallWaits;
