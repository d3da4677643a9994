use rankline_trace::{Interval, Message, Nanos, ProcedureId, Side, TimeRange, Trace, TrackId, TrackKey};
use serde::{Deserialize, Serialize};

/// The one thing whose details are shown. On a coarse clock several may look alike, and `nth` then counts among those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Focus {
    Call { track: TrackKey, range: TimeRange, procedure: String, nth: u32 },
    Message { from: TrackKey, to: TrackKey, sent: Nanos, received: Nanos, nth: u32 },
    Instant { track: TrackKey, time: Nanos, name: String, nth: u32 },
}

impl Focus {
    pub fn call(trace: &Trace, track: TrackId, call: Interval) -> Self {
        let id = trace.paths.procedure(call.path);
        let nth = calls_alike(trace, track, call.range, id).take_while(|other| other.index < call.index).count() as u32;
        Self::Call {
            track: trace.track(track).key,
            range: call.range,
            procedure: trace.procedure(id).name.clone(),
            nth,
        }
    }

    pub fn message(trace: &Trace, message: &Message) -> Self {
        let Message { from, to, sent, received, .. } = *message;
        let nth =
            messages_alike(trace, (from, sent), (to, received)).take_while(|other| other != message).count() as u32;
        Self::Message { from: trace.track(from).key, to: trace.track(to).key, sent, received, nth }
    }

    /// `index` is its place among the track's instants.
    pub fn instant(trace: &Trace, track: TrackId, index: usize) -> Self {
        let instant = trace.track(track).instants[index];
        let name = trace.details.text(instant.name);
        let nth = instants_alike(trace, track, instant.time, name).take_while(|&other| other < index).count() as u32;
        Self::Instant { track: trace.track(track).key, time: instant.time, name: name.into(), nth }
    }

    pub fn range(&self) -> TimeRange {
        match *self {
            Self::Call { range, .. } => range,
            Self::Message { sent, received, .. } => TimeRange::between(sent, received),
            Self::Instant { time, .. } => TimeRange::new(time, time),
        }
    }

    /// For a message, this is the sender's track.
    pub fn track(&self) -> TrackKey {
        let (Self::Call { track, .. } | Self::Instant { track, .. } | Self::Message { from: track, .. }) = *self;
        track
    }

    /// The call that this names, if the trace has it.
    pub fn find_call(&self, trace: &Trace) -> Option<(TrackId, Interval)> {
        let Self::Call { track, range, ref procedure, nth } = *self else { return None };
        let track = trace.find_track(track)?;
        Some((track, calls_alike(trace, track, range, trace.find_procedure(procedure)?).nth(nth as usize)?))
    }

    pub fn find_message(&self, trace: &Trace) -> Option<Message> {
        let Self::Message { from, to, sent, received, nth } = *self else { return None };
        messages_alike(trace, (trace.find_track(from)?, sent), (trace.find_track(to)?, received)).nth(nth as usize)
    }

    pub fn find_instant(&self, trace: &Trace) -> Option<(TrackId, usize)> {
        let Self::Instant { track, time, ref name, nth } = *self else { return None };
        let track = trace.find_track(track)?;
        Some((track, instants_alike(trace, track, time, name).nth(nth as usize)?))
    }
}

fn calls_alike(trace: &Trace, track: TrackId, range: TimeRange, id: ProcedureId) -> impl Iterator<Item = Interval> {
    let calls = trace.track(track).calls.intervals(range).at_least(range.length());
    calls.filter(move |call| call.range == range && trace.paths.procedure(call.path) == id)
}

fn messages_alike(
    trace: &Trace,
    (from, sent): (TrackId, Nanos),
    arrival: (TrackId, Nanos),
) -> impl Iterator<Item = Message> {
    let sends = trace.messages.ends(from, Side::Send, TimeRange::new(sent, sent));
    sends.filter_map(|send| trace.messages.get(send.message?)).filter(move |it| (it.to, it.received) == arrival)
}

fn instants_alike(trace: &Trace, track: TrackId, time: Nanos, name: &str) -> impl Iterator<Item = usize> {
    let instants = &trace.track(track).instants;
    let later = instants.partition_point(|instant| instant.time < time)..instants.len();
    let then = later.take_while(move |&index| instants[index].time == time);
    then.filter(move |&index| trace.details.text(instants[index].name) == name)
}
