//! `rankline serve`: the page in front of native engines.
//!
//! ```text
//! page <- WebSocket -> server <- pipes -> engine process
//! ```
//!
//! The [`Server`] is one thread that opens no trace. As the page starts a worker for each run, it starts a process for
//! each, which runs [`host_engine`]. So a crash or a lack of memory ends only that run, and its memory really goes back
//! to the system.

mod engine_process;
pub mod gate;
mod http;
pub mod limits;
mod memory;
mod pipe;
mod relay;
mod seats;
mod site;

pub use engine_process::{Disk, host_engine};
pub use http::Server;
pub use seats::Engines;
pub use site::Site;
