//! A thread that hands work to a library's helper thread, and then blocks until that is done.
//!
//! ```text
//! caller  ==backward=|launch|..................|=step=     No call shows that the caller is blocked. It is taken to be
//! helper                     |....all_reduce==|            where it has no events until just after the work ends.
//! ```

use super::found::Found;
use crate::graph::{Moment, Need, PathRoles, Process};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{
    Interval, Launch, Launches, Nanos, Operation, Pace, PathId, Stretch, TimeRange, Trace, TrackId, TrackKind,
};
use rustc_hash::FxHashMap;

/// A blocked caller goes on within this part of its time of the work's end.
const PROMPTNESS: Nanos = 4;

pub struct HandoverMatcher<'a> {
    trace: &'a Trace,
    paths: &'a PathRoles,
    outermost_paths: Vec<bool>,
}

/// A stretch in which a thread neither enters nor leaves a call.
#[derive(Clone, Copy, PartialEq)]
struct Silence {
    range: TimeRange,
    path: PathId,
}

impl<'a> HandoverMatcher<'a> {
    pub fn new(trace: &'a Trace, paths: &'a PathRoles) -> Self {
        let is_outermost = |path| path != PathId::ROOT && trace.paths.parent(path) == PathId::ROOT;
        Self { trace, paths, outermost_paths: paths.select(is_outermost) }
    }

    /// This must run after the collectives of the process have their needs.
    pub async fn run(&self, process: &Process, launches: &Launches, found: &mut Found, pace: &Pace) {
        for &helper in process.threads.iter().filter(|&&track| self.trace.track(track).kind == TrackKind::Helper) {
            self.match_helper(helper, process.threads[0], launches, found);
            pace.spend(4 * self.trace.track(helper).calls.count() as usize, || 0.75).await;
        }
    }

    fn match_helper(&self, helper: TrackId, main: TrackId, launches: &Launches, found: &mut Found) {
        let collectives = found.needs(helper).iter().filter(|need| need.kind == Some(WaitKind::Collective));
        let collectives: FxHashMap<Nanos, Need> = collectives.map(|&need| (need.stretch.start, need)).collect();
        let track = self.trace.track(helper);
        let mut idle_since = 0;
        // The main thread's present silence, and the end of the helper's last work in it.
        let mut unlinked: Option<(Silence, Moment)> = None;
        for work in track.calls.intervals(TimeRange::ALL).of_paths(&self.outermost_paths) {
            let idle = TimeRange::new(idle_since.min(work.range.start), work.range.start);
            let end = Moment::new(helper, work.range.end);
            idle_since = work.range.end;
            if let Some(launch) = launches.of_work(track, work.range.start) {
                found.need(helper, Need::of_start(idle, Moment::new(launch.track, launch.time)));
                self.match_caller(launch, work, end, collectives.get(&work.range.start), found);
            } else if let Some((_, last_end)) = unlinked.as_mut().filter(|(it, _)| it.range.encloses(work.range)) {
                *last_end = end;
            } else {
                // With no launch on record, the work comes from the main thread's last event before it.
                let silence = self.silence_at(main, work.range.start).filter(|it| it.range.encloses(work.range));
                let since = silence.map_or(work.range.start, |silence| silence.range.start);
                found.need(helper, Need::of_start(idle, Moment::new(main, since)));
                self.hold(main, unlinked, found);
                unlinked = silence.map(|silence| (silence, end));
            }
        }
        self.hold(main, unlinked, found);
    }

    /// A caller that is blocked while its helper waits in a collective waits in that collective too.
    fn match_caller(&self, launch: Launch, work: Interval, end: Moment, collective: Option<&Need>, found: &mut Found) {
        let waited = collective.filter(|need| need.awaited.time > work.range.start);
        let middle = work.range.start + work.range.length() / 2;
        let Some(silence) = self.silence_at(launch.track, waited.map_or(middle, |need| need.awaited.time)) else {
            return;
        };
        let Silence { range, path } = silence;
        if !self.may_block(path) || (range.end - end.time).abs() > range.length() / PROMPTNESS {
            return;
        }
        if let Some(&need) = waited {
            let stretch = TimeRange::new(range.start.max(work.range.start), range.end);
            found.need(launch.track, Need { stretch, path, ..need });
        }
        let rest = TimeRange::new(waited.map_or(range.start, |need| need.awaited.time), range.end);
        found.need(launch.track, Need::of_start(rest, end));
    }

    fn hold(&self, caller: TrackId, blocked: Option<(Silence, Moment)>, found: &mut Found) {
        if let Some((silence, end)) = blocked.filter(|(silence, _)| self.may_block(silence.path)) {
            found.need(caller, Need::of_start(silence.range, end));
        }
    }

    /// An operator that calls nothing is computing, and a library's call has a matcher of its own.
    fn may_block(&self, path: PathId) -> bool {
        let is_range = self.paths.role(path).operation == Operation::Annotation;
        self.paths.can_be_blamed(path) && (is_range || !self.paths.is_leaf_work(path))
    }

    fn silence_at(&self, track: TrackId, time: Nanos) -> Option<Silence> {
        let mut silence = None;
        self.trace.track(track).calls.stretches(TimeRange::new(time, time), 0, |stretch| {
            if let Stretch::Plain { from, to, path } = stretch
                && (from..to).contains(&time)
            {
                silence = Some(Silence { range: TimeRange::new(from, to), path });
            }
        });
        silence
    }
}
