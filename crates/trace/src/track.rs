use crate::{Calls, CollectiveId, DetailsId, Nanos, Series, SyncRecord, TextId, TimeRange};
use serde::{Deserialize, Serialize};

/// Names a track in a way that lasts from one version to the next. `process` is the MPI rank where that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TrackKey {
    pub process: u32,
    pub thread: u32,
}

impl TrackKey {
    pub const fn new(process: u32, thread: u32) -> Self {
        Self { process, thread }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TrackKind {
    #[default]
    Thread,
    /// A queue of a GPU or another device. Its calls are kernels and copies.
    Stream,
    /// Measurements, and no calls.
    Counters,
    /// A library's thread, which is idle except for the work that the program's threads hand to it.
    Helper,
}

/// Where a track ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The name of the machine, if the file gives it.
    pub node: Option<String>,
    /// The process that it belongs to. This differs from the process of its key only where a file numbers a device as
    /// a process of its own.
    pub process: u32,
}

/// One thread or device stream of one process.
#[derive(Debug)]
pub struct Track {
    pub key: TrackKey,
    pub kind: TrackKind,
    pub place: Place,
    /// `rank 3` unless the decoder says otherwise.
    pub process_name: String,
    /// `thread 1` unless the decoder says otherwise; empty if the process has no other track.
    pub thread_name: String,
    /// From its first event to its last.
    pub extent: TimeRange,
    /// The file shows that the record stops before the thread ended: the run hung or was killed, or the file is cut.
    pub is_cut_short: bool,
    pub calls: Calls,
    /// The most calls that are ever open at once.
    pub depth: u32,
    /// In time order.
    pub instants: Vec<Instant>,
    pub series: Vec<Series>,
    /// In time order.
    pub gaps: Vec<Gap>,
    /// In time order.
    pub synchronisation: Vec<SyncRecord>,
    /// By rising interval index.
    pub(crate) notes: Vec<(u32, Note)>,
    pub(crate) unfinished: Vec<crate::Interval>,
}

/// What only some intervals have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Note {
    pub details: Option<DetailsId>,
    pub collective: Option<CollectiveId>,
    /// The trace does not show its end.
    pub unfinished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instant {
    pub time: Nanos,
    pub name: TextId,
    pub details: Option<DetailsId>,
}

/// A stretch for which the trace does not say what the track did.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub range: TimeRange,
    /// A few words, such as `tracing was off`.
    pub reason: String,
}

impl Track {
    pub fn label(&self) -> String {
        match self.thread_name.as_str() {
            "" => self.process_name.clone(),
            thread => format!("{}, {thread}", self.process_name),
        }
    }

    /// It has counters and no calls.
    pub fn is_meter(&self) -> bool {
        self.kind == TrackKind::Counters
    }

    /// The length of a range, less the stretches in it that were not traced.
    pub fn traced_time(&self, mut range: TimeRange) -> Nanos {
        let mut traced = range.length();
        for gap in &self.gaps {
            // Gaps may overlap, so each counts only from where the one before it ended.
            let untraced = range.clip(gap.range);
            traced -= untraced.length();
            range.start = untraced.end;
        }
        traced
    }

    /// The note of the interval with this [index](crate::Interval::index).
    pub fn note(&self, interval: u32) -> Note {
        let found = self.notes.binary_search_by_key(&interval, |&(index, _)| index);
        found.map_or_else(|_| Note::default(), |at| self.notes[at].1)
    }

    pub fn unfinished(&self) -> &[crate::Interval] {
        &self.unfinished
    }

    pub fn instants_in(&self, range: TimeRange) -> &[Instant] {
        let from = self.instants.partition_point(|instant| instant.time < range.start);
        let rest = &self.instants[from..];
        &rest[..rest.partition_point(|instant| instant.time <= range.end)]
    }

    /// The records of synchronisation within a range.
    pub fn records_in(&self, range: TimeRange) -> &[SyncRecord] {
        let later = &self.synchronisation[self.synchronisation.partition_point(|record| record.time < range.start)..];
        &later[..later.partition_point(|record| record.time <= range.end)]
    }

    /// A copy with other calls, and with all its other times changed by `corrected`.
    pub(crate) fn retimed(&self, calls: Calls, corrected: impl Fn(Nanos) -> Nanos) -> Self {
        let moved = |range: TimeRange| TimeRange::new(corrected(range.start), corrected(range.end));
        Self {
            key: self.key,
            kind: self.kind,
            place: self.place.clone(),
            process_name: self.process_name.clone(),
            thread_name: self.thread_name.clone(),
            extent: moved(self.extent),
            is_cut_short: self.is_cut_short,
            calls,
            depth: self.depth,
            instants: self.instants.iter().map(|&it| Instant { time: corrected(it.time), ..it }).collect(),
            series: self.series.iter().map(|series| series.retimed(&corrected)).collect(),
            gaps: self.gaps.iter().map(|gap| Gap { range: moved(gap.range), reason: gap.reason.clone() }).collect(),
            synchronisation: self
                .synchronisation
                .iter()
                .map(|&it| SyncRecord { time: corrected(it.time), ..it })
                .collect(),
            notes: self.notes.clone(),
            unfinished: self.unfinished.iter().map(|&it| crate::Interval { range: moved(it.range), ..it }).collect(),
        }
    }

    pub(crate) fn shift(&mut self, by: Nanos) {
        for record in &mut self.synchronisation {
            record.time += by;
        }
        self.extent = self.extent.shifted(by);
        self.calls.shift(by);
        self.instants.iter_mut().for_each(|instant| instant.time += by);
        self.series.iter_mut().flat_map(|series| &mut series.samples).for_each(|(time, _)| *time += by);
        self.gaps.iter_mut().for_each(|gap| gap.range = gap.range.shifted(by));
        self.unfinished.iter_mut().for_each(|interval| interval.range = interval.range.shifted(by));
    }
}
