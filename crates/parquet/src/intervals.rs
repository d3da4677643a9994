//! The table of calls.

use crate::table::{Column, Row, Table};
use parquet::data_type::ByteArray;
use rankline_trace::{CallRow, Nanos, ProcedureId, RankThread, TimeRange};
use rustc_hash::FxHashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

pub struct IntervalRow {
    rank_thread: RankThread,
    procedure: Arc<Procedure>,
    range: TimeRange,
    exclusive: Nanos,
    depth: u32,
    is_unfinished: bool,
}

struct Procedure {
    name: ByteArray,
    group: ByteArray,
    communicates: bool,
}

impl Row for IntervalRow {
    const TABLE: &'static str = "intervals";
    const COLUMNS: &'static [(&'static str, Column<Self>)] = &[
        ("rank", Column::Integer(|row| row.rank_thread.rank.into())),
        ("thread", Column::Integer(|row| row.rank_thread.thread.into())),
        ("procedure", Column::Text(|row| row.procedure.name.clone())),
        ("start_ns", Column::Integer(|row| row.range.start)),
        ("duration_ns", Column::Integer(|row| row.range.length())),
        ("exclusive_ns", Column::Integer(|row| row.exclusive)),
        ("depth", Column::Integer(|row| row.depth.into())),
        ("procedure_group", Column::Text(|row| row.procedure.group.clone())),
        ("communicates", Column::Flag(|row| row.procedure.communicates)),
        ("unfinished", Column::Flag(|row| row.is_unfinished)),
    ];
}

pub struct Intervals {
    pub table: Table<IntervalRow>,
    range: TimeRange,
    procedures: FxHashMap<ProcedureId, Arc<Procedure>>,
    /// For each track and depth, the time in the calls whose caller has not come yet.
    in_calls: FxHashMap<RankThread, Vec<Nanos>>,
}

impl Intervals {
    /// Takes only the calls that overlap the range, and clips them to it.
    pub fn create(folder: &Path, range: TimeRange) -> io::Result<Self> {
        Ok(Self { table: Table::create(folder)?, range, procedures: Default::default(), in_calls: Default::default() })
    }

    pub fn add(&mut self, rank_thread: RankThread, call: CallRow<'_>) -> io::Result<()> {
        let CallRow { id, procedure, range, depth, is_unfinished } = call;
        let clipped = self.range.clip(range);
        let in_calls = self.in_calls.entry(rank_thread).or_default();
        in_calls.resize(depth as usize + 2, 0);
        let exclusive = clipped.length().saturating_sub(in_calls.pop().unwrap_or(0));
        in_calls[depth as usize] = in_calls[depth as usize].saturating_add(clipped.length());
        if !self.range.overlaps(range) {
            return Ok(());
        }
        let procedure = self.procedures.entry(id).or_insert_with(|| {
            let communicates = procedure.role.communicates();
            Arc::new(Procedure { name: (*procedure.name).into(), group: (*procedure.group).into(), communicates })
        });
        let procedure = procedure.clone();
        self.table.push(IntervalRow { rank_thread, procedure, range: clipped, exclusive, depth, is_unfinished })
    }

    pub fn finish_rank(&mut self) {
        self.procedures.clear();
        self.in_calls.clear();
    }
}
