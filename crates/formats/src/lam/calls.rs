//! The second pass, which makes one interval for each call that the program made.
//!
//! Most calls are one record. A call that handles several requests is a *bracket*: an enter, a record for each
//! request, and a leave. `MPI_Startall` is the exception, since its records are followed by one that counts them.

use super::awaited::HungCall;
use super::details::{Details, Summary};
use super::function::{self, Function};
use super::marks;
use super::messages::{self, Ends};
use super::phases::{PHASES, Phase, Phases};
use super::process::Process;
use super::record::{Body, Call, Event};
use super::survey::Survey;
use super::world::World;
use crate::damage::warn_of;
use crate::{File, Result};
use rankline_trace::{Builder, Collective, CollectiveId, Nanos, Note, ProcedureId, SyncEvent, TimeRange, TrackId};
use rustc_hash::FxHashMap;

/// What the ranks share while their calls are read.
struct Output<'a> {
    survey: &'a Survey,
    builder: &'a mut Builder,
    procedures: FxHashMap<Function, ProcedureId>,
    details: Details<'a>,
    overflowed_calls: u64,
}

/// How far one rank's calls have been read.
struct Rank<'a> {
    rank: u32,
    track: TrackId,
    traced_from: Nanos,
    phases: Phases,
    ends: Ends,
    open: Option<OpenCall>,
    /// Of the open call.
    summary: Summary<'a>,
    bracket_depth: u64,
    /// When its latest `MPI_Waitall` returned.
    last_waitall: Nanos,
    /// Requests whose `MPI_Startall` may still follow.
    started: Vec<TimedCall>,
    /// The last known moment of a call that was too long for LAM to time.
    unknown_since: Option<Nanos>,
}

struct OpenCall {
    began: Nanos,
    function: Function,
}

/// A record, with the time at which it starts.
struct TimedCall {
    time: Nanos,
    call: Call,
}

pub(super) async fn read(file: &File, world: &World, survey: &Survey, builder: &mut Builder) -> Result<()> {
    // A rank that was never traced has no track.
    let mut ranks: Vec<Option<Rank<'_>>> =
        survey.processes.iter().zip(0..).map(|(process, rank)| Rank::new(rank, process, builder)).collect();
    let mut output =
        Output { survey, builder, procedures: FxHashMap::default(), details: Details::default(), overflowed_calls: 0 };
    let take = |rank: u32, body: Body<'_>| {
        if let Body::Timed { in_run: true, microseconds, event } = body
            && let Some(traced) = &mut ranks[rank as usize]
        {
            traced.take(survey.time(rank, microseconds), event, &mut output);
        }
    };
    // The survey has already warned of what is lost.
    world.each_record(file, take).await?;

    let ends: Vec<Ends> =
        ranks.into_iter().map(|rank| rank.map_or_else(Ends::default, |rank| rank.finish(&mut output))).collect();
    let Output { builder, overflowed_calls, .. } = output;
    tell_of_assumed_sizes(&ends, builder);
    messages::pair(ends, &survey.communicators, builder);
    marks::add(&survey.processes, builder);
    warn_of(overflowed_calls, "calls that lasted longer than LAM can count (2147 s), marked unfinished", file, builder);
    Ok(())
}

fn tell_of_assumed_sizes(ranks: &[Ends], builder: &mut Builder) {
    let sends: u64 = ranks.iter().map(|ends| ends.assumed_sizes).sum();
    if sends > 0 {
        let text = format!("{sends} sends use a type such as MPI_LONG, whose size is taken to be that of 64-bit Linux");
        builder.property(None, "Assumed sizes", text);
    }
}

impl Output<'_> {
    fn procedure(&mut self, function: Function) -> ProcedureId {
        *self.procedures.entry(function).or_insert_with(|| self.builder.procedure(&function::name(function), "MPI"))
    }
}

impl<'a> Rank<'a> {
    fn new(rank: u32, process: &Process, builder: &mut Builder) -> Option<Self> {
        let traced_from = process.start()?;
        Some(Self {
            rank,
            track: process.add_track(rank, builder),
            traced_from,
            phases: Phases::new(rank, process, builder),
            ends: Ends::default(),
            open: None,
            summary: Summary::default(),
            bracket_depth: 0,
            last_waitall: Nanos::MIN,
            started: Vec::new(),
            unknown_since: None,
        })
    }

    fn take(&mut self, time: Nanos, event: Event, output: &mut Output<'a>) {
        match event {
            _ if time < self.traced_from => {}
            Event::Enter(function) => self.open_bracket(function, time, output),
            Event::Leave => self.close_bracket(time, output),
            Event::Call(call) => self.take_call(TimedCall { time, call }, output),
            Event::Off => self.ends.forget_requests(),
            _ => {}
        }
    }

    fn open_bracket(&mut self, function: Function, time: Nanos, output: &mut Output<'a>) {
        if self.bracket_depth == 0 {
            self.flush_started(0, output);
            self.begin(function, time, output);
        }
        self.bracket_depth += 1;
    }

    fn close_bracket(&mut self, time: Nanos, output: &mut Output<'a>) {
        // Collectives write leaves that close nothing.
        if self.bracket_depth == 0 {
            output.builder.observe(self.track, time);
            return;
        }
        self.bracket_depth -= 1;
        if self.bracket_depth == 0 {
            self.end(time, Note::default(), output);
        }
    }

    fn take_call(&mut self, record: TimedCall, output: &mut Output<'a>) {
        let call = &record.call;
        self.ends.take(self.rank, record.time, call, output.survey);
        if self.bracket_depth > 0 {
            self.add(&record, output);
        } else if call.wrapper == function::STARTALL {
            self.started.push(record);
        } else {
            let closes_startall = call.operation.function == function::STARTALL && call.wrapper == Call::UNWRAPPED;
            let own_requests = if closes_startall { call.operation.count.max(0) as usize } else { 0 };
            self.flush_started(own_requests, output);
            let requests = std::mem::take(&mut self.started);
            self.whole_call(&requests, &record, output);
        }
    }

    /// Makes a call of its own of each started request, but for the last `keep` of them.
    fn flush_started(&mut self, keep: usize, output: &mut Output<'a>) {
        if self.started.is_empty() {
            return;
        }
        let kept = self.started.split_off(self.started.len().saturating_sub(keep));
        for request in std::mem::replace(&mut self.started, kept) {
            self.whole_call(&[], &request, output);
        }
    }

    /// Makes one interval of a record and of the requests before it that belong to it.
    fn whole_call(&mut self, requests: &[TimedCall], last: &TimedCall, output: &mut Output<'a>) {
        let began = requests.first().unwrap_or(last).time;
        let ended = last.time + last.call.length();
        self.begin(last.call.function(), began, output);
        for request in requests {
            self.add(request, output);
        }
        self.add(last, output);
        let note =
            Note { collective: self.collective(last, output), unfinished: last.call.overflowed(), ..Note::default() };
        self.end(ended, note, output);
        if last.call.overflowed() {
            self.unknown_since = Some(ended);
            output.overflowed_calls += 1;
        }
    }

    fn collective(&self, record: &TimedCall, output: &mut Output<'a>) -> Option<CollectiveId> {
        let operation = record.call.operation;
        if !function::is_collective(operation.function) {
            return None;
        }
        let communicators = &output.survey.communicators;
        let membership = communicators.at(self.rank, operation.cid, record.time)?;
        let communicator = communicators.shared[membership.shared].id;
        let root = if function::has_root(operation.function) { membership.world_rank(operation.peer) } else { None };
        Some(output.builder.collective(Collective { communicator, root }))
    }

    /// Counts the time since the last call as running, unless the end of that call is unknown.
    fn run_until(&mut self, time: Nanos, builder: &mut Builder) {
        const REASON: &str = "in or after a call that was too long for LAM to time";
        let Some(since) = self.unknown_since.take() else {
            self.phases.fill(Some(Phase::Running), time, builder);
            return;
        };
        let unknown = TimeRange::new(since, time);
        self.phases.fill(None, time, builder);
        builder.gap(self.track, unknown, REASON);
        builder.aspect(PHASES).gap(self.phases.track, unknown, REASON);
    }

    fn begin(&mut self, function: Function, time: Nanos, output: &mut Output<'a>) {
        let procedure = output.procedure(function);
        self.run_until(time, output.builder);
        output.builder.enter(self.track, procedure, time);
        self.open = Some(OpenCall { began: time, function });
        self.summary.begin(self.rank, function);
    }

    /// Adds a record to the open call. The true order of its system and blocked time is unknown, so system time comes
    /// first, as it does in XMPI.
    fn add(&mut self, record: &TimedCall, output: &mut Output<'a>) {
        let TimedCall { time, ref call } = *record;
        self.phases.fill(Some(Phase::System), time + call.system(), output.builder);
        self.phases.fill(Some(Phase::Blocked), time + call.length(), output.builder);
        output.builder.observe(self.track, time + call.length());
        self.summary.add(time, call, output.survey);
    }

    fn end(&mut self, time: Nanos, mut note: Note, output: &mut Output<'a>) {
        let Some(OpenCall { began, function }) = self.open.take() else { return };
        if function == function::WAITALL {
            self.last_waitall = time;
        }
        note.details = output.details.of(&self.summary, time - began, output.survey, output.builder);
        if let Some(open_note) = output.builder.open_note(self.track, None) {
            *open_note = note;
        }
        output.builder.leave_innermost(self.track, time);
        self.phases.fill(Some(Phase::System), time, output.builder);
    }

    fn tell_whom_it_awaits(&self, open: &OpenCall, output: &mut Output<'a>) {
        let hung =
            HungCall { rank: self.rank, function: open.function, began: open.began, last_waitall: self.last_waitall };
        for process in hung.awaited(&self.ends, &output.survey.communicators) {
            output.builder.synchronisation(self.track, open.began, SyncEvent::Awaits { process });
        }
    }

    fn finish(mut self, output: &mut Output<'a>) -> Ends {
        self.flush_started(0, output);
        match &self.open {
            Some(open) => self.tell_whom_it_awaits(open, output),
            None => self.run_until(Nanos::MAX, output.builder),
        }
        self.phases.flush(output.builder);
        self.ends
    }
}
