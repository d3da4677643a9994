//! One procedure up close: how long its calls take, and on which ranks.

use crate::roster::{MOST_BARS, Roster};
use rankline_trace::{Pace, ProcedureTotal, Rgb, Total, Trace};
use rankline_view::questions::{Durations, DurationsQuestion, Histogram, Layer};
use rankline_view::{Colouring, Focus};

const BINS: u32 = 40;
/// Bins are logarithmic once the longest call takes this many times the shortest.
const WIDE_SPREAD: u64 = 20;
const CALLEES: Rgb = Rgb::hex(0xa6adb5);

pub async fn durations(
    trace: &Trace,
    DurationsQuestion { scope, procedure: name }: &DurationsQuestion,
    colouring: &Colouring,
    pace: &Pace,
) -> Option<Durations> {
    let (procedure, roster) = (trace.find_procedure(name)?, Roster::to_compare(trace, &scope.tracks));
    let (colour, ranks_a_bin) = (colouring.of(trace.procedure(procedure)), roster.ranks_a_bin(MOST_BARS));
    let values = vec![0.0; roster.members.len().div_ceil(ranks_a_bin)];
    let mut layers = [("exclusive", colour), ("in what it calls", CALLEES)].map(|(label, colour)| Layer {
        label: label.into(),
        colour,
        values: values.clone(),
    });
    let mut total = Total::default();
    let mut add = |rank: usize, row: ProcedureTotal| {
        if row.procedure == procedure {
            total.add(row.total);
            for (layer, time) in layers.iter_mut().zip([row.exclusive, row.total.inclusive - row.exclusive]) {
                layer.values[rank / ranks_a_bin] += roster.mean(rank / ranks_a_bin, time as f64);
            }
        }
    };
    roster.totals(trace, scope.range, pace, &mut add).await;

    let (shortest, longest) = (total.shortest as u64, total.longest as u64);
    let is_logarithmic = longest / shortest.max(1) >= WIDE_SPREAD;
    let edges = if total.calls == 0 { Vec::new() } else { edges(shortest, longest, is_logarithmic) };
    let (mut counts, mut longest, mut seen) = (vec![0; edges.len().saturating_sub(1)], None, 0_u64);
    let wanted = trace.paths.select(|other| other == procedure);
    for &track in roster.members.iter().flatten() {
        for call in trace.track(track).calls.intervals(scope.range).of_paths(&wanted) {
            let length = scope.range.clip(call.range).length();
            counts[edges.partition_point(|&edge| edge <= length as u64) - 1] += 1;
            if length == total.longest && longest.is_none() {
                longest = Some(Focus::call(trace, track, call));
            }
            seen += 1;
            if pace.is_due(4) {
                pace.pause(seen as f32 / total.calls as f32).await;
            }
        }
    }
    let by_rank = roster.bars(trace, layers.into());
    Some(Durations { colour, histogram: Histogram { edges, counts }, is_logarithmic, by_rank, longest })
}

/// Rising, from `shortest` to just past `longest`.
fn edges(shortest: u64, longest: u64, is_logarithmic: bool) -> Vec<u64> {
    let (low, high) = (shortest as f64, (longest + 1) as f64);
    let inner = (1..BINS).map(|bin| f64::from(bin) / f64::from(BINS)).map(|part| match is_logarithmic {
        true => low.max(1.0) * (high / low.max(1.0)).powf(part),
        false => low + (high - low) * part,
    });
    let inner = inner.map(|edge| (edge as u64).clamp(shortest, longest));
    let mut edges: Vec<u64> = [shortest].into_iter().chain(inner).chain([longest + 1]).collect();
    edges.dedup();
    edges
}
