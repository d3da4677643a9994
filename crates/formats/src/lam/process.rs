//! What the first pass learns of one process, and from that the stretches of its run that are unknown.

use super::datatype::Datatype;
use rankline_trace::{Builder, Nanos, Rgb, TimeRange, TrackId, TrackKey};
use rustc_hash::FxHashMap;

/// The end of a segment that was never switched off.
const NEVER: Nanos = Nanos::MAX;

#[derive(Default)]
pub(super) struct Process {
    /// What is added to its times to put them on rank 0's clock.
    pub skew: Nanos,
    /// Known once its record of initialisation has been read.
    pub program: Option<String>,
    pub finalized: bool,
    /// Its derived datatypes, by their labels.
    pub datatypes: FxHashMap<i32, Datatype>,
    pub buoys: Vec<Buoy>,
    pub colour_changes: Vec<ColourChange>,
    /// The stretches in which tracing was on.
    segments: Vec<TimeRange>,
    /// From the first to the last of the records that pass through the process's buffer.
    recorded: Option<TimeRange>,
}

pub(super) struct Buoy {
    pub time: Nanos,
    pub label: String,
}

pub(super) struct ColourChange {
    pub time: Nanos,
    /// `None` takes back the latest colour.
    pub colour: Option<Rgb>,
}

impl Process {
    pub fn switch_on(&mut self, time: Nanos) {
        if self.segments.last().is_none_or(|last| last.end <= time) {
            self.segments.push(TimeRange::new(time, NEVER));
        }
    }

    pub fn switch_off(&mut self, time: Nanos) {
        if let Some(open) = self.segments.last_mut().filter(|last| last.end == NEVER) {
            open.end = time.max(open.start);
        }
    }

    /// Takes note of a record that passed through the process's buffer.
    pub fn record(&mut self, range: TimeRange) {
        self.recorded = Some(self.recorded.map_or(range, |recorded| recorded.union(range)));
    }

    /// When tracing was first switched on. Earlier records come from inside `MPI_Init`.
    pub fn start(&self) -> Option<Nanos> {
        self.segments.first().map(|first| first.start)
    }

    /// The stretches in which every call was recorded.
    pub fn known(&self) -> impl Iterator<Item = TimeRange> {
        let clipped = self.segments.iter().filter_map(|&segment| Some(self.recorded?.clip(segment)));
        clipped.filter(|known| known.length() > 0)
    }

    pub fn was_never_traced(&self) -> bool {
        self.segments.is_empty()
    }

    /// Whether it was still being traced at the dump, and its buffer had never reached the daemon.
    pub fn was_never_flushed(&self) -> bool {
        self.recorded.is_none() && self.was_cut_short()
    }

    /// Whether tracing was never switched off, as `MPI_Finalize` would have done.
    fn was_cut_short(&self) -> bool {
        self.segments.last().is_some_and(|last| last.end == NEVER)
    }

    pub fn lost_start(&self) -> bool {
        self.start().zip(self.recorded).is_some_and(|(start, recorded)| start < recorded.start)
    }

    pub fn lost_end(&self) -> bool {
        self.segments.last().is_some_and(|last| self.recorded.is_none_or(|recorded| recorded.end < last.end))
    }

    /// Makes its track, in the trace or in one of its aspects, with the stretches of which nothing is known.
    pub fn add_track(&self, rank: u32, builder: &mut Builder) -> TrackId {
        let track = builder.track(TrackKey::new(rank, 0));
        for (index, &segment) in self.segments.iter().enumerate() {
            builder.observe(track, segment.start);
            if segment.end != NEVER {
                builder.observe(track, segment.end);
            }
            self.add_gaps(segment, self.segments.get(index + 1), track, builder);
        }
        if self.was_cut_short() {
            builder.cut_short(track);
        }
        track
    }

    /// Marks what is unknown of a segment, and the time from its end to the next.
    fn add_gaps(&self, segment: TimeRange, next: Option<&TimeRange>, track: TrackId, builder: &mut Builder) {
        let mut add = |start: Nanos, end: Nanos, reason: &str| {
            if start < end {
                builder.gap(track, TimeRange::new(start, end), reason);
            }
        };
        match self.recorded.map(|recorded| segment.clip(recorded)) {
            Some(known) => {
                add(segment.start, known.start, "lost when LAM's trace buffer overflowed");
                add(known.end, segment.end, "no more records: hung in a call, aborted, or not dumped");
            }
            None => add(segment.start, segment.end, "no records: they were not dumped, or were lost"),
        }
        if next.is_some() || !self.finalized {
            add(segment.end, next.map_or(NEVER, |next| next.start), "tracing was off");
        }
    }
}
