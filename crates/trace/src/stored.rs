//! Figures that a file holds ready-made, as opposed to those worked out from its events.

use crate::{Nanos, ProcedureId, Rgb};
use serde::{Deserialize, Serialize};

/// Equal bins of time; a value is the mean number of a set's records in progress during the bin, over all tracks.
///
/// All times are seconds on the file's own clock; see [`Origin`](crate::Origin).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredPreview {
    pub start_s: f64,
    pub end_s: f64,
    pub sets: Vec<PreviewSet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewSet {
    pub label: String,
    pub colour: Option<Rgb>,
    pub bins: Vec<f64>,
}

/// A procedure's figures from a summary that has no timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoredTotal {
    pub procedure: ProcedureId,
    pub calls: u64,
    pub inclusive: Nanos,
    pub exclusive: Nanos,
}

/// Any further table, such as a summary's I/O figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredTable {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Empty,
    Text(String),
    Count(u64),
    Bytes(u64),
    Duration(Nanos),
    /// 1.0 is the whole.
    Fraction(f64),
}
