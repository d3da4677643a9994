//! Runs all matchers, one process after another, and packs what they find.

use super::between::TrackSweep;
use super::devices::DeviceMatcher;
use super::found::{Found, Unclassified};
use super::handovers::HandoverMatcher;
use super::locks::LockMatcher;
use super::signals::SignalMatcher;
use super::survey::Survey;
use super::teams::TeamMatcher;
use super::threads::ThreadMatcher;
use crate::graph::{Arrivals, DependencyList, Layout, PathRoles, StartupEnds};
use rankline_trace::{Launches, Pace, Trace, TrackId};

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
    for (number, process) in layout.processes.iter().enumerate() {
        let done = 0.5 + 0.5 * number as f32 / layout.processes.len() as f32;
        for track in process.tracks() {
            let mut sweep = TrackSweep::new(&survey.messages, &survey.collectives, &arrivals);
            survey.sweep.run(track, pace, done, |call| sweep.visit(call, &mut found)).await;
        }
        teams.run(process, &mut arrivals, &mut found, pace).await;
        locks.run(process, &mut found, pace).await;
        signals.run(&process.threads, &mut found, pace).await;
        threads.run(process, &mut found);
        let launches = Launches::on(trace, process.threads.iter().copied());
        handovers.run(process, &launches, &mut found, pace).await;
        devices.run(process, &launches, &mut found, pace).await;
        for track in process.tracks() {
            let mut needs = std::mem::take(&mut found.needs[track.index()]);
            lists[track.index()] = DependencyList::new(&mut needs);
            found.unclassified[track.index()].sort_by_key(|stretch| stretch.range.start);
            pace.spend(needs.len(), || done).await;
        }
    }
    survey.messages.note_what_is_left_out(&mut found);
    let notes = found.notes().chain(survey.collectives.notes()).collect();
    Matched { lists, unclassified: found.unclassified, arrivals, startup, stuck, notes }
}
