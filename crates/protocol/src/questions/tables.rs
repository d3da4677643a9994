//! Tables are sorted and filtered in the engine, and the page is sent only the rows that it shows.

use crate::Scope;
use crate::table::{Arrangement, Column, Row, Sort, Table};
use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What a table lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Procedures(Scope),
    Groups(Scope),
    CallTree(Scope),
    /// The call tree bottom-up.
    Callers(Scope),
    /// A row for each rank and procedure, or for each rank that calls the one named.
    RankTimes(Scope, Option<String>),
    Imbalance(Scope),
    /// A row for each sender and receiver.
    Pairs(Scope),
    Unmatched(Scope),
    /// What each track is in at a time.
    Stacks(crate::TrackFilter, Nanos),
    InFlight(crate::TrackFilter, Nanos),
    /// Each counter's last recorded value at a time.
    Readings(crate::TrackFilter, Nanos),
    /// A row for each rank that has a device.
    Devices(Scope),
    /// A row for each stream.
    IdleStreams(Scope),
    /// Rows that the page already has.
    Given(Table),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableQuestion {
    pub subject: Subject,
    pub arrangement: Arrangement,
    /// The rows that are wanted. The window is moved back if it reaches past the last row.
    pub window: Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableWindow {
    pub columns: Vec<Column>,
    /// The order in force.
    pub sort: Option<Sort>,
    /// How many rows pass the filter.
    pub count: usize,
    /// The place of the first of `rows` among them.
    pub first: usize,
    pub rows: Vec<Row>,
}

/// All rows in the table's own order, with the branches of a tree opened as for CSV.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WholeTableQuestion {
    pub subject: Subject,
    /// The cells are those of the CSV, in which `inclusive` counts recursive calls at every level.
    pub as_in_csv: bool,
}

/// All rows that pass the filter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CsvQuestion {
    pub subject: Subject,
    pub arrangement: Arrangement,
}
