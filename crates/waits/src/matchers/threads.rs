//! The creation and the joining of threads within one process.

use super::found::Found;
use crate::graph::{Moment, Need, PathRoles, Process};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Interval, Operation, PathId, SyncEvent, TimeRange, Trace, TrackId, TrackKind};
use rustc_hash::FxHashMap;

pub struct ThreadMatcher<'a> {
    trace: &'a Trace,
    creating_paths: Option<Vec<bool>>,
    joining_paths: Option<Vec<bool>>,
}

impl<'a> ThreadMatcher<'a> {
    pub fn new(trace: &'a Trace, paths: &PathRoles) -> Self {
        Self {
            trace,
            creating_paths: paths.select_roles(|role| role.operation == Operation::CreateThread),
            joining_paths: paths.select_roles(|role| role.operation == Operation::JoinThread),
        }
    }

    /// This must run after the matcher of teams, whose workers need no creation.
    pub fn run(&self, process: &Process, found: &mut Found) {
        if process.threads.len() > 1 {
            self.match_creations(process, found);
            self.match_joins(process, found);
        }
    }

    fn calls(&self, track: TrackId, paths: &'a Option<Vec<bool>>) -> impl Iterator<Item = Interval> {
        paths.iter().flat_map(move |paths| self.trace.track(track).calls.intervals(TimeRange::ALL).of_paths(paths))
    }

    /// A thread begins after the last creation before its first event. Where none is recorded, the main thread made it.
    fn match_creations(&self, process: &Process, found: &mut Found) {
        let mut creations = Vec::new();
        for &track in &process.threads {
            creations.extend(self.calls(track, &self.creating_paths).map(|call| Moment::new(track, call.range.start)));
        }
        creations.sort_unstable();
        for &track in &process.threads[1..] {
            let begin = self.trace.track(track).extent.start;
            let is_worker = found.needs(track).iter().any(|need| need.kind == Some(WaitKind::IdleThreads));
            if is_worker || self.trace.track(track).kind == TrackKind::Helper {
                continue;
            }
            let creation = Moment::last_by(&creations, begin).unwrap_or(Moment::new(process.threads[0], begin));
            found.need(track, Need::of_start(TimeRange::new(0, begin), creation));
        }
    }

    fn match_joins(&self, process: &Process, found: &mut Found) {
        if self.joining_paths.is_none() {
            return;
        }
        let end_of = |track: TrackId| Moment::new(track, self.trace.track(track).extent.end);
        let mut unjoined: Vec<Moment> = process.threads[1..].iter().copied().map(end_of).collect();
        unjoined.sort_unstable();
        let numbered = self.numbered_threads(process);
        for &track in &process.threads {
            let mut together: Vec<Moment> = Vec::new();
            let mut last_index = None;
            for call in self.calls(track, &self.joining_paths) {
                if last_index.replace(call.index).is_some_and(|last| last + 1 != call.index) {
                    self.match_early_ends(&std::mem::take(&mut together), found);
                }
                let recorded =
                    self.joined_in(track, call).and_then(|number| numbered.get(&number)).copied().map(end_of);
                // Without a record, the call joins the last thread to end before it returns.
                let ended = unjoined.partition_point(|end| end.time <= call.range.end);
                match recorded.or_else(|| Some(unjoined.remove(ended.checked_sub(1)?))) {
                    Some(end) => {
                        found.need(track, Need::new(WaitKind::Join, call.range, call.path, end));
                        together.push(end);
                    }
                    None => found.leave_unclassified(track, call.range, call.path),
                }
            }
            self.match_early_ends(&together, found);
        }
    }

    /// Threads that run the same code and are joined in one go are a team. Those that end early leave their cores idle.
    fn match_early_ends(&self, ends: &[Moment], found: &mut Found) {
        let Some(&last) = ends.iter().max() else { return };
        let first_call = |track: TrackId| self.trace.track(track).calls.get(0).map(|call| call.path);
        for end in ends.iter().filter(|end| first_call(end.track) == first_call(last.track)) {
            let stretch = TimeRange::new(end.time, last.time);
            found.need(end.track, Need::new(WaitKind::IdleThreads, stretch, PathId::ROOT, last));
        }
    }

    fn numbered_threads(&self, process: &Process) -> FxHashMap<u64, TrackId> {
        let mut numbered = FxHashMap::default();
        for &track in &process.threads {
            for record in &self.trace.track(track).synchronisation {
                if let SyncEvent::ThreadBegan { thread } = record.event {
                    numbered.insert(thread, track);
                }
            }
        }
        numbered
    }

    fn joined_in(&self, track: TrackId, call: Interval) -> Option<u64> {
        self.trace.track(track).records_in(call.range).iter().find_map(|record| match record.event {
            SyncEvent::ThreadJoined { thread } => Some(thread),
            _ => None,
        })
    }
}
