//! The figures for one range and some tracks.

use super::Waits;
use super::blame::Blame;
use super::list::Wait;
use crate::profile::time_on;
use rankline_protocol::questions::waits::{Cause, Delay, Efficiency, MpiTime, WaitInstance, WaitReport};
use rankline_protocol::{Focus, Scope};
use rankline_trace::{Nanos, Pace, ProcedureId, TimeRange, Totals, Trace, TrackId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const WORST_LISTED: usize = 50;

/// The longest waits, longest first, with one for each arrival.
#[derive(Default)]
struct Longest(Vec<(Nanos, TrackId, usize, Wait)>);

impl Longest {
    fn offer(&mut self, length: Nanos, track: TrackId, index: usize, wait: Wait) {
        if self.0.get(WORST_LISTED - 1).is_some_and(|last| length <= last.0) {
            return;
        }
        let arrival = |wait: &Wait| (wait.peer, wait.range.end);
        match self.0.iter().position(|(.., listed)| arrival(listed) == arrival(&wait)) {
            Some(place) if self.0[place].0 >= length => return,
            Some(place) => drop(self.0.remove(place)),
            None => self.0.truncate(WORST_LISTED - 1),
        }
        self.0.insert(self.0.partition_point(|listed| listed.0 >= length), (length, track, index, wait));
    }
}

fn grow(sum: &mut Nanos, by: Nanos) {
    *sum = sum.saturating_add(by);
}

impl Waits {
    pub async fn report(&self, trace: &Trace, scope: &Scope, pace: &Pace) -> WaitReport {
        let range = trace.range().clip(scope.range);
        let mut tracks = scope.tracks.of(trace);
        tracks.retain(|track| self.communicating.binary_search(track).is_ok());
        let mut report = WaitReport {
            notes: self.notes.clone(),
            has_evidence: self.has_evidence,
            has_early_exits: self.has_early_exits,
            is_excerpt: trace.about.excerpt.is_some(),
            messages: trace.messages.count(),
            backward_messages: trace.messages.backward(),
            ..WaitReport::default()
        };

        let mut calls: FxHashMap<ProcedureId, MpiTime> = FxHashMap::default();
        let (mut totals, mut longest) = (Totals::default(), Longest::default());
        // By process: the time in and outside MPI of the thread that is in it longest.
        let mut processes: BTreeMap<u32, (Nanos, Nanos)> = BTreeMap::new();
        for &id in &tracks {
            let track = trace.track(id);
            let traced = time_on(track, range);
            let in_mpi = self.add_call_times(trace, id, range, &mut totals, &mut calls);
            grow(&mut report.all_time, traced);
            let process = processes.entry(track.key.process).or_default();
            *process = (in_mpi, (traced - in_mpi).max(0)).max(*process);
            pace.spend(1024, || 0.0).await;
            for (index, wait) in self.lists[id.index()].within(range) {
                let length = range.clip(wait.range).length();
                grow(
                    &mut calls.entry(self.kinds.procedure(wait.call)).or_default().waiting[wait.kind as usize],
                    length,
                );
                if length > 0 {
                    longest.offer(length, id, index, wait);
                }
                if pace.is_due(1) {
                    pace.pause(0.0).await;
                }
            }
        }
        for (procedure, time) in calls.into_iter().filter(|(_, time)| time.total > 0) {
            grow(&mut report.time.total, time.total);
            grow(&mut report.time.unclassified, time.unclassified);
            report.time.waiting.iter_mut().zip(time.waiting).for_each(|(sum, part)| grow(sum, part));
            report.calls.push((trace.procedure(procedure).name.clone(), time));
        }
        let cost = |time: &MpiTime| Reverse((time.all_waiting(), time.total));
        report.calls.sort_by(|(one, its), (other, others)| (cost(its), one).cmp(&(cost(others), other)));
        report.worst =
            longest.0.iter().filter_map(|&(_, track, index, _)| self.instance(trace, track, index)).collect();
        report.efficiency = efficiency(processes.values().map(|&(_, outside)| outside), range);
        report.causes = self.causes(trace, range, &tracks, &report, pace).await;
        report
    }

    /// Returns the track's whole time in communicating calls.
    fn add_call_times(
        &self,
        trace: &Trace,
        track: TrackId,
        range: TimeRange,
        totals: &mut Totals,
        calls: &mut FxHashMap<ProcedureId, MpiTime>,
    ) -> Nanos {
        totals.clear();
        trace.track(track).calls.add_totals(range, totals);
        let mut whole = 0;
        for (path, total) in totals.iter() {
            let mut add = |path, time, is_unclassified: bool| {
                let sums = calls.entry(trace.paths.procedure(path)).or_default();
                grow(&mut sums.total, time);
                grow(&mut sums.unclassified, if is_unclassified { time } else { 0 });
            };
            let is_definite = self.kinds.definite[path.index()];
            if self.kinds.outermost[path.index()] {
                grow(&mut whole, total.inclusive);
                add(path, total.inclusive, !is_definite);
            } else if is_definite {
                add(path, total.inclusive, false);
                add(self.kinds.outer[path.index()], -total.inclusive, true);
            }
        }
        self.unclassified[track.index()].times(&trace.track(track).calls, &self.kinds, range, |call, time| {
            grow(&mut calls.entry(self.kinds.procedure(call)).or_default().unclassified, time);
        });
        whole
    }

    async fn causes(
        &self,
        trace: &Trace,
        range: TimeRange,
        tracks: &[TrackId],
        report: &WaitReport,
        pace: &Pace,
    ) -> Vec<Cause> {
        let (by_track, sample) = self.blame(range, tracks, pace).await;
        let mut delays = self.delays(trace, sample, pace).await;
        let mut processes: BTreeMap<u32, (TrackId, Blame)> = BTreeMap::new();
        for (track, blame) in trace.track_ids().zip(by_track) {
            if blame.caused > 0.0 || self.communicating.binary_search(&track).is_ok() {
                processes.entry(trace.track(track).key.process).or_insert((track, Blame::default())).1.merge(blame);
            }
        }
        let mut ranked: Vec<(TrackId, Blame)> = processes.into_values().collect();
        ranked.sort_by(|one, other| other.1.caused.total_cmp(&one.1.caused));

        let mut causes = Vec::new();
        for (place, (track, blame)) in ranked.iter().enumerate() {
            let Some(worst) = blame.worst.and_then(|(_, track, index)| self.instance(trace, track, index)) else {
                continue;
            };
            let track = trace.track(*track);
            causes.push(Cause {
                process: track.key.process,
                name: track.process_name.clone(),
                caused: blame.caused.round() as Nanos,
                stands_out: stands_out(&ranked, place, report),
                delay: delays.remove(&track.key.process).unwrap_or(Delay::Unknown),
                worst,
            });
            pace.spend(512, || 1.0).await;
        }
        causes
    }

    /// The waits within a call.
    pub fn of_call(&self, trace: &Trace, call: &Focus) -> Vec<WaitInstance> {
        let Some((track, call)) = call.find_call(trace) else { return Vec::new() };
        let is_candidate = self.kinds.definite[call.path.index()];
        let waits = self.lists[track.index()].within(call.range).take_while(|_| is_candidate);
        waits.filter_map(|(index, _)| self.instance(trace, track, index)).collect()
    }

    fn instance(&self, trace: &Trace, track: TrackId, index: usize) -> Option<WaitInstance> {
        let wait = self.lists[track.index()].get(index);
        let mut calls = trace.track(track).calls.intervals(wait.range).of_paths(&self.kinds.definite);
        let call = calls.find(|call| call.range.encloses(wait.range))?;
        let (link, origin) = self.follow(track, index);
        Some(WaitInstance {
            kind: wait.kind,
            range: wait.range,
            call: Focus::call(trace, track, call),
            procedure: trace.procedure_at(call.path).name.clone(),
            waiter: trace.track(track).label(),
            waited_for: trace.track(wait.peer).label(),
            held_up_by: (origin != wait.peer).then(|| trace.track(origin).label()),
            since: link.apart.start,
        })
    }
}

/// Somebody is always last, so being a cause is not enough: it must matter, be unusual, and be more than chance.
fn stands_out(ranked: &[(TrackId, Blame)], place: usize, report: &WaitReport) -> bool {
    let Blame { caused, marked, squares, .. } = ranked[place].1;
    let waiting = report.time.all_waiting() as f64;
    if caused < 0.01 * report.all_time as f64 || caused < 0.15 * waiting || ranked.len() < 2 {
        return false;
    }
    let others: Vec<Blame> =
        ranked.iter().enumerate().filter(|&(at, _)| at != place).map(|(_, other)| other.1).collect();
    let count = others.len() as f64;
    let lead = caused - (waiting - caused) / count;
    let variance = squares + others.iter().map(|other| other.squares).sum::<f64>() / (count * count);
    caused >= 3.0 * others[others.len() / 2].caused && (marked >= caused / 2.0 || lead >= 3.0 * variance.sqrt())
}

fn efficiency(outside_mpi: impl ExactSizeIterator<Item = Nanos> + Clone, range: TimeRange) -> Option<Efficiency> {
    let largest = outside_mpi.clone().max().filter(|&largest| largest > 0)? as f64;
    let count = outside_mpi.len() as f64;
    let mean = outside_mpi.map(|time| time as f64).sum::<f64>() / count;
    Some(Efficiency { load_balance: mean / largest, communication: largest / range.length() as f64 })
}
