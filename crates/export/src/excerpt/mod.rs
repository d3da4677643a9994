//! The part of a trace that a link carries: the calls, messages, instants and names of some tracks in a range of time.
//!
//! Calls keep their true ends and the sender's clock, so every figure inside the range comes out as the sender's does.
//! Properties, file names, arguments and counters stay behind.

mod cut;
mod layout;
mod rebuild;

use rankline_protocol::questions::{ExcerptAnswer, ExcerptQuestion, PackedExcerpt};
use rankline_protocol::{LinkError, NARROWEST, packing};
use rankline_trace::{Pace, Side, TimeRange, Totals, Trace, TrackId};

/// More calls, messages and instants than this are not even packed to see how long they come out.
const MOST_ITEMS: u64 = 50_000;
/// What each of them is then taken to cost.
const USUAL_CHARACTERS: u64 = 4;

pub async fn answer(trace: &Trace, question: &ExcerptQuestion, pace: &Pace) -> ExcerptAnswer {
    let (tracks, mut range) = (question.scope.tracks.of(trace), trace.range().clip(question.scope.range));
    if tracks.is_empty() || !trace.stored_totals.is_empty() {
        return ExcerptAnswer::Nothing;
    }
    let length = match attempt(trace, &tracks, range, question.room, pace).await {
        Ok(excerpt) => return ExcerptAnswer::Packed(excerpt),
        Err(length) => length,
    };
    // Calls are not spread evenly and names cost the same in any range, so the first guess may not be enough.
    let (mut too_long, mut caution) = (length, 0.9);
    while range.length() > NARROWEST {
        let share = (question.room as f64 / too_long as f64).min(1.0) * caution;
        let narrower = ((range.length() as f64 * share) as i64).max(NARROWEST);
        let start = range.start + (range.length() - narrower) / 2;
        range = TimeRange::new(start, start + narrower);
        match attempt(trace, &tracks, range, question.room, pace).await {
            Ok(_) => return ExcerptAnswer::TooLong { length, fitting: Some(range) },
            Err(length) => (too_long, caution) = (length, caution * caution),
        }
    }
    ExcerptAnswer::TooLong { length, fitting: None }
}

/// The excerpt if it fits, else its length.
async fn attempt(
    trace: &Trace,
    tracks: &[TrackId],
    range: TimeRange,
    room: usize,
    pace: &Pace,
) -> Result<PackedExcerpt, u64> {
    let (mut totals, mut others) = (Totals::default(), 0);
    for &id in tracks {
        let track = trace.track(id);
        track.calls.add_totals(range, &mut totals);
        let ends = [Side::Send, Side::Receive].map(|side| trace.messages.ends(id, side, range).len() as u64);
        others +=
            trace.messages.count_sent_by(id, range).max(ends[0]).max(ends[1]) + track.instants_in(range).len() as u64;
        pace.spend(256, || 0.0).await;
    }
    let intervals: u64 = totals.iter().map(|(_, total)| total.calls).sum();
    if intervals + others > MOST_ITEMS {
        return Err((intervals + others) * USUAL_CHARACTERS);
    }
    let excerpt = cut::cut(trace, tracks, range);
    let bytes = postcard::to_allocvec(&excerpt).expect("every list has a known length");
    pace.spend(bytes.len(), || 0.0).await;
    let text = packing::pack(&bytes);
    if text.len() > room || bytes.len() > packing::UNPACKED_BYTES {
        return Err(text.len().max(room.saturating_add(1)) as u64);
    }
    let (tracks, messages) = (tracks.len() as u64, excerpt.messages.envelopes.tags.len() as u64);
    let mut names = excerpt.texts;
    names.retain(|name| !name.is_empty());
    names.sort();
    Ok(PackedExcerpt { text, tracks, intervals, messages, names })
}

/// The trace that a link's excerpt holds.
pub fn open(packed: &str) -> Result<Trace, LinkError> {
    let excerpt = postcard::from_bytes(&packing::unpack(packed)?).map_err(|_| LinkError::Damaged)?;
    rebuild::rebuild(&excerpt).ok_or(LinkError::Damaged)
}
