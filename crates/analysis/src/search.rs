//! Counts the calls that match a search, and steps through them in the order of their starts.

use rankline_protocol::questions::{MatchCountQuestion, NextMatchQuestion};
use rankline_protocol::{BadPattern, Focus, Search};
use rankline_trace::{Interval, Intervals, Nanos, Pace, TimeRange, Totals, Trace, TrackId};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// This many intervals are looked through between two pauses.
const SLICE: usize = 8192;

/// Where a call comes in the order of the search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    start: Nanos,
    track: TrackId,
    /// Calls are numbered as they end, so of those that start together on a track this puts the outer first.
    index: Reverse<u32>,
}

impl Place {
    /// Lies before every call that starts at the time.
    fn before(time: Nanos) -> Self {
        Self { start: time.saturating_sub(1), track: TrackId(u32::MAX), index: Reverse(0) }
    }

    /// Lies after every call that starts at the time.
    fn after(time: Nanos) -> Self {
        Self { start: time.saturating_add(1), track: TrackId(0), index: Reverse(u32::MAX) }
    }
}

pub(crate) fn place(track: TrackId, call: Interval) -> Place {
    Place { start: call.range.start, track, index: Reverse(call.index) }
}

/// The calls of some paths that last long enough.
pub(crate) struct Matches<'a> {
    pub trace: &'a Trace,
    pub paths: Vec<bool>,
    pub at_least: Nanos,
}

impl<'a> Matches<'a> {
    fn new(trace: &'a Trace, search: &Search, hidden: &BTreeSet<String>) -> Result<Self, BadPattern> {
        let mut procedures = search.procedures(trace)?;
        for id in hidden.iter().filter_map(|name| trace.find_procedure(name)) {
            procedures[id.index()] = false;
        }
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
        let first_to_end = self.starting_within(track, from.start, limit).find(is_later)?;
        let rivals = self.starting_within(track, from.start, first_to_end.range.start);
        rivals.filter(is_later).min_by_key(|call| place(track, *call))
    }

    /// The last match on a track before a place, if it starts no earlier than `limit`.
    pub fn before(&self, track: TrackId, from: Place, limit: Nanos) -> Option<Interval> {
        let mut best: Option<Interval> = None;
        for call in self.starting_within(track, limit, from.start).backwards() {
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

/// Counts over the whole run.
pub async fn count_matches(trace: &Trace, question: &MatchCountQuestion, pace: &Pace) -> Result<u64, BadPattern> {
    let matches = Matches::new(trace, &question.search, &question.hidden)?;
    let tracks = question.tracks.of(trace);
    if let Some(focus) = &question.until {
        return Ok(number_of(&matches, &tracks, focus, pace).await);
    }
    let mut totals = Totals::default();
    let mut count = 0;
    for (number, &track) in tracks.iter().enumerate() {
        let calls = &trace.track(track).calls;
        let done = || number as f32 / tracks.len() as f32;
        totals.clear();
        calls.add_totals(TimeRange::ALL, &mut totals);
        pace.spend(totals.iter().len(), done).await;

        // The totals give the count, unless some path has calls on both sides of the least length.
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

/// The number of a call among the matches, counted from 1, or 0 if it is none of them.
async fn number_of(matches: &Matches<'_>, tracks: &[TrackId], focus: &Focus, pace: &Pace) -> u64 {
    let is_match = |(track, call): &(TrackId, Interval)| {
        tracks.contains(track) && matches.paths[call.path.index()] && call.range.length() >= matches.at_least
    };
    let Some((own_track, own_call)) = focus.find_call(matches.trace).filter(is_match) else { return 0 };
    let own_place = place(own_track, own_call);
    let mut number = 0;
    for (done, &track) in tracks.iter().enumerate() {
        for call in matches.starting_within(track, 0, own_place.start) {
            number += u64::from(place(track, call) <= own_place);
            if pace.is_due(1) {
                pace.pause(done as f32 / tracks.len() as f32).await;
            }
        }
    }
    number
}

/// Goes round to the run's other end if there is no match on the way.
pub async fn next_match(trace: &Trace, question: &NextMatchQuestion, pace: &Pace) -> Result<Option<Focus>, BadPattern> {
    let matches = Matches::new(trace, &question.search, &question.hidden)?;
    let tracks = question.tracks.of(trace);
    let start = match question.from.as_ref().and_then(|focus| focus.find_call(trace)) {
        Some((track, call)) => place(track, call),
        None if question.backwards => Place::after(question.time),
        None => Place::before(question.time),
    };
    let other_end = if question.backwards { Place::after(trace.span) } else { Place::before(0) };
    for from in [start, other_end] {
        if let Some((track, call)) = nearest(&matches, &tracks, from, question.backwards, pace).await {
            return Ok(Some(Focus::call(trace, track, call)));
        }
    }
    Ok(None)
}

/// The nearest match on any of the tracks. Each one that is found narrows the search on the next track.
async fn nearest(
    matches: &Matches<'_>,
    tracks: &[TrackId],
    from: Place,
    backwards: bool,
    pace: &Pace,
) -> Option<(TrackId, Interval)> {
    let far_end = if backwards { 0 } else { matches.trace.span };
    let order = |&(track, call): &(TrackId, Interval)| place(track, call);
    let mut best: Option<(TrackId, Interval)> = None;
    for (number, &track) in tracks.iter().enumerate() {
        let limit = best.map_or(far_end, |(_, call)| call.range.start);
        let found = if backwards { matches.before(track, from, limit) } else { matches.after(track, from, limit) };
        let rivals = found.map(|call| (track, call)).into_iter().chain(best);
        best = if backwards { rivals.max_by_key(order) } else { rivals.min_by_key(order) };
        pace.spend(SLICE, || number as f32 / tracks.len() as f32).await;
    }
    best
}
