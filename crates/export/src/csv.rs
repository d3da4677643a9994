//! Any table as CSV: plain numbers, times in seconds, and text that a spreadsheet will not run.

use rankline_protocol::table::Column;
use rankline_trace::{Cell, Pace, RawRecord, RecordType, seconds};
use std::io::{self, Write};
use std::iter::repeat;

/// The cost of one row, in the units of [`Pace`].
const ROW_COST: usize = 128;

pub async fn write_csv(
    out: &mut dyn Write,
    columns: &[Column],
    rows: impl ExactSizeIterator<Item = Vec<Cell>>,
    pace: &Pace,
) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let count = rows.len();
    out.write_record(columns.iter().map(|column| as_text(column.key()))).map_err(cause)?;
    for (done, cells) in rows.enumerate() {
        out.write_record(cells.into_iter().map(field)).map_err(cause)?;
        pace.spend(ROW_COST, || done as f32 / count as f32).await;
    }
    out.flush()
}

/// A file's own records as CSV. Those of one type have a column for each field, and mixed ones a row for each field.
pub struct RecordsCsv<'a> {
    out: csv::Writer<&'a mut dyn Write>,
    types: &'a [RecordType],
    only: Option<&'a RecordType>,
}

impl<'a> RecordsCsv<'a> {
    pub fn new(out: &'a mut dyn Write, types: &'a [RecordType], only: Option<&'a RecordType>) -> io::Result<Self> {
        let mut out = csv::WriterBuilder::new().flexible(true).from_writer(out);
        let heads: Vec<String> = match only {
            Some(kind) => kind.fields.iter().map(|field| as_text(field.name.clone())).collect(),
            None => ["type", "field", "value"].map(String::from).into(),
        };
        out.write_record(std::iter::once("byte".to_owned()).chain(heads)).map_err(cause)?;
        Ok(Self { out, types, only })
    }

    pub fn write(&mut self, record: &RawRecord) -> io::Result<()> {
        let offset = record.offset.to_string();
        let values = record
            .values
            .iter()
            .map(|value| if value.parse::<f64>().is_ok() { value.clone() } else { as_text(value.clone()) });
        let Some(kind) = self.types.get(record.kind as usize).filter(|_| self.only.is_none()) else {
            return self.out.write_record(std::iter::once(offset).chain(values)).map_err(cause);
        };
        // A record may have more values than its type has fields. One that has none still gets a row.
        let names = kind.fields.iter().map(|field| as_text(field.name.clone())).chain(repeat(String::new()));
        for (name, value) in names.zip(values.chain(record.values.is_empty().then(String::new))) {
            self.out.write_record([offset.clone(), as_text(kind.name.clone()), name, value]).map_err(cause)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Keeps the kind of an error, so that a closed pipe can be told from a full disk.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        _ => io::ErrorKind::InvalidInput.into(),
    }
}

fn field(cell: Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) => as_text(text),
        Cell::Count(number) | Cell::Bytes(number) => number.to_string(),
        Cell::Duration(time) => seconds(time).to_string(),
        Cell::Fraction(fraction) => fraction.to_string(),
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rankline_protocol::table::Unit;
    use rankline_trace::RecordField;

    fn csv(columns: &[Column], rows: Vec<Vec<Cell>>) -> String {
        let mut out = Vec::new();
        pollster::block_on(write_csv(&mut out, columns, rows.into_iter(), &Pace::default())).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn figures_are_plain_and_headers_give_their_unit() {
        let units = [("In flight", Unit::Duration), ("Size", Unit::Bytes), ("Share", Unit::Fraction)];
        let rows = vec![
            vec![Cell::Duration(1), Cell::Bytes(2048), Cell::Fraction(0.25)],
            vec![Cell::Duration(-1_234_567_891), Cell::Empty, Cell::Empty],
        ];
        let text = csv(&units.map(|(title, unit)| Column::new(title, title, unit)), rows);
        assert_eq!(text, "in_flight_s,size_bytes,share\n0.000000001,2048,0.25\n-1.234567891,,\n");
    }

    #[test]
    fn mixed_records_keep_surplus_values_and_records_without_any() {
        let field = |name: &str| RecordField { name: name.into(), kind: "int".into(), description: String::new() };
        let kind = |name: &str, fields| RecordType { name: name.into(), description: String::new(), fields, count: 1 };
        let types = [kind("tick", vec![field("time")]), kind("mark", Vec::new())];
        let mut out = Vec::new();
        let mut csv = RecordsCsv::new(&mut out, &types, None).unwrap();
        csv.write(&RawRecord { offset: 10, kind: 0, values: vec!["1".into(), "2".into()] }).unwrap();
        csv.write(&RawRecord { offset: 20, kind: 1, values: Vec::new() }).unwrap();
        csv.finish().unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "byte,type,field,value\n10,tick,time,1\n10,tick,,2\n20,mark,,\n");
    }

    #[test]
    fn a_name_that_looks_like_a_formula_stays_text() {
        let names = ["=1+1", "+a", "-a", "@a", "\ta", "\ra", "f(a, \"b\")", "a=b"];
        let text =
            csv(&[Column::new("=Name", "=Name", Unit::Text)], names.map(|name| vec![Cell::Text(name.into())]).into());
        assert_eq!(text, "'=name\n'=1+1\n'+a\n'-a\n'@a\n'\ta\n\"'\ra\"\n\"f(a, \"\"b\"\")\"\na=b\n");
    }
}
