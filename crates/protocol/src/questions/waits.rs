//! Who waits, for whom, and whose fault it is. `docs/waits.md` defines each figure.

use super::stopped::Stopped;
use crate::table::Target;
use crate::{Focus, Scope};
use rankline_trace::{Nanos, TimeRange, TrackKey};
use serde::{Deserialize, Serialize};

/// The waiting of the scope's tracks within its range. Any track may be a cause. Aspects play no part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitsQuestion(pub Scope);

/// Answered once pictures can show waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindWaitsQuestion;

/// The waits within one call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallWaitsQuestion(pub Focus);

/// The corrections for the clocks of the file. They are empty unless the trace proves that its clocks disagree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClocksQuestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum WaitKind {
    LateSender,
    LateReceiver,
    Collective,
    ThreadBarrier,
    Lock,
    IdleThreads,
    Join,
    Device,
}

impl WaitKind {
    pub const ALL: [Self; 8] = [
        Self::LateSender,
        Self::LateReceiver,
        Self::Collective,
        Self::ThreadBarrier,
        Self::Lock,
        Self::IdleThreads,
        Self::Join,
        Self::Device,
    ];

    /// Links and scripts know a kind by this, so it must never change.
    pub fn id(self) -> &'static str {
        match self {
            Self::LateSender => "late_sender",
            Self::LateReceiver => "late_receiver",
            Self::Collective => "collective",
            Self::ThreadBarrier => "thread_barrier",
            Self::Lock => "lock",
            Self::IdleThreads => "idle_threads",
            Self::Join => "join",
            Self::Device => "device",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::LateSender => "Late sender",
            Self::LateReceiver => "Late receiver",
            Self::Collective => "Collective",
            Self::ThreadBarrier => "Thread barrier",
            Self::Lock => "Lock",
            Self::IdleThreads => "Idle threads",
            Self::Join => "Join",
            Self::Device => "Device",
        }
    }

    /// Tables list the kinds between processes even where there is no such waiting.
    pub fn is_between_processes(self) -> bool {
        self <= Self::Collective
    }
}

/// Time that is not work, divided so that no stretch counts twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CallTime {
    pub total: Nanos,
    /// By [`WaitKind`].
    pub waiting: [Nanos; WaitKind::ALL.len()],
    /// The trace does not tell whether this is waiting.
    pub unclassified: Nanos,
}

impl CallTime {
    pub fn add(&mut self, other: &Self) {
        self.total = self.total.saturating_add(other.total);
        self.unclassified = self.unclassified.saturating_add(other.unclassified);
        for (sum, part) in self.waiting.iter_mut().zip(other.waiting) {
            *sum = sum.saturating_add(part);
        }
    }

    pub fn of(&self, kind: WaitKind) -> Nanos {
        self.waiting[kind as usize]
    }

    pub fn all_waiting(&self) -> Nanos {
        self.waiting.into_iter().fold(0, Nanos::saturating_add)
    }

    /// What is left once the partners have arrived.
    pub fn transfer(&self) -> Nanos {
        self.total.saturating_sub(self.all_waiting()).saturating_sub(self.unclassified).max(0)
    }

    /// The kinds that are worth a line or a column.
    pub fn kinds(&self) -> impl Iterator<Item = WaitKind> {
        WaitKind::ALL.into_iter().filter(|&kind| kind.is_between_processes() || self.of(kind) > 0)
    }

    /// The parts that add up to the total, with their names.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, Nanos)> {
        let rest = [("Transfer and overhead", self.transfer()), ("Unclassified", self.unclassified)];
        self.kinds().map(|kind| (kind.label(), self.of(kind))).chain(rest)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitInstance {
    pub kind: WaitKind,
    pub range: TimeRange,
    /// The call that waits. An idle thread may be in none.
    pub call: Option<Focus>,
    pub procedure: Option<String>,
    /// As [`WaitReport::call_paths`] spells it.
    pub call_path: Option<String>,
    pub waiter: String,
    pub waiting_track: TrackKey,
    pub waited_for: String,
    /// The track whose work was slow, if that is another than the one waited for.
    pub held_up_by: Option<String>,
    pub slow_track: TrackKey,
    /// The call that was slow, if the slow work was in one.
    pub slow_call: Option<Focus>,
    /// From when the two tracks' work differs.
    pub since: Nanos,
}

impl WaitInstance {
    /// The wait, with the time in which its partner fell behind, as far as the wait then stays easy to see.
    pub fn scene(&self) -> TimeRange {
        let start = self.since.max(self.range.end.saturating_sub(self.range.length().saturating_mul(10)));
        let scene = self.range.union(TimeRange::new(start, self.range.end));
        self.call.as_ref().map_or(scene, |call| scene.union(call.range()))
    }

    pub fn target(&self) -> Target {
        match self.call.as_ref().or(self.slow_call.as_ref()) {
            Some(call) => Target::Delay {
                call: call.clone(),
                scene: self.scene(),
                tracks: [self.slow_track, self.waiting_track],
                slow_call: self.slow_call.clone(),
            },
            None => Target::Time(self.range.start),
        }
    }
}

/// How a procedure comes to delay others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// It takes longer on some tracks than on the others.
    Slower,
    /// It takes longer on a different track each time.
    InTurn,
    /// All run it, but one after the other.
    OneAtATime,
    /// Those who wait do not run it.
    Serial,
}

/// A procedure, with all the ranks and threads on which it delays others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// `None` for the time outside any procedure.
    pub procedure: Option<String>,
    pub ranks: Vec<u32>,
    /// Places within their processes.
    pub threads: Vec<u32>,
    pub tracks: Vec<TrackKey>,
    /// The tracks in words, such as `thread 1 of every rank`.
    pub subject: String,
    pub is_plural: bool,
    pub shape: Shape,
    /// The waiting that it causes, summed over tracks.
    pub caused: Nanos,
    /// How much shorter the run would be if it delayed nobody.
    pub gain: Nanos,
    /// The most that can be gained if the extra work is only moved to other threads, where that is clearly less.
    pub gain_if_moved: Option<Nanos>,
    /// The numbers of the steps that it comes from, if those are few.
    pub steps: Vec<u32>,
    /// The trace does not record the waiting, and the finding rests on the procedure's imbalance.
    pub is_inferred: bool,
    /// The wait of which it causes most.
    pub worst: Option<WaitInstance>,
    pub slow_call: Option<Focus>,
}

impl Finding {
    /// Where "Show me" goes.
    pub fn target(&self) -> Option<Target> {
        let of_slow_call = || self.slow_call.as_ref().map(|call| Target::Scene(call.clone(), call.range()));
        self.worst.as_ref().map(WaitInstance::target).or_else(of_slow_call)
    }
}

/// The waiting that leads to one process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub process: u32,
    pub name: String,
    pub caused: Nanos,
    pub stands_out: bool,
    /// Where it spends longer than those who wait; `None` for the time outside any procedure.
    pub procedure: Option<String>,
    /// The wait of which it causes most. Only the largest causes have one.
    pub worst: Option<WaitInstance>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Efficiency {
    pub load_balance: f64,
    pub communication: f64,
}

impl Efficiency {
    pub fn parallel(self) -> f64 {
        self.load_balance * self.communication
    }
}

/// POP's hybrid model, in which each figure is the product of MPI's part and the threads'.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Efficiencies {
    /// Over all threads.
    pub whole: Efficiency,
    /// `None` if the program makes no calls between processes.
    pub mpi: Option<Efficiency>,
}

impl Efficiencies {
    /// What threads and devices add to MPI's losses.
    pub fn threads(self) -> Efficiency {
        let Some(mpi) = self.mpi else { return self.whole };
        Efficiency {
            load_balance: self.whole.load_balance / mpi.load_balance,
            communication: self.whole.communication / mpi.communication,
        }
    }

    /// The figures with their names. The two parts are listed only if both exist.
    pub fn parts(self) -> Vec<(&'static str, f64)> {
        let mut parts = vec![
            ("Load balance", self.whole.load_balance),
            ("Communication efficiency", self.whole.communication),
            ("Parallel efficiency", self.whole.parallel()),
        ];
        if let Some(mpi) = self.mpi.filter(|&mpi| mpi != self.whole) {
            parts.push(("MPI's part", mpi.parallel()));
            parts.push(("Threads' and devices' part", self.threads().parallel()));
        }
        parts
    }
}

/// Why a trace cannot show whether its run is balanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    Excerpt,
    NoCalls,
    OneThread,
    NoSynchronisation,
    MessagesOutsideCalls,
    /// So much time after start-up may be waiting.
    Unclassified(Nanos),
    /// Threads idle or block, as the workers of a runtime of tasks do, and nothing says for what.
    IdleThreads,
    ThreadsApart,
    RareSynchronisation,
    /// So many ranks have no file.
    MissingRanks(u32),
    /// So many ranks took part, and have no calls although no file is known to be missing.
    UntracedRanks(u32),
    Clocks,
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Found,
    Balanced,
    Unknown(Doubt),
}

impl Default for Verdict {
    fn default() -> Self {
        Self::Unknown(Doubt::NoSynchronisation)
    }
}

impl Verdict {
    /// As the command line's JSON spells it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Balanced => "balanced",
            Self::Unknown(_) => "unknown",
        }
    }
}

/// Most of the waiting is for a rank that is late already when its first recorded step begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LateStart {
    pub rank: u32,
    /// The rank's track that the others wait for most.
    pub track: TrackKey,
    pub caused: Nanos,
}

/// The part of a range that lies before the end of start-up. It counts in the totals, but gives no finding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Startup {
    pub end: Nanos,
    pub waiting: Nanos,
    /// Its part of [`WaitReport::all_time`].
    pub all_time: Nanos,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaitReport {
    pub verdict: Verdict,
    /// By falling gain.
    pub findings: Vec<Finding>,
    /// In a training run with no straggler, the work in which all ranks are late in turn and by equal shares.
    pub variation: Option<Box<Finding>>,
    pub late_start: Option<LateStart>,
    /// How the run ended, if it hung or was killed.
    pub stopped: Option<Stopped>,
    pub range: TimeRange,
    pub startup: Option<Startup>,
    /// The traced time of the threads that communicate or wait.
    pub all_time: Nanos,
    pub time: CallTime,
    /// The time in calls between processes.
    pub mpi_time: Nanos,
    /// The waiting after start-up that is due to no work, but to transfers and the libraries' own time.
    pub due_to_overhead: Nanos,
    /// By procedure, most waiting first. `None` stands for the time outside any.
    pub calls: Vec<(Option<String>, CallTime)>,
    /// The same by call path.
    pub call_paths: Vec<(Option<String>, CallTime)>,
    /// Every process to which some waiting after start-up leads, largest first.
    pub causes: Vec<Cause>,
    /// Longest first. Of those who wait for one arrival, only the first to wait is listed.
    pub worst: Vec<WaitInstance>,
    pub efficiencies: Option<Efficiencies>,
    /// What was assumed and what was left out.
    pub notes: Vec<String>,
    pub messages: u64,
    /// Messages that arrive before they leave.
    pub backward_messages: u64,
    /// The clocks disagree by enough to change the figures.
    pub clocks_disagree: bool,
}

impl WaitReport {
    /// An excerpt lacks the calls and ranks outside it, so nothing is measured in one.
    pub fn of_excerpt() -> Self {
        Self { verdict: Verdict::Unknown(Doubt::Excerpt), ..Self::default() }
    }

    pub fn is_measured(&self) -> bool {
        self.verdict != Verdict::Unknown(Doubt::Excerpt)
    }

    pub fn share(&self, time: Nanos) -> f64 {
        time as f64 / self.all_time.max(1) as f64
    }

    pub fn is_reliable(&self) -> bool {
        !self.clocks_disagree
    }

    pub fn standing_out(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().filter(|cause| cause.stands_out)
    }

    /// The tracks that the sentence blames first.
    pub fn blamed_tracks(&self) -> Vec<TrackKey> {
        match (self.late_start, self.findings.first()) {
            _ if !self.is_reliable() || self.stopped.is_some() => Vec::new(),
            (Some(late), _) => vec![late.track],
            (None, finding) => finding.map(|finding| finding.tracks.clone()).unwrap_or_default(),
        }
    }

    /// Where "Show me" beside the sentence goes.
    pub fn target(&self) -> Option<Target> {
        let last_call = self.stopped.as_ref().and_then(|stopped| stopped.groups.first()).map(|group| group.target());
        let finding = self.findings.first().filter(|_| self.late_start.is_none());
        last_call.or_else(|| finding?.target()).or_else(|| Some(self.worst.first()?.target()))
    }
}
