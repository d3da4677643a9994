//! What the formats of Argonne's MPE library have in common: ALOG, CLOG, CLOG2, SLOG-1 and SLOG-2.

mod clock;
mod colour;
mod definitions;
mod dictionary;
mod events;
mod messages;
pub(crate) mod states;
mod template;
#[cfg(test)]
mod tests;

pub(crate) use clock::Clock;
pub(crate) use colour::x11_colour;
pub(crate) use definitions::{Definition, Definitions, Fallback};
pub(crate) use dictionary::Dictionary;
pub(crate) use events::{Event, Events};
pub(crate) use messages::{MessageEnd, MessageEnds, side_of_event};
pub(crate) use states::{Evidence, State};
pub(crate) use template::Template;

/// No table of a SLOG file is read beyond this size, whatever its count says.
pub(crate) const TABLE_BYTES: u64 = 64 << 20;
