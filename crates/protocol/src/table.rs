//! What all tables share, so that one component shows them and one function writes them as CSV.

use crate::{Focus, units};
use rankline_trace::{Cell, Nanos, Rgb, StoredTable, TimeRange, TrackKey};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Links name the sort column by it and CSV headers are made from it, so it must never change.
    pub id: String,
    pub title: String,
    pub unit: Unit,
    /// For a tooltip, where the title does not say it all.
    pub meaning: String,
    /// The page shows this some other way, by a row's remark or indentation.
    pub only_in_csv: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Text,
    Count,
    Bytes,
    Duration,
    /// A point in time, held in a [`Cell::Duration`].
    Instant,
    /// A change of a duration, held in a [`Cell::Duration`] and shown with its sign.
    Difference,
    Fraction,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// A swatch before the first cell.
    pub colour: Option<Rgb>,
    /// A few words after the first cell.
    pub remark: Option<String>,
    pub target: Option<Target>,
    pub branch: Option<Branch>,
    /// In the procedure table, the inclusive time with recursive calls counted at every level. Scripts read it.
    pub inclusive_at_every_level: Option<Nanos>,
}

/// Where a click on a row leads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Focus(Focus),
    /// A call of the trace itself, not of an aspect, and a range around it to show.
    Scene(Focus, TimeRange),
    /// The same for a call that waits, which is shown together with the track and the call that were slow.
    Delay {
        call: Focus,
        scene: TimeRange,
        tracks: [TrackKey; 2],
        slow_call: Option<Focus>,
    },
    Time(Nanos),
    /// One of the run's steps, which is then selected.
    Step(TimeRange),
    /// The arrows from one range of processes to another.
    Arrows((u32, u32), (u32, u32)),
    Procedure(String),
    Group(String),
}

/// A row's place in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    /// See [`Branch::key`].
    pub key: u32,
    pub depth: u32,
    /// `None` for a leaf.
    pub is_open: Option<bool>,
}

/// The order and choice of a table's rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    /// `None` for the table's own order.
    pub sort: Option<Sort>,
    /// Keeps the rows that have this in a text column, in any letter case.
    pub filter: String,
    /// The [branches](Branch::key) that the user has opened (`true`) or closed.
    pub branches: Vec<(u32, bool)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sort {
    /// The [id](Column::id) of the column.
    pub column: String,
    pub descending: bool,
}

impl Column {
    pub fn new(id: &str, title: &str, unit: Unit) -> Self {
        Self { id: id.into(), title: title.into(), unit, meaning: String::new(), only_in_csv: false }
    }

    /// The name by which scripts know it, in CSV and JSON. That ends in its unit.
    pub fn key(&self) -> String {
        let name = self.id.to_lowercase().replace(' ', "_");
        match self.unit {
            Unit::Duration | Unit::Instant | Unit::Difference => name + "_s",
            Unit::Bytes if !name.contains("bytes") => name + "_bytes",
            _ => name,
        }
    }

    /// A cell of this column as people read it.
    pub fn show(&self, cell: &Cell) -> String {
        match *cell {
            Cell::Empty if self.unit == Unit::Text => String::new(),
            Cell::Empty => "–".into(),
            Cell::Text(ref text) => text.clone(),
            Cell::Count(count) => units::count(count),
            Cell::Bytes(size) => units::bytes(size),
            Cell::Duration(time) if self.unit == Unit::Instant => units::exact_instant(time),
            Cell::Duration(time) if self.unit == Unit::Difference && time > 0 => format!("+{}", units::duration(time)),
            Cell::Duration(time) => units::duration(time),
            Cell::Fraction(fraction) => units::percent(fraction),
        }
    }
}

impl From<Vec<Cell>> for Row {
    fn from(cells: Vec<Cell>) -> Self {
        Self { cells, ..Self::default() }
    }
}

impl From<&StoredTable> for Table {
    fn from(stored: &StoredTable) -> Self {
        let column = |(index, title): (usize, &String)| {
            let unit = stored.rows.iter().find_map(|row| match row.get(index)? {
                Cell::Empty => None,
                Cell::Text(_) => Some(Unit::Text),
                Cell::Count(_) => Some(Unit::Count),
                Cell::Bytes(_) => Some(Unit::Bytes),
                Cell::Duration(_) => Some(Unit::Duration),
                Cell::Fraction(_) => Some(Unit::Fraction),
            });
            Column::new(title, title, unit.unwrap_or(Unit::Text))
        };
        let rows = stored.rows.iter().cloned().map(Row::from).collect();
        Self { columns: stored.columns.iter().enumerate().map(column).collect(), rows }
    }
}

impl Branch {
    /// Names a branch by the procedures that lead to it, in four bytes at any depth. A root's parent is 0.
    pub fn key(parent: u32, procedure: &str) -> u32 {
        let mut names = crc32fast::Hasher::new_with_initial(parent);
        names.update(procedure.as_bytes());
        names.update(b"\n");
        names.finalize()
    }
}

impl Arrangement {
    /// Turns the order round if the table is `sorted` by this column. Else figures fall and the rest rise.
    pub fn sort_by(&mut self, column: &Column, sorted: Option<&Sort>) {
        let again = sorted.filter(|sort| sort.column == column.id);
        let descending = again.map_or(!matches!(column.unit, Unit::Text | Unit::Instant), |sort| !sort.descending);
        self.sort = Some(Sort { column: column.id.clone(), descending });
    }

    pub fn set_open(&mut self, key: u32, is_open: bool) {
        self.branches.retain(|&(other, _)| other != key);
        self.branches.push((key, is_open));
    }
}
