//! Counts the calls that match a search, and steps through them in the order of their starts.

use rankline_protocol::questions::{MatchCountQuestion, NextMatchQuestion};
use rankline_protocol::{Focus, Search};
use rankline_trace::{Interval, Intervals, Nanos, Pace, TimeRange, Totals, Trace, TrackId};
use std::cmp::Reverse;

/// Of calls that start together on a track, the outer comes first.
type Place = (Nanos, TrackId, Reverse<u32>);

pub(crate) fn place(track: TrackId, call: Interval) -> Place {
    (call.range.start, track, Reverse(call.index))
}

/// The calls of some paths that last long enough.
pub(crate) struct Matches<'a> {
    pub trace: &'a Trace,
    pub paths: Vec<bool>,
    pub at_least: Nanos,
}

impl<'a> Matches<'a> {
    fn new(trace: &'a Trace, search: &Search) -> Result<Self, String> {
        let procedures = search.procedures(trace)?;
        Ok(Self { trace, paths: trace.paths.select(|id| procedures[id.index()]), at_least: search.at_least })
    }

    fn starting_within(&self, track: TrackId, first: Nanos, last: Nanos) -> Intervals<'_> {
        let range = TimeRange::new(first.saturating_sub(1), last.saturating_add(1));
        self.trace.track(track).calls.intervals(range).of_paths(&self.paths).at_least(self.at_least)
    }

    /// The first match on a track after a place, if it starts no later than `limit`.
    pub fn after(&self, track: TrackId, from: Place, limit: Nanos) -> Option<Interval> {
        let is_later = |call: &Interval| place(track, *call) > from;
        // Calls come in the order of their ends, so the first may lie within a match that starts before it.
        let first_to_end = self.starting_within(track, from.0, limit).find(is_later)?;
        let rivals = self.starting_within(track, from.0, first_to_end.range.start);
        rivals.filter(is_later).min_by_key(|call| place(track, *call))
    }

    /// The last match on a track before a place, if it starts no earlier than `limit`.
    pub fn before(&self, track: TrackId, from: Place, limit: Nanos) -> Option<Interval> {
        let mut best: Option<Interval> = None;
        for call in self.starting_within(track, limit, from.0).backwards() {
            if best.is_some_and(|best| call.range.end < best.range.start) {
                break;
            }
            if place(track, call) < from && best.is_none_or(|best| place(track, call) > place(track, best)) {
                best = Some(call);
            }
        }
        best
    }
}

pub async fn count_matches(trace: &Trace, question: &MatchCountQuestion, pace: &Pace) -> Result<u64, String> {
    let (matches, tracks) = (Matches::new(trace, &question.search)?, question.tracks.of(trace));
    let (mut count, mut totals) = (0, Totals::default());
    for (number, &track) in tracks.iter().enumerate() {
        let (calls, done) = (&trace.track(track).calls, || number as f32 / tracks.len() as f32);
        totals.clear();
        calls.add_totals(TimeRange::ALL, &mut totals);
        pace.spend(totals.iter().len(), done).await;
        let wanted =
            || totals.iter().filter(|(path, total)| matches.paths[path.index()] && total.longest >= matches.at_least);
        if wanted().all(|(_, total)| total.shortest >= matches.at_least) {
            count += wanted().map(|(_, total)| total.calls).sum::<u64>();
            continue;
        }
        for first in (0..calls.count()).step_by(SLICE) {
            let slice = first..first.saturating_add(SLICE as u32);
            count += matches.starting_within(track, 0, trace.span).with_indices(slice).count() as u64;
            pace.spend(SLICE, done).await;
        }
    }
    Ok(count)
}

/// Intervals that are looked through at a time.
const SLICE: usize = 8192;

pub async fn next_match(trace: &Trace, question: &NextMatchQuestion, pace: &Pace) -> Option<Focus> {
    let (matches, tracks) = (Matches::new(trace, &question.search).ok()?, question.tracks.of(trace));
    let edge = |time: Nanos| match question.backwards {
        false => (time.saturating_sub(1), TrackId(u32::MAX), Reverse(0)),
        true => (time.saturating_add(1), TrackId(0), Reverse(u32::MAX)),
    };
    let focused = question.from.as_ref().and_then(|focus| focus.find_call(trace));
    let start = focused.map_or(edge(question.time), |(track, call)| place(track, call));
    let (near, far) = if question.backwards { (trace.span, 0) } else { (0, trace.span) };
    for from in [start, edge(near)] {
        let mut best: Option<(TrackId, Interval)> = None;
        for (number, &track) in tracks.iter().enumerate() {
            let limit = best.map_or(far, |(_, call)| call.range.start);
            let order = |&(track, call): &(TrackId, Interval)| place(track, call);
            let with = |found: Option<Interval>| found.map(|call| (track, call)).into_iter().chain(best);
            best = match question.backwards {
                false => with(matches.after(track, from, limit)).min_by_key(order),
                true => with(matches.before(track, from, limit)).max_by_key(order),
            };
            pace.spend(SLICE, || number as f32 / tracks.len() as f32).await;
        }
        if let Some((track, call)) = best {
            return Some(Focus::call(trace, track, call));
        }
    }
    None
}
