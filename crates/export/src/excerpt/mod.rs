//! The part of a trace that a link carries: the calls, messages, instants and names of some tracks in a range of time.
//!
//! Calls keep their true ends and the sender's clock, so every figure inside the range comes out as the sender's does.
//! Properties, file names, arguments and counters stay behind.

mod cut;
mod layout;
mod rebuild;
mod roles;

use layout::Addendum;
use rankline_protocol::questions::{ExcerptAnswer, ExcerptQuestion, PackedExcerpt};
use rankline_protocol::{LinkError, NARROWEST, packing};
use rankline_trace::{Pace, Side, TimeRange, Totals, Trace, TrackId};

/// More calls, messages and instants than this are not even packed to see how long they come out.
const MOST_ITEMS: u64 = 50_000;
/// What each of them is then taken to cost.
const USUAL_CHARACTERS: u64 = 4;
/// The first narrower range that is tried is meant to fill this much of the room.
const FIRST_CAUTION: f64 = 0.9;
/// What counting one track's items costs, in units of [`Pace`].
const TRACK_COST: usize = 256;
/// Anyone can write a link, so a verdict is cut to this many letters.
const LONGEST_VERDICT: usize = 1000;

pub async fn answer(trace: &Trace, question: &ExcerptQuestion, pace: &Pace) -> ExcerptAnswer {
    let tracks = question.scope.tracks.of(trace);
    let mut range = trace.range().clip(question.scope.range);
    if tracks.is_empty() || !trace.stored_totals.is_empty() {
        return ExcerptAnswer::Nothing;
    }
    let length = match attempt(trace, &tracks, range, question, pace).await {
        Ok(excerpt) => return ExcerptAnswer::Packed(excerpt),
        Err(length) => length,
    };
    // Calls are not spread evenly and names cost the same in any range, so the first guess may not be enough.
    let mut too_long = length;
    let mut caution = FIRST_CAUTION;
    while range.length() > NARROWEST {
        let share = (question.room as f64 / too_long as f64).min(1.0) * caution;
        let narrower = ((range.length() as f64 * share) as i64).max(NARROWEST);
        let start = range.start + (range.length() - narrower) / 2;
        range = TimeRange::new(start, start + narrower);
        match attempt(trace, &tracks, range, question, pace).await {
            Ok(_) => return ExcerptAnswer::TooLong { length, fitting: Some(range) },
            Err(length) => too_long = length,
        }
        caution *= caution;
    }
    ExcerptAnswer::TooLong { length, fitting: None }
}

/// The excerpt if it fits, else its length.
async fn attempt(
    trace: &Trace,
    tracks: &[TrackId],
    range: TimeRange,
    question: &ExcerptQuestion,
    pace: &Pace,
) -> Result<PackedExcerpt, u64> {
    let room = question.room;
    let mut totals = Totals::default();
    let mut others = 0;
    for &id in tracks {
        let track = trace.track(id);
        track.calls.add_totals(range, &mut totals);
        let ends = |side| trace.messages.ends(id, side, range).len() as u64;
        let messages = trace.messages.count_sent_by(id, range).max(ends(Side::Send)).max(ends(Side::Receive));
        others += messages + track.instants_in(range).len() as u64;
        pace.spend(TRACK_COST, || 0.0).await;
    }
    let intervals: u64 = totals.iter().map(|(_, total)| total.calls).sum();
    if intervals + others > MOST_ITEMS {
        return Err((intervals + others) * USUAL_CHARACTERS);
    }
    let excerpt = cut::cut(trace, tracks, range);
    let mut bytes = postcard::to_allocvec(&excerpt).expect("every list has a known length");
    let callless = (0..).zip(tracks).filter(|&(_, &track)| !trace.makes_calls(track)).map(|(place, _)| place);
    let addendum = Addendum { verdict: question.verdict.clone(), callless: callless.collect() };
    bytes.extend(postcard::to_allocvec(&addendum).expect("every list has a known length"));
    pace.spend(bytes.len(), || 0.0).await;
    let text = packing::pack(&bytes);
    if text.len() > room || bytes.len() > packing::UNPACKED_BYTES {
        return Err(text.len().max(room.saturating_add(1)) as u64);
    }
    let messages = excerpt.messages.envelopes.tags.len() as u64;
    let mut names = excerpt.texts;
    names.retain(|name| !name.is_empty());
    names.sort();
    Ok(PackedExcerpt { text, tracks: tracks.len() as u64, intervals, messages, names })
}

/// The trace that a link's excerpt holds.
pub fn open(packed: &str) -> Result<Trace, LinkError> {
    let bytes = packing::unpack(packed)?;
    let (excerpt, rest) = postcard::take_from_bytes(&bytes).map_err(|_| LinkError::Damaged)?;
    let mut trace = rebuild::rebuild(&excerpt).ok_or(LinkError::Damaged)?;
    if let Ok(Addendum { verdict, callless }) = postcard::from_bytes(rest) {
        trace.about.senders_verdict = verdict.map(|sentence| sentence.chars().take(LONGEST_VERDICT).collect());
        trace.about.callless_tracks =
            callless.into_iter().filter_map(|place| Some(trace.tracks.get(place as usize)?.key)).collect();
    }
    Ok(trace)
}
