//! The second pass: one interval for each call that the program made.
//!
//! Most calls are one record. Those that handle several requests are a *bracket* around a record for each, except
//! for MPI_Startall, whose records are followed by one that counts them.

use super::details::{Details, Summary};
use super::messages::{self, Ends};
use super::phases::{PHASES, Phase, Phases};
use super::record::{Call, Event};
use super::survey::Survey;
use super::{function, marks};
use rankline_trace::{Builder, Collective, CollectiveId, Nanos, Note, ProcedureId, TimeRange, TrackId, TrackKey};
use rustc_hash::FxHashMap;

pub(super) struct Calls<'a> {
    /// `None` for a rank that was never traced.
    ranks: Vec<Option<Rank<'a>>>,
    output: Output<'a>,
}

struct Output<'a> {
    survey: &'a Survey,
    builder: &'a mut Builder,
    procedures: FxHashMap<i32, ProcedureId>,
    details: Details<'a>,
    overflowed: u64,
}

struct Rank<'a> {
    rank: u32,
    track: TrackId,
    traced_from: Nanos,
    phases: Phases,
    ends: Ends,
    /// The call in progress, and when it began.
    open: Option<(Nanos, Summary<'a>)>,
    bracket_depth: u64,
    /// Requests whose MPI_Startall may still follow.
    started: Vec<(Nanos, Call)>,
    /// Set from the last known moment of a call that was too long for LAM to time.
    unknown_since: Option<Nanos>,
}

impl<'a> Calls<'a> {
    pub fn new(survey: &'a Survey, builder: &'a mut Builder) -> Self {
        let ranks = survey.processes.iter().zip(0..).map(|(process, rank)| {
            Some(Rank {
                rank,
                traced_from: process.start()?,
                track: builder.track(TrackKey::new(rank, 0)),
                phases: Phases::new(rank, process, builder),
                ends: Ends::default(),
                open: None,
                bracket_depth: 0,
                started: Vec::new(),
                unknown_since: None,
            })
        });
        let ranks = ranks.collect();
        Self {
            ranks,
            output: Output {
                survey,
                builder,
                procedures: FxHashMap::default(),
                details: Details::default(),
                overflowed: 0,
            },
        }
    }

    pub fn take(&mut self, rank: u32, microseconds: i64, event: Event) {
        let time = self.output.survey.time(rank, microseconds);
        if let Some(rank) = self.ranks[rank as usize].as_mut().filter(|rank| rank.traced_from <= time) {
            rank.take(time, event, &mut self.output);
        }
    }

    /// Returns what could not be read.
    pub fn finish(mut self) -> Vec<String> {
        let ends = self.ranks.into_iter().map(|rank| rank.map(|rank| rank.finish(&mut self.output)));
        let ends: Vec<Ends> = ends.map(Option::unwrap_or_default).collect();
        let Output { survey, builder, overflowed, .. } = self.output;
        let assumed: u64 = ends.iter().map(|ends| ends.assumed_sizes).sum();
        if assumed > 0 {
            let text =
                format!("{assumed} sends use a type such as MPI_LONG, whose size is taken to be that of 64-bit Linux");
            builder.property(None, "Assumed sizes", text);
        }
        messages::pair(ends, survey, builder);
        marks::add(survey, builder);
        let problem = format!("calls that lasted longer than LAM can count (2147 s), marked unfinished: {overflowed}");
        (overflowed > 0).then_some(problem).into_iter().collect()
    }
}

impl<'a> Rank<'a> {
    fn take(&mut self, time: Nanos, event: Event, output: &mut Output<'a>) {
        match event {
            Event::Enter { function } => {
                if self.bracket_depth == 0 {
                    self.flush_started(0, output);
                    self.begin(function, time, output);
                }
                self.bracket_depth += 1;
            }
            // Collectives emit leaves that close nothing.
            Event::Leave if self.bracket_depth == 0 => _ = output.builder.observe(self.track, time),
            Event::Leave => {
                self.bracket_depth -= 1;
                if self.bracket_depth == 0 {
                    self.end(time, Note::default(), output);
                }
            }
            Event::Call(call) => self.take_call(time, call, output),
            Event::Off => self.ends.forget_requests(),
            _ => {}
        }
    }

    fn take_call(&mut self, time: Nanos, call: Call, output: &mut Output<'a>) {
        self.ends.take(self.rank, time, &call, output.survey);
        if self.bracket_depth > 0 {
            self.add(time, &call, output);
        } else if call.wrapper == function::STARTALL {
            self.started.push((time, call));
        } else {
            let closes_startall = (call.operation.function, call.wrapper) == (function::STARTALL, 0);
            self.flush_started(if closes_startall { call.operation.count.max(0) as usize } else { 0 }, output);
            let requests = std::mem::take(&mut self.started);
            self.whole_call(&requests, time, &call, output);
        }
    }

    /// Makes a call of its own of each started request but the last few.
    fn flush_started(&mut self, keep: usize, output: &mut Output<'a>) {
        let kept = self.started.split_off(self.started.len().saturating_sub(keep));
        for (time, call) in std::mem::replace(&mut self.started, kept) {
            self.whole_call(&[], time, &call, output);
        }
    }

    fn whole_call(&mut self, earlier: &[(Nanos, Call)], time: Nanos, call: &Call, output: &mut Output<'a>) {
        let function = if call.wrapper == 0 { call.operation.function } else { call.wrapper };
        self.begin(function, earlier.first().map_or(time, |&(first, _)| first), output);
        earlier.iter().for_each(|(time, call)| self.add(*time, call, output));
        self.add(time, call, output);
        let note =
            Note { collective: self.collective(time, call, output), unfinished: call.overflowed(), details: None };
        self.end(time + call.length(), note, output);
        if call.overflowed() {
            self.unknown_since = Some(time + call.length());
            output.overflowed += 1;
        }
    }

    fn collective(&self, time: Nanos, call: &Call, output: &mut Output<'a>) -> Option<CollectiveId> {
        let (communicators, operation) = (&output.survey.communicators, call.operation);
        let operation = function::is_collective(operation.function).then_some(operation)?;
        let membership = communicators.at(self.rank, operation.cid, time)?;
        let root = membership.world_rank(operation.peer).filter(|_| function::has_root(operation.function));
        Some(output.builder.collective(Collective { communicator: communicators.shared[membership.shared].id, root }))
    }

    fn run_until(&mut self, time: Nanos, builder: &mut Builder) {
        let Some(since) = self.unknown_since.take() else {
            return self.phases.fill(Some(Phase::Running), time, builder);
        };
        let (range, reason) = (TimeRange::new(since, time), "in or after a call that was too long for LAM to time");
        self.phases.fill(None, time, builder);
        builder.gap(self.track, range, reason);
        builder.aspect(PHASES).gap(self.phases.track, range, reason);
    }

    fn begin(&mut self, function: i32, time: Nanos, output: &mut Output<'a>) {
        let Output { builder, procedures, .. } = output;
        let procedure =
            *procedures.entry(function).or_insert_with(|| builder.procedure(&function::name(function), "MPI"));
        self.run_until(time, builder);
        builder.enter(self.track, procedure, time);
        self.open = Some((time, Summary::new(self.rank, function)));
    }

    /// The true order of a record's system and blocked time is unknown; like XMPI, put system time first.
    fn add(&mut self, time: Nanos, call: &Call, output: &mut Output<'a>) {
        self.phases.fill(Some(Phase::System), time + call.system(), output.builder);
        self.phases.fill(Some(Phase::Blocked), time + call.length(), output.builder);
        output.builder.observe(self.track, time + call.length());
        self.open.iter_mut().for_each(|(_, summary)| summary.add(time, call, output.survey));
    }

    fn end(&mut self, time: Nanos, mut note: Note, output: &mut Output<'a>) {
        let Some((began, mut summary)) = self.open.take() else { return };
        summary.length = time - began;
        note.details = output.details.of(summary, output.survey, output.builder);
        output.builder.open_note(self.track, None).into_iter().for_each(|open| *open = note);
        output.builder.leave_innermost(self.track, time);
        self.phases.fill(Some(Phase::System), time, output.builder);
    }

    fn finish(mut self, output: &mut Output<'a>) -> Ends {
        self.flush_started(0, output);
        if self.open.is_none() {
            self.run_until(Nanos::MAX, output.builder);
        }
        self.phases.flush(output.builder);
        self.ends
    }
}
