//! Who makes the others wait.
//!
//! [`Waits::find`] sweeps each track twice: first to learn when every send began, every receive was posted and every
//! collective was entered, then to measure each call against those times. It keeps only the waits, 12 bytes each.
//! [`Waits::report`] walks the waits of a range backwards in time and passes each along the chain to its cause.

mod blame;
mod chain;
mod clocks;
mod collectives;
mod delay;
mod list;
mod point_to_point;
mod report;
mod role;
mod sweep;
mod unclassified;

pub use clocks::estimate_clock_offsets;

use collectives::Collectives;
use list::{Wait, WaitList};
use point_to_point::{Beginnings, Requests};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, Pace, TimeRange, Trace, TrackId};
use std::collections::TryReserveError;
use std::fmt;
use sweep::{Call, CallKinds};
use unclassified::Unclassified;

/// Counting collectives and requests from the middle of a run would pair the wrong calls.
const EXCERPT: &str = "Waiting is not measured in an excerpt, which lacks the calls and ranks outside it.";

/// Every wait of a trace, on the clocks that it had when they were found.
#[derive(Debug)]
pub struct Waits {
    kinds: CallKinds,
    /// By track.
    lists: Vec<WaitList>,
    unclassified: Vec<Unclassified>,
    /// The tracks that have communicating calls.
    communicating: Vec<TrackId>,
    notes: Vec<String>,
    has_evidence: bool,
    has_early_exits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShortOfMemory;

impl From<TryReserveError> for ShortOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

impl fmt::Display for ShortOfMemory {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Waiting was not analysed: there is too little memory left.")
    }
}

impl std::error::Error for ShortOfMemory {}

/// When a partner did what a call needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    time: Nanos,
    track: TrackId,
}

/// What one call needs, by [`WaitKind`].
#[derive(Clone, Copy, Debug, Default)]
struct Needs {
    latest: [Option<Arrival>; 3],
    /// The trace shows what the call did, so it waited for nothing else.
    is_known: bool,
}

impl Needs {
    fn add(&mut self, kind: WaitKind, arrival: Arrival) {
        self.latest[kind as usize] = self.latest[kind as usize].max(Some(arrival));
    }
}

impl Waits {
    /// What finding them takes, if a fifth of the intervals wait.
    pub fn likely_bytes(trace: &Trace) -> u64 {
        8 * trace.messages.count() + 13 * trace.interval_count() / 5
    }

    pub async fn find(trace: &Trace, pace: &Pace) -> Result<Self, ShortOfMemory> {
        let kinds = CallKinds::new(trace);
        let done = |before: f32, track: TrackId| before + 0.5 * track.0 as f32 / trace.tracks.len() as f32;
        let (mut beginnings, mut collectives) = (Beginnings::new(trace)?, Collectives::new(trace));
        for track in trace.track_ids() {
            let mut requests = Requests::default();
            let note = |call: &Call<'_>| match call.role.is_collective() {
                true => collectives.enter(track, call),
                false => beginnings.note(call, &mut requests),
            };
            sweep::sweep(trace, track, &kinds.definite, pace, done(0.0, track), note).await?;
        }
        collectives.pair(&kinds, pace).await?;

        let is_excerpt = trace.about.excerpt.is_some();
        let (mut lists, mut unclassified, mut has_evidence, mut waiting) = (Vec::new(), Vec::new(), false, 0.0);
        for track in trace.track_ids() {
            let (mut list, mut unknown, mut requests) = <(WaitList, Unclassified, Requests)>::default();
            let measure = |call: &Call<'_>| {
                let needs = match call.role.is_collective() {
                    _ if is_excerpt => Needs::default(),
                    true => collectives.needs(track, call),
                    false => beginnings.needs(call, &mut requests),
                };
                let mut waited = false;
                for (kind, arrival) in WaitKind::ALL.into_iter().zip(needs.latest) {
                    let Some(Arrival { time, track: peer }) = arrival else { continue };
                    has_evidence = true;
                    let range = TimeRange::new(call.range.start.max(list.end()), time.min(call.range.end));
                    if range.length() > 0 && peer != track {
                        list.push(Wait { range, peer, kind, call: kinds.number(call.path) })?;
                        (waited, waiting) = (true, waiting + range.length() as f64);
                    }
                }
                if waited || needs.is_known { Ok(()) } else { unknown.add(call, kinds.number(call.path)) }
            };
            sweep::sweep(trace, track, &kinds.definite, pace, done(0.5, track), measure).await?;
            list.finish()?;
            lists.push(list);
            unclassified.push(unknown);
        }

        let communicates = |&track: &TrackId| {
            trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&kinds.outermost).next().is_some()
        };
        let communicating = trace.track_ids().filter(communicates).collect();
        let notes =
            if is_excerpt { vec![EXCERPT.into()] } else { beginnings.notes().chain(collectives.notes()).collect() };
        let has_early_exits = collectives.skew() > waiting / 10.0;
        Ok(Self { kinds, lists, unclassified, communicating, notes, has_evidence, has_early_exits })
    }

    /// Visits a track's waits in a range, in time order, each with its length.
    /// A run of waits that fits in `grain` may be given as one, with their sum.
    pub fn spans(&self, track: TrackId, range: TimeRange, grain: Nanos, visit: impl FnMut(TimeRange, Nanos)) {
        self.lists[track.index()].spans(range, grain, visit);
    }
}

fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), ShortOfMemory> {
    list.try_reserve(1)?;
    list.push(item);
    Ok(())
}
