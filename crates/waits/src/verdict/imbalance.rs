//! Finds a cause from the procedures' times alone, for a trace that does not record the waiting.
//!
//! If a procedure takes longer on some threads, and the others spend just that much more time in places where nothing
//! is recorded, they are probably waiting there.

use super::blame::MARKED;
use super::findings::Suspect;
use super::times::{Times, TrackTime};
use crate::graph::{Activity, Graph};
use crate::replay::Fix;
use rankline_protocol::questions::waits::Shape;
use rankline_trace::{Nanos, Side, TimeRange, Trace};
use std::collections::BTreeMap;

/// The least part of the range by which the procedure's time must differ.
const NOTICEABLE: f64 = 0.05;

/// A thread that runs a procedure.
struct Runner<'a> {
    time: Nanos,
    track: &'a TrackTime,
}

/// The largest imbalance that no recorded waiting accounts for, with the time by which its threads are slower.
pub fn inferred_suspect(trace: &Trace, graph: &Graph, times: &Times, range: TimeRange) -> Option<(Suspect, Nanos)> {
    if trace.about.has_unrelated_threads {
        return None;
    }
    let mut procedures: BTreeMap<Activity, Vec<Runner<'_>>> = BTreeMap::new();
    for track in times.tracks.iter().filter(|track| track.is_thread) {
        for (&activity, work) in track.work.iter().filter(|(_, work)| work.in_leaves > 0) {
            procedures.entry(activity).or_default().push(Runner { time: work.in_leaves, track });
        }
    }
    let suspects = procedures.into_iter().filter_map(|(activity, runners)| suspect(activity, runners, range));
    suspects
        .filter(|(suspect, _)| !holds_receives(trace, graph, &suspect.fix))
        .max_by_key(|(suspect, _)| suspect.caused)
}

/// A procedure in which messages arrive may be a program's own name for waiting.
fn holds_receives(trace: &Trace, graph: &Graph, fix: &Fix) -> bool {
    const CALLS_TRIED: usize = 64;
    let paths = graph.paths.select(|path| graph.paths.activity(path) == fix.activity && graph.paths.is_leaf_work(path));
    fix.tracks.iter().take(1).any(|&track| {
        let mut calls = trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&paths).take(CALLS_TRIED);
        calls.any(|call| trace.messages.ends(track, Side::Receive, call.range).any(|end| end.time > call.range.start))
    })
}

fn suspect(activity: Activity, mut runners: Vec<Runner<'_>>, range: TimeRange) -> Option<(Suspect, Nanos)> {
    runners.sort_by_key(|runner| runner.time);
    let usual = runners[(runners.len() - 1) / 4].time;
    let longest = runners.last()?.time;
    let gap = (longest - usual) as f64;
    if gap < NOTICEABLE * range.length() as f64 || gap < MARKED * longest as f64 {
        return None;
    }
    let (others, slow) =
        runners.split_at(runners.partition_point(|runner| runner.time < usual + (longest - usual) / 2));
    let extra = mean(slow, |runner| runner.time) - mean(others, |runner| runner.time);
    let unexplained = |runner: &Runner<'_>| unexplained_time(runner.track, range);
    // Threads that set the pace are busy nearly all the time.
    let are_busy = mean(slow, unexplained) <= range.length() / 4;
    if others.is_empty() || !are_busy || mean(others, unexplained) - mean(slow, unexplained) < extra / 2 {
        return None;
    }
    let mut tracks: Vec<_> = slow.iter().map(|runner| runner.track.track).collect();
    tracks.sort_unstable();
    let fix = Fix { activity, tracks, usual_time: None };
    let caused = extra.saturating_mul(others.len() as Nanos);
    Some((Suspect { fix, shape: Shape::Slower, caused, worst: None, moments: Vec::new() }, extra))
}

/// The time in which a thread may be waiting unseen: it is in no innermost procedure and in no classified call.
pub fn unexplained_time(track: &TrackTime, range: TimeRange) -> Nanos {
    let in_leaves: Nanos = track.work.values().map(|work| work.in_leaves).sum();
    range.length() - in_leaves - (track.communication.total - track.communication.unclassified)
}

fn mean(runners: &[Runner<'_>], value: impl Fn(&Runner<'_>) -> Nanos) -> Nanos {
    (runners.iter().map(|runner| value(runner) as f64).sum::<f64>() / runners.len().max(1) as f64) as Nanos
}
