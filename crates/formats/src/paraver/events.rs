//! Turns each thread's events, taken in time order, into calls, samples and instants.

use super::catalogue::Catalogue;
use super::meanings::{CallType, Meaning};
use super::mpi::{Facts, Mpi};
use super::teams::Teamwork;
use super::threads::Thread;
use rankline_trace::{Builder, CounterId, Nanos, Operation, ProcedureId, SyncEvent, Value};
use rustc_hash::FxHashMap;

/// One type and its value.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub thread: Thread,
    pub time: Nanos,
    pub kind: i64,
    pub value: i64,
}

#[derive(Clone, Copy)]
struct OpenCall {
    kind: i64,
    call_type: CallType,
    procedure: ProcedureId,
}

struct RunningTotal {
    counter: CounterId,
    total: f64,
}

/// How far the events of one thread have come.
#[derive(Default)]
struct Progress {
    /// It is known from the first event on.
    thread: Option<Thread>,
    latest: Nanos,
    open: Vec<OpenCall>,
    facts: Facts,
    teamwork: Teamwork,
    /// By type.
    totals: FxHashMap<i64, RunningTotal>,
    is_in_application: bool,
    /// What the thread is doing with no call, and since when. A task that runs within a join may take a lock.
    in_join: Option<(Operation, Nanos)>,
    at_lock: Option<(Operation, Nanos)>,
}

/// What the warnings and remarks tell of.
#[derive(Default)]
pub(super) struct Tally {
    /// An event was earlier than its thread's previous one.
    pub has_stepped_back: bool,
    pub stray_ends: u64,
}

pub(super) struct Events<'a> {
    pub catalogue: Catalogue<'a>,
    pub mpi: Mpi,
    pub tally: Tally,
    /// By track.
    threads: Vec<Progress>,
}

impl<'a> Events<'a> {
    pub fn new(catalogue: Catalogue<'a>) -> Self {
        Self { catalogue, mpi: Mpi::default(), tally: Tally::default(), threads: Vec::new() }
    }

    #[inline]
    pub fn take(&mut self, event: Event, meaning: Meaning, builder: &mut Builder) {
        let Event { thread, time, kind, value } = event;
        let progress = self.progress(thread);
        let has_stepped_back = time < progress.latest;
        progress.latest = time;
        match meaning {
            Meaning::Call(call_type) if value == 0 => self.end_call(event, call_type, builder),
            Meaning::Call(call_type) => self.begin_call(event, call_type, builder),
            Meaning::Counter => self.count(event, builder),
            Meaning::Fact(fact) => progress.facts.add(fact, value),
            Meaning::Application => progress.is_in_application = value != 0,
            Meaning::Lock | Meaning::WorksharingJoin => {
                let open = if meaning == Meaning::Lock { &mut progress.at_lock } else { &mut progress.in_join };
                let next = meaning.uncalled_operation(value).map(|operation| (operation, time));
                if let Some((operation, since)) = std::mem::replace(open, next) {
                    let length = (time - since).max(0);
                    builder.synchronisation(thread.track, since, SyncEvent::Uncalled { operation, length });
                }
            }
            Meaning::Instant if value != 0 => {
                let shown = self.catalogue.labels.of_value(kind, value).map_or(Value::Integer(value), Value::Text);
                let details = builder.details([("Value", shown)]);
                builder.instant(thread.track, time, &self.catalogue.type_name(kind), details);
            }
            Meaning::Instant | Meaning::Ignored => {}
        }
        self.tally.has_stepped_back |= has_stepped_back;
    }

    /// Calls that are still open are left to the builder. Returns the threads that began and never ended.
    pub fn finish(&mut self, builder: &mut Builder) -> Vec<Thread> {
        let mut unended = Vec::new();
        for place in 0..self.threads.len() {
            let progress = &mut self.threads[place];
            let Some(thread) = progress.thread else { continue };
            progress.teamwork.settle(thread.track, builder);
            if progress.is_in_application {
                unended.push(thread);
            }
            if let Some(&call) = progress.open.iter().rfind(|call| call.call_type == CallType::Mpi) {
                self.note_facts(thread, call.procedure, builder);
            }
        }
        unended
    }

    #[inline]
    fn progress(&mut self, thread: Thread) -> &mut Progress {
        if self.threads.len() <= thread.track.index() {
            self.threads.resize_with(thread.track.index() + 1, Progress::default);
        }
        let progress = &mut self.threads[thread.track.index()];
        progress.thread.get_or_insert(thread);
        progress
    }

    #[inline]
    fn begin_call(&mut self, event: Event, call_type: CallType, builder: &mut Builder) {
        let Event { thread, time, kind, value } = event;
        if !call_type.is_stacked() {
            self.close(event, builder);
        }
        let procedure = self.catalogue.procedure(kind, value, call_type, builder);
        builder.enter(thread.track, procedure, time);
        let progress = &mut self.threads[thread.track.index()];
        progress.open.push(OpenCall { kind, call_type, procedure });
        match call_type {
            CallType::Mpi => progress.facts = Facts::of_call(value),
            CallType::ParallelRegion => progress.teamwork.mark(SyncEvent::Fork, thread.track, time, builder),
            CallType::ParallelFunction => progress.teamwork.begin_part(thread.track, time, builder),
            CallType::CudaOnDevice => builder.mark_as_stream(thread.track, thread.process),
            _ => {}
        }
    }

    #[inline]
    fn end_call(&mut self, event: Event, call_type: CallType, builder: &mut Builder) {
        let was_open = self.close(event, builder);
        self.tally.stray_ends += u64::from(!was_open);
        let track = event.thread.track;
        let teamwork = &mut self.threads[track.index()].teamwork;
        match call_type {
            CallType::ParallelRegion if was_open => teamwork.mark(SyncEvent::Join, track, event.time, builder),
            CallType::ParallelFunction => teamwork.end_part(track, event.time, builder),
            _ => {}
        }
    }

    /// Closes the latest open call of the event's type, and tells whether there was one.
    #[inline]
    fn close(&mut self, event: Event, builder: &mut Builder) -> bool {
        let open = &mut self.threads[event.thread.track.index()].open;
        let Some(level) = open.iter().rposition(|call| call.kind == event.kind) else { return false };
        let call = open[level];
        if level + 1 == open.len() {
            open.pop();
        } else {
            open.remove(level);
        }
        if call.call_type == CallType::Mpi {
            self.note_facts(event.thread, call.procedure, builder);
        }
        builder.leave(event.thread.track, call.procedure, event.time);
        true
    }

    fn note_facts(&mut self, thread: Thread, procedure: ProcedureId, builder: &mut Builder) {
        let facts = std::mem::take(&mut self.threads[thread.track.index()].facts);
        if facts.is_empty() {
            return;
        }
        let note = self.mpi.note(&facts, thread.application, thread.process, self.catalogue.labels, builder);
        if let Some(open_note) = builder.open_note(thread.track, Some(procedure)) {
            *open_note = note;
        }
    }

    fn count(&mut self, event: Event, builder: &mut Builder) {
        let totals = &mut self.threads[event.thread.track.index()].totals;
        let first = || RunningTotal { counter: self.catalogue.counter(event.kind, builder), total: 0.0 };
        let running = totals.entry(event.kind).or_insert_with(first);
        running.total += event.value.max(0) as f64;
        builder.sample(event.thread.track, running.counter, event.time, running.total);
    }
}
