//! What the formats of Argonne's MPE library have in common: ALOG, CLOG, CLOG2, SLOG-1 and SLOG-2.

pub(crate) mod calls;
mod clock;
mod colour;
mod dictionary;
mod events;
mod info;
#[cfg(test)]
mod tests;

pub(crate) use clock::Clock;
pub(crate) use colour::x11_colour;
pub(crate) use dictionary::{Definition, Dictionary, Part};
pub(crate) use events::{Event, Events};
pub(crate) use info::Template;

/// No table is read beyond this size, whatever its count says.
pub(crate) const TABLE_BYTES: u64 = 64 << 20;

/// What the logs give in place of an event's number.
pub(crate) const SEND: i32 = -101;
pub(crate) const RECEIVE: i32 = -102;
