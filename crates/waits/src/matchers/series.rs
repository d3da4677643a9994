//! Pairs the calls that make up each collective operation.
//!
//! A *series* is the calls of one procedure on one communicator, or on none that is known. Its n-th operation is made
//! of the n-th call of every process that takes part.

use rankline_trace::{CommunicatorId, Nanos, Pattern, ProcedureId, Trace, TrackId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// One process's call in a collective operation.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub track: TrackId,
    pub process: u32,
    pub entry: Nanos,
    /// [`Nanos::MAX`] if the trace does not show when the call was complete.
    pub exit: Nanos,
    /// The root's process, or [`Member::NO_ROOT`].
    pub root: u32,
    /// Its place among the collective calls of its track.
    pub ordinal: u32,
}

impl Member {
    pub const NO_ROOT: u32 = u32::MAX;
}

/// How far the n-th calls of a series can be trusted to belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// The file gives the communicator, and all its members make equally many calls.
    Given,
    /// The communicator is not given, but counts and times agree.
    Assumed,
    /// The communicator is given, but some calls are missing.
    WhereTimesAgree,
    CountsDisagree,
    TimesDisagree,
}

#[derive(Debug)]
pub struct Series {
    pub procedure: ProcedureId,
    pub communicator: Option<CommunicatorId>,
    pub pattern: Pattern,
    pub is_blocking: bool,
    pub pairing: Pairing,
    /// Once the series is arranged, these are sorted by process and then by time.
    pub members: Vec<Member>,
    /// Each process's part of `members`, in the order of their ranks in the communicator.
    runs: Vec<Range<usize>>,
    /// Members of the communicator that are in the trace and make no such call.
    absent: Vec<u32>,
    /// Until the series is arranged, the numbers of the members that have one.
    numbers: Vec<u32>,
}

impl Series {
    pub fn new(
        procedure: ProcedureId,
        communicator: Option<CommunicatorId>,
        pattern: Pattern,
        is_blocking: bool,
    ) -> Self {
        Self {
            procedure,
            communicator,
            pattern,
            is_blocking,
            pairing: Pairing::Given,
            members: Vec::new(),
            runs: Vec::new(),
            absent: Vec::new(),
            numbers: Vec::new(),
        }
    }

    /// `number` is that of the call's operation, if the file gives it.
    pub fn add(&mut self, member: Member, number: Option<u32>) {
        self.members.push(member);
        self.numbers.extend(number);
    }

    /// Adds the calls of a further track.
    pub fn append(&mut self, other: Self) {
        // Doubling would leave up to half of the largest list unused, in memory that wasm never gives back.
        if self.members.capacity() - self.members.len() < other.members.len() {
            self.members.reserve_exact(other.members.len() + self.members.len() / 4);
        }
        self.members.extend(other.members);
        self.numbers.extend(other.numbers);
    }

    /// Ranks may start and stop recording at different operations. If all are numbered, those that some lack are left out.
    fn keep_common_numbers(&mut self) {
        let numbers = std::mem::take(&mut self.numbers);
        if numbers.len() != self.members.len() {
            return;
        }
        let processes = self.members.iter().map(|member| member.process).collect::<FxHashSet<u32>>().len();
        let mut counts: FxHashMap<u32, usize> = FxHashMap::default();
        for &number in &numbers {
            *counts.entry(number).or_default() += 1;
        }
        let mut numbers = numbers.iter();
        self.members.retain(|_| numbers.next().is_some_and(|number| counts[number] >= processes));
    }

    /// Sorts the calls into operations, and judges them. `is_traced` tells whether a process is in the trace.
    pub fn arrange(&mut self, trace: &Trace, is_traced: impl Fn(u32) -> bool) {
        self.keep_common_numbers();
        let order = |member: &Member| (member.process, member.entry);
        if !self.members.is_sorted_by_key(order) {
            self.members.sort_by_key(order);
        }
        let mut start = 0;
        for run in self.members.chunk_by(|one, other| one.process == other.process) {
            self.runs.push(start..start + run.len());
            start += run.len();
        }
        let listed = self.communicator.map_or(&[][..], |id| &trace.communicators[id.index()].members);
        if !listed.is_empty() {
            self.put_in_order_of(listed, is_traced);
        }
        self.pairing = self.judge();
    }

    fn put_in_order_of(&mut self, listed: &[u32], is_traced: impl Fn(u32) -> bool) {
        let mut ordered = Vec::with_capacity(self.runs.len());
        for &process in listed {
            match self.runs.binary_search_by_key(&process, |run| self.members[run.start].process) {
                Ok(index) => ordered.push(self.runs[index].clone()),
                Err(_) if is_traced(process) => self.absent.push(process),
                Err(_) => {}
            }
        }
        if ordered.len() == self.runs.len() {
            self.runs = ordered;
        }
    }

    fn judge(&self) -> Pairing {
        let is_whole = self.runs.iter().all(|run| run.len() == self.operation_count());
        match self.communicator {
            Some(_) if is_whole => Pairing::Given,
            Some(_) => Pairing::WhereTimesAgree,
            None if !is_whole || self.runs.len() < 2 => Pairing::CountsDisagree,
            // Calls on separate communicators overlap by chance now and then, so a few that agree prove nothing.
            None if self.disagreeing_count() > self.operation_count() / 10 => Pairing::TimesDisagree,
            None => Pairing::Assumed,
        }
    }

    fn disagreeing_count(&self) -> usize {
        let mut operation = Vec::new();
        let disagrees = |&number: &usize| {
            self.copy_operation(number, &mut operation);
            !self.times_agree(&operation)
        };
        (0..self.operation_count()).filter(disagrees).count()
    }

    /// How many operations every member has entered.
    pub fn operation_count(&self) -> usize {
        if self.absent.is_empty() { self.runs.iter().map(Range::len).min().unwrap_or(0) } else { 0 }
    }

    pub fn process_count(&self) -> usize {
        self.runs.len()
    }

    /// Puts the calls of an operation into `operation`, in the order of their ranks.
    pub fn copy_operation(&self, number: usize, operation: &mut Vec<Member>) {
        operation.clear();
        operation.extend(self.runs.iter().map(|run| self.members[run.start + number]));
    }

    /// Whether nobody leaves an operation before those whom it needs have entered.
    pub fn times_agree(&self, operation: &[Member]) -> bool {
        let last_entry = operation.iter().map(|member| member.entry).max();
        let first_exit = operation.iter().map(|member| member.exit).min();
        match (self.pattern, Self::root_of(operation)) {
            (Pattern::All, _) => last_entry <= first_exit,
            (Pattern::FromRoot, Some(root)) => Some(root.entry) <= first_exit,
            (Pattern::ToRoot, Some(root)) => last_entry <= Some(root.exit),
            (Pattern::Scan, _) => {
                let mut latest_entry = Nanos::MIN;
                operation.iter().all(|member| {
                    latest_entry = latest_entry.max(member.entry);
                    latest_entry <= member.exit
                })
            }
            _ => true,
        }
    }

    /// Whether the calls of an operation are taken to belong together.
    pub fn is_paired(&self, operation: &[Member]) -> bool {
        match self.pairing {
            Pairing::Given => true,
            Pairing::Assumed | Pairing::WhereTimesAgree => self.times_agree(operation),
            Pairing::CountsDisagree | Pairing::TimesDisagree => false,
        }
    }

    /// The calls that never ended in the first operation that some did not enter, and those who did not.
    pub fn stuck(&self) -> (Vec<TrackId>, Vec<u32>) {
        let number = self.operation_count();
        let mut stuck = Vec::new();
        let mut missing = self.absent.clone();
        for calls in self.runs.iter().map(|run| &self.members[run.clone()]) {
            match calls.get(number) {
                Some(call) if call.exit == Nanos::MAX && self.is_blocking => stuck.push(call.track),
                Some(_) => {}
                None => missing.push(calls[0].process),
            }
        }
        missing.sort_unstable();
        (stuck, missing)
    }

    /// The call of the root that some member names.
    pub fn root_of(operation: &[Member]) -> Option<Member> {
        let root = operation.iter().map(|member| member.root).find(|&root| root != Member::NO_ROOT)?;
        operation.iter().copied().find(|member| member.process == root)
    }
}
