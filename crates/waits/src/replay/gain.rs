//! What it would gain if a procedure took, wherever it delays others, only what it takes on those who wait.
//!
//! One pass in causal order carries along each chain of work the time that the chain has spent in the procedure. At a
//! wait, the awaited chain's time less the waiting chain's is the excess. It is taken out of the last stretches that
//! the awaited chain spent in the procedure on a slow track, and the run is then replayed.

use super::ramp::{Ramp, own_stretches};
use super::run::time_saved_by;
use crate::graph::{Activity, Dependency, Graph, Moment};
use rankline_trace::{Nanos, Pace, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// A procedure, and the tracks on which it is slow.
pub struct Fix {
    pub activity: Activity,
    /// Sorted.
    pub tracks: Vec<TrackId>,
    /// The time that the procedure takes in all on the other tracks, if the slow ones differ from those throughout.
    pub usual_time: Option<Nanos>,
}

/// One of the stretches of a track's own time in the procedure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StretchId {
    track: TrackId,
    index: u32,
}

/// What a chain of work has done up to some moment.
#[derive(Clone, Copy, Default)]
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
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Excess {
    explained: Nanos,
    time: Nanos,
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
    is_slow: Vec<bool>,
    /// By track, its own time in the procedure.
    own: Vec<Ramp>,
    /// By track, the chain at the end of each dependency so far.
    chains: Vec<Vec<Chain>>,
    excesses: FxHashMap<StretchId, Excess>,
    /// By the index of the group's first arrival.
    groups: FxHashMap<usize, GroupWaiting>,
}

/// Only the waits within the range, and the work in it, count.
pub async fn gain(trace: &Trace, graph: &Graph, range: TimeRange, fix: &Fix, pace: &Pace) -> Nanos {
    let paths = graph.paths.select(|path| graph.paths.activity(path) == fix.activity);
    let mut pass = Pass {
        graph,
        is_slow: trace.track_ids().map(|track| fix.tracks.binary_search(&track).is_ok()).collect(),
        own: Vec::with_capacity(trace.tracks.len()),
        chains: graph.lists.iter().map(|list| Vec::with_capacity(list.count())).collect(),
        excesses: FxHashMap::default(),
        groups: FxHashMap::default(),
    };
    for track in trace.track_ids() {
        let stretches = own_stretches(trace, graph, track, range, &paths, pace).await;
        pass.own.push(Ramp::new(stretches.into_iter().map(|stretch| (stretch, stretch.length()))));
    }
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
    let savings: Vec<Ramp> = trace.track_ids().map(|track| pass.savings(track, fix.usual_time)).collect();
    drop(pass);
    time_saved_by(trace, graph, &savings, pace).await
}

impl Pass<'_> {
    fn take_next(&mut self, track: TrackId, range: TimeRange) {
        let index = self.chains[track.index()].len();
        let dependency = self.graph.list(track).get(index);
        let own = self.chain_after(track, index, dependency.range.start);
        if !dependency.is_wait() {
            return self.chains[track.index()].push(own);
        }
        let awaited = self.chain_at(dependency.awaited);
        if dependency.is_blamed() && range.overlaps(dependency.range) {
            self.compare(dependency, own, awaited);
        }
        self.chains[track.index()].push(awaited);
    }

    fn chain_at(&self, moment: Moment) -> Chain {
        let taken = self.chains[moment.track.index()].len();
        let passed = self.graph.list(moment.track).passed_at_near(moment.time, taken).min(taken);
        self.chain_after(moment.track, passed, moment.time)
    }

    /// The chain of a track at a time, which lies after so many of its dependencies.
    fn chain_after(&self, track: TrackId, passed: usize, time: Nanos) -> Chain {
        let own = &self.own[track.index()];
        let last = passed.checked_sub(1);
        let mut chain = last.map_or(Chain::default(), |last| self.chains[track.index()][last]);
        let since = last.map_or(Nanos::MIN, |last| self.graph.list(track).get(last).range.end);
        let added = own.at(time) - own.at(since);
        chain.time_in_procedure += added;
        if added > 0 && self.is_slow[track.index()] {
            chain.last_slow_stretch = Some(StretchId { track, index: own.begun_by(time) as u32 - 1 });
        }
        chain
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
        let without_excess =
            |last: &Chain| Some(last.time_in_procedure - self.excesses.get(&last.last_slow_stretch?)?.time);
        let usual = waiting.usual.value().min(chains.last().and_then(without_excess).unwrap_or(Nanos::MAX));
        for chain in chains {
            self.note_excess(chain, usual, Nanos::MAX);
        }
    }

    /// Where several waits lead to one stretch, the one counts of which its excess explains most.
    fn note_excess(&mut self, late: Chain, usual: Nanos, waited: Nanos) {
        let excess = late.time_in_procedure - usual;
        if let Some(stretch) = late.last_slow_stretch.filter(|_| excess > 0) {
            let known = self.excesses.entry(stretch).or_default();
            *known = Excess { explained: excess.min(waited), time: excess }.max(*known);
        }
    }

    fn savings(&self, track: TrackId, usual_time: Option<Nanos>) -> Ramp {
        if !self.is_slow[track.index()] {
            return Ramp::default();
        }
        let own = &self.own[track.index()];
        let mut cuts = vec![0; own.stretches().len()];
        let mut excess = 0;
        for (index, stretch) in own.stretches().iter().enumerate().rev() {
            excess = self.excesses.get(&StretchId { track, index: index as u32 }).map_or(excess, |known| known.time);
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
        Ramp::new(own.stretches().iter().copied().zip(cuts))
    }
}
