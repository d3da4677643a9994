//! Copies to and from a GPU. Each end is three records: a direction with the size, then the two halves of a key that
//! it shares with the other end, on another thread of the node.

use rankline_trace::{Builder, Message, Nanos, TrackId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// Above 0 for a send and below for a receive. Of a copy's two ends, the greater is the sender.
    Direction(i8),
    FirstHalf,
    SecondHalf,
}

impl Part {
    pub fn with_id(id: u64) -> Option<Self> {
        let [send, receive, unknown, gpu_send, gpu_receive] = [1, -1, 0, 2, -2].map(Self::Direction);
        let parts = [send, receive, Self::FirstHalf, Self::SecondHalf, unknown, gpu_send, gpu_receive];
        parts.get(usize::try_from(id.checked_sub(70000)?).ok()?).copied()
    }

    /// For files whose ids a merger has renumbered.
    pub fn named(name: &str) -> Self {
        let weight = if name.contains("RECIPROCAL") { 2 } else { 1 };
        match name {
            _ if name.ends_with("SEND") => Self::Direction(weight),
            _ if name.ends_with("RECV") => Self::Direction(-weight),
            _ if name.ends_with('1') => Self::FirstHalf,
            _ if name.ends_with('2') => Self::SecondHalf,
            _ => Self::Direction(0),
        }
    }
}

#[derive(Clone, Copy)]
struct End {
    /// The node, and the two halves.
    key: (u16, i64, i64),
    track: TrackId,
    time: Nanos,
    direction: i8,
    bytes: Option<u64>,
}

#[derive(Default)]
pub struct Copies {
    begun: FxHashMap<TrackId, End>,
    ends: Vec<End>,
}

impl Copies {
    pub fn add(&mut self, part: Part, node: u16, track: TrackId, time: Nanos, parameter: i64) {
        match part {
            Part::Direction(direction) => {
                self.begun
                    .insert(track, End { key: (node, 0, 0), track, time, direction, bytes: parameter.try_into().ok() });
            }
            Part::FirstHalf => self.begun.get_mut(&track).into_iter().for_each(|end| end.key.1 = parameter),
            Part::SecondHalf => {
                self.ends.extend(self.begun.remove(&track).map(|end| End { key: (node, end.key.1, parameter), ..end }));
            }
        }
    }

    pub fn finish(mut self, builder: &mut Builder) {
        self.ends.sort_by_key(|end| (end.key, end.track));
        let mut unpaired = self.ends.len() + self.begun.len();
        for sharing in self.ends.chunk_by(|one, other| one.key == other.key) {
            let mut by_track = sharing.chunk_by(|one, other| one.track == other.track);
            let (Some(ones), Some(others), None) = (by_track.next(), by_track.next(), by_track.next()) else {
                continue;
            };
            for (one, other) in ones.iter().zip(others).filter(|(one, other)| one.direction != other.direction) {
                let (from, to) = if one.direction > other.direction { (one, other) } else { (other, one) };
                builder.message(Message {
                    from: from.track,
                    to: to.track,
                    sent: from.time,
                    received: to.time,
                    tag: None,
                    bytes: from.bytes.or(to.bytes),
                    posted: None,
                    send_completed: None,
                });
                unpaired -= 2;
            }
        }
        if unpaired > 0 {
            builder.warn(format!("Ends of GPU copies whose other end or direction is unknown, not drawn: {unpaired}"));
        }
    }
}
