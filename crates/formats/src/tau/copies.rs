//! Copies to and from a GPU.
//!
//! Each end of a copy is three records: a direction with the size, and then the two halves of a key. The other end has
//! the same key, and lies on another thread of the node.

use super::ids;
use rankline_trace::{Builder, Message, Nanos, Renumbering, TrackId};
use rustc_hash::FxHashMap;

/// Of a copy's two ends, the one with the greater direction is the sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// Between two GPU threads. This counts for more than what the other end says.
    ReciprocalReceive,
    Receive,
    Unknown,
    Send,
    ReciprocalSend,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Direction(Direction),
    FirstHalf,
    SecondHalf,
}

impl Part {
    pub fn with_id(id: u64) -> Option<Self> {
        const BY_ID: [Part; 7] = [
            Part::Direction(Direction::Send),
            Part::Direction(Direction::Receive),
            Part::FirstHalf,
            Part::SecondHalf,
            Part::Direction(Direction::Unknown),
            Part::Direction(Direction::ReciprocalSend),
            Part::Direction(Direction::ReciprocalReceive),
        ];
        BY_ID.get(usize::try_from(id.checked_sub(ids::FIRST_COPY_PART)?).ok()?).copied()
    }

    /// For files whose ids a merger has renumbered.
    pub fn named(name: &str) -> Self {
        const BY_ENDING: [(&str, Part); 6] = [
            ("RECIPROCAL_SEND", Part::Direction(Direction::ReciprocalSend)),
            ("RECIPROCAL_RECV", Part::Direction(Direction::ReciprocalReceive)),
            ("SEND", Part::Direction(Direction::Send)),
            ("RECV", Part::Direction(Direction::Receive)),
            ("1", Part::FirstHalf),
            ("2", Part::SecondHalf),
        ];
        let known = BY_ENDING.iter().find(|(ending, _)| name.ends_with(ending));
        known.map_or(Self::Direction(Direction::Unknown), |&(_, part)| part)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    node: u16,
    first_half: i64,
    second_half: i64,
}

#[derive(Clone, Copy)]
struct End {
    key: Key,
    track: TrackId,
    time: Nanos,
    direction: Direction,
    bytes: Option<u64>,
}

#[derive(Default)]
pub struct Copies {
    /// The ends whose last record has not come yet.
    begun: FxHashMap<TrackId, End>,
    ends: Vec<End>,
}

impl Copies {
    pub fn add(&mut self, part: Part, node: u16, track: TrackId, time: Nanos, parameter: i64) {
        match part {
            Part::Direction(direction) => {
                let key = Key { node, first_half: 0, second_half: 0 };
                // An unknown size is negative.
                self.begun.insert(track, End { key, track, time, direction, bytes: parameter.try_into().ok() });
            }
            Part::FirstHalf => {
                if let Some(end) = self.begun.get_mut(&track) {
                    end.key.first_half = parameter;
                }
            }
            Part::SecondHalf => {
                if let Some(mut end) = self.begun.remove(&track) {
                    end.key.second_half = parameter;
                    self.ends.push(end);
                }
            }
        }
    }

    pub fn absorb(&mut self, part: Self, ids: &Renumbering) {
        let in_whole = |end: End| End { track: ids.track(end.track), ..end };
        self.begun.extend(part.begun.into_values().map(in_whole).map(|end| (end.track, end)));
        self.ends.extend(part.ends.into_iter().map(in_whole));
    }

    pub fn finish(mut self, builder: &mut Builder) {
        self.ends.sort_by_key(|end| (end.key, end.track));
        let mut unpaired = self.ends.len() + self.begun.len();
        for same_key in self.ends.chunk_by(|one, other| one.key == other.key) {
            let by_track: Vec<&[End]> = same_key.chunk_by(|one, other| one.track == other.track).collect();
            let [ones, others] = by_track[..] else { continue };
            for (one, other) in ones.iter().zip(others).filter(|(one, other)| one.direction != other.direction) {
                builder.message(if one.direction > other.direction {
                    message(one, other)
                } else {
                    message(other, one)
                });
                unpaired -= 2;
            }
        }
        if unpaired > 0 {
            builder.warn(format!("Ends of GPU copies whose other end or direction is unknown, not drawn: {unpaired}"));
        }
    }
}

fn message(sender: &End, receiver: &End) -> Message {
    Message {
        from: sender.track,
        to: receiver.track,
        sent: sender.time,
        received: receiver.time,
        tag: None,
        bytes: sender.bytes.or(receiver.bytes),
        posted: None,
        send_completed: None,
    }
}
