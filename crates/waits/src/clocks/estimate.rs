//! Puts the corrections together: first from the exits of collectives, then from the orders that are still broken.

use super::bounds::offsets_within;
use super::evidence::{Corrections, Disagreement, Evidence};
use super::exits::{Reading, centre, fit_exits, line_through};
use crate::graph::{Layout, PathRoles};
use crate::matchers::Survey;
use rankline_trace::{ClockCorrection, Clocks, Pace, TimeRange, Trace};

/// How often the offsets, and the drift, are estimated again from what the last estimate left.
const OFFSET_ROUNDS: usize = 4;
const DRIFT_ROUNDS: usize = 3;

struct Estimate {
    corrections: Vec<ClockCorrection>,
    left: Disagreement,
}

/// The corrections for a trace on its file's clocks. They are empty unless the trace proves that clocks disagree and
/// fewer orders are broken with them.
pub async fn estimate_clocks(trace: &Trace, pace: &Pace) -> Clocks {
    if trace.about.excerpt.is_some() {
        return Clocks::default();
    }
    let layout = Layout::new(trace);
    let paths = PathRoles::new(trace);
    let survey = Survey::new(trace, &layout, &paths, pace).await;
    let mut evidence = Evidence::new(trace, &survey);
    let mut corrections = None;
    // Collectives that lack a communicator are taken to be on one only if clocks explain nearly all that disagrees.
    if evidence.has_doubtful() {
        evidence.trusts_doubtful = true;
        corrections = correct(&evidence, 0.1, pace).await;
        evidence.trusts_doubtful = false;
    }
    if corrections.is_none() {
        corrections = correct(&evidence, 1.0, pace).await;
    }
    let Some(corrections) = corrections else { return Clocks::default() };
    let by_key = trace.track_ids().map(|track| (trace.track(track).key.process, corrections[evidence.place(track)]));
    Clocks(by_key.filter(|&(_, correction)| correction != ClockCorrection::default()).collect())
}

/// `None` unless the corrections leave less than the part `tolerated` of the broken orders.
async fn correct(evidence: &Evidence<'_>, tolerated: f64, pace: &Pace) -> Option<Vec<ClockCorrection>> {
    let before = evidence.disagreement(&evidence.no_corrections(), pace).await;
    if before.broken == 0 {
        return None;
    }
    let mut best = with_offsets(evidence, fit_exits(evidence, pace).await, pace).await;
    if best.left.broken > 0 {
        let by_orders_alone = with_offsets(evidence, evidence.no_corrections(), pace).await;
        if by_orders_alone.left.time < best.left.time {
            best = by_orders_alone;
        }
    }
    for _ in 0..DRIFT_ROUNDS {
        if best.left.broken == 0 {
            break;
        }
        let drifting = with_offsets(evidence, with_drift(evidence, &best.corrections, pace).await, pace).await;
        if drifting.left.time > best.left.time / 2.0 {
            break;
        }
        best = drifting;
    }
    centre(&mut best.corrections, evidence.span());
    ((best.left.broken as f64) < tolerated * before.broken as f64).then_some(best.corrections)
}

/// Adds the constant offsets that the orders of the whole run still ask for, as long as they help. Moving clocks changes
/// who enters a collective last, and so may bring new orders to light.
async fn with_offsets(evidence: &Evidence<'_>, corrections: Vec<ClockCorrection>, pace: &Pace) -> Estimate {
    let mut best = Estimate { left: evidence.disagreement(&corrections, pace).await, corrections };
    for _ in 0..OFFSET_ROUNDS {
        if best.left.broken == 0 {
            break;
        }
        let offsets = offsets_within(evidence, &best.corrections, TimeRange::ALL, pace).await;
        let mut corrections = best.corrections.clone();
        for (correction, offset) in corrections.iter_mut().zip(offsets) {
            correction.offset += offset;
        }
        let left = evidence.disagreement(&corrections, pace).await;
        if left.broken >= best.left.broken && left.time >= best.left.time / 2.0 {
            break;
        }
        best = Estimate { corrections, left };
    }
    best
}

/// Adds the line through the offsets that the first and the last quarter of the run ask for.
async fn with_drift(evidence: &Evidence<'_>, corrections: &Corrections, pace: &Pace) -> Vec<ClockCorrection> {
    let span = evidence.span();
    let early = offsets_within(evidence, corrections, TimeRange::new(0, span / 4), pace).await;
    let late = offsets_within(evidence, corrections, TimeRange::new(span - span / 4, span), pace).await;
    let mut drifting = corrections.to_vec();
    for (correction, (early, late)) in drifting.iter_mut().zip(early.into_iter().zip(late)) {
        let line =
            line_through(Reading { time: span / 8, error: early }, Reading { time: span - span / 8, error: late });
        correction.offset += line.offset;
        correction.drift += line.drift;
    }
    drifting
}
