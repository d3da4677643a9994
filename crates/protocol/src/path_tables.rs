//! The critical path and the steps as tables.

use crate::questions::path::{PathReport, PathShare, WhatIf};
use crate::questions::steps::{Step, StepsReport};
use crate::table::{Column, Row, Table, Target, Unit};
use crate::wait_tables::OUTSIDE_PROCEDURES;
use rankline_trace::{Cell, Nanos};
use serde::{Deserialize, Serialize};

/// By what the Path panel divides the critical path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PathList {
    #[default]
    Procedures,
    CallPaths,
    Ranks,
}

impl PathReport {
    pub fn table(&self, list: PathList) -> Table {
        match list {
            PathList::Procedures => {
                let mut table = self.shares_table(Column::new("procedure", "Procedure", Unit::Text), &self.procedures);
                for (row, share) in table.rows.iter_mut().zip(&self.procedures) {
                    row.target = share.name.clone().map(Target::Procedure);
                }
                table
            }
            PathList::CallPaths => {
                self.shares_table(Column::new("call_path", "Call path", Unit::Text), &self.call_paths)
            }
            PathList::Ranks => {
                let row = |&(rank, time): &(u32, Nanos)| {
                    Row::from(vec![Cell::Text(self.names.spell(&[rank])), Cell::Duration(time), self.part(time)])
                };
                let columns = [Column::new("rank", "Rank", Unit::Text)].into_iter().chain(time_columns()).collect();
                Table { columns, rows: self.ranks.iter().map(row).collect() }
            }
        }
    }

    fn part(&self, time: Nanos) -> Cell {
        Cell::Fraction(time as f64 / self.length.max(1) as f64)
    }

    /// Whether something matters more than a profile suggests: its time on the path is half as much again as its mean,
    /// and the difference is a twentieth of the path.
    pub fn stands_out(&self, share: &PathShare) -> bool {
        share.time - share.mean >= (share.mean / 2).max(self.length / 20)
    }

    fn shares_table(&self, first: Column, shares: &[PathShare]) -> Table {
        let row = |share: &PathShare| {
            let name = Cell::Text(share.name.as_deref().unwrap_or(OUTSIDE_PROCEDURES).into());
            let excess = Cell::Duration(share.time - share.mean);
            let cells =
                vec![name, Cell::Duration(share.time), self.part(share.time), Cell::Duration(share.mean), excess];
            Row { remark: self.stands_out(share).then(|| "matters more than its mean".into()), ..cells.into() }
        };
        let mut columns = vec![first];
        columns.extend(time_columns());
        columns.push(Column::new("mean", "Mean on a track", Unit::Duration));
        columns.push(Column::new("excess", "Path less mean", Unit::Duration));
        Table { columns, rows: shares.iter().map(row).collect() }
    }
}

fn time_columns() -> [Column; 2] {
    [Column::new("path", "On the path", Unit::Duration), Column::new("of_path", "Of the path", Unit::Fraction)]
}

impl WhatIf {
    pub fn table(&self) -> Table {
        let times = [self.span, self.span - self.gain, self.gain].map(Cell::Duration);
        let cells: Vec<Cell> =
            [Cell::Text(self.procedure.clone()), Cell::Fraction(self.speedup())].into_iter().chain(times).collect();
        Table {
            columns: vec![
                Column::new("procedure", "Procedure", Unit::Text),
                Column::new("speedup", "Speed-up", Unit::Fraction),
                Column::new("before", "Before", Unit::Duration),
                Column::new("after", "After", Unit::Duration),
                Column::new("gain", "Gain", Unit::Duration),
            ],
            rows: vec![cells.into()],
        }
    }
}

impl StepsReport {
    pub fn table(&self) -> Table {
        let row = |(number, step): (u32, &Step)| {
            let times = [step.range.start, step.range.length(), step.work(), step.waiting].map(Cell::Duration);
            let cells: Vec<Cell> = [Cell::Count(number.into())].into_iter().chain(times).collect();
            Row {
                remark: step.is_outlier.then(|| "slow".into()),
                target: Some(Target::Step(step.range)),
                ..cells.into()
            }
        };
        Table {
            columns: vec![
                Column::new("step", "Step", Unit::Count),
                Column::new("start", "Start", Unit::Instant),
                Column::new("duration", "Duration", Unit::Duration),
                Column::new("work", "Work", Unit::Duration),
                Column::new("waiting", "Waiting", Unit::Duration),
            ],
            rows: self.numbered().map(row).collect(),
        }
    }
}
