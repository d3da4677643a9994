//! Walks back from a moment along the chain of work that led to it.
//!
//! ```text
//! rank 0  ====1====|.........|=3=|       From the end of rank 0, the chain is leg 3, then leg 2 on the track that it
//! rank 1  =========2=========|====       waited for. A chain holds no waiting, and leaves no moment out.
//! ```

use crate::graph::{Dependency, Graph, Moment};
use rankline_trace::{Nanos, TimeRange, TrackId};

/// A stretch of a chain on one track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    pub track: TrackId,
    pub range: TimeRange,
}

pub struct Walker<'a> {
    graph: &'a Graph,
    at: Moment,
    /// The last wait before that moment on its track, with its index.
    wait: Option<(usize, Dependency)>,
    /// Legs in a row that had no length.
    stalls: usize,
}

impl<'a> Walker<'a> {
    pub fn new(graph: &'a Graph, at: Moment) -> Self {
        Self { graph, at, wait: graph.list(at.track).wait_before(at.time), stalls: 0 }
    }

    pub fn time(&self) -> Nanos {
        self.at.time
    }

    /// When the present leg begins; [`Nanos::MIN`] if its track has never waited.
    pub fn leg_start(&self) -> Nanos {
        self.wait.map_or(Nanos::MIN, |(_, wait)| wait.range.end.min(self.at.time))
    }

    /// Whether two chains are on the same leg, from where on they are one.
    pub fn has_met(&self, other: &Self) -> bool {
        let index = |walker: &Self| walker.wait.map(|(index, _)| index);
        self.at.track == other.at.track && index(self) == index(other)
    }

    /// The present leg, but from no earlier than a time.
    pub fn leg_from(&self, floor: Nanos) -> Leg {
        let start = self.leg_start().max(floor).min(self.at.time);
        Leg { track: self.at.track, range: TimeRange::new(start, self.at.time) }
    }

    /// Goes on to the track that was waited for.
    pub fn step(&mut self) {
        let Some((_, wait)) = self.wait else { return };
        let time = self.leg_start();
        self.stalls = if time == self.at.time { self.stalls + 1 } else { 0 };
        if self.stalls > self.graph.lists.len() {
            // Clocks that disagree can make waits that end on one tick go round in a circle. One is then passed over.
            self.wait = self.graph.list(self.at.track).wait_before(wait.range.start);
            self.stalls = 0;
        } else {
            self.at = Moment::new(wait.awaited.track, time);
            self.wait = self.graph.list(self.at.track).wait_before(time);
        }
    }
}
