//! Barriers among the threads of one process.
//!
//! Threads share a clock, and nobody leaves a barrier before all have entered. So the calls of one barrier are those
//! of a team that begin before the first of them ends, and no record is needed to pair them.

use super::found::Found;
use crate::graph::{Arrivals, Moment, Need};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, PathId, TimeRange, TrackId};
use rustc_hash::FxHashSet;

pub struct BarrierCall {
    /// The parallel region that it lies in, if that is known.
    pub region: Option<usize>,
    pub track: TrackId,
    pub range: TimeRange,
    pub path: PathId,
    /// The tasks that the thread runs meanwhile, in time order.
    pub tasks: Vec<TimeRange>,
}

impl BarrierCall {
    /// From when the thread has no more work to do.
    fn arrival(&self) -> Nanos {
        self.tasks.last().map_or(self.range.start, |task| task.end)
    }
}

pub fn match_barriers(mut calls: Vec<BarrierCall>, arrivals: &mut Arrivals, found: &mut Found) {
    calls.sort_by_key(|call| (call.region, call.range.start));
    let mut rest = calls.as_slice();
    let mut tracks = FxHashSet::default();
    while let Some(first) = rest.first() {
        let mut first_exit = first.range.end;
        tracks.clear();
        let belongs = |call: &&BarrierCall| {
            let is_in_time = call.region == first.region && call.range.start <= first_exit;
            first_exit = first_exit.min(call.range.end);
            is_in_time && tracks.insert(call.track)
        };
        let (barrier, later) = rest.split_at(rest.iter().take_while(belongs).count());
        match_one(barrier, arrivals, found);
        rest = later;
    }
}

fn match_one(barrier: &[BarrierCall], arrivals: &mut Arrivals, found: &mut Found) {
    if let [only] = barrier {
        // Either the team has one thread, or the others were not traced.
        return found.leave_unclassified(only.track, TimeRange::between(only.arrival(), only.range.end), only.path);
    }
    let group = arrivals.add(barrier.iter().map(|call| (call.track, call.arrival())));
    let Some(id) = arrivals.last_by(group, Nanos::MAX) else { return };
    let last = arrivals.get(id.0 as usize);
    let last = Moment::new(last.track, last.time);
    for call in barrier {
        let mut idle_since = call.range.start;
        for task in &call.tasks {
            let before_task = TimeRange::between(idle_since, task.start);
            found.need(call.track, Need::new(WaitKind::ThreadBarrier, before_task, call.path, last));
            idle_since = task.end;
        }
        let need = Need::new(WaitKind::ThreadBarrier, TimeRange::between(idle_since, call.range.end), call.path, last);
        found.need(call.track, Need { group: Some(id), ..need });
    }
}
