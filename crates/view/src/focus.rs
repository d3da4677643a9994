use rankline_trace::{Interval, Message, Nanos, TimeRange, Trace, TrackId, TrackKey};
use serde::{Deserialize, Serialize};

/// The one thing whose details are shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Focus {
    Call { track: TrackKey, range: TimeRange, procedure: String },
    Message { from: TrackKey, to: TrackKey, sent: Nanos, received: Nanos },
    Instant { track: TrackKey, time: Nanos, name: String },
}

impl Focus {
    pub fn call(trace: &Trace, track: TrackId, interval: Interval) -> Self {
        let procedure = trace.procedure_at(interval.path).name.clone();
        Self::Call { track: trace.track(track).key, range: interval.range, procedure }
    }

    pub fn message(trace: &Trace, message: &Message) -> Self {
        let Message { from, to, sent, received, .. } = *message;
        Self::Message { from: trace.track(from).key, to: trace.track(to).key, sent, received }
    }

    pub fn range(&self) -> TimeRange {
        match *self {
            Self::Call { range, .. } => range,
            Self::Message { sent, received, .. } => TimeRange::between(sent, received),
            Self::Instant { time, .. } => TimeRange::new(time, time),
        }
    }

    /// For a message, the sender's.
    pub fn track(&self) -> TrackKey {
        let (Self::Call { track, .. } | Self::Instant { track, .. } | Self::Message { from: track, .. }) = *self;
        track
    }

    /// The call that this names, if the trace has it.
    pub fn find_call(&self, trace: &Trace) -> Option<(TrackId, Interval)> {
        let Self::Call { track, range, procedure } = self else { return None };
        let (track, procedure) = (trace.find_track(*track)?, trace.find_procedure(procedure)?);
        let is_it = |call: &Interval| call.range == *range && trace.paths.procedure(call.path) == procedure;
        Some((track, trace.track(track).calls.intervals(*range).at_least(range.length()).find(is_it)?))
    }
}
