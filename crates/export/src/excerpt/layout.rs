//! An excerpt as it is stored, in `postcard`'s encoding. Links hold this, so no field may move or change its meaning.
//! Bytes after the last field are passed over, so a later part can go there and be read only if it is present.
//!
//! Like values stand together in columns, and most are small steps from the one before, because that deflates best.
//! A number that stands for a text is its place in [`Excerpt::texts`].

use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Excerpt {
    /// The length of the whole run.
    pub span: Nanos,
    pub start: Nanos,
    pub end: Nanos,
    /// The move nearest to the start, from which every track's walk sets out.
    pub base: Nanos,
    /// The nanoseconds in a unit of `steps` and `offsets`.
    pub unit: Nanos,
    pub texts: Vec<String>,
    pub procedures: Vec<Procedure>,
    pub tracks: Vec<Track>,
    pub gaps: Vec<Gap>,
    /// Track by track, the walk over its calls: [`LEAVE`], [`LEAVE_UNFINISHED`], [`END_OF_TRACK`], or
    /// [`ENTER`] plus a procedure.
    pub moves: Vec<u32>,
    pub messages: Messages,
    pub unmatched: Unmatched,
    pub instants: Instants,
    /// The time from move to move, in a list for each [kind of step](step_kind).
    pub steps: Vec<Vec<Nanos>>,
}

/// The part that may follow an [`Excerpt`].
#[derive(Serialize, Deserialize)]
pub(super) struct Addendum {
    /// What the sender's page says of the whole run.
    pub verdict: Option<String>,
    /// The places, in rising order, of the tracks that make no call in the whole run.
    pub callless: Vec<u32>,
}

pub(super) const END_OF_TRACK: u32 = 0;
pub(super) const LEAVE: u32 = 1;
pub(super) const LEAVE_UNFINISHED: u32 = 2;
pub(super) const ENTER: u32 = 3;

/// The steps up to a procedure's entry are alike, and so are those up to its end.
pub(super) fn step_kind(procedure: u32, leaves: bool) -> usize {
    procedure as usize * 2 + usize::from(leaves)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Procedure {
    pub name: u32,
    pub group: u32,
    pub colour: Colour,
    /// See [`roles`](super::roles).
    pub role: u8,
    pub prominence: u32,
}

/// The colour that the file gives a procedure.
#[derive(Serialize, Deserialize)]
pub(super) enum Colour {
    None,
    Offered([u8; 3]),
    Painted([u8; 3]),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Track {
    /// The step from the process of the track before.
    pub process_step: u32,
    pub thread: u32,
    /// `None` for `rank N`.
    pub process_name: Option<u32>,
    pub thread_name: u32,
    /// How long after the range's start it begins, and how long before the range's end it stops.
    pub margins: (Nanos, Nanos),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Gap {
    pub track: u32,
    pub start: Nanos,
    pub end: Nanos,
    pub reason: u32,
}

/// Points in time on tracks. Nearly all lie at or close to a move of their track, so that is what they count from.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Points {
    /// The step from the track of the point before.
    pub track_steps: Vec<i32>,
    /// The step among the track's [`Anchors`], from that of this list's point before on the same track.
    pub anchor_steps: Vec<i32>,
    pub offsets: Vec<Nanos>,
}

/// The base and the times of a track's moves, sorted.
pub(super) type Anchors = Vec<Nanos>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Envelopes {
    pub tags: Vec<Option<i32>>,
    pub sizes: Vec<Option<u64>>,
}

impl Envelopes {
    pub fn add(&mut self, tag: Option<i32>, size: Option<u64>) {
        self.tags.push(tag);
        self.sizes.push(size);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Option<i32>, Option<u64>)> {
        self.tags.iter().copied().zip(self.sizes.iter().copied())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Messages {
    pub sends: Points,
    pub receives: Points,
    pub envelopes: Envelopes,
}

/// Sends that were never received, and receives that were never sent.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Unmatched {
    pub points: Points,
    pub routes: Vec<Route>,
    pub envelopes: Envelopes,
}

/// Which end of a message an unmatched one is, and the processes between which it was meant to go.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Route {
    pub is_send: bool,
    pub from: u32,
    pub to: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Instants {
    pub points: Points,
    pub names: Vec<u32>,
}
