//! From the files that a user brings to a [`Trace`](rankline_trace::Trace): byte sources, archives, grouping files
//! into runs, and one module per format.

mod archive;
mod damage;
mod error;
mod fields;
mod file;
mod fingerprint;
mod foreign;
mod format;
mod id_map;
mod intake;
mod mpe;
mod padding;
mod reader;
mod run;
mod store;
#[cfg(test)]
#[allow(dead_code, unused_imports, reason = "tests/formats uses the rest")]
mod testing;

mod alog;
mod clog;
mod clog2;
mod lam;
mod otf2;
mod sddf;
mod slog1;
mod slog2;
mod tau;

pub use error::{Error, Result};
pub use file::{ByteStream, File, Memory, Source};
pub use fingerprint::fingerprint;
pub use format::Records;
pub use intake::MAX_FILES;
pub use run::{Listener, Run, Unheard, find_runs};
pub use store::{MemoryStore, Sink, Store};

/// Every format that is read, in the order in which they are asked to recognise a file: magic numbers first.
const FORMATS: &[&dyn format::Format] = &[
    &lam::Lam,
    &otf2::Otf2,
    &clog2::Clog2,
    &slog2::Slog2,
    &slog1::Slog1,
    &clog::Clog,
    &sddf::Sddf,
    &alog::Alog,
    &tau::Tau,
];
