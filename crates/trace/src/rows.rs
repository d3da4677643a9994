//! A trace as flat rows, for tools that work on tables. They come from a finished trace, or from a builder with an
//! [`Outlet`](crate::Outlet) while it reads.

use crate::{
    Channel, Counter, Interval, Nanos, Procedure, ProcedureId, Side, TimeRange, Trace, Track, TrackId, TrackKey,
};
use rustc_hash::FxHashMap;

/// Takes rows. The calls of one track come in the order of leaving, but tracks may take turns.
pub trait Rows: Send {
    fn call(&mut self, rank_thread: RankThread, call: CallRow<'_>);

    fn end(&mut self, rank_thread: RankThread, end: EndRow);

    fn sample(&mut self, rank_thread: RankThread, counter: &Counter, time: Nanos, value: f64);

    /// The process posted a receive of which the file does not say what it got.
    fn unrecorded_receive(&mut self, process: u32, posted: Nanos);

    /// All rows of a rank, or of a finished trace, have come. Ids of procedures mean nothing beyond this point.
    fn finish_rank(&mut self) -> std::io::Result<()>;
}

/// Names a track by its rank and its place among that rank's tracks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RankThread {
    pub rank: u32,
    pub thread: u32,
}

impl RankThread {
    /// Takes the key and the rank of each track, in any order, and names them in that order.
    pub(crate) fn of_all(tracks: impl Iterator<Item = (TrackKey, u32)>) -> Vec<Self> {
        let mut by_key: Vec<(usize, (TrackKey, u32))> = tracks.enumerate().collect();
        by_key.sort_by_key(|&(_, (key, _))| key);
        let mut rank_threads = vec![Self::default(); by_key.len()];
        let mut counts: FxHashMap<u32, u32> = FxHashMap::default();
        for (index, (_, rank)) in by_key {
            let count = counts.entry(rank).or_default();
            rank_threads[index] = Self { rank, thread: *count };
            *count += 1;
        }
        rank_threads
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CallRow<'a> {
    pub id: ProcedureId,
    pub procedure: &'a Procedure,
    pub range: TimeRange,
    /// How many calls lie around it.
    pub depth: u32,
    pub is_unfinished: bool,
}

/// A send or a receive.
#[derive(Clone, Copy, Debug)]
pub struct EndRow {
    pub side: Side,
    pub time: Nanos,
    pub channel: Channel,
    pub bytes: Option<u64>,
    pub partner: Partner,
}

/// How the other end of a message is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partner {
    /// It has the same channel and the same number.
    Numbered(u32),
    /// It has the same place on its side of the channel, where the ends are ordered by this time.
    InOrder(Nanos),
    Missing,
}

impl Trace {
    /// The ranks that have tracks, rising.
    pub fn ranks(&self) -> Vec<u32> {
        let mut ranks: Vec<u32> = self.tracks.iter().map(|track| track.place.process).collect();
        ranks.sort_unstable();
        ranks.dedup();
        ranks
    }

    /// Gives all rows of some ranks, which must be sorted.
    pub fn give_rows(&self, ranks: &[u32], rows: &mut dyn Rows) {
        for (id, rank_thread) in self.track_ids().zip(self.rank_threads()) {
            if ranks.binary_search(&rank_thread.rank).is_ok() {
                self.give_calls_and_samples(self.track(id), rank_thread, 0, rows);
                self.give_ends(id, rank_thread, rows);
            }
        }
    }

    /// By track.
    pub(crate) fn rank_threads(&self) -> Vec<RankThread> {
        RankThread::of_all(self.tracks.iter().map(|track| (track.key, track.place.process)))
    }

    /// `given` is how many of the track's calls an outlet has taken before those that are left.
    pub(crate) fn give_calls_and_samples(
        &self,
        track: &Track,
        rank_thread: RankThread,
        given: u32,
        rows: &mut dyn Rows,
    ) {
        for interval in track.calls.intervals(TimeRange::ALL) {
            let id = self.paths.procedure(interval.path);
            let depth = self.paths.depth(interval.path) - 1;
            let is_unfinished = is_among(&track.unfinished, given + interval.index);
            rows.call(
                rank_thread,
                CallRow { id, procedure: self.procedure(id), range: interval.range, depth, is_unfinished },
            );
        }
        for series in &track.series {
            for &(time, value) in series.samples() {
                rows.sample(rank_thread, &self.counters[series.counter.index()], time, value);
            }
        }
    }

    fn give_ends(&self, track: TrackId, rank_thread: RankThread, rows: &mut dyn Rows) {
        for side in [Side::Send, Side::Receive] {
            for end in self.messages.ends(track, side, TimeRange::ALL) {
                let partner = end.message.map_or(Partner::Missing, |id| Partner::Numbered(id.0));
                rows.end(rank_thread, EndRow { side, time: end.time, channel: end.channel, bytes: end.bytes, partner });
            }
        }
    }
}

/// The intervals are sorted by their index.
pub(crate) fn is_among(intervals: &[Interval], index: u32) -> bool {
    intervals.binary_search_by_key(&index, |interval| interval.index).is_ok()
}
