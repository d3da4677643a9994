//! What the user is looking at ([`View`]), the link that spells it, and the worker's questions and answers.

mod colouring;
mod diagnosis;
mod focus;
pub mod link;
mod outline;
mod panels;
pub mod protocol;
pub mod questions;
mod scope;
mod search;
pub mod table;
mod timeline;
pub mod units;
mod view;
mod wait_tables;

pub use colouring::Colouring;
pub use focus::Focus;
pub use outline::{Outline, TrackOutline};
pub use panels::*;
pub use scope::{Scope, TrackFilter};
pub use search::Search;
pub use timeline::*;
pub use view::{Lens, NARROWEST, View};
pub use wait_tables::WaitList;

/// zlib's CRC-32. The quicker ways to it take a table of 16 kB, which the page would have to download.
const CRC: crc::Crc<u32, crc::NoTable> = crc::Crc::<u32, crc::NoTable>::new(&crc::CRC_32_ISO_HDLC);
