//! Teams of threads: their barriers, the join that ends a parallel region, and the workers' idle time between regions.
//!
//! ```text
//! master  ==serial==|fork|===work===|..barrier..|join|==serial==|fork|
//! worker  ....idle.......|=======work==========|.......idle..........|
//! ```

use super::barriers::{BarrierCall, match_barriers};
use super::found::{Found, path_at, uncalled};
use super::regions::{Part, Regions};
use crate::graph::{Arrivals, Moment, Need, PathRoles, Process};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, Operation, Pace, Paradigm, TimeRange, Trace, TrackId};

pub struct TeamMatcher<'a> {
    trace: &'a Trace,
    paths: &'a PathRoles,
    parallel_paths: Option<Vec<bool>>,
    /// The barriers, and the work that is done within them.
    barrier_paths: Vec<bool>,
}

impl<'a> TeamMatcher<'a> {
    pub fn new(trace: &'a Trace, paths: &'a PathRoles) -> Self {
        let is_barrier = |path| paths.role(paths.owner(path)).operation == Operation::ThreadBarrier;
        let is_visited = |path| paths.owner(path) == path && (is_barrier(path) || is_barrier(trace.paths.parent(path)));
        Self {
            trace,
            paths,
            parallel_paths: paths.select_roles(|role| role.operation == Operation::Parallel),
            barrier_paths: paths.select(is_visited),
        }
    }

    pub async fn run(&self, process: &Process, arrivals: &mut Arrivals, found: &mut Found, pace: &Pace) {
        let regions = Regions::new(self.trace, process, self.parallel_paths.as_deref());
        let has_calls = self.barrier_paths.contains(&true);
        let mut barriers = Vec::new();
        for &track in &process.threads {
            if has_calls {
                self.add_barriers(track, &regions, &mut barriers);
                pace.spend(self.trace.track(track).calls.count() as usize, || 0.75).await;
            }
            self.add_uncalled_barriers(track, &regions, &mut barriers, pace).await;
        }
        match_barriers(barriers, arrivals, found);
        for team in regions.teams() {
            self.match_join(&regions, team, arrivals, found);
            pace.spend(64 * team.len(), || 0.75).await;
        }
        for &track in &process.threads {
            self.match_idle_time(&regions, track, found, pace).await;
        }
    }

    fn add_barriers(&self, track: TrackId, regions: &Regions, barriers: &mut Vec<BarrierCall>) {
        let is_barrier = |path| self.paths.role(path).operation == Operation::ThreadBarrier;
        let mut tasks = Vec::new();
        for call in self.trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&self.barrier_paths) {
            if !is_barrier(call.path) {
                tasks.push(call.range);
            } else {
                let is_openmp = self.paths.role(call.path).paradigm == Paradigm::OpenMp;
                let region = regions.part_at(track, call.range.start).filter(|_| is_openmp).map(|part| part.region);
                // Some tools let a worker leave its last barrier only when the next region begins.
                let end = region.map_or(call.range.end, |region| call.range.end.min(regions.get(region).range.end));
                let range = TimeRange::new(call.range.start, end.max(call.range.start));
                barriers.push(BarrierCall { region, track, range, path: call.path, tasks: std::mem::take(&mut tasks) });
            }
        }
    }

    async fn add_uncalled_barriers(
        &self,
        track: TrackId,
        regions: &Regions,
        barriers: &mut Vec<BarrierCall>,
        pace: &Pace,
    ) {
        for (range, path) in uncalled(self.trace.track(track), Operation::ThreadBarrier) {
            let within = self.trace.track(track).calls.intervals(range).filter(|call| range.encloses(call.range));
            let tasks = within.filter(|call| self.trace.paths.parent(call.path) == path).map(|call| call.range);
            let region = regions.part_at(track, range.start).map(|part| part.region);
            barriers.push(BarrierCall { region, track, range, path, tasks: tasks.collect() });
            pace.spend(256, || 0.75).await;
        }
    }

    /// A region ends when its last thread is done, whether or not the tool shows a barrier there.
    fn match_join(&self, regions: &Regions, team: &[Part], arrivals: &mut Arrivals, found: &mut Found) {
        let end = regions.get(team[0].region).range.end;
        if team.len() < 2 || team.iter().any(|part| part.range.end > end) {
            return;
        }
        let group = arrivals.add(team.iter().map(|part| (part.track, part.range.end)));
        let Some(id) = arrivals.last_by(group, end) else { return };
        let last = arrivals.get(id.0 as usize);
        for part in team {
            let path = path_at(self.trace.track(part.track), part.range.end);
            let stretch = TimeRange::new(part.range.end, end);
            let need = Need::new(WaitKind::ThreadBarrier, stretch, path, Moment::new(last.track, last.time));
            found.need(part.track, Need { group: Some(id), ..need });
        }
    }

    /// A worker has nothing to do from the start of its master until the first fork, between regions, and from the last
    /// region until its master ends.
    async fn match_idle_time(&self, regions: &Regions, track: TrackId, found: &mut Found, pace: &Pace) {
        let mut idle = |stretch: TimeRange, awaited: Moment| {
            let path = path_at(self.trace.track(track), stretch.start + stretch.length() / 2);
            found.need(track, Need::new(WaitKind::IdleThreads, stretch, path, awaited));
        };
        let mut last: Option<(TrackId, Nanos)> = None;
        for part in regions.outermost_parts(track) {
            let region = regions.get(part.region);
            if region.master == track {
                return;
            }
            let since = last.map_or(self.trace.track(region.master).extent.start, |(_, end)| end);
            idle(TimeRange::between(since, part.range.start), Moment::new(region.master, region.range.start));
            last = Some((region.master, part.range.end.min(region.range.end)));
            pace.spend(64, || 0.75).await;
        }
        if let Some((master, since)) = last {
            let end = self.trace.track(master).extent.end.max(since);
            idle(TimeRange::new(since, end), Moment::new(master, end));
        }
    }
}
