//! Which tracks are shown, from top to bottom.

use rankline_protocol::questions::picture::Viewport;
use rankline_trace::{Nanos, TimeRange, Totals, Trace, TrackId};
use std::cmp::Reverse;

/// Of each family.
const COSTLIEST: u32 = 12;

/// The procedures with the most exclusive time: first those that communicate, then the rest.
pub fn costliest(trace: &Trace) -> Vec<String> {
    let called = trace.paths.ids().map(|path| trace.procedure_at(path)).filter(|it| it.prominence < COSTLIEST);
    let mut names = [[None; COSTLIEST as usize]; 2];
    called.for_each(|it| names[usize::from(!it.role.communicates())][it.prominence as usize] = Some(&it.name));
    names.into_iter().flatten().flatten().cloned().collect()
}

/// Each track's inclusive time in a procedure, over the whole run so that rows stay in place while the user pans.
pub fn times_in(trace: &Trace, procedure: &str) -> Vec<Nanos> {
    let (wanted, mut totals) = (trace.find_procedure(procedure), Totals::default());
    let time_of = |track: &rankline_trace::Track| {
        totals.clear();
        track.calls.add_totals(TimeRange::ALL, &mut totals);
        let own = totals.iter().filter(|&(path, _)| Some(trace.paths.procedure(path)) == wanted);
        own.fold(0, |sum: Nanos, (_, total)| sum.saturating_add(total.inclusive))
    };
    trace.tracks.iter().map(time_of).collect()
}

/// The pinned first; then by falling time, if there are times. Grouped threads stay together.
pub fn shown_tracks(trace: &Trace, viewport: &Viewport, times: Option<&[Nanos]>) -> Vec<TrackId> {
    let (shown, settings) = (viewport.tracks.of(trace), &viewport.settings);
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
