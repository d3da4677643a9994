//! `rankline serve`, as a server that each test starts for itself on loopback. Its processes are watched through `/proc`.
#![cfg(target_os = "linux")]

mod lifetimes;
mod page;
mod refusals;
mod server;
