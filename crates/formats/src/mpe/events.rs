//! The events of the first MPE, which CLOG holds as records and ALOG as lines.

use super::dictionary::State;
use super::{Dictionary, RECEIVE, SEND};
use rankline_trace::{Builder, Channel, DetailsId, Nanos, Receipt, TrackId, TrackKey, Value};
use rustc_hash::FxHashMap;

pub(crate) struct Event<'a> {
    pub rank: u32,
    pub time: Nanos,
    pub number: i32,
    /// Of a send or receive, the other rank.
    pub data: i64,
    /// Of a send or receive, the tag and the size.
    pub text: &'a str,
}

#[derive(Default)]
pub(crate) struct Events {
    tracks: FxHashMap<u32, TrackId>,
    pub latest: Option<Nanos>,
}

impl Events {
    /// Records the value of one of MPI's constants, and is no event of the run.
    pub const CONSTANT: i32 = -201;

    pub fn add(&mut self, event: &Event<'_>, dictionary: &mut Dictionary, builder: &mut Builder) {
        let Event { rank, time, number, .. } = *event;
        let track = *self.tracks.entry(rank).or_insert_with(|| builder.track(TrackKey::new(rank, 0)));
        self.latest = self.latest.max(Some(time));
        if number == SEND || number == RECEIVE {
            return add_message_end(event, track, builder);
        }
        let meaning = dictionary.meaning(number, builder);
        if let Some(name) = &meaning.instant {
            let details = details(event, builder);
            builder.instant(track, time, name, details);
        }
        if let Some(state) = meaning.ends {
            attach(event, track, state, builder);
            builder.leave(track, state.procedure, time);
        }
        if let Some(state) = meaning.starts {
            builder.enter(track, state.procedure, time);
            attach(event, track, state, builder);
        }
    }

    /// Ends the states that are still open.
    pub fn finish(&self, end: Option<Nanos>, builder: &mut Builder) {
        if let Some(end) = end.max(self.latest) {
            self.tracks.values().for_each(|&track| builder.abandon(track, end));
        }
    }
}

fn add_message_end(event: &Event<'_>, track: TrackId, builder: &mut Builder) {
    // A negative rank is the null process.
    let Ok(other) = u32::try_from(event.data) else {
        builder.observe(track, event.time);
        return;
    };
    let mut words = event.text.split_whitespace();
    let tag = words.next().and_then(|word| word.parse().ok());
    let bytes = words.next().and_then(|word| word.parse().ok());
    if event.number == SEND {
        builder.send(track, event.time, Channel { from: event.rank, to: other, tag, context: 0 }, bytes);
    } else {
        let channel = Channel { from: other, to: event.rank, tag, context: 0 };
        builder.receive(track, event.time, channel, Receipt { bytes, posted: None });
    }
}

/// Gives an open state the event's data and text, unless it has those of its start. MPE's wrappers of MPI calls only
/// count the calls there.
fn attach(event: &Event<'_>, track: TrackId, state: State, builder: &mut Builder) {
    let procedure = Some(state.procedure);
    if !state.role.communicates() && builder.open_note(track, procedure).is_some_and(|note| note.details.is_none()) {
        let details = details(event, builder);
        builder.open_note(track, procedure).into_iter().for_each(|note| note.details = details);
    }
}

fn details(event: &Event<'_>, builder: &mut Builder) -> Option<DetailsId> {
    let data = (event.data != 0).then_some(("Data", Value::Integer(event.data)));
    let text = Some(event.text.trim()).filter(|text| !text.is_empty()).map(|text| ("Text", Value::Text(text)));
    builder.details(data.into_iter().chain(text))
}
