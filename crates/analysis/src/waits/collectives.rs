//! Pairs the calls that make up each collective operation, and says who waits for whom in it.
//!
//! A *series* is the calls of one procedure on one communicator, or on none that is known. Its n-th operation is made
//! of the n-th call of every process that takes part. Only the operations are kept, not the calls.

use super::role::Role;
use super::sweep::{Call, CallKinds, sweep};
use super::{Arrival, Needs, ShortOfMemory, try_push};
use indexmap::IndexMap;
use rankline_protocol::questions::waits::WaitKind;
use rankline_protocol::units;
use rankline_trace::{CommunicatorId, Nanos, Pace, ProcedureId, Trace, TrackId};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

const NOBODY: TrackId = TrackId(u32::MAX);

#[derive(Clone, Copy)]
struct Operation {
    /// Of the one who is waited for: the root if it sends to all, else the last to enter so far.
    entry: Nanos,
    awaited: TrackId,
    /// The first exit; in a reduce or gather, the last among those who might be its root. In a scan, the
    /// least time if a member has left before one of lower rank entered.
    exit: Nanos,
    /// Where it is not given, the likely root of a reduce or gather.
    root: TrackId,
    calls: u32,
}

impl Operation {
    fn admit(&mut self, track: TrackId, call: &Call<'_>) {
        if call.range.start > self.entry {
            (self.entry, self.awaited) = (call.range.start, track);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pairing {
    Given,
    /// The communicator is not given, but counts and times agree.
    Assumed,
    /// The communicator is given, but some members' calls are missing.
    WhereTimesAgree,
    CountsDisagree,
    TimesDisagree,
    /// A scan whose members' ranks do not rise with their processes, which is the order of the sweeps.
    Reordered,
}

struct Series {
    role: Role,
    operations: Vec<Operation>,
    /// Processes that take part.
    members: u32,
    lacks_roots: bool,
    pairing: Pairing,
    /// The process that is being swept, and how many calls it has made.
    position: Option<(u32, usize)>,
}

impl Series {
    fn advance(&mut self, process: u32) -> usize {
        let made = self.position.filter(|&(known, _)| known == process).map_or(0, |(_, made)| made);
        self.position = Some((process, made + 1));
        made
    }

    /// Nobody leaves an all-to-all operation or a scan before those whom it needs have entered.
    fn agrees(&self, operation: &Operation) -> bool {
        let is_timely = match self.role {
            Role::AllToAll => operation.entry <= operation.exit,
            Role::Scan => operation.exit != Nanos::MIN,
            _ => true,
        };
        operation.calls == self.members && is_timely
    }

    fn mostly_agrees(&self) -> bool {
        self.operations.iter().filter(|operation| !self.agrees(operation)).count() <= self.operations.len() / 10
    }

    fn pairs(&self, operation: &Operation) -> bool {
        match self.pairing {
            Pairing::Given => true,
            Pairing::Assumed | Pairing::WhereTimesAgree => self.agrees(operation),
            Pairing::CountsDisagree | Pairing::TimesDisagree | Pairing::Reordered => false,
        }
    }

    fn judge(&self, expected: Option<&[u32]>) -> Pairing {
        let is_whole = self.operations.iter().all(|operation| operation.calls == self.members);
        match expected {
            Some(members) if members.len() > self.members as usize => Pairing::CountsDisagree,
            Some(members) if self.role == Role::Scan && !members.is_sorted() => Pairing::Reordered,
            Some(_) if is_whole => Pairing::Given,
            Some(_) if self.role == Role::AllToAll => Pairing::WhereTimesAgree,
            _ if !is_whole || self.members < 2 => Pairing::CountsDisagree,
            // Calls on separate communicators overlap by chance now and then, so a few that agree prove nothing.
            _ if !self.mostly_agrees() => Pairing::TimesDisagree,
            _ => Pairing::Assumed,
        }
    }
}

pub struct Collectives<'a> {
    trace: &'a Trace,
    series: IndexMap<(ProcedureId, Option<CommunicatorId>), Series, FxBuildHasher>,
}

/// A call's place among the collectives.
struct Place<'a> {
    series: &'a mut Series,
    operation: usize,
    /// `None` if the root is not given.
    is_root: Option<bool>,
    exit: Nanos,
}

impl<'a> Collectives<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        Self { trace, series: IndexMap::default() }
    }

    fn place(&mut self, track: TrackId, call: &Call<'_>) -> Place<'_> {
        let (note, process) = (self.trace.track(track).note(call.index), self.trace.track(track).key.process);
        let given = note.collective.map(|id| self.trace.collective(id));
        let key = (self.trace.paths.procedure(call.path), given.map(|given| given.communicator));
        let series = self.series.entry(key).or_insert_with(|| Series {
            role: call.role,
            operations: Vec::new(),
            members: 0,
            lacks_roots: false,
            pairing: Pairing::Given,
            position: None,
        });
        Place {
            operation: series.advance(process),
            series,
            is_root: given.and_then(|given| given.root).map(|root| root == process),
            exit: if note.unfinished { Nanos::MAX } else { call.range.end },
        }
    }

    /// The first sweep.
    pub fn enter(&mut self, track: TrackId, call: &Call<'_>) -> Result<(), ShortOfMemory> {
        let Place { series, operation, is_root, exit } = self.place(track, call);
        if operation == series.operations.len() {
            let exit = if call.role == Role::ToRoot { Nanos::MIN } else { Nanos::MAX };
            let empty = Operation { entry: Nanos::MIN, awaited: NOBODY, exit, root: NOBODY, calls: 0 };
            try_push(&mut series.operations, empty)?;
        }
        series.members += u32::from(operation == 0);
        series.lacks_roots |= matches!(call.role, Role::FromRoot | Role::ToRoot) && is_root.is_none();
        let operation = &mut series.operations[operation];
        operation.calls += 1;
        match call.role {
            Role::Scan if exit < operation.entry => operation.exit = Nanos::MIN,
            Role::Scan | Role::ToRoot => {}
            _ => operation.exit = operation.exit.min(exit),
        }
        if call.role != Role::FromRoot || is_root == Some(true) {
            operation.admit(track, call);
        }
        Ok(())
    }

    /// Between the sweeps.
    pub async fn pair(&mut self, kinds: &CallKinds, pace: &Pace) -> Result<(), ShortOfMemory> {
        let trace = self.trace;
        for (&(_, communicator), series) in &mut self.series {
            series.pairing = series.judge(communicator.map(|id| trace.communicators[id.index()].members.as_slice()));
            series.position = None;
            if series.role == Role::Scan {
                series.operations.iter_mut().for_each(|it| (it.entry, it.awaited) = (Nanos::MIN, NOBODY));
            }
        }
        // The times of a rooted operation or a scan can hardly disagree, so those of the others must speak for it.
        if self.series.values().any(|series| series.pairing == Pairing::TimesDisagree) {
            let rooted = |series: &&mut Series| series.pairing == Pairing::Assumed && series.role != Role::AllToAll;
            self.series.values_mut().filter(rooted).for_each(|series| series.pairing = Pairing::TimesDisagree);
        }
        if self.series.values().any(|series| series.lacks_roots && series.pairing <= Pairing::Assumed) {
            let mut rooted =
                trace.paths.select(|id| matches!(Role::from(trace.procedure(id).role), Role::FromRoot | Role::ToRoot));
            rooted.iter_mut().zip(&kinds.definite).for_each(|(flag, definite)| *flag &= definite);
            for track in trace.track_ids() {
                let consider = |call: &Call<'_>| {
                    self.consider_as_root(track, call);
                    Ok(())
                };
                sweep(trace, track, &rooted, pace, 0.5, consider).await?;
            }
            self.series.values_mut().for_each(|series| series.position = None);
        }
        Ok(())
    }

    /// Nobody leaves a broadcast before its root has entered, so the root is taken to be the last to enter before
    /// the first exit. The root of a reduce cannot leave before all have entered, and is taken to be the last to leave.
    fn consider_as_root(&mut self, track: TrackId, call: &Call<'_>) {
        let Place { series, operation, is_root: None, exit } = self.place(track, call) else { return };
        let operation = &mut series.operations[operation];
        if call.role == Role::FromRoot {
            if call.range.start <= operation.exit {
                operation.admit(track, call);
            }
        } else if track != operation.awaited && exit >= operation.entry && exit > operation.exit {
            (operation.exit, operation.root) = (exit, track);
        }
    }

    /// The second sweep.
    pub fn needs(&mut self, track: TrackId, call: &Call<'_>) -> Needs {
        let Place { series, operation: number, is_root, .. } = self.place(track, call);
        let operation = &{ series.operations[number] };
        if call.role == Role::Scan {
            series.operations[number].admit(track, call);
        }
        // The side that hands data over may be held up by a late partner too, but whether it was is not recorded.
        let receives = match call.role {
            Role::ToRoot => is_root.unwrap_or(operation.root == track) || operation.awaited == track,
            Role::FromRoot => operation.awaited != track,
            _ => true,
        };
        let mut needs = Needs { is_known: series.members == 1 && series.pairs(operation), ..Needs::default() };
        if series.members > 1 && series.pairs(operation) && receives && operation.awaited != NOBODY {
            needs.add(WaitKind::Collective, Arrival { time: operation.entry, track: operation.awaited });
            needs.is_known = true;
        }
        needs
    }

    /// How much waiting may be due to clocks alone, going by ranks that leave before others have entered.
    pub fn skew(&self) -> f64 {
        let known =
            self.series.values().filter(|series| (series.pairing, series.role) == (Pairing::Given, Role::AllToAll));
        let early = |operation: &Operation| operation.entry.saturating_sub(operation.exit).max(0) as f64;
        known.flat_map(|series| &series.operations).map(|operation| early(operation) * f64::from(operation.calls)).sum()
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        const ASSUMED: &str = "No communicator is given, so the n-th calls of all ranks that make any were paired";
        const ROOTS: &str = "No root is given, so it was inferred from the times of entry and exit";
        const COUNTS: &str = "Left out, because the ranks do not make the same number of calls";
        const TIMES: &str = "Left out, because the times of the n-th calls do not agree with one communicator";
        const ORDER: &str = "Left out, because the communicator puts the ranks in another order";
        const CLOCKS: &str = "Some ranks leave before others enter, so their clocks may disagree";
        let mut noted: BTreeMap<&str, BTreeMap<&str, u64>> = BTreeMap::new();
        for (&(procedure, _), series) in &self.series {
            let mut calls = [0, 0];
            for operation in &series.operations {
                calls[usize::from(series.agrees(operation))] += u64::from(operation.calls);
            }
            for (agrees, calls) in [false, true].into_iter().zip(calls).filter(|&(_, calls)| calls > 0) {
                let remark = match (series.pairing, agrees) {
                    (Pairing::Given | Pairing::WhereTimesAgree, true) => None,
                    (Pairing::Given, false) => Some(CLOCKS),
                    (Pairing::Assumed, true) => Some(ASSUMED),
                    (Pairing::Assumed, false) | (Pairing::TimesDisagree, _) => Some(TIMES),
                    (Pairing::WhereTimesAgree, false) | (Pairing::CountsDisagree, _) => Some(COUNTS),
                    (Pairing::Reordered, _) => Some(ORDER),
                };
                let guess = (series.lacks_roots && series.pairing <= Pairing::Assumed).then_some(ROOTS);
                for what in remark.into_iter().chain(guess) {
                    *noted.entry(what).or_default().entry(&self.trace.procedure(procedure).name).or_default() += calls;
                }
            }
        }
        noted.into_iter().map(|(what, names)| {
            let names = names.iter().map(|(name, &calls)| format!("{name} ({})", units::counted(calls, "call")));
            format!("{what}: {}.", names.collect::<Vec<_>>().join(", "))
        })
    }
}
