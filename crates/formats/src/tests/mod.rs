//! Tests of what all formats share. Each decoder has its own beside it.

mod archives;
mod bringing;
mod fingerprint;
mod limits;
mod slow_files;
mod threads;
mod unrelated;
