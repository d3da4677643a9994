//! The panels' charts. No answer grows with the trace: ranks are binned and minor procedures are summed.

use crate::table::{Column, Table, Unit};
use crate::{Focus, Scope, units};
use rankline_trace::{Cell, Nanos, Rgb};
use serde::{Deserialize, Serialize};

/// One colour of a stacked chart, with a value for each bar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub label: String,
    pub colour: Rgb,
    pub values: Vec<f64>,
}

/// One rank, or neighbours that share a bar or a row of the matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RankBin {
    /// `rank 3` or `rank 0 to rank 15`.
    pub label: String,
    /// For an axis: the first one's number or, if it is no rank, a short form of its name.
    pub tick: String,
    /// The processes of the first and the last.
    pub processes: (u32, u32),
}

/// Nanoseconds by rank; the mean where ranks share a bar.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RankBars {
    pub bins: Vec<RankBin>,
    pub ranks_a_bin: usize,
    /// One process alone is in scope, so its threads stand in for ranks.
    pub are_threads: bool,
    pub layers: Vec<Layer>,
    /// For each bar, the extremes among its ranks of the figure that is compared: a procedure's time, or all work.
    pub extremes: Vec<Extremes>,
}

/// The least and the most that any of some ranks, or pairs of ranks, has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extremes {
    pub least: f64,
    pub most: f64,
    /// The label of the first that has the most.
    pub top: String,
}

impl RankBars {
    /// Names the rank with the most of what is compared, if there are several ranks.
    pub fn top(&self) -> Option<String> {
        let top = self.extremes.iter().rev().max_by(|one, other| one.most.total_cmp(&other.most))?;
        (self.bins.len() > 1 && top.most > 0.0).then(|| format!("{}, {}", top.top, units::duration(top.most as Nanos)))
    }

    pub fn title(&self, what: &str) -> String {
        let noun = if self.are_threads { "thread" } else { "rank" };
        match self.ranks_a_bin {
            ..=1 => format!("{what} by {noun}"),
            ranks => format!("{what}, mean of {ranks} {noun}s a bar"),
        }
    }
}

/// Exclusive time by rank and procedure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RanksQuestion(pub Scope);

/// Bin i counts the values from `edges[i]` up to, but without, `edges[i + 1]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    pub edges: Vec<u64>,
    pub counts: Vec<u64>,
}

impl Histogram {
    /// Lists the bins. The edges are bytes or durations, and `counted` is the title of the counts.
    pub fn table(&self, unit: Unit, counted: &str) -> Table {
        let columns = vec![
            Column::new("from", "From", unit),
            Column::new("below", "Below", unit),
            Column::new(&counted.to_lowercase(), counted, Unit::Count),
        ];
        let edge = |edge: u64| if unit == Unit::Bytes { Cell::Bytes(edge) } else { Cell::Duration(edge as Nanos) };
        let bins = self.edges.windows(2).zip(&self.counts);
        let rows = bins.map(|(edges, &count)| vec![edge(edges[0]), edge(edges[1]), Cell::Count(count)].into());
        Table { columns, rows: rows.collect() }
    }
}

/// The answer is `None` if the trace has no such procedure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DurationsQuestion {
    pub scope: Scope,
    pub procedure: String,
}

/// One procedure's calls, clipped to the range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Durations {
    pub colour: Rgb,
    /// Its place in the program, which may be empty.
    pub source: String,
    pub histogram: Histogram,
    pub is_logarithmic: bool,
    /// Its exclusive time, and the time in what it calls.
    pub by_rank: RankBars,
    pub longest: Option<Focus>,
}

/// What shades the matrix of messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    #[default]
    Count,
    Bytes,
    Flight,
}

/// Sums over some messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    pub count: u64,
    /// How many have no known size.
    pub sizeless: u64,
    /// `None` if none has a known size.
    pub bytes: Option<u64>,
    /// The time in flight, clipped to the range. A message that arrives before it leaves adds nothing.
    pub flight: Nanos,
}

impl Traffic {
    pub fn measure(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Count => Some(self.count as f64),
            Measure::Bytes => self.bytes.map(|bytes| bytes as f64),
            Measure::Flight => Some(self.flight as f64),
        }
    }
}

/// By [`Measure`].
pub type PairExtremes = [Extremes; 3];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatrixQuestion(pub Scope);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    pub bins: Vec<RankBin>,
    /// A row for each bin of senders, one after the other.
    pub cells: Vec<Traffic>,
    /// If ranks share the cells, this has the extremes of each cell among its pairs that have messages.
    pub pairs: Vec<Option<PairExtremes>>,
    pub total: Traffic,
    /// Messages that arrive before they leave.
    pub backward: u64,
    pub sizes: Histogram,
    pub unmatched_sends: u64,
    pub unmatched_receives: u64,
}
