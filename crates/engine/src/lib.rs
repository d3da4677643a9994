//! An [`Engine`] holds one open trace with its caches and jobs, and answers [queries](rankline_protocol::Query).
//!
//! It knows no browser and no file system: what it needs of its surroundings is a [`Host`]. The web worker, the
//! command line and the fuzzer are such hosts. Engines share nothing, so any number can run side by side.

mod allocator;
mod answers;
mod clocked;
mod engine;
mod error;
mod host;
mod jobs;
mod opening;
mod records;
mod session;

pub use allocator::WatchedAllocator;
pub use engine::Engine;
pub use error::Error;
pub use host::{BlockingHost, Host};
pub use opening::{Contents, failure};
pub use session::Session;
