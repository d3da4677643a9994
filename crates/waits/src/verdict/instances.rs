//! Single waits, described for the user.

use super::comparison::Comparison;
use crate::chain::Leg;
use crate::graph::{Activity, Dependency, Graph, PathRoles};
use rankline_protocol::Focus;
use rankline_protocol::questions::waits::WaitInstance;
use rankline_trace::{Nanos, Pace, PathId, TimeRange, Trace, TrackId};

const LONGEST_LISTED: usize = 50;

/// Describes a wait. Its cause is the given work if there is one, and else the work that explains most of it.
pub fn describe(
    trace: &Trace,
    graph: &Graph,
    track: TrackId,
    wait: Dependency,
    cause: Option<(Activity, TrackId)>,
) -> Option<WaitInstance> {
    let mut comparison = Comparison::new(trace, graph);
    let shares = comparison.explain(track, wait);
    let main = shares.iter().max_by(|one, other| one.part.total_cmp(&other.part));
    let main = main.map(|share| (share.source.activity(), share.track));
    let (activity, origin) = cause.or(main).unwrap_or((None, wait.awaited.track));
    let late_legs = comparison.chains.late.iter().filter(|leg| leg.track == origin);
    let is_the_call = |path: PathId| path == wait.path;
    let waiting_paths = graph.paths.select(is_the_call);
    let call = trace.track(track).calls.intervals(wait.range).of_paths(&waiting_paths).next();
    Some(WaitInstance {
        kind: wait.kind?,
        range: wait.range,
        call: call.filter(|_| graph.paths.communicates(wait.path)).map(|call| Focus::call(trace, track, call)),
        procedure: graph.paths.activity(wait.path).map(|id| trace.procedure(id).name.clone()),
        call_path: PathRoles::spell(trace, wait.path),
        waiter: trace.track(track).label(),
        waiting_track: trace.track(track).key,
        waited_for: trace.track(wait.awaited.track).label(),
        held_up_by: (origin != wait.awaited.track).then(|| trace.track(origin).label()),
        slow_track: trace.track(origin).key,
        slow_call: longest_call(trace, graph, activity, late_legs.copied()),
        since: comparison.chains.since,
    })
}

/// The call of a procedure that has most of its time within some legs.
pub fn longest_call(
    trace: &Trace,
    graph: &Graph,
    activity: Activity,
    legs: impl Iterator<Item = Leg>,
) -> Option<Focus> {
    activity?;
    let paths = graph.paths.select(|path| graph.paths.activity(path) == activity && graph.paths.owner(path) == path);
    let calls_in = |leg: Leg| {
        let calls = trace.track(leg.track).calls.intervals(leg.range).of_paths(&paths);
        calls.map(move |call| (leg.range.clip(call.range).length(), leg.track, call))
    };
    let (_, track, call) = legs.flat_map(calls_in).max_by_key(|&(time, ..)| time)?;
    Some(Focus::call(trace, track, call))
}

/// The waits within one call.
pub fn waits_in_call(trace: &Trace, graph: &Graph, call: &Focus) -> Vec<WaitInstance> {
    let Some((track, call)) = call.find_call(trace) else { return Vec::new() };
    let is_its_own = |wait: &Dependency| wait.path == call.path;
    let waits = graph.list(track).waits_in(call.range).filter(is_its_own).take(LONGEST_LISTED);
    waits.filter_map(|wait| describe(trace, graph, track, wait, None)).collect()
}

/// The longest waits within a range, longest first. Of those who wait for one moment, only the first is listed.
pub async fn longest_waits(
    trace: &Trace,
    graph: &Graph,
    tracks: &[TrackId],
    range: TimeRange,
    pace: &Pace,
) -> Vec<WaitInstance> {
    let mut longest: Vec<(Nanos, TrackId, Dependency)> = Vec::new();
    for &track in tracks {
        for wait in graph.list(track).waits_in(range).filter(|wait| wait.kind.is_some()) {
            let length = range.clip(wait.range).length();
            if length > longest.get(LONGEST_LISTED - 1).map_or(0, |last| last.0) {
                offer(&mut longest, (length, track, wait));
            }
            if pace.is_due(1) {
                pace.pause(0.0).await;
            }
        }
    }
    let mut instances = Vec::new();
    for (_, track, wait) in longest {
        instances.extend(describe(trace, graph, track, wait, None));
        pace.spend(2048, || 1.0).await;
    }
    instances
}

fn offer(longest: &mut Vec<(Nanos, TrackId, Dependency)>, entry: (Nanos, TrackId, Dependency)) {
    match longest.iter().position(|listed| listed.2.awaited == entry.2.awaited) {
        Some(place) if longest[place].0 >= entry.0 => return,
        Some(place) => drop(longest.remove(place)),
        None => longest.truncate(LONGEST_LISTED - 1),
    }
    longest.insert(longest.partition_point(|listed| listed.0 >= entry.0), entry);
}
