//! Whether a trace in which no delay was found would have shown one.

use super::imbalance::unexplained_time;
use super::times::{Times, TrackTime};
use crate::graph::Graph;
use rankline_protocol::questions::waits::Doubt;
use rankline_trace::{Nanos, Paradigm, TimeRange, Trace};

/// Waiting that is hidden in less than this part of all time could not change the verdict much.
const TOLERATED: f64 = 0.1;
/// The part of the threads' time that may belong to threads of which no synchronisation is known.
const TOLERATED_APART: f64 = 0.25;

/// `times` covers all tracks within the range.
pub fn doubt(trace: &Trace, graph: &Graph, times: &Times, range: TimeRange) -> Option<Doubt> {
    let all_time = times.all_time() as f64;
    let unclassified = times.communication().unclassified;
    let pairs_nothing = graph.order.is_empty() || times.counted().next().is_none();
    let is_much_unclassified = unclassified as f64 > TOLERATED * all_time;
    if graph.layout.processes.is_empty() {
        Some(Doubt::NoCalls)
    } else if graph.layout.tracks().count() < 2 {
        Some(Doubt::OneThread)
    } else if (pairs_nothing || is_much_unclassified) && unclassified_among_threads(graph, times) > unclassified / 2 {
        Some(Doubt::IdleThreads)
    } else if pairs_nothing {
        Some(if trace.messages.count() > 0 { Doubt::MessagesOutsideCalls } else { Doubt::NoSynchronisation })
    } else if is_much_unclassified {
        Some(Doubt::Unclassified(unclassified))
    } else if threads_stand_apart(times) {
        Some(Doubt::ThreadsApart)
    } else if synchronises_rarely(trace, graph) && may_wait_unseen(times, range) {
        Some(Doubt::RareSynchronisation)
    } else {
        None
    }
}

/// No further recording of MPI or OpenMP would explain this time.
fn unclassified_among_threads(graph: &Graph, times: &Times) -> Nanos {
    let of_threads = times.paths.iter().filter(|&(&path, _)| graph.paths.role(path).paradigm == Paradigm::Pthread);
    of_threads.map(|(_, time)| time.unclassified).fold(0, Nanos::saturating_add)
}

/// A thread that only lasts, as a library's helper does, is no reason for doubt. One that calls procedures is.
fn threads_stand_apart(times: &Times) -> bool {
    let is_busy = |track: &&TrackTime| track.work.values().any(|work| work.calls > 1);
    let apart = times.tracks.iter().filter(|track| track.is_thread && !track.takes_part).filter(is_busy);
    let apart: f64 = apart.map(|track| track.lifetime as f64).sum();
    apart > TOLERATED_APART * (apart + times.all_time() as f64)
}

/// Whether most threads go through half of the run with no dependency at all.
fn synchronises_rarely(trace: &Trace, graph: &Graph) -> bool {
    let run = graph.startup.after(trace.range());
    let has_long_silence = |&track: &_| {
        let mut last = run.start;
        let mut longest: Nanos = 0;
        for dependency in graph.list(track).iter() {
            longest = longest.max(dependency.range.start - last);
            last = last.max(dependency.range.end);
        }
        longest.max(run.end - last) > run.length() / 2
    };
    let threads = graph.layout.threads().count();
    threads > 1 && 2 * graph.layout.threads().filter(has_long_silence).count() > threads
}

fn may_wait_unseen(times: &Times, range: TimeRange) -> bool {
    let unexplained: f64 = times.counted().map(|track| unexplained_time(track, range) as f64).sum();
    unexplained > TOLERATED * times.all_time() as f64
}
