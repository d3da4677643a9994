use rankline_trace::{About, Communicator, Nanos, TimeRange, Trace, Track, TrackKey, TrackKind};
use serde::{Deserialize, Serialize};

// These are the letters that the names of rows are given room for.
const SHORTEST_NAME: u32 = 9;
const LONGEST_NAME: usize = 28;
const COUNTER_NAME: u32 = 13;
/// A track that has only counters adds its counter and scale to its name.
const COUNTER_AND_SCALE: u32 = 18;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineQuestion;

/// All that the page knows of a trace without asking. Tracks and counts are those of the aspect shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub about: About,
    pub span: Nanos,
    /// The step in which the recorded times advance, if there are enough calls to tell.
    pub resolution: Option<Nanos>,
    pub intervals: u64,
    pub messages: u64,
    /// Messages that arrive before they leave.
    pub backward_messages: u64,
    /// A track's place here is its [`TrackId`](rankline_trace::TrackId).
    pub tracks: Vec<TrackOutline>,
    /// The room that the rows' names need, in letters.
    pub name_width: u32,
    pub communicators: Vec<Communicator>,
    pub aspects: Vec<String>,
    pub has_threads: bool,
    pub has_devices: bool,
    pub has_nodes: bool,
    pub has_counters: bool,
    pub has_stored_preview: bool,
    pub has_file_colours: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackOutline {
    pub key: TrackKey,
    pub label: String,
    pub kind: TrackKind,
}

impl Outline {
    /// `whole` is the trace as the files give it, and `shown` that or an aspect of it, on the clocks in use.
    pub fn new(whole: &Trace, shown: &Trace) -> Self {
        let tracks =
            shown.tracks.iter().map(|track| TrackOutline { key: track.key, label: track.label(), kind: track.kind });
        Self {
            about: whole.about.clone(),
            span: shown.span,
            resolution: resolution(whole),
            intervals: shown.interval_count(),
            messages: shown.messages.count(),
            backward_messages: shown.messages.backward(),
            tracks: tracks.collect(),
            name_width: shown.tracks.iter().map(name_width).fold(SHORTEST_NAME, u32::max),
            communicators: whole.communicators.clone(),
            aspects: whole.aspects.iter().map(|aspect| aspect.name.clone()).collect(),
            has_threads: shown.tracks.iter().any(|track| !track.thread_name.is_empty()),
            has_devices: shown.tracks.iter().any(|track| track.kind == TrackKind::Stream),
            has_nodes: shown.tracks.iter().any(|track| track.place.node.is_some()),
            has_counters: !shown.counters.is_empty(),
            has_stored_preview: shown.stored_preview.is_some(),
            has_file_colours: shown.procedures().any(|(_, procedure)| procedure.file_colour.is_some()),
        }
    }

    pub fn run(&self) -> TimeRange {
        TimeRange::new(0, self.span)
    }

    /// The part of the run that the trace holds, which is all of it unless this is an excerpt.
    pub fn held(&self) -> TimeRange {
        self.about.excerpt.unwrap_or(self.run())
    }

    pub fn track(&self, key: TrackKey) -> Option<&TrackOutline> {
        self.tracks.binary_search_by_key(&key, |track| track.key).ok().map(|index| &self.tracks[index])
    }
}

/// The letters that a track's rows need for their names.
fn name_width(track: &Track) -> u32 {
    let letters = track.label().chars().take(LONGEST_NAME).count() as u32;
    match track.series.len() {
        0 => letters,
        _ if track.is_meter() => letters + COUNTER_AND_SCALE,
        _ => letters.max(COUNTER_NAME),
    }
}

/// The greatest common divisor of the lengths of some calls. Lengths do not depend on a clock's offset.
fn resolution(trace: &Trace) -> Option<Nanos> {
    const FEWEST_CALLS: usize = 8;
    const MOST_CALLS: usize = 4096;
    let calls = trace.tracks.iter().flat_map(|track| track.calls.intervals(TimeRange::ALL)).take(MOST_CALLS);
    let lengths: Vec<Nanos> = calls.map(|call| call.range.length()).filter(|&length| length > 0).collect();
    (lengths.len() >= FEWEST_CALLS).then(|| lengths.into_iter().fold(0, common_divisor))
}

fn common_divisor(one: Nanos, other: Nanos) -> Nanos {
    if other == 0 { one } else { common_divisor(other, one % other) }
}
