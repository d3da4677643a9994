//! The events of the first MPE, which CLOG holds as records and ALOG as lines.

use super::dictionary::Dictionary;
use super::messages::{MessageEnd, MessageEnds, side_of_event};
use super::states::State;
use crate::File;
use rankline_trace::{Builder, DetailsId, Nanos, Side, TrackId, TrackKey, Value};
use rustc_hash::FxHashMap;

pub(crate) struct Event<'a> {
    pub rank: u32,
    pub time: Nanos,
    pub number: i32,
    /// In a send or receive, this is the other rank.
    pub data: i64,
    /// In a send or receive, this holds the tag and the size.
    pub text: &'a str,
}

#[derive(Default)]
pub(crate) struct Events {
    /// By rank.
    tracks: FxHashMap<u32, TrackId>,
    message_ends: MessageEnds,
    /// The latest time of any event so far.
    pub latest: Option<Nanos>,
}

impl Events {
    pub fn add(&mut self, event: &Event<'_>, dictionary: &mut Dictionary, builder: &mut Builder) {
        let Event { rank, time, number, .. } = *event;
        let track = *self.tracks.entry(rank).or_insert_with(|| builder.track(TrackKey::new(rank, 0)));
        self.latest = self.latest.max(Some(time));
        if let Some(side) = side_of_event(number) {
            self.add_message_end(side, event, track, builder);
            return;
        }
        let meaning = dictionary.meaning(number, builder);
        if let Some(name) = &meaning.instant {
            let details = event.details(builder);
            builder.instant(track, time, name, details);
        }
        if let Some(state) = meaning.ends(track, builder) {
            event.describe(state, track, builder);
            builder.leave(track, state.procedure, time);
        }
        if let Some(state) = meaning.starts {
            builder.enter(track, state.procedure, time);
            if state.cancels {
                self.message_ends.cancel(rank, time);
            }
            event.describe(state, track, builder);
        }
    }

    /// The states that are still open last until `end` or the latest event, whichever is later.
    pub fn finish(&self, end: Option<Nanos>, file: &File, builder: &mut Builder) {
        if let Some(end) = end.max(self.latest) {
            for &track in self.tracks.values() {
                builder.abandon(track, end);
            }
        }
        self.message_ends.finish(file, builder);
    }

    fn add_message_end(&mut self, side: Side, event: &Event<'_>, track: TrackId, builder: &mut Builder) {
        // A negative rank is the null process.
        let Ok(peer) = u32::try_from(event.data) else {
            builder.observe(track, event.time);
            return;
        };
        let mut words = event.text.split_whitespace();
        let tag = words.next().and_then(|word| word.parse().ok());
        let bytes = words.next().and_then(|word| word.parse().ok());
        let end = MessageEnd { side, track, process: event.rank, time: event.time, tag, bytes, context: 0 };
        self.message_ends.add(end, peer, builder);
    }
}

impl Event<'_> {
    /// Gives an open state this event's data and text, unless it already has those of its start.
    fn describe(&self, state: State, track: TrackId, builder: &mut Builder) {
        // MPE's wrappers only count the calls there, and most other events have neither.
        if state.role.communicates() || (self.data == 0 && self.text.is_empty()) {
            return;
        }
        if let Some(details) = self.details(builder)
            && let Some(note) = builder.open_note(track, Some(state.procedure))
        {
            note.details.get_or_insert(details);
        }
    }

    fn details(&self, builder: &mut Builder) -> Option<DetailsId> {
        let text = self.text.trim();
        let data = (self.data != 0).then_some(("Data", Value::Integer(self.data)));
        let text = (!text.is_empty()).then_some(("Text", Value::Text(text)));
        builder.details(data.into_iter().chain(text))
    }
}
