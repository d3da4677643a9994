//! Amounts of time that are spread over stretches of one track, such as a procedure's own time or what a change saves.

use crate::graph::{Graph, partition_near};
use rankline_trace::{Nanos, Pace, PathId, Stretch, TimeRange, Trace, TrackId};
use std::cell::Cell;

/// About how many calls are visited between two chances to pause.
const CALLS_IN_SLICE: u32 = 8192;

/// A sum that rises evenly within each of its stretches, and stays level between them.
#[derive(Debug, Default)]
pub struct Ramp {
    stretches: Vec<TimeRange>,
    /// The sum at the end of each stretch.
    sums: Vec<Nanos>,
    /// The last answer of [`Self::begun_by`]. The next is usually near it.
    last_found: Cell<usize>,
}

impl Ramp {
    /// The stretches are in time order, and each comes with its amount.
    pub fn new(amounts: impl Iterator<Item = (TimeRange, Nanos)>) -> Self {
        let mut ramp = Self::default();
        for (stretch, amount) in amounts.filter(|&(_, amount)| amount != 0) {
            ramp.sums.push(ramp.total() + amount);
            ramp.stretches.push(stretch);
        }
        ramp
    }

    pub fn stretches(&self) -> &[TimeRange] {
        &self.stretches
    }

    pub fn total(&self) -> Nanos {
        self.sums.last().copied().unwrap_or(0)
    }

    /// How many stretches begin before a time.
    pub fn begun_by(&self, time: Nanos) -> usize {
        let found =
            partition_near(self.stretches.len(), self.last_found.get(), |index| self.stretches[index].start < time);
        self.last_found.set(found);
        found
    }

    #[inline]
    pub fn at(&self, time: Nanos) -> Nanos {
        let Some(last) = self.begun_by(time).checked_sub(1) else { return 0 };
        let stretch = self.stretches[last];
        if time >= stretch.end {
            return self.sums[last];
        }
        let before = last.checked_sub(1).map_or(0, |earlier| self.sums[earlier]);
        let part = (time - stretch.start) as f64 / stretch.length() as f64;
        before + ((self.sums[last] - before) as f64 * part).round() as Nanos
    }
}

/// The stretches of a range in which one of the flagged paths is the innermost on a track, and the track does not wait.
pub async fn own_stretches(
    trace: &Trace,
    graph: &Graph,
    track: TrackId,
    range: TimeRange,
    paths: &[bool],
    pace: &Pace,
) -> Vec<TimeRange> {
    let calls = &trace.track(track).calls;
    let range = range.clip(trace.track(track).extent);
    let slices = Nanos::from(calls.count() / CALLS_IN_SLICE + 1);
    let mut found: Vec<TimeRange> = Vec::new();
    // Time may step back, and the index says nothing before the first call, so the walk keeps its own place.
    let mut reached = range.start;
    let mut advance = |to: Nanos, path: PathId| {
        if to > reached && paths[path.index()] {
            match found.last_mut() {
                Some(last) if last.end == reached => last.end = to,
                _ => found.push(TimeRange::new(reached, to)),
            }
        }
        reached = reached.max(to);
    };
    for slice in 0..slices {
        let edge =
            |slice: Nanos| if slice == slices { range.end } else { range.start + range.length() / slices * slice };
        let window = TimeRange::new(edge(slice), edge(slice + 1));
        calls.stretches(window, 0, |stretch| {
            if let Stretch::Plain { from, to, path } = stretch {
                advance(from.min(window.end), PathId::ROOT);
                advance(to.min(window.end), path);
            }
        });
        pace.spend(CALLS_IN_SLICE.min(calls.count()) as usize, || 0.0).await;
    }
    advance(range.end, PathId::ROOT);
    without_waits(found, graph.list(track).waits_in(range).map(|wait| wait.range))
}

fn without_waits(stretches: Vec<TimeRange>, waits: impl Iterator<Item = TimeRange>) -> Vec<TimeRange> {
    let mut waits = waits.peekable();
    let mut left = Vec::with_capacity(stretches.len());
    for mut stretch in stretches {
        while let Some(&wait) = waits.peek().filter(|wait| wait.start < stretch.end) {
            if wait.start > stretch.start {
                left.push(TimeRange::new(stretch.start, wait.start));
            }
            stretch.start = stretch.start.max(wait.end);
            if wait.end > stretch.end {
                break;
            }
            waits.next();
        }
        if stretch.length() > 0 {
            left.push(stretch);
        }
    }
    left
}
