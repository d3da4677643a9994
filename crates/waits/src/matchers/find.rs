//! Runs all matchers, on a few processes at a time, and packs what they find.

use super::between::TrackSweep;
use super::devices::DeviceMatcher;
use super::found::{Found, Unclassified};
use super::handovers::HandoverMatcher;
use super::locks::LockMatcher;
use super::signals::SignalMatcher;
use super::survey::Survey;
use super::teams::TeamMatcher;
use super::threads::ThreadMatcher;
use crate::graph::{Arrivals, DependencyList, Layout, PathRoles, Process, StartupEnds};
use crate::spread::{batches, calls_on, on_cores};
use rankline_trace::{Launches, Pace, Trace, TrackId, cores};

pub struct Matched {
    /// By track.
    pub lists: Vec<DependencyList>,
    /// By track, in time order.
    pub unclassified: Vec<Vec<Unclassified>>,
    pub arrivals: Arrivals,
    pub startup: StartupEnds,
    /// For each collective operation that never completed, the tracks that are in it and the ranks that never came.
    pub stuck: Vec<(Vec<TrackId>, Vec<u32>)>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
}

pub async fn match_all(
    trace: &Trace,
    layout: &Layout,
    paths: &PathRoles,
    mut survey: Survey<'_>,
    pace: &Pace,
) -> Matched {
    let startup = survey.startup(layout);
    let stuck = survey.series().map(|series| series.stuck()).filter(|(tracks, _)| !tracks.is_empty()).collect();
    let mut arrivals = Arrivals::default();
    survey.collectives.pair(&mut arrivals, pace).await;

    let mut found = Found::new(trace.tracks.len());
    let all_threads: Vec<TrackId> = layout.threads().collect();
    SignalMatcher::between_processes(trace, paths).run(&all_threads, &mut found, pace).await;
    let teams = TeamMatcher::new(trace, paths);
    let locks = LockMatcher::new(trace, paths);
    let signals = SignalMatcher::among_threads(trace, paths);
    let threads = ThreadMatcher::new(trace, paths);
    let handovers = HandoverMatcher::new(trace, paths);
    let devices = DeviceMatcher::new(trace, paths);
    let mut lists: Vec<DependencyList> = trace.tracks.iter().map(|_| DependencyList::default()).collect();
    let calls = |process: &Process| process.tracks().map(|track| calls_on(trace, track)).sum();
    for processes in batches(&layout.processes, calls) {
        let tracks: Vec<TrackId> = processes.iter().flat_map(Process::tracks).collect();
        let done = 0.5 + 0.5 * tracks[0].0 as f32 / trace.tracks.len() as f32;
        let sweep_track = async |&track: &TrackId, pace: &Pace| {
            let mut own = Found::of_one(track);
            let mut sweep = TrackSweep::new(&survey.messages, &survey.collectives, &arrivals);
            survey.sweep.run(track, pace, done, |call| sweep.visit(call, &mut own)).await;
            own
        };
        for batch in batches(&tracks, |&track| calls_on(trace, track)) {
            on_cores(batch, pace, done, &sweep_track).await.into_iter().for_each(|own| found.absorb(own));
        }
        for process in processes {
            teams.run(process, &mut arrivals, &mut found, pace).await;
            locks.run(process, &mut found, pace).await;
            signals.run(&process.threads, &mut found, pace).await;
            threads.run(process, &mut found);
            let launches = Launches::on(trace, process.threads.iter().copied());
            handovers.run(process, &launches, &mut found, pace).await;
            devices.run(process, &launches, &mut found, pace).await;
        }
        for batch in batches(&tracks, |&track| calls_on(trace, track)) {
            let needs: Vec<_> = batch.iter().map(|&track| std::mem::take(found.needs(track))).collect();
            for (track, list) in batch.iter().zip(cores::map(needs, DependencyList::new)) {
                found.unclassified[track.index()].sort_by_key(|stretch| stretch.range.start);
                pace.spend(list.count(), || done).await;
                lists[track.index()] = list;
            }
        }
    }
    survey.messages.note_what_is_left_out(&mut found);
    let notes = found.notes().chain(survey.collectives.notes()).collect();
    Matched { lists, unclassified: found.unclassified, arrivals, startup, stuck, notes }
}
