//! A host that waits for its device, and a stream that has nothing to do until the host hands it work.
//!
//! Both are tied by time: a host waits for the last kernel or copy to end within its call, and work on an idle stream
//! follows from its launch, or from the last end of work on another stream before it. Where the file does not link work
//! to its launch, that is the last one before it.

use super::found::{Assumption, Found};
use crate::graph::{Moment, Need, PathRoles, Process};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Interval, Launches, Nanos, Operation, Pace, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;

/// A device has a clock of its own, so its work may seem to end this long after the call that waited for it.
const CLOCK_SLACK: Nanos = 20_000;

pub struct DeviceMatcher<'a> {
    trace: &'a Trace,
    paths: &'a PathRoles,
    host_paths: Vec<bool>,
    outermost_paths: Vec<bool>,
}

impl<'a> DeviceMatcher<'a> {
    pub fn new(trace: &'a Trace, paths: &'a PathRoles) -> Self {
        let is_host_call = |path| matches!(paths.role(path).operation, Operation::Launch | Operation::AwaitDevice);
        // The tracer's regions and the program's annotations may lie around kernels.
        let mut is_in_work = vec![false; trace.paths.count()];
        let mut outermost_paths = is_in_work.clone();
        for path in trace.paths.ids() {
            let is_within = is_in_work[trace.paths.parent(path).index()];
            outermost_paths[path.index()] = !is_within && trace.procedure_at(path).role.occupies_device();
            is_in_work[path.index()] = is_within || outermost_paths[path.index()];
        }
        Self { trace, paths, host_paths: paths.select(is_host_call), outermost_paths }
    }

    pub async fn run(&self, process: &Process, linked: &Launches, found: &mut Found, pace: &Pace) {
        if process.streams.is_empty() && !self.host_paths.contains(&true) {
            return;
        }
        let mut ends = Vec::new();
        // The end of each copy, by the start of its launch.
        let mut copies: FxHashMap<(TrackId, Nanos), Moment> = FxHashMap::default();
        for &stream in &process.streams {
            for work in self.calls(stream, &self.outermost_paths) {
                let end = Moment::new(stream, work.range.end);
                ends.push(end);
                if self.paths.role(work.path).operation == Operation::Copy {
                    let launch = linked.of_work(self.trace.track(stream), work.range.start);
                    copies.extend(launch.map(|launch| ((launch.track, launch.time), end)));
                }
            }
            pace.spend(self.trace.track(stream).calls.count() as usize, || 0.75).await;
        }
        ends.sort_unstable();
        let mut launches = Vec::new();
        for &host in &process.threads {
            self.match_host(host, &ends, &copies, &mut launches, found);
            pace.spend(self.trace.track(host).calls.count() as usize, || 0.75).await;
        }
        launches.sort_unstable();
        for &stream in &process.streams {
            self.match_stream(stream, process, &ends, linked, &launches, found);
            pace.spend(4 * self.trace.track(stream).calls.count() as usize, || 0.75).await;
        }
    }

    fn calls(&self, track: TrackId, paths: &'a [bool]) -> impl Iterator<Item = Interval> {
        self.trace.track(track).calls.intervals(TimeRange::ALL).of_paths(paths)
    }

    /// Also adds the host's calls to `launches`. One that waits counts too, since a blocking copy starts its own work.
    fn match_host(
        &self,
        host: TrackId,
        ends: &[Moment],
        copies: &FxHashMap<(TrackId, Nanos), Moment>,
        launches: &mut Vec<Moment>,
        found: &mut Found,
    ) {
        let mut previous_end = Nanos::MIN;
        for call in self.calls(host, &self.host_paths) {
            launches.push(Moment::new(host, call.range.start));
            // The runtime's call may hold the driver's, and then counts only after it.
            let stretch = call.range.clip(TimeRange::new(previous_end, call.range.end));
            previous_end = call.range.end;
            if self.paths.role(call.path).operation != Operation::AwaitDevice {
                // An asynchronous copy blocks all the same if the host's memory is not pinned.
                if let Some(&end) = copies.get(&(host, call.range.start)).filter(|end| stretch.contains(end.time)) {
                    found.need(host, Need::new(WaitKind::Device, stretch, call.path, end));
                }
                continue;
            }
            let slack = CLOCK_SLACK.min(stretch.length() / 10);
            match Moment::last_by(ends, stretch.end + slack) {
                Some(end) => {
                    found.assume(Assumption::Device, u64::from(end.time > stretch.start));
                    found.need(host, Need::new(WaitKind::Device, stretch, call.path, end));
                }
                None => found.leave_unclassified(host, stretch, call.path),
            }
        }
    }

    fn match_stream(
        &self,
        stream: TrackId,
        process: &Process,
        ends: &[Moment],
        linked: &Launches,
        launches: &[Moment],
        found: &mut Found,
    ) {
        let mut idle_since = 0;
        for work in self.calls(stream, &self.outermost_paths) {
            let stretch = TimeRange::new(idle_since, work.range.start);
            idle_since = work.range.end;
            if let Some(launch) = linked.of_work(self.trace.track(stream), work.range.start) {
                found.need(stream, Need::of_start(stretch, Moment::new(launch.track, launch.time)));
                let other = Moment::last_by(ends, stretch.end).filter(|end| end.time > stretch.start.max(launch.time));
                if let Some(end) = other {
                    found.need(stream, Need::of_start(stretch, end));
                }
                continue;
            }
            // With no launch on record, all that is known is that the host had come this far.
            let host =
                process.threads.first().map(|&host| Moment::new(host, stretch.end)).filter(|_| launches.is_empty());
            let cause = Moment::last_by(launches, stretch.end).or(host).max(Moment::last_by(ends, stretch.end));
            if let Some(cause) = cause.filter(|cause| cause.time > stretch.start) {
                found.need(stream, Need::of_start(stretch, cause));
            }
        }
    }
}
