//! A table whose cells are made only when they are asked for, so that 50,000 long names cost nothing until shown.

use crate::sort_key::SortKey;
use rankline_protocol::questions::TableWindow;
use rankline_protocol::table::{Arrangement, Column, Row, Sort, Table, Unit};
use rankline_protocol::{Colouring, names};
use rankline_trace::{Cell, Trace};
use std::ops::Range;

/// The figures from which one row of a table is made.
pub(crate) trait Entry: Sized + 'static {
    const FIELDS: &'static [Field<Self>];
    /// The id of the column by which rows fall unless the user chooses another. Without one they stay as they come.
    const FALLS_BY: Option<&'static str>;

    /// The row's colour, remark and target. Its cells are left empty.
    fn decoration(&self, trace: &Trace, colouring: &Colouring) -> Row;
}

type CellOf<E> = fn(&Trace, &E) -> Cell;

/// A [`Column`], and how its cell is made from an entry.
pub(crate) struct Field<E> {
    id: &'static str,
    title: &'static str,
    unit: Unit,
    meaning: &'static str,
    only_in_csv: bool,
    cell: CellOf<E>,
    csv_cell: CellOf<E>,
}

impl<E> Field<E> {
    pub const fn new(id: &'static str, title: &'static str, unit: Unit, cell: CellOf<E>) -> Self {
        Self { id, title, unit, meaning: "", only_in_csv: false, cell, csv_cell: cell }
    }

    pub const fn meaning(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub const fn only_in_csv(self) -> Self {
        Self { only_in_csv: true, ..self }
    }

    /// Gives the column another figure in CSV than on the page.
    pub const fn in_csv(self, csv_cell: CellOf<E>) -> Self {
        Self { csv_cell, ..self }
    }

    fn column(&self) -> Column {
        Column {
            meaning: self.meaning.into(),
            only_in_csv: self.only_in_csv,
            ..Column::new(self.id, self.title, self.unit)
        }
    }
}

/// The rows of a table before they are sorted and filtered.
trait Rows {
    fn shown(&self, place: usize, trace: &Trace, colouring: &Colouring) -> Row;

    fn csv_cells(&self, place: usize, trace: &Trace) -> Vec<Cell>;
}

struct Entries<E>(Vec<E>);

impl<E: Entry> Rows for Entries<E> {
    fn shown(&self, place: usize, trace: &Trace, colouring: &Colouring) -> Row {
        let entry = &self.0[place];
        let cells = E::FIELDS.iter().map(|field| (field.cell)(trace, entry)).collect();
        Row { cells, ..entry.decoration(trace, colouring) }
    }

    fn csv_cells(&self, place: usize, trace: &Trace) -> Vec<Cell> {
        E::FIELDS.iter().map(|field| (field.csv_cell)(trace, &self.0[place])).collect()
    }
}

impl Rows for Vec<Row> {
    fn shown(&self, place: usize, _: &Trace, _: &Colouring) -> Row {
        self[place].clone()
    }

    fn csv_cells(&self, place: usize, _: &Trace) -> Vec<Cell> {
        self[place].cells.clone()
    }
}

/// A table's columns, and the order that is in force among them.
pub(crate) struct Header {
    columns: Vec<Column>,
    sort: Option<SortedColumn>,
}

#[derive(Clone, Copy)]
struct SortedColumn {
    place: usize,
    descending: bool,
}

impl Header {
    pub fn of<E: Entry>(arrangement: &Arrangement) -> Self {
        Self::new(E::FIELDS.iter().map(Field::column).collect(), arrangement, E::FALLS_BY)
    }

    fn new(columns: Vec<Column>, arrangement: &Arrangement, falls_by: Option<&str>) -> Self {
        let by = |id: &str, descending: bool| {
            columns.iter().position(|column| column.id == id).map(|place| SortedColumn { place, descending })
        };
        let chosen = arrangement.sort.as_ref().and_then(|sort| by(&sort.column, sort.descending));
        Self { sort: chosen.or_else(|| by(falls_by?, true)), columns }
    }

    /// The places of the entries that pass a filter, in order.
    pub fn order<E: Entry>(&self, trace: &Trace, entries: &[E], filter: &str) -> Vec<usize> {
        self.arrange(entries.len(), filter, &|row, column| (E::FIELDS[column].cell)(trace, &entries[row]))
    }

    /// `cell` is given the places of a row and of a column.
    fn arrange(&self, row_count: usize, filter: &str, cell: &dyn Fn(usize, usize) -> Cell) -> Vec<usize> {
        let filter = filter.trim().to_lowercase();
        let text_columns = (0..self.columns.len()).filter(|&column| self.columns[column].unit == Unit::Text);
        let holds_filter = |cell: Cell| matches!(cell, Cell::Text(text) if names::contains(&text, &filter));
        let passes = |row| filter.is_empty() || text_columns.clone().any(|column| holds_filter(cell(row, column)));
        let rows = (0..row_count).filter(|&row| passes(row));

        let Some(sort) = self.sort else { return rows.collect() };
        let mut keyed: Vec<_> = rows.map(|row| (SortKey::of(cell(row, sort.place)), row)).collect();
        keyed.sort_by(|(one, _), (other, _)| {
            let empty_last = one.is_none().cmp(&other.is_none());
            empty_last.then_with(|| if sort.descending { other.cmp(one) } else { one.cmp(other) })
        });
        keyed.into_iter().map(|(_, row)| row).collect()
    }
}

/// A sorted and filtered table. Its methods must be given the trace from which it was made.
pub struct Listing {
    header: Header,
    /// The places of the rows that are listed, from top to bottom.
    order: Vec<usize>,
    rows: Box<dyn Rows>,
}

impl Listing {
    pub(crate) fn new<E: Entry>(trace: &Trace, entries: Vec<E>, arrangement: &Arrangement) -> Self {
        let header = Header::of::<E>(arrangement);
        let order = header.order(trace, &entries, &arrangement.filter);
        Self { header, order, rows: Box::new(Entries(entries)) }
    }

    /// Lists entries that are in their order already.
    pub(crate) fn in_order<E: Entry>(entries: Vec<E>, header: Header) -> Self {
        Self { header, order: (0..entries.len()).collect(), rows: Box::new(Entries(entries)) }
    }

    /// Arranges a table that was made elsewhere. A tree must come arranged, since only its maker knows its branches.
    pub(crate) fn given(Table { columns, mut rows }: Table, arrangement: &Arrangement) -> Self {
        for row in &mut rows {
            row.cells.resize(columns.len(), Cell::Empty);
        }
        let header = Header::new(columns, arrangement, None);
        let order = if rows.iter().any(|row| row.branch.is_some()) {
            (0..rows.len()).collect()
        } else {
            header.arrange(rows.len(), &arrangement.filter, &|row, column| rows[row].cells[column].clone())
        };
        Self { header, order, rows: Box::new(rows) }
    }

    pub fn columns(&self) -> &[Column] {
        &self.header.columns
    }

    /// The cells of every row, as CSV has them.
    pub fn cells(&self, trace: &Trace) -> impl ExactSizeIterator<Item = Vec<Cell>> {
        self.order.iter().map(|&row| self.rows.csv_cells(row, trace))
    }

    /// Some rows as the page shows them. A window that reaches past the last row is moved back.
    pub fn window(&self, trace: &Trace, colouring: &Colouring, wanted: Range<usize>) -> TableWindow {
        let columns = self.columns().to_vec();
        let count = self.order.len();
        let first = wanted.start.min(count.saturating_sub(wanted.len()));
        let rows = self.order[first..].iter().take(wanted.len()).map(|&row| self.rows.shown(row, trace, colouring));
        let sort = self.header.sort.map(|by| Sort { column: columns[by.place].id.clone(), descending: by.descending });
        TableWindow { columns, sort, count, first, rows: rows.collect() }
    }
}

/// The cell for `part` of `whole`. It is empty if the whole is nothing.
pub(crate) fn fraction(part: f64, whole: f64) -> Cell {
    if whole > 0.0 { Cell::Fraction(part / whole) } else { Cell::Empty }
}
