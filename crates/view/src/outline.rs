use rankline_trace::{About, Communicator, Counter, CounterId, Nanos, StoredPreview, Trace, TrackKey};
use serde::{Deserialize, Serialize};

/// All that the page knows of a trace without asking. Tracks and counts are those of the aspect shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub about: About,
    pub span: Nanos,
    pub intervals: u64,
    pub messages: u64,
    /// Messages that arrive before they leave.
    pub backward_messages: u64,
    /// By [`TrackId`](rankline_trace::TrackId).
    pub tracks: Vec<TrackOutline>,
    pub counters: Vec<Counter>,
    pub communicators: Vec<Communicator>,
    pub aspects: Vec<String>,
    pub stored_preview: Option<StoredPreview>,
    pub has_file_colours: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackOutline {
    pub key: TrackKey,
    pub label: String,
    pub process_name: String,
    /// Empty if the process has no other track.
    pub thread_name: String,
    /// The most calls that are ever open at once.
    pub depth: u32,
    pub counters: Vec<CounterId>,
}

impl Outline {
    pub fn new(whole: &Trace, shown: &Trace) -> Self {
        let tracks = shown.tracks.iter().map(|track| TrackOutline {
            key: track.key,
            label: track.label(),
            process_name: track.process_name.clone(),
            thread_name: track.thread_name.clone(),
            depth: track.depth,
            counters: track.series.iter().map(|series| series.counter).collect(),
        });
        Self {
            about: whole.about.clone(),
            span: shown.span,
            intervals: shown.interval_count(),
            messages: shown.messages.count(),
            backward_messages: shown.messages.backward(),
            tracks: tracks.collect(),
            counters: shown.counters.clone(),
            communicators: whole.communicators.clone(),
            aspects: whole.aspects.iter().map(|aspect| aspect.name.clone()).collect(),
            stored_preview: shown.stored_preview.clone(),
            has_file_colours: shown.procedures().any(|(_, procedure)| procedure.file_colour.is_some()),
        }
    }

    pub fn track(&self, key: TrackKey) -> Option<&TrackOutline> {
        self.tracks.binary_search_by_key(&key, |track| track.key).ok().map(|index| &self.tracks[index])
    }
}
