//! The first sweep over all tracks, which learns when each message and each collective operation began.

use super::calls::{Call, Sweep};
use super::collectives::{CollectiveMatcher, Gathered, TrackCollectives};
use super::messages::{MessageMatcher, TrackMessages};
use super::series::{Member, Series};
use crate::graph::{Layout, Moment, PathRoles, Process, StartupEnds};
use crate::spread::each_track;
use rankline_trace::{MessageEnd, Nanos, Operation, Pace, Side, TimeRange, Trace};

pub struct Survey<'a> {
    trace: &'a Trace,
    pub(super) sweep: Sweep<'a>,
    pub(super) messages: MessageMatcher<'a>,
    pub(super) collectives: CollectiveMatcher<'a>,
    /// When each process left the call that starts the library.
    initialised: Vec<(u32, Nanos)>,
    /// The ends of synchronous sends.
    synchronous_sends: Vec<(MessageEnd, Moment)>,
}

/// One track's part of it.
#[derive(Default)]
struct TrackSurvey {
    messages: TrackMessages,
    collectives: TrackCollectives,
    initialised: Vec<(u32, Nanos)>,
    synchronous_sends: Vec<(MessageEnd, Moment)>,
}

impl<'a> Survey<'a> {
    pub async fn new(trace: &'a Trace, layout: &Layout, paths: &'a PathRoles, pace: &Pace) -> Self {
        let sweep = Sweep::new(trace, paths);
        let mut messages = MessageMatcher::new(trace);
        let mut collectives = CollectiveMatcher::new(trace);
        let sweep_track = async |track, pace: &Pace, done: f32| {
            let mut found = TrackSurvey::default();
            let note = |call: &Call<'_>| {
                messages.note(call, &mut found.messages);
                collectives.note(call, &mut found.collectives);
                if call.operation == Operation::Initialise {
                    found.initialised.push((trace.track(track).place.process, call.range.end));
                } else if call.operation == Operation::SynchronousSend
                    && !trace.track(track).note(call.index).unfinished
                {
                    let end = Moment::new(track, call.range.end);
                    found.synchronous_sends.extend(call.sends.iter().map(|&send| (send, end)));
                }
            };
            sweep.run(track, pace, done, note).await;
            found
        };
        let mut track_messages = Vec::new();
        let mut gathered = Gathered::new(trace);
        let mut initialised = Vec::new();
        let mut synchronous_sends = Vec::new();
        let join = |track, found: TrackSurvey| {
            track_messages.push(found.messages);
            gathered.add(track, found.collectives);
            initialised.extend(found.initialised);
            synchronous_sends.extend(found.synchronous_sends);
        };
        each_track(trace, &Vec::from_iter(layout.tracks()), pace, 0.4, sweep_track, join).await;
        messages.prepare(track_messages);
        collectives.arrange(gathered, layout, pace).await;
        Self { trace, sweep, messages, collectives, initialised, synchronous_sends }
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.collectives.series()
    }

    /// For each synchronous send, the posting of its receive and its own end, which cannot come before that.
    pub fn synchronous_sends(&self) -> impl Iterator<Item = (Moment, Moment)> {
        self.synchronous_sends.iter().filter_map(|(send, end)| Some((self.messages.posting_of(send)?, *end)))
    }

    /// When each process begins its first step, if all mark their steps. A profiler that records only some steps starts
    /// on each rank by itself, so nothing is known of a rank before then.
    fn first_steps(&self, layout: &Layout) -> Option<Vec<(u32, Nanos)>> {
        let trace = self.trace;
        let steps = trace.paths.select(|procedure| trace.procedure(procedure).role.operation == Operation::Step);
        let first_step = |process: &Process| {
            let step =
                trace.track(*process.threads.first()?).calls.intervals(TimeRange::ALL).of_paths(&steps).next()?;
            Some((process.rank, step.range.start))
        };
        layout.processes.iter().map(first_step).collect()
    }

    /// Start-up ends with `MPI_Init`, or where the marked steps begin.
    /// Without either it ends with the first collective of all ranks, unless messages
    /// or half the run come before that, since the program's own work must then have begun.
    pub(super) fn startup(&self, layout: &Layout) -> StartupEnds {
        if !self.initialised.is_empty() {
            return StartupEnds::new(self.initialised.iter().copied());
        }
        if let Some(first_steps) = self.first_steps(layout) {
            return StartupEnds::new(first_steps.into_iter());
        }
        let is_of_all = |series: &&Series| {
            series.is_blocking
                && series.operation_count() > 0
                && series.process_count() == layout.processes.len().max(2)
        };
        let first_operation = |series: &Series| {
            let mut operation = Vec::new();
            series.copy_operation(0, &mut operation);
            operation
        };
        let end = |operation: &Vec<Member>| operation.iter().map(|member| member.exit).max();
        let first = self.series().filter(is_of_all).map(first_operation).min_by_key(end).unwrap_or_default();
        let follows_messages = |member: &Member| {
            self.trace.messages.ends(member.track, Side::Send, TimeRange::new(0, member.entry - 1)).next().is_some()
        };
        match end(&first) <= Some(self.trace.span / 2) && !first.iter().any(follows_messages) {
            true => StartupEnds::new(first.iter().map(|member| (member.process, member.exit))),
            false => StartupEnds::default(),
        }
    }
}
