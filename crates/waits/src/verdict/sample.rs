//! Chooses the waits that are explained. Explaining one takes several queries of the index, too much for millions.
//!
//! If there are few, all are taken. Otherwise the waiting of all tracks is laid end to end and cut into equal lengths,
//! and a random point in each picks a wait that stands for that length. The same trace always gives the same sample.

use super::comparison::Chains;
use crate::graph::{Dependency, Graph};
use rankline_trace::{Pace, TimeRange, Trace, TrackId};

const MOST_WAITS: usize = 8192;
const FEWEST_WAITS: usize = 128;
/// The legs that a sample may have in all, which makes it smaller where chains are long.
const MOST_LEGS: usize = 200_000;
/// The waits whose chains are walked to learn how long they are.
const PILOT_WAITS: usize = 32;

#[derive(Clone, Copy)]
pub struct Sampled {
    pub track: TrackId,
    pub wait: Dependency,
    /// The waiting that it stands for, in nanoseconds.
    pub load: f64,
}

pub struct Sample {
    pub waits: Vec<Sampled>,
    pub is_complete: bool,
}

struct Population<'a> {
    graph: &'a Graph,
    tracks: &'a [TrackId],
    range: TimeRange,
}

pub async fn sample(trace: &Trace, graph: &Graph, tracks: &[TrackId], range: TimeRange, pace: &Pace) -> Sample {
    let population = Population { graph, tracks, range };
    let mut count = 0;
    let mut waiting = 0.0;
    let add = |wait: Sampled| {
        count += 1;
        waiting += wait.load;
    };
    population.each(pace, add).await;

    let pilot = population.draw(waiting / PILOT_WAITS as f64, pace).await;
    let mut chains = Chains::default();
    let mut legs = 0;
    for sampled in &pilot {
        chains.walk(trace, graph, sampled.track, sampled.wait);
        legs += chains.leg_count();
        pace.spend(8 * chains.leg_count(), || 0.0).await;
    }
    let size = (MOST_LEGS * pilot.len() / legs.max(1)).clamp(FEWEST_WAITS, MOST_WAITS);
    if count > size {
        return Sample { waits: population.draw(waiting / size as f64, pace).await, is_complete: false };
    }
    let mut waits = Vec::with_capacity(count);
    population.each(pace, |wait| waits.push(wait)).await;
    Sample { waits, is_complete: true }
}

impl Population<'_> {
    async fn each(&self, pace: &Pace, mut visit: impl FnMut(Sampled)) {
        for &track in self.tracks {
            for wait in self.graph.list(track).waits_in(self.range).filter(Dependency::is_blamed) {
                let load = self.graph.repeats.counted(track, self.range.clip(wait.range));
                if load > 0 {
                    visit(Sampled { track, wait, load: load as f64 });
                }
                if pace.is_due(1) {
                    pace.pause(0.0).await;
                }
            }
        }
    }

    /// One pick from each `length` of waiting.
    async fn draw(&self, length: f64, pace: &Pace) -> Vec<Sampled> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut picked = Vec::new();
        let mut passed = 0.0;
        let mut picks = 0_u32;
        let mut next_pick = length * random.f64();
        let pick = |sampled: Sampled| {
            passed += sampled.load;
            let picks_before = picks;
            while next_pick < passed {
                picks += 1;
                next_pick = length * (f64::from(picks) + random.f64());
            }
            if picks > picks_before {
                picked.push(Sampled { load: length * f64::from(picks - picks_before), ..sampled });
            }
        };
        self.each(pace, pick).await;
        picked
    }
}
