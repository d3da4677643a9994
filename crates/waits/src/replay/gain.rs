//! What it would gain if a procedure took, wherever it delays others, only what it takes on those who wait.
//!
//! One pass in causal order carries along each chain of work the time that the chain has spent in the procedure. At a
//! wait, the awaited chain's time less the waiting chain's is the excess. It is taken out of the last stretches that
//! the awaited chain spent in the procedure on a slow track, and the run is then replayed.

use super::history::History;
use super::ramp::{Ramp, own_times};
use super::run::time_saved_by;
use crate::graph::{Activity, Dependency, Graph, Moment};
use rankline_trace::{Nanos, Pace, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::num::NonZeroU32;

/// A procedure, and the tracks on which it is slow.
pub struct Fix {
    pub activity: Activity,
    /// Sorted.
    pub tracks: Vec<TrackId>,
    /// The time that the procedure takes in all on the other tracks, if the slow ones differ from those throughout.
    pub usual_time: Option<Nanos>,
}

/// One of the stretches of the slow tracks' own time in the procedure. They are numbered through, from 1.
type StretchId = NonZeroU32;

/// What a chain of work has done up to some moment. One is kept for each dependency, so it has no padding.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Chain {
    time_in_procedure: Nanos,
    last_slow_stretch: Option<StretchId>,
}

/// A weighted mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, value: Nanos, weight: Nanos) {
        self.sum += value as f64 * weight as f64;
        self.weight += weight as f64;
    }

    fn value(self) -> Nanos {
        (self.sum / self.weight).round() as Nanos
    }
}

/// How much longer a chain has spent in the procedure, ordered by how much of a wait that explains.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Excess {
    explained: Nanos,
    time: Nanos,
}

impl Excess {
    const NONE: Self = Self { explained: 0, time: 0 };

    fn known_time(self) -> Option<Nanos> {
        (self != Self::NONE).then_some(self.time)
    }
}

/// The waiting for one group of arrivals.
#[derive(Clone, Copy, Default)]
struct GroupWaiting {
    /// Of the waiting chains' time in the procedure.
    usual: Mean,
    /// The index after the last arrival that is waited for.
    end: usize,
}

struct Pass<'a> {
    graph: &'a Graph,
    /// By track, how many stretches the slow tracks before it have; `None` unless it is slow.
    earlier_stretches: Vec<Option<usize>>,
    /// By track, its own time in the procedure.
    own: Vec<Ramp>,
    /// By track, the chain at the end of each dependency so far, less all the track's own time in the procedure by then.
    chains: Vec<History<'a, Chain>>,
    /// By the number of a stretch.
    excesses: Vec<Excess>,
    /// By the index of the group's first arrival.
    groups: FxHashMap<usize, GroupWaiting>,
}

/// Only the waits within the range, and the work in it, count.
pub async fn gain(trace: &Trace, graph: &Graph, range: TimeRange, fix: &Fix, pace: &Pace) -> Nanos {
    let paths = graph.paths.select(|path| graph.paths.activity(path) == fix.activity);
    let own = own_times(trace, graph, range, &paths, pace).await;
    let mut earlier_stretches = vec![None; own.len()];
    let mut slow_stretches = 0;
    for track in &fix.tracks {
        earlier_stretches[track.index()] = Some(slow_stretches);
        slow_stretches += own[track.index()].count();
    }
    let mut pass = Pass {
        graph,
        earlier_stretches,
        own,
        chains: graph.lists.iter().map(History::new).collect(),
        excesses: vec![Excess::NONE; 1 + slow_stretches],
        groups: FxHashMap::default(),
    };
    for (done, &track) in graph.order.iter().enumerate() {
        pass.take_next(track, range);
        if pace.is_due(3) {
            pace.pause(done as f32 / graph.order.len() as f32).await;
        }
    }
    let mut groups: Vec<(usize, GroupWaiting)> = std::mem::take(&mut pass.groups).into_iter().collect();
    groups.sort_by_key(|&(first, waiting)| Reverse((graph.arrivals.get(waiting.end - 1).time, first)));
    for (first, waiting) in groups {
        pass.compare_arrivals(first, waiting);
        pace.spend(2 * (waiting.end - first), || 1.0).await;
    }
    pass.chains = Vec::new();
    let savings: Vec<Ramp> = trace.track_ids().map(|track| pass.savings(track, fix.usual_time)).collect();
    drop(pass);
    time_saved_by(trace, graph, &savings, pace).await
}

impl Pass<'_> {
    fn take_next(&mut self, track: TrackId, range: TimeRange) {
        let dependency = self.chains[track.index()].next();
        let start = Moment::new(track, dependency.range.start);
        let (mut chain, own_time) = self.chain_after(self.chains[track.index()].latest(), start);
        if dependency.is_wait() {
            let awaited = self.chain_at(dependency.awaited);
            if dependency.is_blamed() && range.overlaps(dependency.range) {
                self.compare(dependency, chain, awaited);
            }
            chain = awaited;
        }
        chain.time_in_procedure -= own_time;
        self.chains[track.index()].push(&dependency, chain);
    }

    #[inline]
    fn chain_at(&self, moment: Moment) -> Chain {
        self.chain_after(self.chains[moment.track.index()].before(moment.time), moment).0
    }

    /// Takes what is kept for the last dependency before a moment. Gives the chain at that moment, and the track's own
    /// time in the procedure by then.
    #[inline]
    fn chain_after(&self, (mut chain, since): (Chain, Nanos), moment: Moment) -> (Chain, Nanos) {
        let own = &self.own[moment.track.index()];
        let own_time = own.at(moment.time);
        chain.time_in_procedure += own_time;
        if let Some(earlier) = self.earlier_stretches[moment.track.index()]
            && let begun @ 1.. = own.begun_by(moment.time)
            && since < moment.time.min(own.stretch(begun - 1).end)
        {
            chain.last_slow_stretch = StretchId::new((earlier + begun) as u32);
        }
        (chain, own_time)
    }

    fn compare(&mut self, wait: Dependency, own: Chain, awaited: Chain) {
        let Some(group) = wait.group else {
            return self.note_excess(awaited, own.time_in_procedure, wait.range.length());
        };
        let needed = self.graph.arrivals.up_to(group);
        let waiting = self.groups.entry(needed.start).or_default();
        waiting.usual.add(own.time_in_procedure, wait.range.length());
        waiting.end = waiting.end.max(needed.end);
    }

    /// In a barrier, not only the last to arrive is late. And if later waits show that the last is slow, as when a whole
    /// team is, then so are those who arrive with it. Groups are therefore compared from the last to the first.
    fn compare_arrivals(&mut self, first: usize, waiting: GroupWaiting) {
        let arrivals = (first..waiting.end).map(|index| self.graph.arrivals.get(index));
        let chains: Vec<Chain> =
            arrivals.map(|arrival| self.chain_at(Moment::new(arrival.track, arrival.time))).collect();
        let without_excess = |last: &Chain| {
            Some(last.time_in_procedure - self.excesses[last.last_slow_stretch?.get() as usize].known_time()?)
        };
        let usual = waiting.usual.value().min(chains.last().and_then(without_excess).unwrap_or(Nanos::MAX));
        for chain in chains {
            self.note_excess(chain, usual, Nanos::MAX);
        }
    }

    /// Where several waits lead to one stretch, the one counts of which its excess explains most.
    fn note_excess(&mut self, late: Chain, usual: Nanos, waited: Nanos) {
        let excess = late.time_in_procedure - usual;
        if let Some(stretch) = late.last_slow_stretch.filter(|_| excess > 0) {
            let known = &mut self.excesses[stretch.get() as usize];
            *known = Excess { explained: excess.min(waited), time: excess }.max(*known);
        }
    }

    fn savings(&self, track: TrackId, usual_time: Option<Nanos>) -> Ramp {
        let Some(earlier) = self.earlier_stretches[track.index()] else { return Ramp::default() };
        let own = &self.own[track.index()];
        let mut cuts = vec![0; own.count()];
        let mut excess = 0;
        for (index, stretch) in own.stretches().enumerate().rev() {
            excess = self.excesses[earlier + index + 1].known_time().unwrap_or(excess);
            cuts[index] = excess.min(stretch.length());
            excess -= cuts[index];
        }
        // Where only other slow tracks wait for this one, its stretches have nothing usual to be compared with. Each then
        // loses at least its part of the track's whole excess.
        let whole_excess = usual_time.map_or(0, |usual| own.total() - usual);
        if cuts.iter().sum::<Nanos>() < whole_excess / 10 * 9 {
            let part = whole_excess as f64 / own.total() as f64;
            for (cut, stretch) in cuts.iter_mut().zip(own.stretches()) {
                *cut = (*cut).max((stretch.length() as f64 * part) as Nanos);
            }
        }
        Ramp::new(own.stretches().zip(cuts))
    }
}
