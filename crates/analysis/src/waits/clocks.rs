//! Constant offsets for the clocks of processes, from the messages between them.
//!
//! The quickest message from a to b bounds the difference of their clocks: `offset[b] - offset[a] >= latency - quickest`.
//! Bisection finds the greatest latency that all bounds allow, but no more than the typical one. Clocks are moved only
//! as far as the bounds push them, so those that agree stay together.

use rankline_trace::{Nanos, Pace, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

/// For each process, the processes that it sends to, each with the least time in flight on the file's clocks.
type Quickest = Vec<Vec<(usize, Nanos)>>;

/// By process, leaving out those of 0. Empty if no message arrives before it leaves, or if no offsets would help.
pub async fn estimate_clock_offsets(trace: &Trace, pace: &Pace) -> BTreeMap<u32, Nanos> {
    let mut processes: Vec<u32> = trace.tracks.iter().map(|track| track.key.process).collect();
    processes.dedup();
    let quickest = quickest(trace, &processes, pace).await;
    let mut flights: Vec<Nanos> = quickest.iter().flatten().map(|&(_, flight)| flight).collect();
    flights.sort_unstable();
    let forward = &flights[flights.partition_point(|&flight| flight < 0)..];
    let Some(&worst) = flights.first().filter(|&&worst| worst < 0) else { return BTreeMap::new() };

    let (mut allowed, mut refused) = (worst, forward.get(forward.len() / 2).map_or(0, |&typical| typical) + 1);
    let mut offsets = vec![0; processes.len()];
    while refused - allowed > 1 {
        let latency = allowed + (refused - allowed) / 2;
        match satisfy(&quickest, latency, flights.len(), pace).await {
            Some(found) => (allowed, offsets) = (latency, found),
            None => refused = latency,
        }
    }
    let mut sorted = offsets.clone();
    sorted.sort_unstable();
    let usual = sorted[(sorted.len() - 1) / 2];
    processes
        .into_iter()
        .zip(offsets)
        .map(|(process, offset)| (process, offset - usual))
        .filter(|pair| pair.1 != 0)
        .collect()
}

async fn quickest(trace: &Trace, processes: &[u32], pace: &Pace) -> Quickest {
    let place = |track: TrackId| processes.partition_point(|&process| process < trace.track(track).key.process);
    let mut quickest = vec![Vec::new(); processes.len()];
    for from in trace.track_ids() {
        let mut least: FxHashMap<TrackId, Nanos> = FxHashMap::default();
        for (_, message) in trace.messages.sent_by(from, TimeRange::ALL) {
            let flight = (message.received - trace.clock_shift(message.to)) - (message.sent - trace.clock_shift(from));
            least.entry(message.to).and_modify(|least| *least = flight.min(*least)).or_insert(flight);
            if pace.is_due(2) {
                pace.pause(from.0 as f32 / trace.tracks.len() as f32).await;
            }
        }
        let others = least.into_iter().map(|(to, flight)| (place(to), flight)).filter(|&(to, _)| to != place(from));
        quickest[place(from)].extend(others);
    }
    quickest
}

/// The least offsets with which no message is quicker than `latency`, or than it was if that is less and not negative.
/// Bounds that contradict each other would push for ever, so the work is limited.
async fn satisfy(quickest: &Quickest, latency: Nanos, bounds: usize, pace: &Pace) -> Option<Vec<Nanos>> {
    let (mut offsets, mut is_queued) = (vec![0; quickest.len()], vec![true; quickest.len()]);
    let mut queue: VecDeque<usize> = (0..quickest.len()).collect();
    let mut budget =
        bounds.saturating_mul(quickest.len().min(16)).max(1 << 20).min(bounds.saturating_mul(quickest.len() + 1));
    while let Some(from) = queue.pop_front() {
        is_queued[from] = false;
        budget = budget.checked_sub(quickest[from].len())?;
        for &(to, flight) in &quickest[from] {
            let least = offsets[from] - flight + if flight < 0 { latency } else { latency.min(flight) };
            if least > rankline_trace::limits::TIME {
                return None;
            } else if least > offsets[to] {
                offsets[to] = least;
                if !std::mem::replace(&mut is_queued[to], true) {
                    queue.push_back(to);
                }
            }
        }
        pace.spend(quickest[from].len(), || 1.0).await;
    }
    Some(offsets)
}
