//! A script in the terms of MPE: numbered events for the logs, and finished drawables for the SLOG files.

use crate::script::{Event, Kind, Script};

/// The logs give these in place of an event's number.
pub(super) const SEND_EVENT: i32 = -101;
pub(super) const RECEIVE_EVENT: i32 = -102;
/// The first MPE numbers a program's events from here.
const FIRST_OWN_EVENT: i32 = 500;

/// By place in [`PROCEDURES`](crate::PROCEDURES).
pub(super) const COLOURS: [&str; 6] = ["blue", "green", "orange", "SkyBlue", "purple", "maroon"];

pub(super) fn seconds(microseconds: u64) -> f64 {
    microseconds as f64 / 1e6
}

/// An event of the first MPE.
pub(super) struct OldEvent {
    pub number: i32,
    pub data: i32,
    pub text: String,
}

impl OldEvent {
    pub fn start_of(procedure: usize) -> i32 {
        FIRST_OWN_EVENT + 2 * procedure as i32
    }

    pub fn end_of(procedure: usize) -> i32 {
        Self::start_of(procedure) + 1
    }

    pub fn of(kind: Kind) -> Self {
        let bare = |number| Self { number, data: 0, text: String::new() };
        let message =
            |number, peer: u32, tag, bytes| Self { number, data: peer as i32, text: format!("{tag} {bytes}") };
        match kind {
            Kind::Enter(procedure) => bare(Self::start_of(procedure)),
            Kind::Leave { procedure, .. } => bare(Self::end_of(procedure)),
            Kind::Send { to, tag, bytes } => message(SEND_EVENT, to, tag, bytes),
            Kind::Receive { from, tag, bytes, .. } => message(RECEIVE_EVENT, from, tag, bytes),
        }
    }
}

/// A finished state or message.
pub(super) struct Drawable {
    pub start: Point,
    pub end: Point,
    pub shape: Shape,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub seconds: f64,
    pub rank: u32,
}

pub(super) enum Shape {
    State(usize),
    Arrow { tag: u8, bytes: u16 },
}

/// The drawables in the order of their ends.
pub(super) fn drawables(script: &Script) -> impl Iterator<Item = Drawable> + use<> {
    script.events().filter_map(|Event { microseconds, rank, kind }| {
        let end = Point { seconds: seconds(microseconds), rank };
        match kind {
            Kind::Leave { procedure, entered } => {
                Some(Drawable { start: Point { seconds: seconds(entered), rank }, end, shape: Shape::State(procedure) })
            }
            Kind::Receive { from, tag, bytes, sent } => {
                let start = Point { seconds: seconds(sent), rank: from };
                Some(Drawable { start, end, shape: Shape::Arrow { tag, bytes } })
            }
            Kind::Enter(_) | Kind::Send { .. } => None,
        }
    })
}
