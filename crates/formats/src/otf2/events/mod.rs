//! Reads one location's events. `records` is the loop, and hands each event to the file for its subject.

mod calls;
mod collectives;
mod location;
mod measurement;
mod messages;
mod records;
mod threads;

pub(super) use location::Location;
