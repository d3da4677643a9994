//! One track's dependencies, in time order and never overlapping. A large run has tens of millions, so they are packed.

use super::arrivals::ArrivalId;
use super::dependency::{Dependency, Moment, Need};
use super::search::partition_near;
use indexmap::IndexSet;
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, PathId, TimeRange, TrackId, limits};
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;

const CHUNK: usize = 32;
const TRACK_BITS: u32 = limits::TRACKS.ilog2() + 1;
const NO_GROUP: u32 = u32::MAX;

/// The call in which a track waits, and the kind of waiting. A track has few of these.
type Site = (PathId, Option<WaitKind>);

/// A dependency in a third of the room.
#[derive(Clone, Copy, Debug)]
struct Packed {
    /// It counts from the start of the chunk.
    start: u32,
    /// How long after the start the awaited moment lies. It is negative if that was met in time.
    lateness: i32,
    site_and_track: u32,
    group: u32,
}

impl Packed {
    /// The lateness of an entry whose `start` is only its index among the dependencies that do not fit.
    const UNFIT: i32 = i32::MIN;

    fn new(dependency: &Dependency, base: Nanos, site: usize) -> Option<Self> {
        let lateness = (dependency.awaited.time - dependency.range.start).try_into().ok();
        Some(Self {
            start: (dependency.range.start - base).try_into().ok()?,
            lateness: lateness.filter(|&lateness| lateness != Self::UNFIT)?,
            site_and_track: u32::try_from(site).ok()?.checked_mul(1 << TRACK_BITS)? | dependency.awaited.track.0,
            group: dependency.group.map_or(NO_GROUP, |group| group.0),
        })
    }

    #[inline(always)]
    fn range(self, base: Nanos) -> TimeRange {
        let start = base + Nanos::from(self.start);
        TimeRange::new(start, start + Nanos::from(self.lateness.max(0)))
    }
}

/// Sums up [`CHUNK`] dependencies.
#[derive(Debug)]
struct Chunk {
    range: TimeRange,
    /// The length of its waits that have a kind.
    waiting: Nanos,
    /// The index of the last wait in the chunks before it.
    earlier_wait: Option<u32>,
}

#[derive(Debug, Default)]
pub struct DependencyList {
    entries: Vec<Packed>,
    chunks: Vec<Chunk>,
    sites: Vec<Site>,
    unfit: Vec<Dependency>,
}

impl DependencyList {
    /// Turns a track's needs, in any order, into dependencies. Where a call has several needs of one kind, all its
    /// waiting is for the latest.
    pub fn new(mut needs: Vec<Need>) -> Self {
        let order = |need: &Need| (need.stretch.start, need.stretch.end, need.kind, Reverse(need.awaited));
        if !needs.is_sorted_by_key(order) {
            needs.sort_by_key(order);
        }
        let mut list = Self::default();
        list.entries.reserve_exact(needs.len());
        list.chunks.reserve_exact(needs.len().div_ceil(CHUNK));
        let mut sites: IndexSet<Site, FxBuildHasher> = IndexSet::default();
        let mut waited_until = Nanos::MIN;
        let mut last_wait = None;
        for (index, need) in needs.into_iter().enumerate() {
            let dependency = need.after(waited_until);
            waited_until = dependency.range.end;
            if index % CHUNK == 0 {
                list.chunks.push(Chunk { range: dependency.range, waiting: 0, earlier_wait: last_wait });
            }
            if dependency.is_wait() {
                last_wait = Some(index as u32);
            }
            list.push(dependency, sites.insert_full((dependency.path, dependency.kind)).0);
        }
        Self { sites: sites.into_iter().collect(), ..list }
    }

    fn push(&mut self, dependency: Dependency, site: usize) {
        let chunk = &mut self.chunks[self.entries.len() / CHUNK];
        chunk.range.end = dependency.range.end;
        chunk.waiting += if dependency.kind.is_some() { dependency.range.length() } else { 0 };
        self.entries.push(Packed::new(&dependency, chunk.range.start, site).unwrap_or_else(|| {
            self.unfit.push(dependency);
            Packed { start: self.unfit.len() as u32 - 1, lateness: Packed::UNFIT, site_and_track: 0, group: 0 }
        }));
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Dependency {
        let packed = self.entries[index];
        if packed.lateness == Packed::UNFIT {
            return self.unfit[packed.start as usize];
        }
        let range = packed.range(self.chunks[index / CHUNK].range.start);
        let track = TrackId(packed.site_and_track % (1 << TRACK_BITS));
        let (path, kind) = self.sites[(packed.site_and_track >> TRACK_BITS) as usize];
        let awaited = Moment::new(track, range.start + Nanos::from(packed.lateness));
        Dependency { range, awaited, kind, path, group: (packed.group != NO_GROUP).then_some(ArrivalId(packed.group)) }
    }

    /// The range of a dependency, which is all that a search needs.
    #[inline(always)]
    pub fn range(&self, index: usize) -> TimeRange {
        match self.entries[index] {
            Packed { lateness: Packed::UNFIT, start, .. } => self.unfit[start as usize].range,
            packed => packed.range(self.chunks[index / CHUNK].range.start),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Dependency> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// How many dependencies are [passed](Dependency::is_passed) at a time.
    pub fn passed_at(&self, time: Nanos) -> usize {
        let guess = self.chunks.partition_point(|chunk| chunk.range.end < time) * CHUNK + CHUNK / 2;
        partition_near(self.count(), guess, |index| Dependency::is_passed(self.range(index), time))
    }

    /// The last wait that begins before a time, with its index.
    pub fn wait_before(&self, time: Nanos) -> Option<(usize, Dependency)> {
        let last = self.passed_at(time).min(self.count().checked_sub(1)?);
        let is_earlier_wait = |&index: &usize| {
            let dependency = self.get(index);
            dependency.is_wait() && dependency.range.start < time
        };
        let in_chunk = (last / CHUNK * CHUNK..=last).rev().find(is_earlier_wait);
        let index = in_chunk.or(self.chunks[last / CHUNK].earlier_wait.map(|index| index as usize))?;
        Some((index, self.get(index)))
    }

    /// The waits that spend time in a range.
    pub fn waits_in(&self, range: TimeRange) -> impl Iterator<Item = Dependency> {
        let later = (self.passed_at(range.start)..self.count()).map(|index| self.get(index));
        later.take_while(move |dependency| dependency.range.start < range.end).filter(Dependency::is_wait)
    }

    /// Visits the waits in a range, each with its length. A run of waits that fits in `grain` may be given as one.
    pub fn spans(&self, range: TimeRange, grain: Nanos, mut visit: impl FnMut(TimeRange, Nanos)) {
        let first = self.chunks.partition_point(|chunk| chunk.range.end <= range.start);
        let touched = self.chunks.iter().enumerate().skip(first).take_while(|(_, chunk)| chunk.range.start < range.end);
        for (number, chunk) in touched.filter(|(_, chunk)| chunk.waiting > 0) {
            if chunk.range.length() <= grain {
                visit(chunk.range, chunk.waiting);
                continue;
            }
            for index in number * CHUNK..self.count().min((number + 1) * CHUNK) {
                let wait = self.get(index);
                if wait.is_wait() && wait.kind.is_some() && range.overlaps(wait.range) {
                    visit(wait.range, wait.range.length());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dependencies_come_back_whether_or_not_they_fit() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut time = 0;
        let need = |path: u32| {
            let mut length = || random.i64(0..10) << random.u32(..32);
            let start = time + length();
            time = start + length() + 1;
            let awaited = Moment::new(TrackId(limits::TRACKS as u32 - 1), start + length() - length());
            Need::new(WaitKind::LateSender, TimeRange::new(start, time), PathId(path), awaited)
        };
        // There are more sites than can be packed.
        let needs: Vec<Need> = (0..20_000).map(need).collect();
        let list = DependencyList::new(needs.clone());
        assert!((1000..19_000).contains(&list.unfit.len()));
        let mut waited_until = Nanos::MIN;
        for (index, need) in needs.into_iter().enumerate() {
            let dependency = need.after(waited_until);
            waited_until = dependency.range.end;
            assert_eq!((list.get(index), list.range(index)), (dependency, dependency.range));
        }
    }
}
