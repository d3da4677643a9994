//! One procedure up close: how long its calls take, and on which ranks.

use crate::roster::{MOST_BARS, Roster};
use rankline_protocol::questions::{Durations, DurationsQuestion, Histogram, Layer};
use rankline_protocol::{Colouring, Focus};
use rankline_trace::{Pace, ProcedureTotal, Rgb, Total, Trace};

const MOST_BINS: u64 = 40;
/// Round numbers that divide a power of ten into ten nearly equal ratios, in hundredths.
const RATIOS: [u64; 10] = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800];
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
    let mut add = |rank: usize, rows: &[ProcedureTotal]| {
        if let Some(row) = rows.iter().find(|row| row.procedure == procedure) {
            total.add(row.total);
            for (layer, time) in layers.iter_mut().zip([row.exclusive, row.total.inclusive - row.exclusive]) {
                layer.values[rank / ranks_a_bin] += roster.mean(rank / ranks_a_bin, time as f64);
            }
        }
    };
    roster.totals(trace, scope.range, pace, &mut add).await;

    let (shortest, longest) = (total.shortest as u64, total.longest as u64);
    let is_logarithmic = longest / shortest.max(1) >= WIDE_SPREAD;
    let edges = match total.calls {
        0 => Vec::new(),
        _ if is_logarithmic => logarithmic_edges(shortest, longest),
        _ => linear_edges(shortest, longest),
    };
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
    let source = trace.procedure(procedure).source.clone();
    Some(Durations { colour, source, histogram: Histogram { edges, counts }, is_logarithmic, by_rank, longest })
}

/// Round steps that four digits can tell apart, with an empty bin on either side.
fn linear_edges(shortest: u64, longest: u64) -> Vec<u64> {
    let finest = ((longest - shortest) / MOST_BINS).max(longest / 1000);
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let step = steps.into_iter().find(|&step| step > finest).unwrap_or(longest);
    ((shortest / step).saturating_sub(1)..=longest / step + 2).map(|steps| steps * step).collect()
}

fn logarithmic_edges(shortest: u64, longest: u64) -> Vec<u64> {
    let stride = match (longest / shortest.max(1)).ilog10() {
        ..4 => 1,
        4..8 => 2,
        _ => 5,
    };
    let ratios =
        |power| RATIOS.into_iter().step_by(stride).map(move |ratio| u128::from(ratio) * 10_u128.pow(power) / 100);
    let mut edges: Vec<u64> =
        std::iter::once(0).chain((0..20).flat_map(ratios).map_while(|edge| edge.try_into().ok())).collect();
    edges.dedup();
    let (first, last) =
        (edges.partition_point(|&edge| edge <= shortest) - 1, edges.partition_point(|&edge| edge <= longest));
    edges[first..=last].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_rise_and_enclose_any_lengths() {
        let lengths = [0, 1, 2, 19, 20, 999, 1000, 1001, 123_456_789, 1 << 61];
        for (shortest, longest) in
            lengths.into_iter().flat_map(|one| lengths.map(|other| (one.min(other), one.max(other))))
        {
            let is_wide = longest / shortest.max(1) >= WIDE_SPREAD;
            let edges = if is_wide { logarithmic_edges(shortest, longest) } else { linear_edges(shortest, longest) };
            assert!(edges.is_sorted_by(|one, other| one < other) && edges.len() < 50, "{edges:?}");
            assert!((edges[0]..edges[edges.len() - 1]).contains(&longest) && edges[0] <= shortest, "{edges:?}");
        }
    }
}
