//! One procedure up close: how long its calls take, and on which ranks.

use crate::rank_list::RankList;
use rankline_protocol::names;
use rankline_protocol::questions::{Durations, DurationsQuestion, Histogram, Layer, RankBars};
use rankline_protocol::{Colouring, Focus};
use rankline_trace::{Pace, PathNesting, ProcedureId, Rgb, TimeRange, Total, Totals, Trace};

const MOST_BINS: u64 = 40;
/// Round numbers that divide a power of ten into ten nearly equal ratios, in hundredths.
const RATIOS: [u64; 10] = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800];
/// Bins are logarithmic once the longest call takes this many times the shortest.
const WIDE_SPREAD: u64 = 20;
const CALLEES_COLOUR: Rgb = Rgb::hex(0xa6adb5);
/// What binning one call costs, in units of [`Pace`].
const CALL_COST: usize = 4;

/// Returns `None` if the trace has no such procedure.
pub async fn durations(
    trace: &Trace,
    question: &DurationsQuestion,
    colouring: &Colouring,
    pace: &Pace,
) -> Option<Durations> {
    let calls = CallsInScope {
        trace,
        procedure: trace.find_procedure(&question.procedure)?,
        ranks: RankList::to_compare(trace, &question.scope.tracks),
        range: question.scope.range,
        pace,
    };
    let procedure = trace.procedure(calls.procedure);
    let colour = colouring.of(procedure);
    let (by_rank, total) = calls.by_rank(colour).await;
    let is_logarithmic = total.longest as u64 / (total.shortest as u64).max(1) >= WIDE_SPREAD;
    let edges = match total.calls {
        0 => Vec::new(),
        _ if is_logarithmic => logarithmic_edges(total.shortest as u64, total.longest as u64),
        _ => linear_edges(total.shortest as u64, total.longest as u64),
    };
    let (histogram, longest) = calls.histogram(edges, total).await;
    Some(Durations { colour, source: names::source(procedure), histogram, is_logarithmic, by_rank, longest })
}

struct CallsInScope<'a> {
    trace: &'a Trace,
    procedure: ProcedureId,
    ranks: RankList,
    range: TimeRange,
    pace: &'a Pace,
}

impl CallsInScope<'_> {
    /// The chart of each rank's time, and the total of all ranks.
    async fn by_rank(&self, colour: Rgb) -> (RankBars, Total) {
        let Self { trace, procedure, ref ranks, range, pace } = *self;
        let nesting = PathNesting::new(&trace.paths);
        let mut exclusive = vec![0.0; ranks.bar_count()];
        let mut in_callees = vec![0.0; ranks.bar_count()];
        let mut total = Total::default();
        let mut inclusive_by_rank = vec![0; ranks.count()];
        let add_rank = |place: usize, totals: &Totals| {
            let rows = totals.by_procedure(&trace.paths);
            let Some(row) = rows.iter().find(|row| row.procedure == procedure) else { return };
            let inclusive = nesting.time_in(procedure, totals, &trace.paths);
            total.add(row.total);
            inclusive_by_rank[place] = inclusive;
            ranks.add_to_bar(&mut exclusive, place, row.exclusive as f64);
            ranks.add_to_bar(&mut in_callees, place, (inclusive - row.exclusive).max(0) as f64);
        };
        ranks.each_totals(trace, range, pace, add_rank).await;
        let layers = vec![
            Layer { label: "exclusive".into(), colour, values: exclusive },
            Layer { label: "in what it calls".into(), colour: CALLEES_COLOUR, values: in_callees },
        ];
        (ranks.chart(trace, layers, &inclusive_by_rank), total)
    }

    /// Counts the calls by their length, and finds the first of the longest.
    async fn histogram(&self, edges: Vec<u64>, total: Total) -> (Histogram, Option<Focus>) {
        let wanted = self.trace.paths.select(|other| other == self.procedure);
        let mut counts = vec![0; edges.len().saturating_sub(1)];
        let mut longest = None;
        let mut seen = 0_u64;
        for &track in self.ranks.tracks.iter().flatten() {
            for call in self.trace.track(track).calls.intervals(self.range).of_paths(&wanted) {
                let length = self.range.clip(call.range).length();
                counts[edges.partition_point(|&edge| edge <= length as u64) - 1] += 1;
                if length == total.longest && longest.is_none() {
                    longest = Some(Focus::call(self.trace, track, call));
                }
                seen += 1;
                if self.pace.is_due(CALL_COST) {
                    self.pace.pause(seen as f32 / total.calls as f32).await;
                }
            }
        }
        (Histogram { edges, counts }, longest)
    }
}

/// Round steps that four digits can tell apart, with an empty bin on either side.
fn linear_edges(shortest: u64, longest: u64) -> Vec<u64> {
    let finest = ((longest - shortest) / MOST_BINS).max(longest / 1000);
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let step = steps.into_iter().find(|&step| step > finest).unwrap_or(longest);
    ((shortest / step).saturating_sub(1)..=longest / step + 2).map(|steps| steps * step).collect()
}

/// Takes fewer of the ratios, the more powers of ten the lengths span.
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
    let first = edges.partition_point(|&edge| edge <= shortest) - 1;
    let last = edges.partition_point(|&edge| edge <= longest);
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
