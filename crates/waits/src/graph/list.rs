//! One track's dependencies, in time order and never overlapping. A large run has tens of millions, so they are packed.

use super::arrivals::ArrivalId;
use super::dependency::{Dependency, Moment, Need};
use super::search::partition_near;
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, PathId, TimeRange, TrackId};
use std::cmp::Reverse;

const CHUNK: usize = 32;
const KIND_BITS: u32 = 4;
const NO_KIND: u32 = (1 << KIND_BITS) - 1;
const NO_GROUP: u32 = u32::MAX;

/// A dependency in half the room. Its times count from the start of its chunk.
#[derive(Clone, Copy, Debug)]
struct Packed {
    start: u32,
    end: u32,
    /// How long before the end the awaited moment lies.
    slack: u32,
    track_and_kind: u32,
    path: PathId,
    group: u32,
}

impl Packed {
    /// `None` if the times are too far apart.
    fn new(dependency: &Dependency, base: Nanos) -> Option<Self> {
        let kind = dependency.kind.map_or(NO_KIND, |kind| kind as u32);
        Some(Self {
            start: (dependency.range.start - base).try_into().ok()?,
            end: (dependency.range.end - base).try_into().ok()?,
            slack: (dependency.range.end - dependency.awaited.time).try_into().ok()?,
            track_and_kind: dependency.awaited.track.0 << KIND_BITS | kind,
            path: dependency.path,
            group: dependency.group.map_or(NO_GROUP, |group| group.0),
        })
    }

    #[inline]
    fn unpack(self, base: Nanos) -> Dependency {
        let range = TimeRange::new(base + Nanos::from(self.start), base + Nanos::from(self.end));
        Dependency {
            range,
            awaited: Moment::new(TrackId(self.track_and_kind >> KIND_BITS), range.end - Nanos::from(self.slack)),
            kind: WaitKind::ALL.get((self.track_and_kind & NO_KIND) as usize).copied(),
            path: self.path,
            group: (self.group != NO_GROUP).then_some(ArrivalId(self.group)),
        }
    }
}

#[derive(Debug)]
enum Entries {
    Packed(Box<[Packed]>),
    Plain(Box<[Dependency]>),
}

#[derive(Debug)]
struct Chunk {
    range: TimeRange,
    /// The length of its waits that have a kind.
    waiting: Nanos,
    /// The index of the last wait in the chunks before it.
    earlier_wait: Option<u32>,
    entries: Entries,
}

#[derive(Debug, Default)]
pub struct DependencyList {
    chunks: Vec<Chunk>,
    count: usize,
}

impl DependencyList {
    /// Turns a track's needs, in any order, into dependencies. Where a call has several needs of one kind, all its
    /// waiting is for the latest.
    pub fn new(needs: &mut [Need]) -> Self {
        needs.sort_by_key(|need| (need.stretch.start, need.stretch.end, need.kind, Reverse(need.awaited)));
        let mut list = Self { chunks: Vec::with_capacity(needs.len().div_ceil(CHUNK)), count: needs.len() };
        let mut waited_until = Nanos::MIN;
        let mut last_wait = None;
        let mut dependencies = Vec::with_capacity(CHUNK);
        for needs in needs.chunks(CHUNK) {
            let earlier_wait = last_wait;
            dependencies.clear();
            for need in needs {
                let dependency = need.after(waited_until);
                waited_until = dependency.range.end;
                if dependency.is_wait() {
                    last_wait = Some((list.chunks.len() * CHUNK + dependencies.len()) as u32);
                }
                dependencies.push(dependency);
            }
            list.chunks.push(Chunk::new(&dependencies, earlier_wait));
        }
        list
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, index: usize) -> Dependency {
        let chunk = &self.chunks[index / CHUNK];
        match &chunk.entries {
            Entries::Plain(dependencies) => dependencies[index % CHUNK],
            Entries::Packed(dependencies) => dependencies[index % CHUNK].unpack(chunk.range.start),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Dependency> {
        (0..self.count).map(|index| self.get(index))
    }

    /// How many dependencies [precede](Dependency::precedes) a time.
    pub fn passed_at(&self, time: Nanos) -> usize {
        self.passed_at_near(time, self.chunks.partition_point(|chunk| chunk.range.end < time) * CHUNK + CHUNK / 2)
    }

    /// The same, but sooner if the answer is near `guess`.
    #[inline]
    pub fn passed_at_near(&self, time: Nanos, guess: usize) -> usize {
        partition_near(self.count, guess, |index| self.get(index).precedes(time))
    }

    /// The last wait that begins before a time, with its index.
    pub fn wait_before(&self, time: Nanos) -> Option<(usize, Dependency)> {
        let last = self.passed_at(time).min(self.count.checked_sub(1)?);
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
        let later = (self.passed_at(range.start)..self.count).map(|index| self.get(index));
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
            for index in number * CHUNK..self.count.min((number + 1) * CHUNK) {
                let wait = self.get(index);
                if wait.is_wait() && wait.kind.is_some() && range.overlaps(wait.range) {
                    visit(wait.range, wait.range.length());
                }
            }
        }
    }
}

impl Chunk {
    fn new(dependencies: &[Dependency], earlier_wait: Option<u32>) -> Self {
        let range = dependencies[0].range.union(dependencies[dependencies.len() - 1].range);
        let waits = dependencies.iter().filter(|dependency| dependency.kind.is_some());
        let mut packed = Vec::with_capacity(dependencies.len());
        packed.extend(dependencies.iter().map_while(|dependency| Packed::new(dependency, range.start)));
        let all_fit = packed.len() == dependencies.len();
        Self {
            range,
            waiting: waits.map(|wait| wait.range.length()).sum(),
            earlier_wait,
            entries: if all_fit { Entries::Packed(packed.into()) } else { Entries::Plain(dependencies.into()) },
        }
    }
}
