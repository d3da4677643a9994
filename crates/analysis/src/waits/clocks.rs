//! Constant offsets for the clocks of processes, from the messages between them.
//!
//! The quickest message from a to b bounds the difference of their clocks: `offset[b] - offset[a] >= latency - quickest`.
//! Bisection finds the greatest latency that all bounds allow, but no more than the typical one. Clocks are moved only
//! as far as the bounds push them, so those that agree stay together.

use rankline_trace::{Nanos, Pace, TimeRange, Trace, Track};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

/// For each process, the processes that it sends to, each with the least time in flight on the file's clocks.
type Quickest = Vec<FxHashMap<usize, Nanos>>;

/// By process, leaving out those of 0. Empty unless fewer messages would then arrive before they leave.
pub async fn estimate_clock_offsets(trace: &Trace, pace: &Pace) -> BTreeMap<u32, Nanos> {
    let mut processes: Vec<u32> = trace.tracks.iter().map(|track| track.key.process).collect();
    processes.dedup();
    let mut quickest: Quickest = vec![FxHashMap::default(); processes.len()];
    let note = |from: usize, to: usize, flight: Nanos| {
        if from != to {
            quickest[from].entry(to).and_modify(|least| *least = flight.min(*least)).or_insert(flight);
        }
    };
    each_flight(trace, &processes, pace, note).await;
    let mut flights: Vec<Nanos> = quickest.iter().flat_map(|to| to.values().copied()).collect();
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
    let (mut before, mut after) = (0_u64, 0_u64);
    let count = |from: usize, to: usize, flight: Nanos| {
        before += u64::from(flight < 0);
        after += u64::from(flight + offsets[to] - offsets[from] < 0);
    };
    each_flight(trace, &processes, pace, count).await;
    let mut sorted = offsets.clone();
    sorted.sort_unstable();
    let usual = sorted[(sorted.len() - 1) / 2];
    let offsets = processes.into_iter().zip(offsets).map(|(process, offset)| (process, offset - usual));
    offsets.filter(|&(_, offset)| offset != 0 && after < before).collect()
}

/// Visits each message's sender and receiver, as places in `processes`, and its time in flight on the file's clocks.
async fn each_flight(trace: &Trace, processes: &[u32], pace: &Pace, mut visit: impl FnMut(usize, usize, Nanos)) {
    let place = |track: &Track| processes.partition_point(|&process| process < track.key.process);
    let places: Vec<usize> = trace.tracks.iter().map(place).collect();
    for from in trace.track_ids() {
        for (_, message) in trace.messages.sent_by(from, TimeRange::ALL) {
            let flight = message.received - message.sent;
            visit(places[from.index()], places[message.to.index()], flight);
            if pace.is_due(2) {
                pace.pause(from.0 as f32 / trace.tracks.len() as f32).await;
            }
        }
    }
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
        for (&to, &flight) in &quickest[from] {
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
