//! What is remembered while one location's events are read.

use crate::id_map::IdMap;
use crate::otf2::call_stack::CallStack;
use crate::otf2::contexts::Contexts;
use crate::otf2::local::Local;
use crate::otf2::places::Place;
use crate::otf2::run::Run;
use crate::otf2::stray_leaves::StrayLeaves;
use crate::otf2::tasks::Tasks;
use rankline_trace::{Nanos, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

pub(in crate::otf2) struct Location<'a, 'run> {
    pub(super) place: &'a Place,
    pub(super) local: &'a Local,
    pub(super) run: &'a mut Run<'run>,
    pub(super) calls: CallStack<'a, 'run>,

    /// A location becomes a track with its first time stamp.
    pub(super) has_track: bool,
    /// The latest time stamp, corrected by the location's clock offsets.
    pub(super) ticks: u64,
    pub(super) wild_stamps: u64,
    pub(super) silence: Option<Silence>,
    /// How many properties it has given its process.
    pub(super) properties: u8,

    /// By the local id of their region.
    pub(super) procedures: IdMap,
    /// By the global id of a communicator and a rank in it.
    pub(super) peers: FxHashMap<(u32, u32), Option<u32>>,
    pub(super) tasks: Tasks,
    pub(super) contexts: Contexts,
    pub(super) survey: Survey,

    /// The start of the open call that receives, as long as no record has said what it receives.
    pub(super) unrecorded_receive: Option<Nanos>,
    pub(super) latest_blocking_send: Option<BlockingSend>,
    /// The non-blocking collective operations on files that have not been completed.
    pub(super) file_requests: FxHashSet<u64>,
    /// The exclusive locks on windows that it holds or has asked for.
    pub(super) window_locks: FxHashSet<u64>,
}

/// A stretch of which the file says nothing, and which has not ended yet.
#[derive(Clone, Copy)]
pub(super) struct Silence {
    pub since: Nanos,
    pub cause: SilenceCause,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SilenceCause {
    MeasurementOff,
    LostRecords,
}

/// The second pass over the file that explains stray leaves.
pub(super) enum Survey {
    NotNeeded,
    Needed,
    Done(StrayLeaves),
}

#[derive(Clone, Copy)]
pub(super) struct BlockingSend {
    pub time: Nanos,
    pub destination: u32,
}

impl<'a, 'run> Location<'a, 'run> {
    pub fn new(place: &'a Place, local: &'a Local, run: &'a mut Run<'run>, calls: CallStack<'a, 'run>) -> Self {
        Self {
            place,
            local,
            run,
            calls,
            has_track: false,
            ticks: 0,
            wild_stamps: 0,
            silence: None,
            properties: 0,
            procedures: IdMap::default(),
            peers: FxHashMap::default(),
            tasks: Tasks::default(),
            contexts: Contexts::default(),
            survey: Survey::NotNeeded,
            unrecorded_receive: None,
            latest_blocking_send: None,
            file_requests: FxHashSet::default(),
            window_locks: FxHashSet::default(),
        }
    }

    #[inline]
    pub(super) fn process(&self) -> u32 {
        self.place.key.process
    }

    /// What the innermost open call does.
    pub(super) fn operation(&self) -> Option<Operation> {
        self.calls.innermost().map(|procedure| self.run.regions.role(procedure).operation)
    }
}
