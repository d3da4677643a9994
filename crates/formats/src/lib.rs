//! From the files that a user brings to a [`Trace`](rankline_trace::Trace): byte sources, archives, grouping files
//! into runs, and one module per format.

mod archive;
mod companions;
mod copies;
mod damage;
mod digits;
mod error;
mod fields;
mod file;
mod fingerprint;
mod foreign;
mod format;
mod id_map;
mod intake;
mod kept;
mod limits;
mod lines;
mod mpe;
mod neighbours;
mod padding;
mod parts;
mod problem;
mod read_ahead;
mod reader;
mod recognition;
mod registry;
mod run;
mod source;
mod store;
#[cfg(not(target_family = "wasm"))]
mod stream;
mod survey;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

mod alog;
mod chrome;
mod clog;
mod clog2;
mod lam;
mod otf2;
mod paje;
mod paraver;
mod sddf;
mod slog1;
mod slog2;
mod tau;

pub use companions::find_companions;
pub use error::{Error, Result};
pub use file::File;
pub use fingerprint::fingerprint;
pub use format::{HEAD_BYTES, Listener, Records, Unheard};
pub use limits::{MAX_FILES, MAX_STORED_BYTES};
pub use neighbours::Neighbours;
pub use recognition::may_hold_trace;
pub use run::Run;
pub use source::{ByteStream, Memory, Source};
pub use store::{MemoryStore, Sink, Store};
#[cfg(not(target_family = "wasm"))]
pub use stream::{Halt, Share, Stream};
pub use survey::{Found, Unreadable, find_runs};
