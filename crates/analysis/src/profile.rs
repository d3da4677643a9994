//! Totals by call path for a scope, which the procedure table and the call tree both start from.

use rankline_protocol::Scope;
use rankline_trace::{CallPaths, Nanos, Pace, PathId, TimeRange, Totals, Trace, TrackId};
use rustc_hash::{FxHashMap, FxHashSet};

/// What asking one track's index costs, in units of [`Pace`], unless the track is shorter.
const INDEX_COST: usize = 4096;
/// What entering one path in the tree costs.
const PATH_COST: usize = 4;

pub(crate) fn index_cost(trace: &Trace, track: TrackId) -> usize {
    1 + INDEX_COST.min(trace.track(track).calls.count() as usize)
}

pub(crate) async fn totals(trace: &Trace, scope: &Scope, pace: &Pace) -> Totals {
    let tracks = scope.tracks.of(trace);
    let mut totals = Totals::default();
    if tracks.len() == trace.tracks.len() && trace.add_joint_totals(scope.range, &mut totals, pace).await {
        return totals;
    }
    for (done, &track) in tracks.iter().enumerate() {
        trace.track(track).calls.add_totals(scope.range, &mut totals);
        pace.spend(index_cost(trace, track), || done as f32 / tracks.len() as f32).await;
    }
    totals
}

/// What a share is a part of: the shown tracks' time in the range, each from its first event to its last.
/// It is never less than the time `in_calls`, which is more where calls overlap, and is all that a summary knows.
pub(crate) fn whole_time(trace: &Trace, scope: &Scope, in_calls: f64) -> f64 {
    if !trace.stored_totals.is_empty() {
        return in_calls;
    }
    in_calls.max(scope.tracks.of(trace).into_iter().map(|id| time_on(trace, id, scope.range) as f64).sum())
}

/// A track's traced time in a range. One that never makes a call, such as a meter's, has no time to divide.
pub(crate) fn time_on(trace: &Trace, id: TrackId, range: TimeRange) -> Nanos {
    let track = trace.track(id);
    if trace.makes_calls(id) { track.traced_time(range.clip(track.extent)) } else { 0 }
}

/// Adds a path and its callers to a set that holds the callers of all its paths.
pub(crate) fn add_with_callers(set: &mut FxHashSet<PathId>, path: PathId, paths: &CallPaths) {
    for path in paths.ancestry(path) {
        if !set.insert(path) {
            break;
        }
    }
}

/// The paths that have calls, and their callers, as a tree.
pub(crate) struct Profile {
    pub totals: Totals,
    /// Parents come before their children.
    pub paths: Vec<PathId>,
    children: FxHashMap<PathId, Vec<PathId>>,
}

impl Profile {
    pub async fn new(trace: &Trace, scope: &Scope, pace: &Pace) -> Self {
        let totals = totals(trace, scope, pace).await;
        let mut met = FxHashSet::default();
        // Where time steps back, a call can lie in the range while its caller does not.
        for (path, _) in totals.iter() {
            add_with_callers(&mut met, path, &trace.paths);
        }
        let paths: Vec<PathId> = trace.paths.ids().filter(|path| met.contains(path)).collect();
        let mut children: FxHashMap<PathId, Vec<PathId>> = FxHashMap::default();
        for &path in &paths {
            children.entry(trace.paths.parent(path)).or_default().push(path);
            pace.spend(PATH_COST, || 1.0).await;
        }
        Self { totals, paths, children }
    }

    pub fn children(&self, path: PathId) -> &[PathId] {
        self.children.get(&path).map_or(&[], Vec::as_slice)
    }

    /// The result is negative where the children overlap each other.
    pub fn exclusive(&self, path: PathId) -> Nanos {
        let children = self.children(path).iter().map(|&child| self.totals.get(child).inclusive);
        children.fold(self.totals.get(path).inclusive, Nanos::saturating_sub)
    }
}
