//! A trace's size and the time in each of its procedures.

use rankline_trace::{Nanos, TimeRange};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The range restricts only the intervals and the procedures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SummaryQuestion(pub TimeRange);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub tracks: usize,
    pub span: Nanos,
    pub intervals: u64,
    pub messages: u64,
    /// The sum of the known sizes, or `None` if there are messages and none has a size.
    pub message_bytes: Option<u64>,
    pub procedures: BTreeMap<String, ProcedureSummary>,
    /// The procedures' figures are totals that the file stores, which no range restricts.
    pub has_stored_totals: bool,
    /// The number of samples of each counter.
    pub counters: BTreeMap<String, usize>,
    pub preview: Option<PreviewSummary>,
}

/// One procedure's figures, summed over all tracks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProcedureSummary {
    pub calls: u64,
    pub unfinished: u64,
    /// Recursive calls count at every level.
    pub inclusive: Nanos,
    /// Each moment counts once, however deep the recursion.
    pub inclusive_once: Nanos,
    pub exclusive: Nanos,
}

/// The preview that the file stores. Its times are seconds on the file's own clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewSummary {
    pub bins: usize,
    pub start_s: f64,
    pub end_s: f64,
    /// The sum of each set's bins.
    pub sets: BTreeMap<String, f64>,
}
