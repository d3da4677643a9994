//! What the formats of Argonne's MPE library have in common: ALOG, CLOG, CLOG2, SLOG-1 and SLOG-2.

pub(crate) mod calls;
mod clock;
mod colour;

pub(crate) use clock::Clock;
pub(crate) use colour::x11_colour;

/// No table is read beyond this size, whatever its count says.
pub(crate) const TABLE_BYTES: u64 = 64 << 20;
