//! Ranges, tracks and the focus, as links store them.

use rankline_protocol::Focus;
use rankline_trace::{TimeRange, TrackKey};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Times are nanoseconds from the start of the trace.
#[derive(Serialize, Deserialize)]
pub struct StoredRange {
    start: i64,
    end: i64,
}

impl From<TimeRange> for StoredRange {
    fn from(range: TimeRange) -> Self {
        Self { start: range.start, end: range.end }
    }
}

impl From<StoredRange> for TimeRange {
    fn from(stored: StoredRange) -> Self {
        Self { start: stored.start, end: stored.end }
    }
}

/// It is also read from a pair, so the order of the fields is part of the format.
#[derive(Serialize, Deserialize)]
pub struct StoredTrack {
    process: u32,
    thread: u32,
}

impl From<TrackKey> for StoredTrack {
    fn from(key: TrackKey) -> Self {
        Self { process: key.process, thread: key.thread }
    }
}

impl From<StoredTrack> for TrackKey {
    fn from(stored: StoredTrack) -> Self {
        Self::new(stored.process, stored.thread)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct StoredTracks(Vec<StoredTrack>);

impl From<BTreeSet<TrackKey>> for StoredTracks {
    fn from(tracks: BTreeSet<TrackKey>) -> Self {
        Self(tracks.into_iter().map(Into::into).collect())
    }
}

impl From<StoredTracks> for BTreeSet<TrackKey> {
    fn from(stored: StoredTracks) -> Self {
        stored.0.into_iter().map(Into::into).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub enum StoredFocus {
    Call {
        track: StoredTrack,
        range: StoredRange,
        procedure: String,
        #[serde(default)]
        nth: u32,
    },
    Message {
        from: StoredTrack,
        to: StoredTrack,
        sent: i64,
        received: i64,
        #[serde(default)]
        nth: u32,
    },
    Instant {
        track: StoredTrack,
        time: i64,
        name: String,
        #[serde(default)]
        nth: u32,
    },
}

impl From<Focus> for StoredFocus {
    fn from(focus: Focus) -> Self {
        match focus {
            Focus::Call { track, range, procedure, nth } => {
                Self::Call { track: track.into(), range: range.into(), procedure, nth }
            }
            Focus::Message { from, to, sent, received, nth } => {
                Self::Message { from: from.into(), to: to.into(), sent, received, nth }
            }
            Focus::Instant { track, time, name, nth } => Self::Instant { track: track.into(), time, name, nth },
        }
    }
}

impl From<StoredFocus> for Focus {
    fn from(stored: StoredFocus) -> Self {
        match stored {
            StoredFocus::Call { track, range, procedure, nth } => {
                Self::Call { track: track.into(), range: range.into(), procedure, nth }
            }
            StoredFocus::Message { from, to, sent, received, nth } => {
                Self::Message { from: from.into(), to: to.into(), sent, received, nth }
            }
            StoredFocus::Instant { track, time, name, nth } => Self::Instant { track: track.into(), time, name, nth },
        }
    }
}
