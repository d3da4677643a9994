//! Writes made-up runs in each format, for the tests and the benchmark. Shares no code with the decoders.

pub mod chrome;
mod create;
pub mod lam;
pub mod mpe;
pub mod otf2;
pub mod paje;
pub mod paraver;
pub mod pytorch;
mod script;
pub mod sddf;
pub mod tau;

pub use create::{Create, Writer};
pub use script::{Event, Figures, Kind, PROCEDURES, Script};

/// Each writer, by the name that the command takes.
pub const WRITERS: &[(&str, Writer)] = &[
    ("alog", mpe::alog::write),
    ("chrome", chrome::write),
    ("clog", mpe::clog::write),
    ("clog2", mpe::clog2::write),
    ("lam", lam::write),
    ("otf2", otf2::write),
    ("paje", paje::write),
    ("paraver", paraver::write),
    ("pytorch", pytorch::write),
    ("sddf", sddf::write_binary),
    ("sddf-ascii", sddf::write_ascii),
    ("slog1", mpe::slog1::write),
    ("slog2", mpe::slog2::write),
    ("tau", tau::write),
];
