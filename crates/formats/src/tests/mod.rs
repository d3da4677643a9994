//! Tests of what all formats share. Each decoder has its own beside it.

mod archives;
mod bringing;
mod fingerprint;
mod limits;
mod threads;
mod unrelated;
