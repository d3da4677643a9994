//! Puts together the report on one range and some tracks.

use super::blame::{Blame, blame};
use super::comparison::Source;
use super::efficiency::efficiencies;
use super::evidence::doubt;
use super::findings::{Suspect, suspects};
use super::imbalance::inferred_suspect;
use super::instances::{describe, longest_call, longest_waits};
use super::subject::subject;
use super::times::{Meter, Times};
use super::untraced::untraced_ranks;
use crate::chain::Leg;
use crate::graph::{Activity, Graph, PathRoles};
use crate::matchers::Unclassified;
use crate::replay::gain;
use crate::steps::Steps;
use rankline_protocol::questions::waits::{
    CallTime, Cause, Doubt, Finding, LateStart, Shape, Startup, Verdict, WaitKind, WaitReport,
};
use rankline_protocol::{Scope, units};
use rankline_trace::{Nanos, Operation, Pace, PathId, TimeRange, Trace, TrackId, TrackKind};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The call paths with most waiting that a report lists.
const CALL_PATHS_LISTED: usize = 1000;
/// The causes for which a report gives the wait that cost most.
const CAUSES_DESCRIBED: usize = 50;

/// A gain that is less than this part of another is worth telling beside it.
const CLEARLY_LESS: f64 = 0.8;
/// A rank that causes no more than this many times the mean has an equal share.
const EQUAL_SHARE: f64 = 1.5;

/// All that a report is made from.
pub struct Judge<'a> {
    pub trace: &'a Trace,
    pub graph: &'a Graph,
    /// By track.
    pub unclassified: &'a [Vec<Unclassified>],
    /// By track, whether it communicates, waits or is waited for.
    pub taking_part: &'a [bool],
    pub steps: &'a Steps,
}

impl Judge<'_> {
    pub async fn report(&self, scope: &Scope, pace: &Pace) -> WaitReport {
        let Self { trace, graph, unclassified, taking_part, .. } = *self;
        let range = trace.range().clip(scope.range);
        let has_calls = |&track: &TrackId| trace.track(track).calls.count() > 0;
        let shown: Vec<TrackId> = scope.tracks.of(trace).into_iter().filter(has_calls).collect();
        let meter = Meter { trace, graph, unclassified, taking_part };
        let times = meter.measure(&shown, range, pace).await;
        let mut report = WaitReport {
            range,
            all_time: times.all_time(),
            time: times.communication(),
            mpi_time: times.tracks.iter().map(|track| track.in_mpi_calls).fold(0, Nanos::saturating_add),
            calls: self.by_procedure(&times),
            call_paths: self.by_call_path(&times),
            efficiencies: efficiencies(trace, &times, range),
            worst: longest_waits(trace, graph, &shown, range, pace).await,
            ..WaitReport::default()
        };
        let judged = graph.startup.after(range);
        if judged.start > range.start {
            let startup = meter.measure(&shown, TimeRange::new(range.start, judged.start), pace).await;
            let waiting = startup.communication().all_waiting();
            report.startup = Some(Startup { end: judged.start, waiting, all_time: startup.all_time() });
        }
        let all_tracks: Vec<TrackId> = trace.track_ids().filter(has_calls).collect();
        let judged_times = meter.measure(&all_tracks, judged, pace).await;
        self.judge(&mut report, &shown, &judged_times, pace).await;
        report
    }

    /// `times` covers all tracks after start-up.
    async fn judge(&self, report: &mut WaitReport, shown: &[TrackId], times: &Times, pace: &Pace) {
        let Self { trace, graph, .. } = *self;
        let range = graph.startup.after(report.range);
        let blame = blame(trace, graph, shown, range, pace).await;
        let is_shown = |track: TrackId| shown.binary_search(&track).is_ok();
        let shown_time = times.counted().filter(|time| is_shown(time.track)).map(|time| time.lifetime);
        // However the work is dealt out, the run takes as long as a thread's mean share of it.
        let slack = efficiencies(trace, times, range)
            .map(|it| ((1.0 - it.whole.parallel()) * range.length() as f64).round() as Nanos);
        for suspect in suspects(&blame, times, shown_time.fold(0, Nanos::saturating_add)) {
            let gain = gain(trace, graph, range, &suspect.fix, pace).await;
            let is_of_threads = suspect.fix.tracks.iter().all(|&id| trace.track(id).kind == TrackKind::Thread);
            let gain_if_moved = slack.filter(|&slack| is_of_threads && (slack as f64) < CLEARLY_LESS * gain as f64);
            report.findings.push(Finding { gain_if_moved, ..self.finding(&suspect, gain.max(0), range) });
        }
        report.findings.sort_by_key(|finding| Reverse((finding.gain, finding.caused)));
        report.late_start = self.late_start(&blame, report);
        // A late start cuts the first calls of the other ranks short, which would look like an imbalance.
        if report.findings.is_empty() && report.late_start.is_none() {
            report.findings.extend(
                inferred_suspect(trace, graph, times, range).map(|(suspect, gain)| self.finding(&suspect, gain, range)),
            );
        }
        if report.findings.iter().any(|finding| finding.is_inferred) {
            report.efficiencies = None;
            report
                .notes
                .push("No efficiencies are given, since they would count the unrecorded waiting as work.".into());
        }
        if self.is_variation(&report.findings, &blame) {
            report.variation = report.findings.drain(..).next().map(Box::new);
        }
        report.verdict = match report.findings.is_empty() {
            true => match untraced_ranks(trace, &graph.layout, pace).await {
                0 => doubt(trace, graph, times, range).map_or(Verdict::Balanced, Verdict::Unknown),
                count => Verdict::Unknown(Doubt::UntracedRanks(count)),
            },
            false => Verdict::Found,
        };
        let overheads = blame.delays.iter().filter(|(source, _)| matches!(source, Source::Overhead(_)));
        report.due_to_overhead = overheads.map(|(_, delay)| delay.caused).sum::<f64>().round() as Nanos;
        report.causes = self.causes(&blame, &report.findings, pace).await;
        report.notes.extend(blame.sample_size.map(|size| {
            format!("What each cause costs is estimated from a sample of {}.", units::counted(size as u64, "wait"))
        }));
    }

    fn has_marked_steps(&self) -> bool {
        self.trace.procedures().any(|(_, procedure)| procedure.role.operation == Operation::Step)
    }

    /// In a recording of few steps, more waiting may come from before the first than from any finding.
    fn late_start(&self, blame: &Blame, report: &WaitReport) -> Option<LateStart> {
        let delay = blame.delays.get(&Source::Startup).filter(|_| self.has_marked_steps())?;
        let (&track, _) = delay.culprits.iter().max_by(|one, other| one.1.caused.total_cmp(&other.1.caused))?;
        let caused = delay.caused.round() as Nanos + report.startup.map_or(0, |startup| startup.waiting);
        let blamed = report.time.all_waiting() - report.time.of(WaitKind::Device);
        let is_most = caused > blamed / 2 && report.findings.iter().all(|it| it.caused < caused);
        let track = self.trace.track(track);
        is_most.then_some(LateStart { rank: track.place.process, track: track.key, caused })
    }

    /// In a training run each rank gets other data in every step, so that somebody is always late. If all are late
    /// equally often and by as much, there is no straggler.
    fn is_variation(&self, findings: &[Finding], blame: &Blame) -> bool {
        let ranks = self.graph.layout.processes.len();
        let is_of_all_in_turn = |finding: &Finding| finding.shape == Shape::InTurn && finding.ranks.len() == ranks;
        if !self.has_marked_steps() || ranks < 2 || findings.is_empty() || !findings.iter().all(is_of_all_in_turn) {
            return false;
        }
        let mut caused: BTreeMap<u32, f64> = BTreeMap::new();
        for (&track, culprit) in blame.delays.values().flat_map(|delay| &delay.culprits) {
            *caused.entry(self.trace.track(track).place.process).or_default() += culprit.caused;
        }
        let mean = caused.values().sum::<f64>() / ranks as f64;
        caused.values().all(|&amount| amount <= EQUAL_SHARE * mean)
    }

    fn name(&self, activity: Activity) -> Option<String> {
        activity.map(|procedure| self.trace.procedure(procedure).name.clone())
    }

    fn finding(&self, suspect: &Suspect, gain: Nanos, range: TimeRange) -> Finding {
        let Self { trace, graph, .. } = *self;
        let activity = suspect.fix.activity;
        let subject = subject(trace, &graph.layout, &suspect.fix.tracks);
        let worst = suspect
            .worst
            .and_then(|(worst, slow)| describe(trace, graph, worst.track, worst.wait, Some((activity, slow))));
        let first_track = suspect.fix.tracks.iter().take(1).map(|&track| Leg { track, range });
        Finding {
            procedure: self.name(activity),
            ranks: subject.ranks,
            threads: subject.threads,
            tracks: suspect.fix.tracks.iter().map(|&track| trace.track(track).key).collect(),
            subject: subject.words,
            is_plural: subject.is_plural,
            shape: suspect.shape,
            caused: suspect.caused,
            gain,
            gain_if_moved: None,
            steps: self.steps.few_that_hold(&suspect.moments),
            is_inferred: suspect.worst.is_none(),
            slow_call: match &worst {
                Some(worst) => worst.slow_call.clone(),
                None => longest_call(trace, graph, activity, first_track),
            },
            worst,
        }
    }

    /// Every rank to which some waiting leads, largest first.
    async fn causes(&self, blame: &Blame, findings: &[Finding], pace: &Pace) -> Vec<Cause> {
        let mut ranks: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for (&source, delay) in &blame.delays {
            for (&track, culprit) in &delay.culprits {
                ranks.entry(self.trace.track(track).place.process).or_default().push((source, track, culprit));
            }
        }
        let mut ranked: Vec<_> =
            ranks.iter().map(|(&rank, parts)| (parts.iter().map(|part| part.2.caused).sum::<f64>(), rank)).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        let amounts: Vec<f64> = ranked.iter().map(|&(caused, _)| caused).collect();
        let mut causes = Vec::new();
        for (place, &(caused, rank)) in ranked.iter().enumerate() {
            let is_found = findings.iter().any(|finding| !finding.is_inferred && finding.ranks.contains(&rank));
            // A rank that is blamed is blamed for its work, even if its transfers cost more.
            let parts = ranks[&rank].iter().filter(|part| !is_found || matches!(part.0, Source::Work(_)));
            let main = parts.max_by(|one, other| one.2.caused.total_cmp(&other.2.caused)).or(ranks[&rank].first());
            let Some(&(source, track, culprit)) = main else { continue };
            let activity = source.activity();
            let worst = (place < CAUSES_DESCRIBED).then_some(culprit.worst);
            causes.push(Cause {
                process: rank,
                name: self.trace.track(track).process_name.clone(),
                caused: caused.round() as Nanos,
                stands_out: is_found && stands_out(&amounts, place, self.graph.layout.processes.len()),
                procedure: self.name(activity),
                worst: worst
                    .and_then(|it| describe(self.trace, self.graph, it.track, it.wait, Some((activity, track)))),
            });
            pace.spend(512, || 1.0).await;
        }
        causes
    }

    fn by_procedure(&self, times: &Times) -> Vec<(Option<String>, CallTime)> {
        let mut sums: FxHashMap<Activity, CallTime> = FxHashMap::default();
        for (&path, time) in &times.paths {
            sums.entry(self.graph.paths.activity(path)).or_default().add(time);
        }
        by_waiting(sums.into_iter().map(|(activity, time)| (self.name(activity), time)).collect())
    }

    fn by_call_path(&self, times: &Times) -> Vec<(Option<String>, CallTime)> {
        let paths: Vec<(PathId, CallTime)> = times.paths.iter().map(|(&path, &time)| (path, time)).collect();
        let listed = by_waiting(paths).into_iter().take(CALL_PATHS_LISTED);
        listed.map(|(path, time)| (PathRoles::spell(self.trace, path), time)).collect()
    }
}

fn by_waiting<Key: Ord>(mut rows: Vec<(Key, CallTime)>) -> Vec<(Key, CallTime)> {
    let cost = |time: &CallTime| Reverse((time.all_waiting(), time.total));
    rows.sort_by(|one, other| (cost(&one.1), &one.0).cmp(&(cost(&other.1), &other.0)));
    rows
}

/// A rank stands out if it causes 15% of the waiting, and three times as much as the median of the other ranks.
/// `amounts` is what the ranks cause, largest first, and may lack those that cause nothing.
fn stands_out(amounts: &[f64], place: usize, rank_count: usize) -> bool {
    let middle = (rank_count.max(1) - 1) / 2;
    let median_of_others = amounts.get(middle + usize::from(middle >= place)).copied().unwrap_or(0.0);
    rank_count > 1 && amounts[place] >= 0.15 * amounts.iter().sum::<f64>() && amounts[place] >= 3.0 * median_of_others
}
