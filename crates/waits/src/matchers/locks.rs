//! Locks and critical sections among the threads of one process. A request waits for the last release before it is met.

use super::found::{Assumption, Found, uncalled};
use crate::graph::{Moment, Need, PathRoles, Process};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Interval, Operation, Pace, PathId, ProcedureId, SyncEvent, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lock {
    Numbered(u64),
    /// The lock of a critical section that has no record of it.
    OfSection(ProcedureId),
    /// Any lock that has no record.
    Unnamed,
}

struct Request {
    lock: Lock,
    track: TrackId,
    stretch: TimeRange,
    path: PathId,
}

#[derive(Default)]
struct Uses {
    requests: Vec<Request>,
    releases: FxHashMap<Lock, Vec<Moment>>,
}

pub struct LockMatcher<'a> {
    trace: &'a Trace,
    /// The calls that take or release locks, and what critical sections call. `None` if the trace has none.
    visited: Option<Vec<bool>>,
}

impl<'a> LockMatcher<'a> {
    pub fn new(trace: &'a Trace, paths: &PathRoles) -> Self {
        let operation = |path| operation_among_threads(trace, path);
        let visited = paths.select(|path| {
            matches!(operation(path), Operation::AcquireLock | Operation::ReleaseLock | Operation::Critical)
                || operation(trace.paths.parent(path)) == Operation::Critical
        });
        Self { trace, visited: Some(visited).filter(|flags| flags.contains(&true)) }
    }

    pub async fn run(&self, process: &Process, found: &mut Found, pace: &Pace) {
        let mut uses = Uses::default();
        for &track in &process.threads {
            if let Some(visited) = &self.visited {
                self.add_uses(track, visited, &mut uses, pace).await;
            }
            self.add_uncalled_uses(track, &mut uses, pace).await;
        }
        for releases in uses.releases.values_mut() {
            releases.sort_unstable();
        }
        for request in uses.requests {
            let releases = uses.releases.get(&request.lock).map_or(&[][..], Vec::as_slice);
            match_request(&request, releases, found);
            pace.spend(4, || 0.75).await;
        }
    }

    async fn add_uses(&self, track: TrackId, visited: &[bool], uses: &mut Uses, pace: &Pace) {
        // By depth, the extent of the calls so far within an open critical section.
        let mut bodies: FxHashMap<u32, TimeRange> = FxHashMap::default();
        for call in self.trace.track(track).calls.intervals(TimeRange::ALL).of_paths(visited) {
            let depth = self.trace.paths.depth(call.path);
            match operation_among_threads(self.trace, call.path) {
                Operation::AcquireLock => {
                    let lock = self.acquired_in(track, call).unwrap_or(Lock::Unnamed);
                    uses.requests.push(Request { lock, track, stretch: call.range, path: call.path });
                }
                Operation::ReleaseLock => {
                    let lock = self.released_in(track, call).unwrap_or(Lock::Unnamed);
                    uses.releases.entry(lock).or_default().push(Moment::new(track, call.range.start));
                }
                Operation::Critical => self.add_section(track, call, bodies.remove(&(depth + 1)), uses),
                _ => {}
            }
            if operation_among_threads(self.trace, self.trace.paths.parent(call.path)) == Operation::Critical {
                bodies.entry(depth).and_modify(|body| *body = body.union(call.range)).or_insert(call.range);
            }
            pace.spend(8, || 0.75).await;
        }
    }

    async fn add_uncalled_uses(&self, track: TrackId, uses: &mut Uses, pace: &Pace) {
        for (stretch, path) in uncalled(self.trace.track(track), Operation::AcquireLock) {
            uses.requests.push(Request { lock: Lock::Unnamed, track, stretch, path });
            pace.spend(64, || 0.75).await;
        }
        for (stretch, _) in uncalled(self.trace.track(track), Operation::ReleaseLock) {
            uses.releases.entry(Lock::Unnamed).or_default().push(Moment::new(track, stretch.start));
            pace.spend(64, || 0.75).await;
        }
    }

    /// The lock is held from the start of the section's body to its end. With no body, the wait may last all through.
    fn add_section(&self, track: TrackId, call: Interval, body: Option<TimeRange>, uses: &mut Uses) {
        let lock = self.acquired_in(track, call).unwrap_or(Lock::OfSection(self.trace.paths.procedure(call.path)));
        let stretch = TimeRange::between(call.range.start, body.map_or(call.range.end, |body| body.start));
        uses.requests.push(Request { lock, track, stretch, path: call.path });
        uses.releases.entry(lock).or_default().push(Moment::new(track, body.unwrap_or(call.range).end));
    }

    fn acquired_in(&self, track: TrackId, call: Interval) -> Option<Lock> {
        self.trace.track(track).records_in(call.range).iter().find_map(|record| match record.event {
            SyncEvent::LockAcquired { lock } => Some(Lock::Numbered(lock)),
            _ => None,
        })
    }

    fn released_in(&self, track: TrackId, call: Interval) -> Option<Lock> {
        self.trace.track(track).records_in(call.range).iter().find_map(|record| match record.event {
            SyncEvent::LockReleased { lock } => Some(Lock::Numbered(lock)),
            _ => None,
        })
    }
}

fn operation_among_threads(trace: &Trace, path: PathId) -> Operation {
    let role = (path != PathId::ROOT).then(|| trace.procedure_at(path).role);
    role.filter(|role| !role.is_between_processes()).map_or(Operation::Work, |role| role.operation)
}

fn match_request(request: &Request, releases: &[Moment], found: &mut Found) {
    let earlier = &releases[..releases.partition_point(|release| release.time <= request.stretch.end)];
    // A section with no body has its own release at its end.
    let is_own = |release: &&Moment| release.track == request.track && release.time >= request.stretch.end;
    let Some(&release) = earlier.iter().rev().find(|release| !is_own(release)) else { return };
    let has_waited = release.time > request.stretch.start && release.track != request.track;
    if request.lock == Lock::Unnamed {
        if !has_waited {
            return;
        }
        found.assume(Assumption::UnnamedLock, 1);
    }
    found.need(request.track, Need::new(WaitKind::Lock, request.stretch, request.path, release));
}
