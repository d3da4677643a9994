//! Any of the page's tables, in a terminal or as JSON.

use crate::terminal::write_columns;
use rankline_protocol::table::{Row, Table, Unit};
use rankline_trace::{Cell, seconds};
use serde_json::{Map, Value, json};
use std::io::{self, Write};

/// Deeper branches are indented no further.
const DEEPEST_INDENT: u32 = 40;

/// The procedure, which may have a name of any length, comes last so that it never shifts the figures.
pub fn write_grid(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let mut places: Vec<usize> = (0..table.columns.len()).filter(|&place| !table.columns[place].only_in_csv).collect();
    places.sort_by_key(|&place| table.columns[place].id == "procedure");
    let line = |row: &Row| {
        let mut cells: Vec<String> = places.iter().map(|&place| table.columns[place].show(&row.cells[place])).collect();
        if let Some(last) = cells.last_mut() {
            let indent = "  ".repeat(row.branch.map_or(0, |branch| branch.depth.min(DEEPEST_INDENT)) as usize);
            let remark = row.remark.as_ref().map(|remark| format!("  ({remark})")).unwrap_or_default();
            *last = format!("{indent}{last}{remark}");
        }
        cells
    };
    let mut lines = vec![places.iter().map(|&place| table.columns[place].title.clone()).collect::<Vec<_>>()];
    lines.extend(table.rows.iter().map(line));
    if places.last().is_some_and(|&last| table.columns[last].unit != Unit::Text) {
        // An empty last column has the figures before it aligned too.
        for line in &mut lines {
            line.push(String::new());
        }
    }
    write_columns(out, &lines)
}

/// An object for each row, whose keys are the headers of the table's CSV.
pub fn rows_json(table: &Table) -> Value {
    let value = |cell: &Cell| match *cell {
        Cell::Empty => Value::Null,
        Cell::Text(ref text) => json!(text),
        Cell::Count(number) | Cell::Bytes(number) => json!(number),
        Cell::Duration(time) => json!(seconds(time)),
        Cell::Fraction(fraction) => json!(fraction),
    };
    let keys: Vec<String> = table.columns.iter().map(|column| column.key()).collect();
    let object = |row: &Row| keys.iter().cloned().zip(row.cells.iter().map(value)).collect::<Map<_, _>>();
    table.rows.iter().map(object).collect()
}
