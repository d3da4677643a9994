//! HDF's summaries. They have no timeline, but a record of totals for each procedure, object and process.

use super::fields::{PROCESSOR, duration, track_of_process};
use super::hdf;
use crate::sddf::container::{Datum, Descriptor, Place, Record};
use rankline_trace::{Builder, Cell, Nanos, StoredTable, StoredTotal};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The name of each slot in the arrays of times and counts, with its slot in the array of bytes.
const OPERATIONS: [(&str, Option<usize>); 20] = [
    ("nested HDF calls", None),
    ("all MPI-IO", None),
    ("malloc", Some(0)),
    ("all I/O", None),
    ("open", None),
    ("close", None),
    ("read", Some(1)),
    ("write", Some(2)),
    ("asynchronous read", Some(3)),
    ("asynchronous write", Some(4)),
    ("seek", None),
    ("wait", None),
    ("other I/O", None),
    ("MPI-IO read", Some(6)),
    ("MPI-IO collective read", Some(10)),
    ("MPI-IO write", Some(8)),
    ("MPI-IO collective write", Some(12)),
    ("MPI-IO non-blocking read", Some(13)),
    ("MPI-IO non-blocking write", Some(14)),
    ("other MPI-IO", None),
];
/// The fields that count requests by their size, by slot in the array of bytes.
const HISTOGRAMS: [&str; 5] =
    ["Malloc Histogram", "Read Histogram", "Write Histogram", "Aread Histogram", "Awrite Histogram"];
const SIZE_CLASSES: usize = 4;

const MOST_OBJECT_ROWS: usize = 20_000;
// So many characters of a name are kept for the table of objects, in which every row repeats them.
const LONGEST_OBJECT_NAME: usize = 1000;
const LONGEST_PROCEDURE_NAME: usize = 256;

pub(super) enum Meaning {
    ObjectName { id: Place, name: Place },
    Totals(TotalFields),
}

pub(super) struct TotalFields {
    calls: Place,
    inclusive: Place,
    exclusive: Place,
}

impl Meaning {
    pub fn of(descriptor: &Descriptor) -> Option<Self> {
        if descriptor.name == "HDF Name Identifier Record" {
            return Some(Self::ObjectName { id: descriptor.find(&["HDF ID"])?, name: descriptor.find(&["HDF Name"])? });
        }
        if !descriptor.name.starts_with("HDF ") || !descriptor.name.contains("Summary") {
            return None;
        }
        Some(Self::Totals(TotalFields {
            calls: descriptor.find_number(&["N Calls", "Number of Calls"])?,
            inclusive: descriptor.find_number(&["Inclusive Duration"])?,
            exclusive: descriptor.find_number(&["Exclusive Duration"])?,
        }))
    }
}

#[derive(Default)]
pub(super) struct Summaries {
    /// By name.
    procedures: BTreeMap<String, ProcedureSum>,
    object_table: Vec<Vec<Cell>>,
    unlisted_objects: u64,
    /// The rows of the file that is being read. They wait for its end, since names may come after their use.
    object_rows: Vec<ObjectRow>,
    /// The names in that file, by the ids of their objects.
    object_names: FxHashMap<i64, String>,
}

/// One procedure's figures over all objects and processes.
struct ProcedureSum {
    total: StoredTotal,
    /// By slot in [`OPERATIONS`].
    operations: BTreeMap<usize, OperationSum>,
}

struct OperationSum {
    count: u64,
    time: Nanos,
    /// `None` if the file gives none, or if a sum has overflowed in the file.
    bytes: Option<u64>,
    requests_by_size: [u64; SIZE_CLASSES],
}

struct ObjectRow {
    procedure: String,
    process: Option<u64>,
    /// 0 if the calls were on no object.
    id: i64,
    /// Old versions name the object in the record itself.
    own_name: String,
    total: StoredTotal,
}

impl Summaries {
    pub fn take(&mut self, meaning: &Meaning, record: Record<'_>, builder: &mut Builder) -> Option<()> {
        match *meaning {
            Meaning::ObjectName { id, name } => {
                let name = record.values.text(name).chars().take(LONGEST_OBJECT_NAME).collect();
                self.object_names.insert(record.values.integer(id)?, name);
                Some(())
            }
            Meaning::Totals(ref fields) => self.take_totals(fields, record, builder),
        }
    }

    pub fn finish_file(&mut self) {
        let names = std::mem::take(&mut self.object_names);
        self.object_table.extend(self.object_rows.drain(..).map(|row| row.into_cells(&names)));
    }

    pub fn finish(self, builder: &mut Builder) {
        let mut operation_table = Vec::new();
        let mut size_table = Vec::new();
        for (name, sum) in self.procedures {
            builder.stored_totals.push(sum.total);
            for (slot, operation) in sum.operations {
                let (operation_name, _) = OPERATIONS[slot];
                let labels = [Cell::Text(name.clone()), Cell::Text(operation_name.into())];
                let bytes = operation.bytes.map_or(Cell::Empty, Cell::Bytes);
                let figures = [Cell::Count(operation.count), Cell::Duration(operation.time), bytes];
                operation_table.push([&labels[..], &figures].concat());
                if operation.requests_by_size != [0; SIZE_CLASSES] {
                    size_table.push([&labels[..], &operation.requests_by_size.map(Cell::Count)].concat());
                }
            }
        }
        let columns = ["Procedure", "Operation", "Count", "Time", "Size"];
        add_table("I/O and memory by procedure", &columns, operation_table, builder);
        let columns = ["Procedure", "Operation", "Under 4 KiB", "From 4 KiB", "From 64 KiB", "From 256 KiB"];
        add_table("Requests by size", &columns, size_table, builder);
        let columns = ["Procedure", "Object", "Rank", "Calls", "Inclusive", "Exclusive"];
        add_table("Procedures by object and rank", &columns, self.object_table, builder);
        if self.unlisted_objects > 0 {
            builder.remark(format!("Summaries that are counted, but not listed by object: {}", self.unlisted_objects));
        }
    }

    fn take_totals(&mut self, fields: &TotalFields, record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let name = procedure_name(record)?;
        let total = StoredTotal {
            calls: record.values.integer(fields.calls)?.try_into().ok()?,
            inclusive: duration(record.values.real(fields.inclusive)?)?,
            // HDF gets this by subtraction, so it may be a little below zero.
            exclusive: duration(record.values.real(fields.exclusive)?.max(0.0))?,
            procedure: builder.procedure(&name, hdf::GROUP),
        };
        if let Some(processor) = record.descriptor.find(&[PROCESSOR]) {
            track_of_process(record, processor, builder);
        }
        if self.object_table.len() + self.object_rows.len() < MOST_OBJECT_ROWS {
            self.object_rows.push(ObjectRow::new(&name, total, record));
        } else {
            self.unlisted_objects += 1;
        }
        let nothing = StoredTotal { calls: 0, inclusive: 0, exclusive: 0, ..total };
        let sum = self.procedures.entry(name).or_insert(ProcedureSum { total: nothing, operations: BTreeMap::new() });
        sum.add_total(total);
        sum.add_operations(record);
        Some(())
    }
}

/// HDF4 of 1998 has one type of record for all procedures, and so only their numbers.
fn procedure_name(record: Record<'_>) -> Option<String> {
    match record.descriptor.name.strip_prefix("HDF ")?.split_once(" Procedure Summary") {
        Some((name, _)) => Some(name.to_owned()),
        None => Some(format!("HDF Procedure {}", integer(record, "Event Identifier")?)),
    }
}

impl ProcedureSum {
    fn add_total(&mut self, total: StoredTotal) {
        self.total.calls = self.total.calls.saturating_add(total.calls);
        self.total.inclusive = self.total.inclusive.saturating_add(total.inclusive);
        self.total.exclusive = self.total.exclusive.saturating_add(total.exclusive);
    }

    fn add_operations(&mut self, record: Record<'_>) {
        let times_and_counts = array(record, "Times Array").iter().zip(array(record, "Counts Array"));
        for (slot, (time, count)) in times_and_counts.take(OPERATIONS.len()).enumerate() {
            let time = time.real().and_then(duration).unwrap_or(0);
            let count = natural(count).unwrap_or(0);
            if time == 0 && count == 0 {
                continue;
            }
            let nothing = OperationSum { count: 0, time: 0, bytes: Some(0), requests_by_size: [0; SIZE_CLASSES] };
            let sum = self.operations.entry(slot).or_insert(nothing);
            sum.count = sum.count.saturating_add(count);
            sum.time = sum.time.saturating_add(time);
            match OPERATIONS[slot] {
                (_, Some(bytes_slot)) => sum.add_sizes(record, bytes_slot),
                (_, None) => sum.bytes = None,
            }
        }
    }
}

impl OperationSum {
    fn add_sizes(&mut self, record: Record<'_>, slot: usize) {
        let bytes = array(record, "Bytes Array").get(slot).and_then(natural);
        self.bytes = self.bytes.zip(bytes).and_then(|(sum, bytes)| sum.checked_add(bytes));
        let Some(histogram) = HISTOGRAMS.get(slot) else { return };
        for (sum, cell) in self.requests_by_size.iter_mut().zip(array(record, histogram)) {
            *sum = sum.saturating_add(natural(cell).unwrap_or(0));
        }
    }
}

impl ObjectRow {
    fn new(procedure: &str, total: StoredTotal, record: Record<'_>) -> Self {
        let own_name =
            record.descriptor.find(&["HDF Name"]).map(|field| record.values.spell(&record.values.fields[field]));
        Self {
            procedure: procedure.chars().take(LONGEST_PROCEDURE_NAME).collect(),
            process: integer(record, PROCESSOR).and_then(|process| process.try_into().ok()),
            id: integer(record, "HDF ID").unwrap_or(0),
            own_name: own_name.unwrap_or_default(),
            total,
        }
    }

    fn into_cells(self, names: &FxHashMap<i64, String>) -> Vec<Cell> {
        let object = match names.get(&self.id) {
            Some(name) => Cell::Text(name.clone()),
            None if !self.own_name.is_empty() => Cell::Text(self.own_name),
            None if self.id != 0 => Cell::Text(format!("object {}", self.id)),
            None => Cell::Empty,
        };
        vec![
            Cell::Text(self.procedure),
            object,
            self.process.map_or(Cell::Empty, Cell::Count),
            Cell::Count(self.total.calls),
            Cell::Duration(self.total.inclusive),
            Cell::Duration(self.total.exclusive),
        ]
    }
}

fn integer(record: Record<'_>, field: &str) -> Option<i64> {
    record.values.integer(record.descriptor.find(&[field])?)
}

/// Empty if the record has no such array.
fn array<'a>(record: Record<'a>, field: &str) -> &'a [Datum] {
    record.descriptor.find(&[field]).map_or(&[], |field| record.values.array(field))
}

fn natural(cell: &Datum) -> Option<u64> {
    cell.integer()?.try_into().ok()
}

/// A table without rows is left out.
fn add_table(title: &str, columns: &[&str], rows: Vec<Vec<Cell>>, builder: &mut Builder) {
    if !rows.is_empty() {
        let columns = columns.iter().map(|&column| column.into()).collect();
        builder.about.tables.push(StoredTable { title: title.into(), columns, rows });
    }
}
