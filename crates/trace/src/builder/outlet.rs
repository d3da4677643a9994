//! Lets a builder pass its events on as [`Rows`] and forget them, so that a rank of any length takes the same memory.
//!
//! A few things change events long after they were read: a call that crosses others makes its whole track nest anew, and
//! a send may be cancelled. If those events have gone, the rows are *spoiled*, and must be made again by a builder that
//! holds everything until the end.

use super::draft::{Builder, TrackDraft};
use crate::limits::Exceeded;
use crate::rows::is_among;
use crate::{About, CallRow, EndRow, Nanos, Partner, RankThread, Rows, Side, SyncEvent, TimeRange, TrackKey};
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

/// Keeps the numbers of the pairs that a file gives apart from the places of ends on any channel.
const CONTEXT_OF_FILE_PAIRS: u64 = u64::MAX;

#[derive(Clone)]
pub struct Outlet {
    rows: Arc<Mutex<dyn Rows>>,
    /// The decoder's time that is 0 in the rows.
    zero: Nanos,
    /// Events are passed on once the builder holds more than this many.
    most_held: usize,
    /// The tracks of which some have been.
    given: FxHashMap<TrackKey, Given>,
    is_spoiled: bool,
}

#[derive(Clone, Copy)]
struct Given {
    rank_thread: RankThread,
    calls: u32,
}

impl Outlet {
    pub fn new(rows: Arc<Mutex<dyn Rows>>, zero: Nanos, most_held: usize) -> Self {
        Self { rows, zero, most_held, given: FxHashMap::default(), is_spoiled: false }
    }

    fn lock(rows: &Mutex<dyn Rows>) -> MutexGuard<'_, dyn Rows + 'static> {
        rows.lock().expect("a panic ends the program")
    }

    fn give_ends(&mut self, draft: &mut TrackDraft, rank_thread: RankThread, rows: &mut dyn Rows) {
        for (side, ends) in [(Side::Send, &mut draft.sends), (Side::Receive, &mut draft.receives)] {
            self.is_spoiled |= ends.has_cancelled_too_late();
            ends.drain(|end, requested, pair| {
                let time = end.time - self.zero;
                let mut channel = end.channel;
                let partner = match (pair, requested) {
                    (Some(pair), _) => {
                        channel.context = CONTEXT_OF_FILE_PAIRS;
                        Partner::Numbered(pair)
                    }
                    (None, Some(posted)) if side == Side::Receive => Partner::InOrder(posted - self.zero),
                    (None, _) => Partner::InOrder(time),
                };
                rows.end(rank_thread, EndRow { side, time, channel, bytes: end.bytes, partner });
            });
        }
        for record in draft.synchronisation.drain(..).filter(|record| record.event == SyncEvent::UnrecordedReceive) {
            rows.unrecorded_receive(draft.key.process, record.time - self.zero);
        }
    }
}

impl fmt::Debug for Outlet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Outlet").finish_non_exhaustive()
    }
}

impl Builder {
    /// A builder that keeps no details, and ends with [`finish_rows`](Self::finish_rows).
    pub fn with_outlet(outlet: Outlet) -> Self {
        let mut builder = Self { outlet: Some(outlet), ..Self::default() };
        builder.details.are_discarded = true;
        builder
    }

    /// Forgets all that it has been told, so that a decoder can read the same events again.
    pub fn start_over(&mut self) {
        let outlet = self.outlet.take().expect("the builder was made with an outlet");
        let is_spoiled = outlet.is_spoiled || !outlet.given.is_empty();
        *self = Self::with_outlet(Outlet { is_spoiled, ..outlet });
    }

    /// Passes on all that is left. Gives what is known of the rank, or `None` if its rows are spoiled.
    pub fn finish_rows(mut self) -> Result<Option<About>, Exceeded> {
        let mut outlet = self.outlet.take().expect("the builder was made with an outlet");
        let shared = outlet.rows.clone();
        let rows = &mut *Outlet::lock(&shared);
        let rank_threads = self.rank_threads();
        for (draft, rank_thread) in self.tracks.iter_mut().zip(rank_threads) {
            if let Some(given) = outlet.given.get(&draft.key) {
                outlet.is_spoiled |= given.rank_thread != rank_thread || (given.calls > 0 && draft.nesting.is_loose());
            }
            outlet.give_ends(draft, rank_thread, rows);
        }
        if outlet.is_spoiled {
            return Ok(None);
        }
        self.counts.file_pairs = 0;
        let rest = self.finish_within(TimeRange::new(outlet.zero, TimeRange::ALL.end))?;
        for (track, rank_thread) in rest.tracks.iter().zip(rest.rank_threads()) {
            rest.give_calls_and_samples(
                track,
                rank_thread,
                outlet.given.get(&track.key).map_or(0, |it| it.calls),
                rows,
            );
        }
        Ok(Some(rest.about))
    }

    #[inline]
    pub(super) fn drain_if_full(&mut self) {
        let is_full = |outlet: &mut Outlet| self.tracks.iter().map(TrackDraft::held).sum::<usize>() > outlet.most_held;
        if let Some(mut outlet) = self.outlet.take_if(is_full) {
            self.drain(&mut outlet);
            self.outlet = Some(outlet);
        }
    }

    fn drain(&mut self, outlet: &mut Outlet) {
        let shared = outlet.rows.clone();
        let rows = &mut *Outlet::lock(&shared);
        let rank_threads = self.rank_threads();
        for (draft, rank_thread) in self.tracks.iter_mut().zip(rank_threads) {
            let given = outlet.given.entry(draft.key).or_insert(Given { rank_thread, calls: 0 });
            let calls = draft.nesting.take_calls(&mut self.forest);
            for interval in calls.intervals(TimeRange::ALL) {
                let id = self.forest.paths.procedure(interval.path);
                let call = CallRow {
                    id,
                    procedure: &self.procedures[id.index()],
                    range: interval.range.shifted(-outlet.zero),
                    depth: self.forest.paths.depth(interval.path) - 1,
                    is_unfinished: is_among(draft.nesting.unfinished(), given.calls + interval.index),
                };
                rows.call(rank_thread, call);
            }
            given.calls += calls.count();
            for (counter, samples) in draft.samples.drain() {
                for (time, value) in samples {
                    rows.sample(rank_thread, &self.counters[counter.index()], time - outlet.zero, value);
                }
            }
            outlet.give_ends(draft, rank_thread, rows);
            draft.instants = Vec::new();
        }
    }

    fn rank_threads(&self) -> Vec<RankThread> {
        RankThread::of_all(self.tracks.iter().map(|draft| (draft.key, draft.owner)))
    }
}

impl TrackDraft {
    /// About how many events it could pass on or forget.
    fn held(&self) -> usize {
        let samples: usize = self.samples.values().map(Vec::len).sum();
        let ends = self.sends.len() + self.receives.len();
        self.nesting.calls_to_take() + ends + samples + self.instants.len() + self.synchronisation.len()
    }
}
