//! The formats of Argonne's MPE library. Where a header points to what follows, a dry run finds the offsets.

pub mod alog;
mod bytes;
pub mod clog;
pub mod clog2;
pub mod slog1;
pub mod slog2;
mod translation;
