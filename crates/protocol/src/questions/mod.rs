//! The questions and their answers, with one module for each part of the page. [`Query`](crate::Query) pairs them.

mod charts;
pub mod chrome;
pub mod comparing;
mod details;
pub mod devices;
pub mod path;
pub mod picture;
mod preview;
pub mod processes;
mod records;
mod search;
mod share;
pub mod steps;
pub mod stopped;
mod summary;
mod tables;
pub mod waits;

pub use crate::outline::OutlineQuestion;
pub use charts::*;
pub use details::*;
pub use preview::*;
pub use records::*;
pub use search::*;
pub use share::*;
pub use summary::*;
pub use tables::*;
