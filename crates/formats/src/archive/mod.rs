//! Archives, one layer at a time.
//!
//! Every file and member is judged by its first bytes, and only those of traces are kept. Decoders must seek, so a
//! compressed one is unpacked once into the [`Store`](crate::Store). A member of a plain tar is read in place.

mod budget;
mod codec;
mod collector;
mod contents;
mod decompressor;
pub(crate) mod kind;
mod preview;
mod tar;
mod tar_header;
mod unpack;
mod zip;
mod zip_directory;
mod zstd;

pub(crate) use budget::Budget;
pub(crate) use collector::Entry;
pub(crate) use preview::{Preview, Prospect, prospect};
pub(crate) use unpack::unpack_all;
