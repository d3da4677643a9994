//! A table whose cells are made only when they are asked for, so that 50,000 long names cost nothing until shown.

use rankline_protocol::Colouring;
use rankline_protocol::questions::TableWindow;
use rankline_protocol::table::{Arrangement, Column, Row, Sort, Table, Unit};
use rankline_trace::{Cell, Trace};
use std::ops::Range;

/// Text is sorted by this much of its start, since every row may hold the same very long name.
const KEY_BYTES: usize = 1024;

/// The figures of one row.
pub(crate) trait Line: Sized + 'static {
    const FIELDS: &'static [Field<Self>];
    /// Unless the user chooses, rows fall by this column; without one they stay as they come.
    const FALLS_BY: Option<&'static str>;

    /// The row without its cells.
    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row;
}

pub(crate) struct Field<L> {
    title: &'static str,
    unit: Unit,
    meaning: &'static str,
    only_in_csv: bool,
    cell: fn(&Trace, &L) -> Cell,
}

impl<L> Field<L> {
    pub const fn new(title: &'static str, unit: Unit, cell: fn(&Trace, &L) -> Cell) -> Self {
        Self { title, unit, meaning: "", only_in_csv: false, cell }
    }

    pub const fn meaning(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub const fn only_in_csv(self) -> Self {
        Self { only_in_csv: true, ..self }
    }
}

/// Without a colouring, only the cells are needed.
type RowAt = dyn Fn(&Trace, Option<&Colouring>, usize) -> Row;

pub struct Listing {
    layout: Layout,
    order: Vec<usize>,
    row: Box<RowAt>,
}

/// Columns, and the order that is in force among them.
pub(crate) struct Layout {
    columns: Vec<Column>,
    /// A column, and whether it falls.
    sort: Option<(usize, bool)>,
}

impl Layout {
    pub fn of<L: Line>(arrangement: &Arrangement) -> Self {
        let column = |field: &Field<L>| Column {
            title: field.title.into(),
            unit: field.unit,
            meaning: field.meaning.into(),
            only_in_csv: field.only_in_csv,
        };
        Self::new(L::FIELDS.iter().map(column).collect(), arrangement, L::FALLS_BY)
    }

    fn new(columns: Vec<Column>, arrangement: &Arrangement, falls_by: Option<&str>) -> Self {
        let find = |title: &str| columns.iter().position(|column| column.title == title);
        let chosen = arrangement.sort.as_ref().and_then(|sort| Some((find(&sort.column)?, sort.descending)));
        Self { sort: chosen.or_else(|| Some((find(falls_by?)?, true))), columns }
    }

    /// The places of the lines that pass a filter, in order.
    pub fn order<L: Line>(&self, trace: &Trace, lines: &[L], filter: &str) -> Vec<usize> {
        self.arrange(lines.len(), filter, &|row, column| (L::FIELDS[column].cell)(trace, &lines[row]))
    }

    fn arrange(&self, count: usize, filter: &str, cell: &dyn Fn(usize, usize) -> Cell) -> Vec<usize> {
        let filter = filter.trim().to_lowercase();
        let texts = (0..self.columns.len()).filter(|&column| self.columns[column].unit == Unit::Text);
        let holds = |cell: Cell| matches!(cell, Cell::Text(text) if text.to_lowercase().contains(&filter));
        let rows = (0..count).filter(|&row| filter.is_empty() || texts.clone().any(|column| holds(cell(row, column))));
        let Some((column, descending)) = self.sort else { return rows.collect() };
        let mut keyed: Vec<(Option<Key>, usize)> = rows.map(|row| (Key::of(cell(row, column)), row)).collect();
        keyed.sort_by(|(one, first), (other, second)| {
            let by_key = if descending { other.cmp(one) } else { one.cmp(other) };
            one.is_none().cmp(&other.is_none()).then(by_key).then(first.cmp(second))
        });
        keyed.into_iter().map(|(_, row)| row).collect()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(i64),
    Text(Vec<u8>),
}

impl Key {
    fn of(cell: Cell) -> Option<Self> {
        Some(match cell {
            Cell::Empty => return None,
            Cell::Count(number) | Cell::Bytes(number) => Self::Number(number.try_into().unwrap_or(i64::MAX)),
            Cell::Duration(time) => Self::Number(time),
            Cell::Fraction(fraction) => Self::Number((fraction * 1e12) as i64),
            Cell::Text(text) => {
                // Digits go behind their count, which puts `rank 2` before `rank 10`.
                let text = &text.as_bytes()[..text.len().min(KEY_BYTES)];
                let mut key = Vec::with_capacity(text.len() + 2);
                for run in text.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
                    if run[0].is_ascii_digit() {
                        key.extend([b'0', run.len().min(255) as u8]);
                    }
                    key.extend_from_slice(run);
                }
                key.make_ascii_lowercase();
                Self::Text(key)
            }
        })
    }
}

impl Listing {
    pub(crate) fn new<L: Line>(trace: &Trace, lines: Vec<L>, arrangement: &Arrangement) -> Self {
        let layout = Layout::of::<L>(arrangement);
        let order = layout.order(trace, &lines, &arrangement.filter);
        Self { order, ..Self::in_order(lines, layout) }
    }

    pub(crate) fn in_order<L: Line>(lines: Vec<L>, layout: Layout) -> Self {
        let order = (0..lines.len()).collect();
        let row = move |trace: &Trace, colouring: Option<&Colouring>, row: usize| Row {
            cells: L::FIELDS.iter().map(|field| (field.cell)(trace, &lines[row])).collect(),
            ..colouring.map(|colouring| lines[row].marks(trace, colouring)).unwrap_or_default()
        };
        Self { layout, order, row: Box::new(row) }
    }

    pub(crate) fn given(Table { columns, mut rows }: Table, arrangement: &Arrangement) -> Self {
        rows.iter_mut().for_each(|row| row.cells.resize(columns.len(), Cell::Empty));
        let layout = Layout::new(columns, arrangement, None);
        let order = layout.arrange(rows.len(), &arrangement.filter, &|row, column| rows[row].cells[column].clone());
        Self { layout, order, row: Box::new(move |_, _, row| rows[row].clone()) }
    }

    pub fn columns(&self) -> &[Column] {
        &self.layout.columns
    }

    /// Every row's cells. `trace` must be the one that was listed, here and for a window.
    pub fn cells(&self, trace: &Trace) -> impl ExactSizeIterator<Item = Vec<Cell>> {
        self.order.iter().map(|&row| (self.row)(trace, None, row).cells)
    }

    pub fn window(&self, trace: &Trace, colouring: &Colouring, wanted: Range<usize>) -> TableWindow {
        let (columns, count) = (self.columns().to_vec(), self.order.len());
        let first = wanted.start.min(count.saturating_sub(wanted.len()));
        let rows = self.order[first..].iter().take(wanted.len()).map(|&row| (self.row)(trace, Some(colouring), row));
        let sort = |(column, descending): (usize, bool)| Sort { column: columns[column].title.clone(), descending };
        TableWindow { sort: self.layout.sort.map(sort), columns, count, first, rows: rows.collect() }
    }
}

/// `part` of `whole`; empty if that is nothing.
pub(crate) fn fraction(part: f64, whole: f64) -> Cell {
    if whole > 0.0 { Cell::Fraction(part / whole) } else { Cell::Empty }
}
