use crate::calls::JointTotals;
use crate::{
    CallPaths, CollectiveId, CommunicatorId, Counter, Details, Messages, Nanos, PathId, Procedure, ProcedureId,
    StoredPreview, StoredTable, StoredTotal, TimeRange, Track, TrackId, TrackKey, cores,
};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// One run of a parallel program. Times count from its first event.
#[derive(Debug)]
pub struct Trace {
    pub about: About,
    /// The time of the last event.
    pub span: Nanos,
    /// In the order of their keys.
    pub tracks: Vec<Track>,
    pub paths: CallPaths,
    pub messages: Messages,
    pub counters: Vec<Counter>,
    pub communicators: Vec<Communicator>,
    pub details: Details,
    pub stored_preview: Option<StoredPreview>,
    /// A procedure table that the file gives in place of a timeline.
    pub stored_totals: Vec<StoredTotal>,
    pub aspects: Vec<Aspect>,
    pub(crate) procedures: IndexMap<Box<str>, Procedure, FxBuildHasher>,
    pub(crate) collectives: Vec<Collective>,
    /// It holds `None` once that has been found not to pay.
    pub(crate) joint_totals: OnceLock<Option<JointTotals>>,
}

/// All that is known of a trace apart from its events.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct About {
    /// As the command line's JSON spells it: `slog1`, `tau` and so on.
    pub format: String,
    /// For people: `SLOG-1`, `TAU`.
    pub format_name: String,
    /// The version or layout, such as `24-byte records, little-endian, per node`.
    pub variant: String,
    /// Names and sizes.
    pub files: Vec<(String, u64)>,
    /// The paths of files that might have been the run's, until reading showed that they are another's.
    pub foreign_files: Vec<String>,
    pub origin: Origin,
    /// The parts into which the file is divided, in seconds on its own clock.
    pub frames: Vec<(f64, f64)>,
    pub properties: Vec<Property>,
    pub tables: Vec<StoredTable>,
    /// If this is an excerpt from a link, the range in which it holds all calls of its tracks.
    pub excerpt: Option<TimeRange>,
    /// What the sender of an excerpt was told of the whole run, if the link carries that.
    pub senders_verdict: Option<String>,
    /// The tracks of an excerpt that make no call in the whole run, in rising order.
    pub callless_tracks: Vec<TrackKey>,
    /// How many of the run's ranks are known to have no file here.
    pub missing_ranks: u32,
    /// Nothing shows that the threads work on one problem, so their times must not be held against each other.
    pub has_unrelated_threads: bool,
    /// The files describe their own records, which can be listed as they are.
    pub has_records: bool,
    /// What was repaired, skipped or guessed, if that can change a conclusion.
    pub warnings: Vec<String>,
    /// What is worth knowing about the files, but changes no conclusion.
    pub remarks: Vec<String>,
}

/// What the file's own clock reads at time 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub seconds: f64,
    /// The clock counts from the start of 1970, so this is a date.
    pub since_1970: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Property {
    /// `None` for the run as a whole.
    pub process: Option<u32>,
    pub name: String,
    pub value: String,
}

/// The same run seen another way and on the same clock: its states piece by piece, say, or its rows by CPU.
#[derive(Debug)]
pub struct Aspect {
    /// Shown to the user and kept in links, so it must never change.
    pub name: String,
    pub trace: Trace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Communicator {
    pub name: String,
    /// Processes, by their rank in it.
    pub members: Vec<u32>,
    /// In an intercommunicator, how many of the members make the first group. The rest make the second.
    pub first_group: Option<usize>,
}

impl Communicator {
    pub fn new(name: impl Into<String>, members: Vec<u32>) -> Self {
        Self { name: name.into(), members, first_group: None }
    }
}

/// What the file says of one process's part in a collective call. A window or a file stands for its communicator, and a
/// call that makes a communicator names the one that it is called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Collective {
    pub communicator: CommunicatorId,
    /// A process, not a rank in the communicator. It is enough that one member names it.
    pub root: Option<u32>,
}

impl Trace {
    pub fn range(&self) -> TimeRange {
        TimeRange::new(0, self.span)
    }

    pub fn interval_count(&self) -> u64 {
        self.tracks.iter().map(|track| u64::from(track.calls.count())).sum()
    }

    pub fn track(&self, id: TrackId) -> &Track {
        &self.tracks[id.index()]
    }

    pub fn track_ids(&self) -> impl DoubleEndedIterator<Item = TrackId> + ExactSizeIterator + use<> {
        (0..self.tracks.len() as u32).map(TrackId)
    }

    /// Whether a track makes any call in the run. That of an excerpt may make all its calls outside it.
    pub fn makes_calls(&self, id: TrackId) -> bool {
        let track = self.track(id);
        track.calls.count() > 0
            || (self.about.excerpt.is_some() && self.about.callless_tracks.binary_search(&track.key).is_err())
    }

    pub fn find_track(&self, key: TrackKey) -> Option<TrackId> {
        self.tracks.binary_search_by_key(&key, |track| track.key).ok().map(|index| TrackId(index as u32))
    }

    /// Every procedure that the file defines, called or not.
    pub fn procedures(&self) -> impl ExactSizeIterator<Item = (ProcedureId, &Procedure)> {
        self.procedures.values().enumerate().map(|(index, procedure)| (ProcedureId(index as u32), procedure))
    }

    pub fn procedure(&self, id: ProcedureId) -> &Procedure {
        &self.procedures[id.index()]
    }

    pub fn procedure_at(&self, path: PathId) -> &Procedure {
        self.procedure(self.paths.procedure(path))
    }

    pub fn find_procedure(&self, name: &str) -> Option<ProcedureId> {
        self.procedures.get_index_of(name).map(|index| ProcedureId(index as u32))
    }

    /// A part of a run keeps the order, and with it the colours, that procedures have in the whole.
    pub fn set_prominence(&mut self, id: ProcedureId, prominence: u32) {
        self.procedures[id.index()].prominence = prominence;
    }

    pub fn collective(&self, id: CollectiveId) -> Collective {
        self.collectives[id.0.get() as usize - 1]
    }

    /// The aspect of that name; the trace itself for `None` or a name that it lacks.
    pub fn aspect(&self, name: Option<&str>) -> &Self {
        self.aspects.iter().find(|aspect| Some(aspect.name.as_str()) == name).map_or(self, |aspect| &aspect.trace)
    }

    pub(crate) fn shift(&mut self, by: Nanos) {
        if by != 0 {
            cores::map(&mut self.tracks, |track| track.shift(by));
        }
        self.messages.shift(by);
    }
}
