//! What a comparison needs of one run: its profile, and the calls at which runs are aligned.

use crate::procedures;
use crate::profile::Profile as CallTotals;
use rankline_protocol::questions::comparing::{
    CallStartQuestion, EarlierCallsQuestion, Profile, ProfiledPath, ProfiledProcedure,
};
use rankline_protocol::{Scope, TrackFilter};
use rankline_trace::{Nanos, Pace, Paradigm, PathId, ProcedureId, TimeRange, Trace, TrackId, TrackKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub async fn run_profile(trace: &Trace, range: TimeRange, pace: &Pace) -> Profile {
    let scope = Scope { range, tracks: TrackFilter::default() };
    let totals = CallTotals::new(trace, &scope, pace).await;
    let threads = || trace.tracks.iter().filter(|track| track.kind == TrackKind::Thread);
    let ranks: BTreeSet<u32> = threads().map(|track| track.place.process).collect();
    let nodes: BTreeSet<&String> = trace.tracks.iter().filter_map(|track| track.place.node.as_ref()).collect();
    let mut profile = Profile {
        ranks: ranks.len() as u32,
        threads: threads().count() as u32,
        nodes: nodes.into_iter().cloned().collect(),
        ..Profile::default()
    };

    let mut procedure_places: FxHashMap<ProcedureId, usize> = FxHashMap::default();
    let mut place_of = |id: ProcedureId, listed: &mut Vec<ProfiledProcedure>| {
        *procedure_places.entry(id).or_insert_with(|| {
            listed.push(uncalled(trace, id));
            listed.len() - 1
        })
    };
    for entry in procedures::entries(trace, &scope, &totals.totals) {
        let place = place_of(entry.procedure, &mut profile.procedures);
        let sum = &mut profile.procedures[place];
        sum.calls = sum.calls.saturating_add(entry.total.calls);
        sum.exclusive = sum.exclusive.saturating_add(entry.exclusive);
    }
    let mut path_places: FxHashMap<PathId, u32> = FxHashMap::default();
    for &path in &totals.paths {
        let total = totals.totals.get(path);
        path_places.insert(path, profile.paths.len() as u32);
        profile.paths.push(ProfiledPath {
            caller: path_places.get(&trace.paths.parent(path)).copied(),
            procedure: place_of(trace.paths.procedure(path), &mut profile.procedures) as u32,
            calls: total.calls,
            inclusive: total.inclusive,
        });
    }
    profile
}

fn uncalled(trace: &Trace, id: ProcedureId) -> ProfiledProcedure {
    let procedure = trace.procedure(id);
    ProfiledProcedure {
        name: procedure.name.clone(),
        communicates: procedure.role.communicates(),
        is_own: procedure.role.paradigm == Paradigm::Program,
        calls: 0,
        exclusive: 0,
    }
}

pub async fn earlier_calls(trace: &Trace, question: &EarlierCallsQuestion, pace: &Pace) -> Option<u64> {
    let (track, call) = question.call.find_call(trace)?;
    let paths = paths_of(trace, &question.procedures);
    let mut count = 0;
    for _ in trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&paths).with_indices(0..call.index) {
        count += 1;
        pace.spend(1, || 0.5).await;
    }
    Some(count)
}

pub async fn call_start(trace: &Trace, question: &CallStartQuestion, pace: &Pace) -> Option<Nanos> {
    let paths = paths_of(trace, &question.procedures);
    let calls_on = |track: TrackId| trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&paths);
    let mut tracks = trace.find_track(question.track).into_iter().chain(trace.track_ids());
    let track = tracks.find(|&track| calls_on(track).next().is_some())?;
    for (earlier, call) in (0..).zip(calls_on(track)) {
        if earlier == question.earlier {
            return Some(call.range.start);
        }
        pace.spend(1, || earlier as f32 / question.earlier as f32).await;
    }
    None
}

fn paths_of(trace: &Trace, names: &[String]) -> Vec<bool> {
    let wanted: FxHashSet<ProcedureId> = names.iter().filter_map(|name| trace.find_procedure(name)).collect();
    trace.paths.select(|procedure| wanted.contains(&procedure))
}
