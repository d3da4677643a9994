//! Adds up, over the waits of a range, which procedures on which tracks they are due to.

use super::comparison::{Comparison, Excess, Share, Source};
use super::sample::{Sampled, sample};
use crate::graph::Graph;
use rankline_trace::{Nanos, Pace, TimeRange, Trace, TrackId};
use std::collections::BTreeMap;

/// A track that is slower by this part of its time in a procedure is slower by more than jitter.
pub const MARKED: f64 = 0.15;

/// What one track causes in one source.
#[derive(Clone, Copy)]
pub struct Culprit {
    pub caused: f64,
    /// The wait of which it causes most, with that amount as its load.
    pub worst: Sampled,
}

/// The waiting that one source causes, in nanoseconds.
#[derive(Default)]
pub struct Delay {
    pub caused: f64,
    /// The part that comes from delays that are more than jitter.
    pub marked: f64,
    /// The parts that are [relayed](Excess::Relayed) and [unshared](Excess::Unshared).
    pub relayed: f64,
    pub unshared: f64,
    pub culprits: BTreeMap<TrackId, Culprit>,
    /// The waiting of each track that waits.
    pub victims: BTreeMap<TrackId, f64>,
    /// When the late work ended, with the waiting that it caused.
    pub moments: Vec<(Nanos, f64)>,
}

#[derive(Default)]
pub struct Blame {
    pub delays: BTreeMap<Source, Delay>,
    /// How many waits were explained, if those were only a sample.
    pub sample_size: Option<usize>,
}

/// Only `tracks` count as waiting, but any may be the cause.
pub async fn blame(trace: &Trace, graph: &Graph, tracks: &[TrackId], range: TimeRange, pace: &Pace) -> Blame {
    let sample = sample(trace, graph, tracks, range, pace).await;
    let mut blame = Blame { sample_size: (!sample.is_complete).then_some(sample.waits.len()), ..Blame::default() };
    let mut comparison = Comparison::new(trace, graph);
    for (done, &sampled) in sample.waits.iter().enumerate() {
        for share in comparison.explain(sampled.track, sampled.wait) {
            let late_leg = comparison.chains.late.iter().find(|leg| leg.track == share.track);
            let time = late_leg.map_or(sampled.wait.range.end, |leg| leg.range.end);
            blame.delays.entry(share.source).or_default().add(sampled, share, time);
        }
        pace.spend(128 * comparison.chains.leg_count(), || done as f32 / sample.waits.len() as f32).await;
    }
    blame
}

impl Delay {
    fn add(&mut self, sampled: Sampled, share: Share, time: Nanos) {
        let caused = sampled.load * share.part;
        self.caused += caused;
        self.marked += if share.slowness >= MARKED { caused } else { 0.0 };
        match share.excess {
            Excess::Relayed => self.relayed += caused,
            Excess::Unshared => self.unshared += caused,
            Excess::Slower => {}
        }
        *self.victims.entry(sampled.track).or_default() += caused;
        self.moments.push((time, caused));
        let this = Sampled { load: sampled.wait.range.length() as f64 * share.part, ..sampled };
        let culprit = self.culprits.entry(share.track).or_insert(Culprit { caused: 0.0, worst: this });
        culprit.caused += caused;
        if this.load > culprit.worst.load {
            culprit.worst = this;
        }
    }
}
