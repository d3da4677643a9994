//! Amounts of time that are spread over stretches of one track, such as a procedure's own time or what a change saves.

use crate::graph::{Graph, partition_near};
use crate::spread::each_track;
use rankline_trace::{Nanos, Pace, PathId, Stretch, TimeRange, Trace, TrackId};
use std::cell::Cell;

/// About how many calls are visited between two chances to pause.
const CALLS_IN_SLICE: u32 = 8192;

/// A sum that rises evenly within each of its stretches, and stays level between them.
#[derive(Debug, Default)]
pub struct Ramp {
    knots: Vec<Knot>,
    /// By stretch. It is empty if the amount of each is its length.
    lengths: Vec<Nanos>,
    /// The last answer of [`Self::begun_by`]. The next is usually near it.
    last_found: Cell<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Knot {
    start: Nanos,
    /// The sum at the end of the stretch.
    sum: Nanos,
}

impl Ramp {
    /// The stretches are in time order, and each comes with its amount.
    pub fn new(amounts: impl Iterator<Item = (TimeRange, Nanos)>) -> Self {
        let mut ramp = Self::default();
        for (stretch, amount) in amounts.filter(|&(_, amount)| amount != 0) {
            ramp.knots.push(Knot { start: stretch.start, sum: ramp.total() + amount });
            ramp.lengths.push(stretch.length());
        }
        ramp
    }

    pub fn count(&self) -> usize {
        self.knots.len()
    }

    #[inline]
    pub fn stretch(&self, index: usize) -> TimeRange {
        let Knot { start, sum } = self.knots[index];
        TimeRange::new(start, start + self.lengths.get(index).copied().unwrap_or(sum - self.sum_before(index)))
    }

    pub fn stretches(&self) -> impl DoubleEndedIterator<Item = TimeRange> + ExactSizeIterator {
        (0..self.count()).map(|index| self.stretch(index))
    }

    pub fn total(&self) -> Nanos {
        self.sum_before(self.count())
    }

    /// How many stretches begin before a time.
    #[inline]
    pub fn begun_by(&self, time: Nanos) -> usize {
        let found = partition_near(self.count(), self.last_found.get(), |index| self.knots[index].start < time);
        self.last_found.set(found);
        found
    }

    #[inline]
    pub fn at(&self, time: Nanos) -> Nanos {
        let Some(last) = self.begun_by(time).checked_sub(1) else { return 0 };
        let Knot { start, sum } = self.knots[last];
        let before = self.sum_before(last);
        match self.lengths.get(last) {
            None => sum.min(before + (time - start)),
            Some(&length) if time - start >= length => sum,
            Some(&length) => {
                before + ((sum - before) as f64 * ((time - start) as f64 / length as f64)).round() as Nanos
            }
        }
    }

    #[inline]
    fn sum_before(&self, index: usize) -> Nanos {
        index.checked_sub(1).map_or(0, |earlier| self.knots[earlier].sum)
    }
}

/// By track, its time within a range in which one of the flagged paths is the innermost, and it does not wait.
pub async fn own_times(trace: &Trace, graph: &Graph, range: TimeRange, paths: &[bool], pace: &Pace) -> Vec<Ramp> {
    let tracks: Vec<TrackId> = trace.track_ids().collect();
    let mut ramps = Vec::with_capacity(tracks.len());
    let own = async |track, pace: &Pace, done| own_time(trace, graph, track, range, paths, pace, done).await;
    each_track(trace, &tracks, pace, 1.0, own, |_, ramp| ramps.push(ramp)).await;
    ramps
}

async fn own_time(
    trace: &Trace,
    graph: &Graph,
    track: TrackId,
    range: TimeRange,
    paths: &[bool],
    pace: &Pace,
    done: f32,
) -> Ramp {
    let calls = &trace.track(track).calls;
    let range = range.clip(trace.track(track).extent);
    let slices = Nanos::from(calls.count() / CALLS_IN_SLICE + 1);
    let mut found: Vec<TimeRange> = Vec::new();
    // Time may step back, and the index says nothing before the first call, so the walk keeps its own place.
    let mut reached = range.start;
    let is_root_own = paths[PathId::ROOT.index()];
    for slice in 0..slices {
        let edge =
            |slice: Nanos| if slice == slices { range.end } else { range.start + range.length() / slices * slice };
        let window = TimeRange::new(edge(slice), edge(slice + 1));
        calls.stretches(window, 0, |stretch| {
            if let Stretch::Plain { from, to, path } = stretch {
                advance(&mut reached, from.min(window.end), is_root_own, &mut found);
                advance(&mut reached, to.min(window.end), paths[path.index()], &mut found);
            }
        });
        pace.spend(CALLS_IN_SLICE.min(calls.count()) as usize, || done).await;
    }
    advance(&mut reached, range.end, is_root_own, &mut found);
    without_waits(found, graph.list(track).waits_in(range).map(|wait| wait.range))
}

#[inline(always)]
fn advance(reached: &mut Nanos, to: Nanos, is_own: bool, found: &mut Vec<TimeRange>) {
    if is_own && to > *reached {
        match found.last_mut() {
            Some(last) if last.end == *reached => last.end = to,
            _ => found.push(TimeRange::new(*reached, to)),
        }
    }
    *reached = to.max(*reached);
}

fn without_waits(stretches: Vec<TimeRange>, mut waits: impl Iterator<Item = TimeRange>) -> Ramp {
    let mut knots = Vec::with_capacity(stretches.len());
    let mut sum = 0;
    let mut keep = |start: Nanos, end: Nanos| {
        if start < end {
            sum += end - start;
            knots.push(Knot { start, sum });
        }
    };
    let mut next_wait = waits.next();
    for TimeRange { mut start, end } in stretches {
        while let Some(wait) = next_wait.filter(|wait| wait.start < end) {
            keep(start, wait.start);
            start = start.max(wait.end);
            if wait.end > end {
                break;
            }
            next_wait = waits.next();
        }
        keep(start, end);
    }
    knots.shrink_to_fit();
    Ramp { knots, ..Ramp::default() }
}
