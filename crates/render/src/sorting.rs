//! The figures by which tracks are sorted. They are of the whole run, so that rows stay in place while the user pans.

use rankline_protocol::TrackFigure;
use rankline_trace::{PathNesting, Side, TimeRange, Totals, Trace, TrackId};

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

/// Each track's figure. Those of a procedure that the trace lacks are 0.
pub fn figures(trace: &Trace, figure: TrackFigure, procedure: Option<&str>) -> Vec<i64> {
    let procedure = procedure.and_then(|name| trace.find_procedure(name));
    let nesting = PathNesting::new(&trace.paths);
    let mut totals = Totals::default();
    let figure_of = |track: TrackId| {
        totals.clear();
        trace.track(track).calls.add_totals(TimeRange::ALL, &mut totals);
        let rows = totals.by_procedure(&trace.paths);
        let own = rows.iter().find(|row| Some(row.procedure) == procedure);
        let communicating = rows.iter().filter(|row| trace.procedure(row.procedure).role.communicates());
        let communication = communicating.map(|row| row.exclusive).fold(0, i64::saturating_add);
        let sends = trace.messages.ends(track, Side::Send, trace.range());
        match figure {
            TrackFigure::Inclusive => own.map_or(0, |row| nesting.time_in(row.procedure, &totals, &trace.paths)),
            TrackFigure::Exclusive => own.map_or(0, |row| row.exclusive),
            TrackFigure::Calls => own.map_or(0, |row| row.total.calls as i64),
            TrackFigure::LongestCall => own.map_or(0, |row| row.total.longest),
            TrackFigure::Communication => communication,
            TrackFigure::Work => {
                trace.track(track).traced_time(trace.track(track).extent).saturating_sub(communication)
            }
            TrackFigure::MessagesSent => sends.len() as i64,
            TrackFigure::BytesSent => sends.filter_map(|send| send.bytes).fold(0, i64::saturating_add_unsigned),
        }
    };
    trace.track_ids().map(figure_of).collect()
}
