//! How each track's time in a range divides into work, waiting and the rest of communication.

use crate::graph::{Activity, Graph, PathRoles};
use crate::matchers::Unclassified;
use crate::spread::each_track;
use rankline_protocol::questions::waits::{CallTime, WaitKind};
use rankline_trace::{Nanos, Operation, Pace, PathId, TimeRange, Totals, Trace, TrackId, TrackKind};
use rustc_hash::FxHashMap;

/// A track's own time in one procedure, without any waiting.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub time: Nanos,
    pub calls: u64,
    /// The part of the time in calls that make no further calls.
    pub in_leaves: Nanos,
}

pub struct TrackTime {
    pub track: TrackId,
    pub is_thread: bool,
    /// It communicates, waits or is waited for, so the trace shows how it works with the others.
    pub takes_part: bool,
    /// From its first event or wait to its last, less what was not traced.
    pub lifetime: Nanos,
    /// All that is not work.
    pub communication: CallTime,
    /// The time in calls between processes.
    pub in_mpi_calls: Nanos,
    /// The same with the waiting between them, as in a polling loop.
    pub in_mpi: Nanos,
    pub work: FxHashMap<Activity, Work>,
}

impl TrackTime {
    /// While a host waits for its device, that works in its place.
    pub fn useful(&self) -> Nanos {
        (self.lifetime - self.communication.total + self.communication.of(WaitKind::Device)).max(0)
    }

    pub fn work_in(&self, activity: Activity) -> Work {
        self.work.get(&activity).copied().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Times {
    /// In the order of the tracks.
    pub tracks: Vec<TrackTime>,
    /// The communication of all tracks, by the path of the call.
    pub paths: FxHashMap<PathId, CallTime>,
}

/// One path's time on one track.
#[derive(Clone, Copy, Default)]
struct PathTime {
    own: Nanos,
    calls: u64,
    communication: CallTime,
}

pub struct Meter<'a> {
    pub trace: &'a Trace,
    pub graph: &'a Graph,
    /// By track.
    pub unclassified: &'a [Vec<Unclassified>],
    /// By track, whether it takes part.
    pub taking_part: &'a [bool],
}

impl Meter<'_> {
    /// The tracks must be in order.
    pub async fn measure(&self, tracks: &[TrackId], range: TimeRange, pace: &Pace) -> Times {
        let mut times = Times::default();
        let mut totals = Totals::default();
        let waiting = async |track, pace: &Pace, done| self.waiting(track, range, pace, done).await;
        let add_calls = |track, mut paths: FxHashMap<PathId, PathTime>| {
            let lifetime = range.clip(self.lifetime(track));
            PathRoles::divide(self.trace, track, lifetime, &mut totals, |path, time, calls| {
                let owner = self.graph.paths.owner(path);
                let sum = paths.entry(owner).or_default();
                sum.own += time;
                sum.calls += if owner == path { calls } else { 0 };
            });
            let track_time = self.sum_up(track, lifetime, paths, &mut times.paths);
            times.tracks.push(track_time);
        };
        each_track(self.trace, tracks, pace, 1.0, waiting, add_calls).await;
        times
    }

    /// A track's waiting and its unclassified time, by the path of the call.
    async fn waiting(&self, track: TrackId, range: TimeRange, pace: &Pace, done: f32) -> FxHashMap<PathId, PathTime> {
        let mut paths: FxHashMap<PathId, PathTime> = FxHashMap::default();
        pace.spend(1024, || done).await;
        for wait in self.graph.list(track).waits_in(range) {
            if let Some(kind) = wait.kind {
                let waited = range.clip(wait.range);
                let counted = self.graph.repeats.counted(track, waited);
                let sum = paths.entry(wait.path).or_default();
                sum.communication.waiting[kind as usize] += counted;
                sum.own -= waited.length() - counted;
            }
            if pace.is_due(1) {
                pace.pause(done).await;
            }
        }
        for stretch in &self.unclassified[track.index()] {
            paths.entry(stretch.path).or_default().communication.unclassified += range.clip(stretch.range).length();
        }
        paths
    }

    /// A worker that is idle before its first event or after its last is there all the same.
    fn lifetime(&self, track: TrackId) -> TimeRange {
        let list = self.graph.list(track);
        let outer = list.iter().take(1).chain(list.iter().next_back());
        outer
            .filter(|wait| wait.kind.is_some())
            .fold(self.trace.track(track).extent, |life, wait| life.union(wait.range))
    }

    fn sum_up(
        &self,
        track: TrackId,
        lifetime: TimeRange,
        paths: FxHashMap<PathId, PathTime>,
        all_paths: &mut FxHashMap<PathId, CallTime>,
    ) -> TrackTime {
        let roles = &self.graph.paths;
        let mut sums = TrackTime {
            track,
            is_thread: self.trace.track(track).kind == TrackKind::Thread,
            takes_part: self.taking_part[track.index()],
            lifetime: self.trace.track(track).traced_time(lifetime),
            communication: CallTime::default(),
            in_mpi_calls: 0,
            in_mpi: 0,
            work: FxHashMap::default(),
        };
        for (path, PathTime { own, calls, mut communication }) in paths {
            let role = roles.role(path);
            let in_call = if role.communicates() && sums.is_thread { own.max(0) } else { 0 };
            if role.operation == Operation::Other {
                communication.unclassified = in_call;
            }
            // Waiting reaches outside its calls between the tests of a polling loop, and where a thread is idle.
            communication.total = in_call.max(communication.all_waiting() + communication.unclassified);
            if communication.total > 0 {
                sums.communication.add(&communication);
                all_paths.entry(path).or_default().add(&communication);
            }
            if role.is_between_processes() {
                sums.in_mpi_calls += in_call;
                sums.in_mpi += communication.total;
            }
            if roles.can_be_blamed(path) || !sums.is_thread {
                let time = (own - communication.all_waiting()).max(0);
                let work = sums.work.entry(roles.activity(path)).or_default();
                work.time += time;
                work.calls += calls;
                work.in_leaves += if roles.is_leaf_work(path) { time } else { 0 };
            }
        }
        sums
    }
}

impl Times {
    /// The threads whose waiting the trace can show.
    pub fn counted(&self) -> impl Iterator<Item = &TrackTime> + Clone {
        self.tracks.iter().filter(|track| track.is_thread && track.takes_part)
    }

    /// The time of those threads together, or of all threads if there are none such.
    pub fn all_time(&self) -> Nanos {
        let counts_all = self.counted().next().is_none();
        let threads = self.tracks.iter().filter(|track| track.is_thread && (track.takes_part || counts_all));
        threads.map(|track| track.lifetime).fold(0, Nanos::saturating_add)
    }

    pub fn communication(&self) -> CallTime {
        let mut sum = CallTime::default();
        for track in &self.tracks {
            sum.add(&track.communication);
        }
        sum
    }

    pub fn of(&self, track: TrackId) -> Option<&TrackTime> {
        self.tracks.binary_search_by_key(&track, |time| time.track).ok().map(|index| &self.tracks[index])
    }
}
