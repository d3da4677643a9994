//! Gathers the collective calls of all tracks into series, and gives each call what it needs.

use super::calls::Call;
use super::pairing::{Groups, Share};
use super::series::{Member, Pairing, Series};
use crate::graph::{Arrivals, Layout};
use indexmap::IndexMap;
use indexmap::map::Entry;
use rankline_protocol::units;
use rankline_trace::{
    CollectiveId, CommunicatorId, Nanos, Operation, Pace, Pattern, ProcedureId, SyncEvent, TimeRange, Trace, Track,
    TrackId,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeMap;

/// What the record of a non-blocking collective's completion says.
#[derive(Clone, Copy)]
struct Completion {
    time: Nanos,
    collective: Option<CollectiveId>,
}

/// A collective call's part, as the second sweep needs it.
#[derive(Clone, Copy)]
pub struct Part {
    pub share: Share,
    /// When the call that completes it does so, if the trace says that.
    pub completed: Option<Nanos>,
}

/// Why the pairing of some calls deserves a note.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Assumed,
    RootInferred,
    CountsDisagree,
    TimesDisagree,
}

type SeriesMap = IndexMap<(ProcedureId, Pattern, Option<CommunicatorId>), Series, FxBuildHasher>;

/// What the first sweep finds on one track.
#[derive(Default)]
pub struct TrackCollectives {
    series: SeriesMap,
    calls: u32,
}

/// The collective calls of the tracks that have been swept so far.
pub struct Gathered {
    series: SeriesMap,
    /// By track.
    shares: Vec<Vec<Share>>,
}

impl Gathered {
    pub fn new(trace: &Trace) -> Self {
        Self { series: SeriesMap::default(), shares: vec![Vec::new(); trace.tracks.len()] }
    }

    pub fn add(&mut self, track: TrackId, found: TrackCollectives) {
        self.shares[track.index()] = vec![Share::Unknown; found.calls as usize];
        for (key, series) in found.series {
            match self.series.entry(key) {
                Entry::Occupied(known) => known.into_mut().append(series),
                Entry::Vacant(place) => _ = place.insert(series),
            }
        }
    }
}

pub struct CollectiveMatcher<'a> {
    trace: &'a Trace,
    series: SeriesMap,
    /// By track, what each of its collective calls needs.
    shares: Vec<Vec<Share>>,
    /// By track, the completions of its non-blocking collectives, by the place of the record of their start.
    completions: Vec<FxHashMap<usize, Completion>>,
    remarks: BTreeMap<Remark, BTreeMap<ProcedureId, u64>>,
}

/// Whom the members of an operation need, and whether it blocks; `None` if it is not collective.
pub fn collective_pattern(operation: Operation) -> Option<(Pattern, bool)> {
    match operation {
        Operation::Collective(pattern) => Some((pattern, true)),
        Operation::StartCollective(pattern) => Some((pattern, false)),
        Operation::Finalise => Some((Pattern::Some, true)),
        _ => None,
    }
}

impl<'a> CollectiveMatcher<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        Self {
            trace,
            series: IndexMap::default(),
            shares: Vec::new(),
            completions: trace.tracks.iter().map(completions).collect(),
            remarks: BTreeMap::new(),
        }
    }

    /// The first sweep.
    pub fn note(&self, call: &Call<'_>, found: &mut TrackCollectives) {
        let Some((pattern, is_blocking)) = collective_pattern(call.operation) else { return };
        let track = self.trace.track(call.track);
        let note = track.note(call.index);
        let completion = if is_blocking { None } else { self.completion(call) };
        let given = note.collective.or(completion.and_then(|it| it.collective)).map(|id| self.trace.collective(id));
        let exit = if is_blocking && !note.unfinished { Some(call.range.end) } else { completion.map(|it| it.time) };
        let member = Member {
            track: call.track,
            process: track.place.process,
            entry: call.range.start,
            exit: exit.unwrap_or(Nanos::MAX),
            root: given.and_then(|given| given.root).unwrap_or(Member::NO_ROOT),
            ordinal: found.calls,
        };
        found.calls += 1;
        let (pattern, number) = recorded_call(track, call.range.start).unwrap_or((Some(pattern), None));
        let Some(pattern) = pattern else { return };
        let procedure = self.trace.paths.procedure(call.path);
        let communicator = given.map(|given| given.communicator);
        let new_series = || Series::new(procedure, communicator, pattern, is_blocking);
        found.series.entry((procedure, pattern, communicator)).or_insert_with(new_series).add(member, number);
    }

    fn completion(&self, call: &Call<'_>) -> Option<Completion> {
        let track = self.trace.track(call.track);
        let first = track.synchronisation.partition_point(|record| record.time < call.range.start);
        let mut places = first..first + track.records_in(call.range).len();
        places.find_map(|place| self.completions[call.track.index()].get(&place)).copied()
    }

    /// Sorts the calls into operations.
    pub async fn arrange(&mut self, gathered: Gathered, layout: &Layout, pace: &Pace) {
        Gathered { series: self.series, shares: self.shares } = gathered;
        for series in self.series.values_mut() {
            series.arrange(self.trace, |process| layout.process(process).is_some());
            pace.spend(series.members.len(), || 0.5).await;
        }
        // The times of other operations can hardly disagree, so those in which all need all must speak for them.
        if self.series.values().any(|series| series.pairing == Pairing::TimesDisagree) {
            for series in self.series.values_mut() {
                let is_finalise = self.trace.procedure(series.procedure).role.operation == Operation::Finalise;
                if series.pairing == Pairing::Assumed && series.pattern != Pattern::All && !is_finalise {
                    series.pairing = Pairing::TimesDisagree;
                }
            }
        }
    }

    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.series.values()
    }

    /// Works out what each call needs, and lets go of the series.
    pub async fn pair(&mut self, arrivals: &mut Arrivals, pace: &Pace) {
        let among_all = self.series().filter(|series| series.pattern != Pattern::FromRoot);
        arrivals.reserve(among_all.map(|series| series.members.len()).sum());
        let mut operation = Vec::new();
        for series in std::mem::take(&mut self.series).into_values() {
            let first_group = series.communicator.and_then(|id| self.trace.communicators[id.index()].first_group);
            let mut paired_calls = 0;
            let mut inferred_roots = 0;
            for number in 0..series.operation_count() {
                series.copy_operation(number, &mut operation);
                if series.is_paired(&operation) {
                    let give =
                        |member: &Member, share| self.shares[member.track.index()][member.ordinal as usize] = share;
                    let is_inferred = Groups { all: &operation, first_group }.share_out(series.pattern, arrivals, give);
                    paired_calls += operation.len();
                    inferred_roots += if is_inferred { operation.len() } else { 0 };
                }
                pace.spend(2 * operation.len(), || 0.5).await;
            }
            self.remark_on(&series, paired_calls, inferred_roots);
        }
    }

    fn remark_on(&mut self, series: &Series, paired_calls: usize, inferred_roots: usize) {
        let lacks_calls = matches!(series.pairing, Pairing::CountsDisagree | Pairing::WhereTimesAgree);
        let left_out = if lacks_calls { Remark::CountsDisagree } else { Remark::TimesDisagree };
        let is_finalise = self.trace.procedure(series.procedure).role.operation == Operation::Finalise;
        let assumed_calls = if series.pairing == Pairing::Assumed && !is_finalise { paired_calls } else { 0 };
        let counts = [
            (Remark::Assumed, assumed_calls),
            (Remark::RootInferred, inferred_roots),
            (left_out, series.members.len() - paired_calls),
        ];
        for (remark, calls) in counts.into_iter().filter(|&(_, calls)| calls > 0) {
            *self.remarks.entry(remark).or_default().entry(series.procedure).or_default() += calls as u64;
        }
    }

    /// The second sweep. `ordinal` counts the collective calls of the track.
    pub fn part(&self, call: &Call<'_>, ordinal: usize) -> Part {
        let is_started = matches!(call.operation, Operation::StartCollective(_));
        let completed = is_started.then(|| self.completion(call)).flatten().map(|completion| completion.time);
        Part { share: self.shares[call.track.index()][ordinal], completed }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.remarks.iter().map(|(remark, procedures)| {
            let what = match remark {
                Remark::Assumed => "No communicator is given, so the n-th calls of all ranks that make any were paired",
                Remark::RootInferred => "No root is given, so it was inferred from the times of entry and exit",
                Remark::CountsDisagree => "Left out, because the ranks do not make the same number of calls",
                Remark::TimesDisagree => {
                    "Left out, because the times of the n-th calls do not agree with one communicator"
                }
            };
            let counted =
                |(&id, &calls)| format!("{} ({})", self.trace.procedure(id).name, units::counted(calls, "call"));
            let mut names: Vec<String> = procedures.iter().map(counted).collect();
            names.sort();
            format!("{what}: {}.", names.join(", "))
        })
    }
}

/// The pattern and the number that the file gives to the collective call that starts at a time.
fn recorded_call(track: &Track, start: Nanos) -> Option<(Option<Pattern>, Option<u32>)> {
    track.records_in(TimeRange::new(start, start)).iter().find_map(|record| match record.event {
        SyncEvent::CollectiveCall { pattern, number } => Some((pattern, number)),
        _ => None,
    })
}

fn completions(track: &Track) -> FxHashMap<usize, Completion> {
    let mut open: FxHashMap<u64, usize> = FxHashMap::default();
    let mut completions = FxHashMap::default();
    for (place, record) in track.synchronisation.iter().enumerate() {
        match record.event {
            SyncEvent::CollectiveStarted { request } => drop(open.insert(request, place)),
            SyncEvent::CollectiveCompleted { request, collective } => {
                completions
                    .extend(open.remove(&request).map(|start| (start, Completion { time: record.time, collective })));
            }
            _ => {}
        }
    }
    completions
}
