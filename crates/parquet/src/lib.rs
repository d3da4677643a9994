//! A run, or a share of its ranks, as Parquet tables. This is for the command line alone.
//!
//! ```text
//! files of one rank -> builder with an outlet -+
//!                                              +-> tables -> files in a hidden folder -> their places
//! any other run -----> whole trace ------------+
//! ```

mod counters;
mod error;
mod export;
mod folder;
mod intervals;
mod messages;
mod sorter;
mod table;
mod tables;

pub use error::Error;
pub use export::{Export, Exported};
