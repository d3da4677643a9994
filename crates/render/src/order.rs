//! Which tracks are shown, from top to bottom.

use rankline_protocol::questions::picture::Viewport;
use rankline_trace::{Nanos, PathNesting, TimeRange, Totals, Trace, Track, TrackId};
use std::cmp::Reverse;

/// This many procedures that communicate are offered to sort by, and as many others.
const COSTLIEST: u32 = 12;

/// The procedures with the most exclusive time: first those that communicate, then the rest.
pub fn costliest(trace: &Trace) -> Vec<String> {
    let called = trace.paths.ids().map(|path| trace.procedure_at(path)).filter(|it| it.prominence < COSTLIEST);
    let mut communicating = [None; COSTLIEST as usize];
    let mut computing = [None; COSTLIEST as usize];
    for procedure in called {
        let names = if procedure.role.communicates() { &mut communicating } else { &mut computing };
        names[procedure.prominence as usize] = Some(&procedure.name);
    }
    communicating.into_iter().chain(computing).flatten().cloned().collect()
}

/// Each track's inclusive time in a procedure, over the whole run so that rows stay in place while the user pans.
pub fn times_in(trace: &Trace, procedure: &str) -> Vec<Nanos> {
    let Some(procedure) = trace.find_procedure(procedure) else { return vec![0; trace.tracks.len()] };
    let nesting = PathNesting::new(&trace.paths);
    let mut totals = Totals::default();
    let time_of = |track: &Track| {
        totals.clear();
        track.calls.add_totals(TimeRange::ALL, &mut totals);
        nesting.time_in(procedure, &totals, &trace.paths)
    };
    trace.tracks.iter().map(time_of).collect()
}

/// The pinned tracks come first. The rest follow by falling time, if there are times. Grouped threads stay together.
pub fn shown_tracks(trace: &Trace, viewport: &Viewport, times: Option<&[Nanos]>) -> Vec<TrackId> {
    let shown = viewport.tracks.of(trace);
    let settings = &viewport.settings;
    if times.is_none() && settings.pinned.is_empty() {
        return shown;
    }
    let key = |track: &TrackId| trace.track(*track).key;
    let mut places = Vec::with_capacity(shown.len());
    for group in shown.chunk_by(|one, other| settings.groups_threads && key(one).process == key(other).process) {
        let time =
            times.map_or(0, |times| group.iter().map(|track| times[track.index()]).fold(0, Nanos::saturating_add));
        places.extend(group.iter().map(|track| (!settings.pinned.contains(&key(track)), Reverse(time), *track)));
    }
    places.sort();
    places.into_iter().map(|(.., track)| track).collect()
}
