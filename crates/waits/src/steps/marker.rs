//! Chooses the calls that mark the start of each step on one track.
//!
//! A program may mark its steps itself. Otherwise the best marker is a region that repeats and covers the run. Many
//! programs have none, and then it is a call that comes round at an even pace. A call that is made several times in each
//! step comes in bursts, and so does not.

use super::patterns;
use crate::graph::PathRoles;
use rankline_trace::{Nanos, Operation, Pace, PathId, ProcedureId, TimeRange, Total, Totals, Trace, TrackId};
use std::cmp::Reverse;

const FEWEST_STEPS: usize = 3;
/// The part of the run that a region must fill to be the step itself.
const COVERING: f64 = 0.75;
/// The part of the run that a procedure must fill to count as the step's work.
const WEIGHTY: f64 = 0.05;
/// So many call paths, those with most time, are tried.
const CANDIDATES: usize = 24;
/// The longest burst of one call that is looked for.
const LONGEST_BURST: usize = 16;

pub struct Marker {
    pub procedure: ProcedureId,
    /// In time order.
    pub calls: Vec<TimeRange>,
}

impl Marker {
    /// The last step goes on after its marker for as long as the others usually do. If work of the kind that the other
    /// steps do goes on for longer, so does the step, but no longer than the longest of them.
    pub fn end_of_last_step(&self, trace: &Trace, roles: &PathRoles, track: TrackId) -> Option<Nanos> {
        let (first, last) = (self.calls.first()?, self.calls.last()?);
        let rests: Vec<Nanos> = self.calls.windows(2).map(|pair| (pair[1].start - pair[0].end).max(0)).collect();
        let calls = &trace.track(track).calls;
        let mut totals = Totals::default();
        calls.add_totals(TimeRange::new(first.start, last.start), &mut totals);
        let mut is_step_work = vec![false; trace.paths.count()];
        for (path, total) in totals.iter() {
            is_step_work[path.index()] = total.calls >= FEWEST_STEPS as u64 && !roles.communicates(path);
        }
        let longest = TimeRange::new(last.end, last.end + rests.iter().copied().max().unwrap_or(0));
        let work = calls.intervals(longest).of_paths(&is_step_work).map(|call| call.range.end.min(longest.end));
        Some(work.fold(last.end + patterns::median(&rests), Nanos::max).min(trace.span))
    }
}

struct Candidate {
    marker: Marker,
    is_weighty_work: bool,
}

/// The outermost calls of a procedure.
pub async fn named(trace: &Trace, track: TrackId, procedure: ProcedureId, pace: &Pace) -> Marker {
    let mut is_within = vec![false; trace.paths.count()];
    let mut is_outermost = is_within.clone();
    for path in trace.paths.ids() {
        let is_called_within = is_within[trace.paths.parent(path).index()];
        is_outermost[path.index()] = !is_called_within && trace.paths.procedure(path) == procedure;
        is_within[path.index()] = is_called_within || is_outermost[path.index()];
    }
    Marker { procedure, calls: calls_of(trace, track, TimeRange::ALL, &is_outermost, pace).await }
}

pub async fn chosen(trace: &Trace, roles: &PathRoles, track: TrackId, run: TimeRange, pace: &Pace) -> Option<Marker> {
    if let Some((step, _)) = trace.procedures().find(|(_, procedure)| procedure.role.operation == Operation::Step) {
        let marker = named(trace, track, step, pace).await;
        if !marker.calls.is_empty() {
            return Some(marker);
        }
    }
    let mut totals = Totals::default();
    trace.track(track).calls.add_totals(run, &mut totals);
    let repeats = |&(path, total): &(PathId, Total)| total.calls >= FEWEST_STEPS as u64 && roles.owner(path) == path;
    let mut paths: Vec<(PathId, Total)> = totals.iter().filter(repeats).collect();
    paths.sort_by_key(|&(path, total)| (Reverse(total.inclusive), path));
    let fills = |total: Total, part: f64| total.inclusive as f64 >= part * run.length() as f64;

    let mut candidates = Vec::new();
    for &(path, total) in paths.iter().take(CANDIDATES) {
        let calls = calls_of(trace, track, run, &roles.select(|other| other == path), pace).await;
        let marker = Marker { procedure: trace.paths.procedure(path), calls };
        let is_work = !roles.communicates(path);
        if is_work && fills(total, COVERING) && !roles.is_leaf_work(path) {
            return Some(marker);
        }
        let reach = marker.calls.iter().copied().reduce(TimeRange::union).unwrap_or_default();
        if reach.length() >= run.length() / 2 {
            candidates.push(Candidate { marker, is_weighty_work: is_work && fills(total, WEIGHTY) });
        }
    }
    most_frequent(&mut candidates).or_else(|| first_of_bursts(candidates))
}

async fn calls_of(trace: &Trace, track: TrackId, range: TimeRange, paths: &[bool], pace: &Pace) -> Vec<TimeRange> {
    let mut calls = Vec::new();
    for call in trace.track(track).calls.intervals(range).of_paths(paths) {
        calls.push(call.range);
        if pace.is_due(8) {
            pace.pause(0.0).await;
        }
    }
    calls.sort_by_key(|call| call.start);
    calls
}

/// Work decides how many steps there are, since communication may come twice in each. Of all that come so often, the
/// first marks the start.
fn most_frequent(candidates: &mut Vec<Candidate>) -> Option<Marker> {
    let even: Vec<usize> = (0..candidates.len()).filter(|&index| is_even(&candidates[index].marker.calls, 1)).collect();
    let calls = |index: usize| &candidates[index].marker.calls;
    let leading = even.iter().copied().max_by_key(|&index| (candidates[index].is_weighty_work, calls(index).len()))?;
    let alike = even.into_iter().filter(|&index| calls(index).len() == calls(leading).len());
    let first = alike.min_by_key(|&index| calls(index)[0].start)?;
    Some(candidates.swap_remove(first).marker)
}

fn first_of_bursts(candidates: Vec<Candidate>) -> Option<Marker> {
    candidates.into_iter().find_map(|Candidate { marker, .. }| {
        let divides = |&burst: &usize| marker.calls.len().is_multiple_of(burst) && is_even(&marker.calls, burst);
        let burst = (2..=LONGEST_BURST).find(divides)?;
        Some(Marker { calls: marker.calls.into_iter().step_by(burst).collect(), ..marker })
    })
}

/// Whether every `stride`-th call comes at an even pace: few gaps are much shorter than most, and none dwarfs the rest.
fn is_even(calls: &[TimeRange], stride: usize) -> bool {
    let starts: Vec<Nanos> = calls.iter().step_by(stride).map(|call| call.start).collect();
    if starts.len() < FEWEST_STEPS {
        return false;
    }
    let mut gaps: Vec<Nanos> = starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    let mean = (starts[starts.len() - 1] - starts[0]) / gaps.len() as Nanos;
    let median = gaps[gaps.len() / 2];
    median > 0 && gaps[gaps.len() / 10] >= median / 4 && median >= mean / 4
}

/// The names of the procedures that a track calls several times, those with most time first.
pub fn repeated_procedures(trace: &Trace, track: TrackId) -> Vec<String> {
    const MOST: usize = 200;
    let mut totals = Totals::default();
    trace.track(track).calls.add_totals(TimeRange::ALL, &mut totals);
    let mut rows = totals.by_procedure(&trace.paths);
    rows.retain(|row| row.total.calls > 1);
    rows.sort_by_key(|row| Reverse(row.total.inclusive));
    rows.iter().take(MOST).map(|row| trace.procedure(row.procedure).name.clone()).collect()
}
