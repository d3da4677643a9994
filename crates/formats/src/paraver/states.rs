//! A thread's states, which follow one another and repeat its calls coarsely.

use super::labels::Labels;
use rankline_trace::{Builder, Nanos, Note, Operation, Paradigm, ProcedureId, Role, TimeRange, TrackId};
use rustc_hash::FxHashMap;

/// The name of the aspect. Links hold it.
pub(super) const ASPECT: &str = "States";

const IDLE: i64 = 0;
pub(super) const NOT_CREATED: i64 = 2;
pub(super) const TRACING_DISABLED: i64 = 14;

/// What Paraver's standard states do, by their number. Those that are not listed are work.
const OPERATIONS: [(i64, Operation); 11] = [
    (3, Operation::Receive),
    (4, Operation::Send),
    (5, Operation::Other),
    (6, Operation::Test),
    (7, Operation::Other),
    (8, Operation::Wait),
    (9, Operation::Other),
    (10, Operation::StartSend),
    (11, Operation::PostReceive),
    (13, Operation::Other),
    (16, Operation::SendReceive),
];

pub(super) struct States<'a> {
    labels: &'a Labels,
    procedures: FxHashMap<i64, ProcedureId>,
    /// By track, the end of its latest state.
    ends: Vec<Nanos>,
}

impl<'a> States<'a> {
    pub fn new(labels: &'a Labels) -> Self {
        Self { labels, procedures: FxHashMap::default(), ends: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.procedures.is_empty()
    }

    #[inline]
    pub fn add(&mut self, track: TrackId, range: TimeRange, state: i64, builder: &mut Builder) {
        if state == IDLE || state == NOT_CREATED {
            return;
        }
        let procedure = *self.procedures.entry(state).or_insert_with(|| define(state, self.labels, builder));
        if self.ends.len() <= track.index() {
            self.ends.resize(track.index() + 1, 0);
        }
        let end = &mut self.ends[track.index()];
        if range.start >= *end {
            builder.enter(track, procedure, range.start);
            builder.leave_innermost(track, range.end);
            *end = range.end;
        } else {
            builder.interval(track, procedure, range, Note::default());
        }
    }
}

#[cold]
fn define(state: i64, labels: &Labels, builder: &mut Builder) -> ProcedureId {
    let label = labels.states.get(&state).filter(|label| !label.is_empty());
    let procedure = builder.procedure(&label.cloned().unwrap_or_else(|| format!("State {state}")), "");
    let role = match OPERATIONS.iter().find(|&&(number, _)| number == state) {
        Some(&(_, operation)) => Role::new(Paradigm::Messages, operation),
        None if state == TRACING_DISABLED => Role::new(Paradigm::Tracer, Operation::Other),
        None => Role::WORK,
    };
    builder.role(procedure, role);
    builder.colour(procedure, labels.state_colours.get(&state).copied());
    procedure
}
