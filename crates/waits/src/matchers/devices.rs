//! A host that waits for its device, and a stream that has nothing to do until the host hands it work.
//!
//! Both are tied by time: a host waits for the last kernel or copy to end within its call, and work on an idle stream
//! follows from the last launch, or the last end of work on another stream, before it.

use super::found::{Assumption, Found};
use crate::graph::{Moment, Need, PathRoles, Process};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Interval, Nanos, Operation, Pace, Paradigm, TimeRange, Trace, TrackId};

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
        // A tool may wrap a whole stream in a region of its own.
        let is_kernel = |path| {
            let caller = trace.paths.parent(path);
            paths.activity(path).is_some()
                && paths.activity(caller).is_none()
                && paths.role(path).paradigm != Paradigm::Tracer
        };
        Self { trace, paths, host_paths: paths.select(is_host_call), outermost_paths: paths.select(is_kernel) }
    }

    pub async fn run(&self, process: &Process, found: &mut Found, pace: &Pace) {
        if process.streams.is_empty() && !self.host_paths.contains(&true) {
            return;
        }
        let mut ends = Vec::new();
        for &stream in &process.streams {
            ends.extend(self.calls(stream, &self.outermost_paths).map(|work| Moment::new(stream, work.range.end)));
            pace.spend(self.trace.track(stream).calls.count() as usize, || 0.75).await;
        }
        ends.sort_unstable();
        let mut launches = Vec::new();
        for &host in &process.threads {
            self.match_host(host, &ends, &mut launches, found);
            pace.spend(self.trace.track(host).calls.count() as usize, || 0.75).await;
        }
        launches.sort_unstable();
        for &stream in &process.streams {
            self.match_stream(stream, process, &ends, &launches, found);
            pace.spend(4 * self.trace.track(stream).calls.count() as usize, || 0.75).await;
        }
    }

    fn calls(&self, track: TrackId, paths: &'a [bool]) -> impl Iterator<Item = Interval> {
        self.trace.track(track).calls.intervals(TimeRange::ALL).of_paths(paths)
    }

    /// Also adds the host's calls to `launches`. One that waits counts too, since a blocking copy starts its own work.
    fn match_host(&self, host: TrackId, ends: &[Moment], launches: &mut Vec<Moment>, found: &mut Found) {
        let mut previous_end = Nanos::MIN;
        for call in self.calls(host, &self.host_paths) {
            launches.push(Moment::new(host, call.range.start));
            // The runtime's call may hold the driver's, and then counts only after it.
            let stretch = call.range.clip(TimeRange::new(previous_end, call.range.end));
            previous_end = call.range.end;
            if self.paths.role(call.path).operation != Operation::AwaitDevice {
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
        launches: &[Moment],
        found: &mut Found,
    ) {
        let mut idle_since = 0;
        for work in self.calls(stream, &self.outermost_paths) {
            let stretch = TimeRange::new(idle_since, work.range.start);
            idle_since = work.range.end;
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
