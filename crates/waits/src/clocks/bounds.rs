//! Constant offsets that mend broken orders.
//!
//! The tightest order from process a to b bounds the difference of their clocks:
//! `offset[b] - offset[a] >= latency - margin`. Bisection finds the greatest latency that all bounds allow, but no more
//! than the typical one or the worst break. Clocks are moved only as far as the bounds push them, so those that agree
//! stay together.

use super::evidence::{Corrections, Evidence, Order};
use rankline_trace::{Nanos, Pace, TimeRange, limits};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// For each process, the processes that must come after it, each with the least margin.
struct Bounds(Vec<FxHashMap<usize, Nanos>>);

/// What to add to each corrected clock so that the orders within a range hold, or are broken as little as can be.
pub async fn offsets_within(
    evidence: &Evidence<'_>,
    corrections: &Corrections,
    range: TimeRange,
    pace: &Pace,
) -> Vec<Nanos> {
    let mut bounds = Bounds(vec![FxHashMap::default(); corrections.len()]);
    let note = |order: Order| {
        if range.contains(order.before.time) {
            let margin = evidence.margin(order, corrections);
            let later = &mut bounds.0[evidence.place(order.before.track)];
            later
                .entry(evidence.place(order.after.track))
                .and_modify(|least| *least = margin.min(*least))
                .or_insert(margin);
        }
    };
    evidence.each_order(corrections, pace, note).await;
    bounds.solve(pace).await
}

impl Bounds {
    async fn solve(&self, pace: &Pace) -> Vec<Nanos> {
        let mut margins: Vec<Nanos> = self.0.iter().flat_map(|later| later.values().copied()).collect();
        margins.sort_unstable();
        let mut offsets = vec![0; self.0.len()];
        let Some(&worst) = margins.first().filter(|&&worst| worst < 0) else { return offsets };
        let kept = &margins[margins.partition_point(|&margin| margin < 0)..];
        let mut allowed = worst;
        let mut refused = kept.get(kept.len() / 2).map_or(0, |&typical| typical.min(-worst)) + 1;
        while refused - allowed > 1 {
            let latency = allowed + (refused - allowed) / 2;
            match self.satisfy(latency, margins.len(), pace).await {
                Some(found) => {
                    allowed = latency;
                    offsets = found;
                }
                None => refused = latency,
            }
        }
        offsets
    }

    /// The least offsets with which no margin is less than `latency`, or than it was if that is less and not negative.
    /// Bounds that contradict each other would push for ever, so the work is limited.
    async fn satisfy(&self, latency: Nanos, bound_count: usize, pace: &Pace) -> Option<Vec<Nanos>> {
        let processes = self.0.len();
        let mut offsets = vec![0; processes];
        let mut is_queued = vec![true; processes];
        let mut queue: VecDeque<usize> = (0..processes).collect();
        let always_enough = bound_count.saturating_mul(processes + 1);
        let mut budget = bound_count.saturating_mul(16).max(1 << 20).min(always_enough);
        while let Some(from) = queue.pop_front() {
            is_queued[from] = false;
            budget = budget.checked_sub(self.0[from].len())?;
            for (&to, &margin) in &self.0[from] {
                let wanted_margin = if margin < 0 { latency } else { latency.min(margin) };
                let least = offsets[from] - margin + wanted_margin;
                if least > limits::TIME {
                    return None;
                }
                if least > offsets[to] {
                    offsets[to] = least;
                    if !std::mem::replace(&mut is_queued[to], true) {
                        queue.push_back(to);
                    }
                }
            }
            pace.spend(self.0[from].len(), || 0.5).await;
        }
        Some(offsets)
    }
}
