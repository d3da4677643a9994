//! One track's communicating calls in order, each with the sends and receives that lie in it.

use super::ShortOfMemory;
use super::role::Role;
use indexmap::IndexSet;
use rankline_trace::{
    Interval, MessageEnd, Nanos, Pace, PathId, Procedure, ProcedureId, Side, TimeRange, Trace, TrackId,
};
use rustc_hash::FxBuildHasher;
use std::iter::Peekable;

/// Which call paths take part. Tools nest calls (sends in a collective, a marker in a wait), and only the outer counts.
#[derive(Debug)]
pub struct CallKinds {
    /// By path: it communicates and none of its callers does.
    pub outermost: Vec<bool>,
    /// By path: the outermost path that it lies in or is, else the root.
    pub outer: Vec<PathId>,
    /// By path: its role says what it may wait for, and none of its callers' does.
    pub definite: Vec<bool>,
    /// The procedures of the definite paths. They are few, so their numbers here are small.
    procedures: IndexSet<ProcedureId, FxBuildHasher>,
    numbers: Vec<u32>,
}

impl CallKinds {
    pub fn new(trace: &Trace) -> Self {
        let roles = roles(trace);
        let outer = first_to_count(trace, |path| roles[path.index()].communicates());
        let definite = own(&first_to_count(trace, |path| is_definite(roles[path.index()])));
        let (mut procedures, mut numbers) = (IndexSet::default(), vec![0; definite.len()]);
        for path in trace.paths.ids().filter(|path| definite[path.index()]) {
            numbers[path.index()] = procedures.insert_full(trace.paths.procedure(path)).0 as u32;
        }
        Self { outermost: own(&outer), outer, definite, procedures, numbers }
    }

    /// Of a definite path's procedure.
    pub fn number(&self, path: PathId) -> u32 {
        self.numbers[path.index()]
    }

    pub fn procedure(&self, number: u32) -> ProcedureId {
        self.procedures[number as usize]
    }
}

fn is_definite(role: Role) -> bool {
    role.communicates() && role != Role::OtherCommunication
}

/// By path. A send or receive that makes such calls itself is the program's own wrapper around them. Waiting among
/// threads, which a decoder may mark as communication, is part of a rank's own work here.
fn roles(trace: &Trace) -> Vec<Role> {
    let between_ranks = |(_, procedure): (_, &Procedure)| Role::from(procedure.role);
    let by_procedure: Vec<Role> = trace.procedures().map(between_ranks).collect();
    let (mut roles, mut wraps) = (vec![Role::Computation; trace.paths.count()], vec![false; trace.paths.count()]);
    for path in trace.paths.ids().rev() {
        let role = by_procedure[trace.paths.procedure(path).index()];
        if !(wraps[path.index()] && matches!(role, Role::BlockingSend | Role::BlockingReceive)) {
            roles[path.index()] = role;
        }
        wraps[trace.paths.parent(path).index()] |= wraps[path.index()] || is_definite(role);
    }
    roles
}

/// By path, the first that counts on the way to it, or the root if none does.
fn first_to_count(trace: &Trace, counts: impl Fn(PathId) -> bool) -> Vec<PathId> {
    let mut firsts = vec![PathId::ROOT; trace.paths.count()];
    for path in trace.paths.ids() {
        let inherited = firsts[trace.paths.parent(path).index()];
        firsts[path.index()] = if inherited == PathId::ROOT && counts(path) { path } else { inherited };
    }
    firsts
}

/// By path, whether it is its own first.
fn own(firsts: &[PathId]) -> Vec<bool> {
    firsts.iter().enumerate().map(|(path, first)| path > 0 && first.index() == path).collect()
}

pub struct Call<'a> {
    pub index: u32,
    pub range: TimeRange,
    pub path: PathId,
    pub role: Role,
    pub sends: &'a [MessageEnd],
    pub receives: &'a [MessageEnd],
    /// For a probe, the receive of the next call if that is a blocking one.
    pub probed: Option<MessageEnd>,
}

fn holds(role: Role, side: Side) -> bool {
    match side {
        Side::Send => matches!(role, Role::BlockingSend | Role::NonBlocking | Role::SendReceive),
        Side::Receive => matches!(role, Role::BlockingReceive | Role::SendReceive | Role::Completion),
    }
}

struct Ends<I: Iterator> {
    side: Side,
    rest: Peekable<I>,
    taken: Vec<MessageEnd>,
    /// Left for the next call.
    owed: Option<MessageEnd>,
}

impl<I: Iterator<Item = MessageEnd>> Ends<I> {
    /// Clocks tick, so an end may lie on the border of two calls that could both hold it. The earlier call takes it
    /// if it has none yet or completes requests, unless the later has no length and cannot be without one.
    fn take(&mut self, range: TimeRange, role: Role, next: Option<(TimeRange, Role)>) -> Result<usize, ShortOfMemory> {
        self.taken.clear();
        self.taken.extend(self.owed.take());
        if !holds(role, self.side) {
            return Ok(0);
        }
        let rival = next.filter(|&(next, role)| next.start == range.end && holds(role, self.side));
        let completes = role == Role::Completion;
        let owes_one = completes && rival.is_some_and(|(next, role)| next.length() == 0 && role != Role::Completion);
        let mut passed = 0;
        loop {
            let takes_border = rival.is_none() || completes || self.taken.is_empty();
            let is_due = |time: Nanos| time < range.end || (time == range.end && takes_border);
            let Some(end) = self.rest.next_if(|end| is_due(end.time)) else { return Ok(passed) };
            passed += 1;
            if owes_one && end.time == range.end && self.rest.peek().is_none_or(|next| next.time > end.time) {
                self.owed = Some(end);
            } else if end.time >= range.start {
                super::try_push(&mut self.taken, end)?;
            }
        }
    }
}

/// Visits the calls of the flagged paths, none of which may lie within another.
pub async fn sweep(
    trace: &Trace,
    track: TrackId,
    paths: &[bool],
    pace: &Pace,
    done: f32,
    mut visit: impl FnMut(&Call<'_>) -> Result<(), ShortOfMemory>,
) -> Result<(), ShortOfMemory> {
    let [mut sends, mut receives] = [Side::Send, Side::Receive].map(|side| Ends {
        side,
        rest: trace.messages.ends(track, side, TimeRange::ALL).peekable(),
        taken: Vec::new(),
        owed: None,
    });
    let with_role = |interval: Interval| (interval, Role::from(trace.procedure_at(interval.path).role));
    let mut calls = trace.track(track).calls.intervals(TimeRange::ALL).of_paths(paths).map(with_role).peekable();
    let mut visited = 0;
    pace.spend(16, || done).await;
    while let Some((Interval { index, range, path }, role)) = calls.next() {
        let next = calls.peek().map(|&(next, role)| (next.range, role));
        let passed = sends.take(range, role, next)? + receives.take(range, role, next)?;
        let receiving = next.filter(|&(_, next)| (role, next) == (Role::Probe, Role::BlockingReceive));
        let probed = receiving.and_then(|(next, _)| trace.messages.ends(track, Side::Receive, next).next());
        visit(&Call { index, range, path, role, sends: &sends.taken, receives: &receives.taken, probed })?;
        if pace.is_due((index - visited) as usize + passed) {
            pace.pause(done).await;
        }
        visited = index;
    }
    Ok(())
}
