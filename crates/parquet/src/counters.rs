//! The table of the counters' samples.

use crate::table::{Column, Row, Table};
use rankline_trace::{Counter, Nanos, RankThread, TimeRange};
use std::io;
use std::path::Path;
use std::sync::Arc;

pub struct SampleRow {
    rank_thread: RankThread,
    counter: Arc<Counter>,
    time: Nanos,
    value: f64,
}

impl Row for SampleRow {
    const TABLE: &'static str = "counters";
    const COLUMNS: &'static [(&'static str, Column<Self>)] = &[
        ("rank", Column::Integer(|row| row.rank_thread.rank.into())),
        ("thread", Column::Integer(|row| row.rank_thread.thread.into())),
        ("counter", Column::Text(|row| (*row.counter.name).into())),
        ("scope", Column::Text(|row| (*row.counter.scope).into())),
        ("unit", Column::Text(|row| (*row.counter.unit).into())),
        ("time_ns", Column::Integer(|row| row.time)),
        ("value", Column::Real(|row| row.value)),
    ];
}

pub struct Counters {
    pub table: Table<SampleRow>,
    range: TimeRange,
    /// The samples of one counter come in long stretches.
    latest: Option<Arc<Counter>>,
}

impl Counters {
    pub fn create(folder: &Path, range: TimeRange) -> io::Result<Self> {
        Ok(Self { table: Table::create(folder)?, range, latest: None })
    }

    pub fn add(&mut self, rank_thread: RankThread, counter: &Counter, time: Nanos, value: f64) -> io::Result<()> {
        if !self.range.contains(time) {
            return Ok(());
        }
        self.latest.take_if(|latest| **latest != *counter);
        let counter = self.latest.get_or_insert_with(|| Arc::new(counter.clone())).clone();
        self.table.push(SampleRow { rank_thread, counter, time, value })
    }
}
