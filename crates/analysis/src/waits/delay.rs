//! In which procedure a cause spent more time than those who waited for it.
//!
//! Comparing two tracks takes two queries of the index, too much for every wait. So a sample of the waits is compared,
//! drawn by priority sampling: it is unbiased, holds every heavy wait, and holds them all when there are few.

use super::Waits;
use rankline_protocol::questions::waits::Delay;
use rankline_trace::{Nanos, Pace, ProcedureId, TimeRange, Totals, Trace, TrackId};
use rustc_hash::FxHashMap;

const KEPT: usize = 2048;

#[derive(Clone, Copy)]
struct Lateness {
    priority: f64,
    load: f64,
    waiter: TrackId,
    cause: TrackId,
    apart: TimeRange,
}

#[derive(Default)]
pub struct Sample {
    kept: Vec<Lateness>,
    /// The highest priority that was dropped.
    threshold: f64,
    state: u64,
}

impl Sample {
    pub fn offer(&mut self, load: f64, waiter: TrackId, cause: TrackId, apart: TimeRange) {
        // Knuth's linear congruential generator: the same trace always gives the same sample.
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let chance = (f64::from((self.state >> 32) as u32) + 1.0) / 4_294_967_296.0;
        if load > self.threshold * chance {
            self.kept.push(Lateness { priority: load / chance, load, waiter, cause, apart });
            if self.kept.len() == 2 * KEPT {
                self.kept.sort_unstable_by(|one, other| other.priority.total_cmp(&one.priority));
                self.threshold = self.kept[KEPT].priority;
                self.kept.truncate(KEPT);
            }
        }
    }
}

/// `None` stands for the time outside any procedure.
type Times<T> = FxHashMap<Option<ProcedureId>, T>;

impl Waits {
    /// By process.
    pub(super) async fn delays(&self, trace: &Trace, sample: Sample, pace: &Pace) -> FxHashMap<u32, Delay> {
        let mut scores: FxHashMap<u32, Times<f64>> = FxHashMap::default();
        let (mut totals, mut excess) = (Totals::default(), Times::default());
        for Lateness { load, waiter, cause, apart, .. } in sample.kept {
            excess.clear();
            for (track, sign) in [(cause, 1), (waiter, -1)] {
                self.busy_times(trace, track, apart, &mut totals, |procedure, time| {
                    let sum: &mut Nanos = excess.entry(procedure).or_default();
                    *sum = sum.saturating_add(sign * time);
                });
                pace.spend(128 + 8 * totals.iter().len(), || 1.0).await;
            }
            let gained: f64 = excess.values().map(|&time| time.max(0) as f64).sum();
            let weight = load.max(sample.threshold) / gained.max(1.0);
            let score = scores.entry(trace.track(cause).key.process).or_default();
            excess.iter().for_each(|(&procedure, &time)| *score.entry(procedure).or_default() += weight * time as f64);
        }
        let delay = |score: Times<f64>| {
            let most = score.into_iter().max_by(|one, other| one.1.total_cmp(&other.1).then(other.0.cmp(&one.0)));
            match most.filter(|&(_, score)| score > 0.0).map(|(id, _)| id.map(|id| trace.procedure(id))) {
                Some(Some(call)) if call.role.communicates() => Delay::Communicating(call.name.clone()),
                Some(Some(procedure)) => Delay::In(procedure.name.clone()),
                Some(None) => Delay::OutsideProcedures,
                None => Delay::Unknown,
            }
        };
        scores.into_iter().map(|(process, score)| (process, delay(score))).collect()
    }

    /// Exclusive times without the waiting, in parts that may be negative.
    fn busy_times(
        &self,
        trace: &Trace,
        track: TrackId,
        range: TimeRange,
        totals: &mut Totals,
        mut add: impl FnMut(Option<ProcedureId>, Nanos),
    ) {
        totals.clear();
        trace.track(track).calls.add_totals(range, totals);
        add(None, range.length());
        for (path, total) in totals.iter() {
            add(Some(trace.paths.procedure(path)), total.inclusive);
            add(trace.paths.ancestry(path).nth(1).map(|caller| trace.paths.procedure(caller)), -total.inclusive);
        }
        for (_, wait) in self.lists[track.index()].within(range) {
            add(Some(self.kinds.procedure(wait.call)), -range.clip(wait.range).length());
        }
    }
}
