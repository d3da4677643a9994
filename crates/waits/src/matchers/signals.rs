//! Waits whose partner no tool records: for tasks, conditions and windows. Each is tied to the last signal within it.

use super::found::{Assumption, Found};
use crate::graph::{Moment, Need, PathRoles};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Interval, Operation, Pace, Role, TimeRange, Trace, TrackId};

struct Rule {
    waiting: Operation,
    signalling: Operation,
    kind: WaitKind,
}

const AMONG_THREADS: &[Rule] = &[
    Rule { waiting: Operation::AwaitTasks, signalling: Operation::Task, kind: WaitKind::ThreadBarrier },
    Rule { waiting: Operation::AwaitSignal, signalling: Operation::Signal, kind: WaitKind::Lock },
];

const BETWEEN_PROCESSES: &[Rule] = &[
    Rule { waiting: Operation::StartAccess, signalling: Operation::ExposeWindow, kind: WaitKind::LateReceiver },
    Rule { waiting: Operation::CompleteAccess, signalling: Operation::ExposeWindow, kind: WaitKind::LateReceiver },
    Rule { waiting: Operation::AwaitAccess, signalling: Operation::CompleteAccess, kind: WaitKind::LateSender },
    Rule { waiting: Operation::AcquireLock, signalling: Operation::ReleaseLock, kind: WaitKind::Lock },
];

/// A rule that the trace has use for, with the paths that it concerns.
struct Applied {
    rule: &'static Rule,
    /// The waiting calls, and the calls that they make.
    waiting_paths: Vec<bool>,
    signalling_paths: Vec<bool>,
}

pub struct SignalMatcher<'a> {
    trace: &'a Trace,
    paths: &'a PathRoles,
    rules: Vec<Applied>,
}

impl<'a> SignalMatcher<'a> {
    pub fn among_threads(trace: &'a Trace, paths: &'a PathRoles) -> Self {
        Self::new(trace, paths, AMONG_THREADS, |role| !role.is_between_processes())
    }

    pub fn between_processes(trace: &'a Trace, paths: &'a PathRoles) -> Self {
        Self::new(trace, paths, BETWEEN_PROCESSES, Role::is_between_processes)
    }

    fn new(trace: &'a Trace, paths: &'a PathRoles, rules: &'static [Rule], applies: fn(Role) -> bool) -> Self {
        let does = |path, operation| applies(paths.role(path)) && paths.role(path).operation == operation;
        let apply = |rule: &'static Rule| Applied {
            rule,
            waiting_paths: paths
                .select(|path| does(path, rule.waiting) || does(trace.paths.parent(path), rule.waiting)),
            signalling_paths: paths.select(|path| does(path, rule.signalling)),
        };
        let rules = rules.iter().map(apply).filter(|applied| applied.waiting_paths.contains(&true)).collect();
        Self { trace, paths, rules }
    }

    /// Matches the waits of some tracks with the signals of the same tracks.
    pub async fn run(&self, tracks: &[TrackId], found: &mut Found, pace: &Pace) {
        for applied in &self.rules {
            let mut signals = Vec::new();
            for &track in tracks {
                // A task signals when it ends, and a call when it is made.
                let is_task = applied.rule.signalling == Operation::Task;
                let time = |call: Interval| if is_task { call.range.end } else { call.range.start };
                signals.extend(self.calls(track, &applied.signalling_paths).map(|call| Moment::new(track, time(call))));
                pace.spend(self.trace.track(track).calls.count() as usize, || 0.75).await;
            }
            signals.sort_unstable();
            for &track in tracks {
                self.match_track(track, applied, &signals, found);
                pace.spend(self.trace.track(track).calls.count() as usize, || 0.75).await;
            }
        }
    }

    fn calls(&self, track: TrackId, paths: &'a [bool]) -> impl Iterator<Item = Interval> {
        self.trace.track(track).calls.intervals(TimeRange::ALL).of_paths(paths)
    }

    fn match_track(&self, track: TrackId, applied: &Applied, signals: &[Moment], found: &mut Found) {
        let mut previous_end = rankline_trace::Nanos::MIN;
        for call in self.calls(track, &applied.waiting_paths) {
            // A thread may run tasks while it waits for others, and is idle only after the last of them.
            let stretch = call.range.clip(TimeRange::new(previous_end, call.range.end));
            previous_end = call.range.end;
            if self.paths.role(call.path).operation != applied.rule.waiting {
                continue;
            }
            let earlier = &signals[..signals.partition_point(|signal| signal.time <= stretch.end)];
            let mut within = earlier.iter().rev().take_while(|signal| signal.time > stretch.start);
            match within.find(|signal| signal.track != track) {
                Some(&signal) => {
                    found.assume(Assumption::Signal, 1);
                    found.need(track, Need::new(applied.rule.kind, stretch, call.path, signal));
                }
                None => found.leave_unclassified(track, stretch, call.path),
            }
        }
    }
}
