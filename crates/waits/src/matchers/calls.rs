//! Goes through one track's calls between processes, each with the sends and receives that lie in it.

use crate::graph::PathRoles;
use rankline_trace::{Interval, MessageEnd, Operation, Pace, PathId, Side, TimeRange, Trace, TrackId};

pub struct Call<'a> {
    pub track: TrackId,
    pub index: u32,
    pub range: TimeRange,
    pub path: PathId,
    pub operation: Operation,
    pub sends: &'a [MessageEnd],
    pub receives: &'a [MessageEnd],
    /// The next call, if it comes from the same caller with no work in between.
    pub next: Option<Step>,
}

/// A call as the sweep meets it.
#[derive(Clone, Copy)]
pub struct Step {
    pub interval: Interval,
    pub operation: Operation,
    /// Some other call has ended since the call between processes before it.
    follows_work: bool,
}

pub struct Sweep<'a> {
    trace: &'a Trace,
    paths: &'a PathRoles,
    /// The calls between processes, and all that is nested in them.
    visited: Vec<bool>,
}

impl<'a> Sweep<'a> {
    pub fn new(trace: &'a Trace, paths: &'a PathRoles) -> Self {
        Self { trace, paths, visited: paths.select(|path| paths.role(paths.owner(path)).is_between_processes()) }
    }

    /// Visits the calls in order. Local calls, and those with no rule, are passed over.
    pub async fn run(&self, track: TrackId, pace: &Pace, done: f32, mut visit: impl FnMut(&Call<'_>)) {
        let ends = |side| Ends::new(side, self.trace.messages.ends(track, side, TimeRange::ALL));
        let mut sends = ends(Side::Send);
        let mut receives = ends(Side::Receive);
        let mut steps = self.steps(track);
        let mut next = steps.next();
        let mut last_index = 0;
        pace.spend(16, || done).await;
        while let Some(step) = next {
            let Interval { index, range, path } = step.interval;
            next = steps.next();
            let passed = sends.take(step, next) + receives.take(step, next);
            let has_same_caller =
                |next: &Step| self.trace.paths.parent(next.interval.path) == self.trace.paths.parent(path);
            let next = next.filter(|next| !next.follows_work && has_same_caller(next));
            let operation = step.operation;
            visit(&Call { track, index, range, path, operation, sends: &sends.taken, receives: &receives.taken, next });
            if pace.is_due((index - last_index) as usize + passed) {
                pace.pause(done).await;
            }
            last_index = index;
        }
    }

    fn steps(&self, track: TrackId) -> impl Iterator<Item = Step> {
        let mut next_index = 0;
        let mut follows_work = false;
        let intervals = self.trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&self.visited);
        intervals.filter_map(move |interval| {
            follows_work |= interval.index != next_index;
            next_index = interval.index + 1;
            let operation = self.paths.role(interval.path).operation;
            let has_rule = !matches!(operation, Operation::Work | Operation::Local | Operation::Other);
            has_rule.then(|| Step { interval, operation, follows_work: std::mem::take(&mut follows_work) })
        })
    }
}

pub fn completes_requests(operation: Operation) -> bool {
    matches!(operation, Operation::Wait | Operation::Test)
}

fn can_hold(operation: Operation, side: Side) -> bool {
    use Operation::{Receive, Send, SendReceive, StartSend, SynchronousSend};
    match side {
        Side::Send => matches!(operation, Send | SynchronousSend | StartSend | SendReceive),
        Side::Receive => matches!(operation, Receive | SendReceive) || completes_requests(operation),
    }
}

/// Hands a track's sends, or its receives, to the calls that they lie in.
struct Ends<I> {
    side: Side,
    next: Option<MessageEnd>,
    rest: I,
    /// Those of the present call.
    taken: Vec<MessageEnd>,
    /// One that is left for the next call.
    owed: Option<MessageEnd>,
}

impl<I: Iterator<Item = MessageEnd>> Ends<I> {
    fn new(side: Side, mut ends: I) -> Self {
        Self { side, next: ends.next(), rest: ends, taken: Vec::new(), owed: None }
    }

    /// Takes the ends of a call, and returns how many ends were passed on the way.
    ///
    /// Clocks tick, so an end may lie on the border of two calls that could both hold it. The earlier call takes it if
    /// it has none yet or completes requests. It leaves one for a later call that has no length and must have one.
    /// The second of the two may also come after further calls of no length, as is usual in a simulated run.
    #[inline]
    fn take(&mut self, step: Step, next: Option<Step>) -> usize {
        self.taken.clear();
        self.taken.extend(self.owed.take());
        if !can_hold(step.operation, self.side) {
            return 0;
        }
        let range = step.interval.range;
        let rival = next.filter(|next| next.interval.range.start == range.end && can_hold(next.operation, self.side));
        let may_hide_rival = next.is_some_and(|next| next.interval.range == TimeRange::new(range.end, range.end));
        let is_contested = rival.is_some() || may_hide_rival;
        let completes = completes_requests(step.operation);
        let must_have_one = |rival: Step| rival.interval.range.length() == 0 && !completes_requests(rival.operation);
        let owes_one = completes && rival.is_some_and(must_have_one);
        let mut passed = 0;
        loop {
            let takes_border = !is_contested || completes || self.taken.is_empty();
            let is_due = |end: &&MessageEnd| end.time < range.end || (end.time == range.end && takes_border);
            let Some(&end) = self.next.as_ref().filter(is_due) else { return passed };
            self.next = self.rest.next();
            passed += 1;
            let is_last_on_border = end.time == range.end && self.next.as_ref().is_none_or(|next| next.time > end.time);
            if owes_one && is_last_on_border {
                self.owed = Some(end);
            } else if end.time >= range.start {
                self.taken.push(end);
            }
        }
    }
}
