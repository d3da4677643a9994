//! The arrivals at barriers and collective operations. Each is kept once, however many members need it.

use rankline_trace::{Nanos, TrackId};
use std::ops::Range;

/// An arrival, which also stands for those of its group that came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrivalId(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub time: Nanos,
    pub track: TrackId,
    /// The index of the first arrival of its group.
    first: u32,
}

/// Groups of arrivals, one after the other, and each in time order.
#[derive(Debug, Default)]
pub struct Arrivals(Vec<Arrival>);

impl Arrivals {
    pub fn reserve(&mut self, count: usize) {
        self.0.reserve_exact(count);
    }

    /// Adds a group, and returns its indices.
    pub fn add(&mut self, arrivals: impl Iterator<Item = (TrackId, Nanos)>) -> Range<usize> {
        let first = self.0.len();
        self.0.extend(arrivals.map(|(track, time)| Arrival { time, track, first: first as u32 }));
        self.0[first..].sort_unstable_by_key(|arrival| (arrival.time, arrival.track));
        first..self.0.len()
    }

    /// The last arrival of a group that is not after a time.
    pub fn last_by(&self, group: Range<usize>, time: Nanos) -> Option<ArrivalId> {
        let arrived = self.0[group.clone()].partition_point(|arrival| arrival.time <= time);
        (arrived > 0).then(|| ArrivalId((group.start + arrived - 1) as u32))
    }

    pub fn get(&self, index: usize) -> Arrival {
        self.0[index]
    }

    /// The indices of an arrival and of those before it in its group.
    pub fn up_to(&self, id: ArrivalId) -> Range<usize> {
        let index = id.0 as usize;
        self.0[index].first as usize..index + 1
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
