//! What is held while a trace is read. The other files of this module add the builder's methods.

use super::nesting::{Forest, Nesting};
use crate::limits::{self, Exceeded};
use crate::messages::Ends;
use crate::{
    About, Collective, Communicator, Counter, CounterId, Details, Gap, Instant, Nanos, Procedure, StoredPreview,
    StoredTotal, SyncRecord, TimeRange, TrackId, TrackKey, TrackKind,
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Makes a [`Trace`](crate::Trace) from events.
///
/// Times are nanoseconds from an origin of the decoder's choice, which it gives in `about.origin`. They may be
/// negative, and the finished trace counts from the earliest. Crossing intervals, steps back in time and calls that
/// never end drop no data. The builder warns of those and of leaves that close nothing, so decoders need not.
#[derive(Debug, Default)]
pub struct Builder {
    pub about: About,
    pub stored_preview: Option<StoredPreview>,
    pub stored_totals: Vec<StoredTotal>,
    pub(super) tracks: Vec<TrackDraft>,
    pub(super) track_ids: FxHashMap<TrackKey, TrackId>,
    pub(super) process_names: FxHashMap<u32, String>,
    pub(super) nodes: FxHashMap<u32, String>,
    pub(super) procedures: IndexMap<Box<str>, Procedure, FxBuildHasher>,
    pub(super) counters: IndexMap<Box<str>, Counter, FxBuildHasher>,
    pub(super) communicators: Vec<Communicator>,
    pub(super) collectives: IndexSet<Collective, FxBuildHasher>,
    pub(super) details: Details,
    pub(super) forest: Forest,
    pub(super) aspects: IndexMap<String, Builder, FxBuildHasher>,
    pub(super) counts: Counts,
    #[cfg(not(target_family = "wasm"))]
    pub(super) outlet: Option<super::Outlet>,
}

#[derive(Debug, Default)]
pub(super) struct Counts {
    pub sends: u32,
    pub receives: u32,
    /// Messages whose ends the file itself pairs.
    pub file_pairs: u32,
    pub stray_leaves: u64,
    /// Calls of no length whose leave came before their enter.
    pub reversed_calls: u64,
    pub wild_times: u64,
    pub unlisted_warnings: u64,
}

#[derive(Debug)]
pub(super) struct TrackDraft {
    pub key: TrackKey,
    pub kind: TrackKind,
    /// The process that it belongs to.
    pub owner: u32,
    pub is_cut_short: bool,
    pub thread_name: Option<String>,
    pub extent: TimeRange,
    pub nesting: Nesting,
    pub sends: Ends,
    pub receives: Ends,
    pub instants: Vec<Instant>,
    pub samples: FxHashMap<CounterId, Vec<(Nanos, f64)>>,
    pub gaps: Vec<Gap>,
    pub synchronisation: Vec<SyncRecord>,
}

impl TrackDraft {
    pub fn new(key: TrackKey) -> Self {
        Self {
            key,
            kind: TrackKind::Thread,
            owner: key.process,
            is_cut_short: false,
            thread_name: None,
            extent: TimeRange::NOTHING,
            nesting: Nesting::new(),
            sends: Ends::default(),
            receives: Ends::default(),
            instants: Vec::new(),
            samples: FxHashMap::default(),
            gaps: Vec::new(),
            synchronisation: Vec::new(),
        }
    }
}

impl Builder {
    pub fn new() -> Self {
        Self::default()
    }

    /// Fails once a limit has been passed, so that a decoder can stop early. `finish` fails then too.
    /// Decoders call this after each chunk, which is also when a builder with an outlet passes its events on.
    pub fn check(&mut self) -> Result<(), Exceeded> {
        #[cfg(not(target_family = "wasm"))]
        self.drain_if_full();
        self.forest.exceeded.map_or(Ok(()), Err)
    }

    /// Notes that a limit has been passed. Decoders call this for the limits that only they can watch.
    pub fn exceed(&mut self, limit: Exceeded) {
        self.forest.exceeded = Some(limit);
    }

    /// Notes a time at which the track is known to exist, and returns it within [`limits::TIME`]. Every event does this.
    #[inline(always)]
    pub fn observe(&mut self, track: TrackId, time: Nanos) -> Nanos {
        let bounded = time.clamp(-limits::TIME, limits::TIME);
        if bounded != time {
            self.counts.wild_times += 1;
        }
        self.tracks[track.index()].extent.include(bounded);
        bounded
    }

    /// The range from the track's earliest event so far to its latest. It must have had one.
    pub fn extent(&self, track: TrackId) -> TimeRange {
        self.tracks[track.index()].extent
    }
}

/// As much of a name as is kept.
pub(super) fn label(name: &str) -> &str {
    name.char_indices().nth(limits::LABEL).map_or(name, |(end, _)| &name[..end])
}
