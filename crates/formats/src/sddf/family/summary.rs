//! HDF's summaries: no timeline, but a record of totals for each procedure, object and process.

use super::{PROCESSOR, duration, hdf};
use crate::sddf::container::{Datum, Descriptor, Record};
use rankline_trace::{Builder, Cell, Nanos, StoredTable, StoredTotal};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The slots of the arrays of times and counts, each with its slot in the array of bytes.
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
/// By slot in the array of bytes.
const HISTOGRAMS: [&str; 5] =
    ["Malloc Histogram", "Read Histogram", "Write Histogram", "Aread Histogram", "Awrite Histogram"];
const MOST_OBJECT_ROWS: usize = 20_000;

/// The numbers are places of fields.
pub(super) enum Meaning {
    ObjectName { id: usize, name: usize },
    Totals { calls: usize, inclusive: usize, exclusive: usize },
}

impl Meaning {
    pub fn of(descriptor: &Descriptor) -> Option<Self> {
        if descriptor.name == "HDF Name Identifier Record" {
            return Some(Self::ObjectName { id: descriptor.find(&["HDF ID"])?, name: descriptor.find(&["HDF Name"])? });
        }
        descriptor.name.strip_prefix("HDF ").filter(|name| name.contains("Summary"))?;
        Some(Self::Totals {
            calls: descriptor.find_number(&["N Calls", "Number of Calls"])?,
            inclusive: descriptor.find_number(&["Inclusive Duration"])?,
            exclusive: descriptor.find_number(&["Exclusive Duration"])?,
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Operation {
    count: u64,
    time: Nanos,
    /// `None` once a sum has overflowed in the file, or where the file has none.
    bytes: Option<u64>,
    sizes: [u64; 4],
}

struct ObjectRow {
    procedure: String,
    process: Option<i64>,
    id: i64,
    name: String,
    total: StoredTotal,
}

#[derive(Default)]
pub(super) struct Summaries {
    procedures: BTreeMap<String, (StoredTotal, BTreeMap<usize, Operation>)>,
    objects: Vec<Vec<Cell>>,
    unlisted_objects: u64,
    /// Of the file that is being read, whose names may come after their use.
    rows: Vec<ObjectRow>,
    names: FxHashMap<i64, String>,
}

impl Summaries {
    pub fn take(&mut self, meaning: &Meaning, record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let Record { descriptor, values, .. } = record;
        let (calls, inclusive, exclusive) = match *meaning {
            Meaning::ObjectName { id, name } => {
                self.names.insert(values.integer(id)?, values.text(name).chars().take(1000).collect());
                return Some(());
            }
            Meaning::Totals { calls, inclusive, exclusive } => (calls, inclusive, exclusive),
        };
        let integer = |name: &str| values.integer(descriptor.find(&[name])?);
        let name = match descriptor.name["HDF ".len()..].split_once(" Procedure Summary") {
            Some((name, _)) => name.to_owned(),
            None => format!("HDF Procedure {}", integer("Event Identifier")?),
        };
        let total = StoredTotal {
            calls: values.integer(calls)?.try_into().ok()?,
            inclusive: duration(values.real(inclusive)?)?,
            // HDF gets this by subtraction, so it may be a little below zero.
            exclusive: duration(values.real(exclusive)?.max(0.0))?,
            procedure: builder.procedure(&name, hdf::GROUP),
        };
        descriptor.find(&[PROCESSOR]).and_then(|processor| hdf::track(record, processor, builder));
        let nothing = StoredTotal { calls: 0, inclusive: 0, exclusive: 0, ..total };
        let (sum, operations) = self.procedures.entry(name.clone()).or_insert((nothing, BTreeMap::new()));
        sum.calls = sum.calls.saturating_add(total.calls);
        sum.inclusive = sum.inclusive.saturating_add(total.inclusive);
        sum.exclusive = sum.exclusive.saturating_add(total.exclusive);
        add_operations(record, operations);
        if self.objects.len() + self.rows.len() == MOST_OBJECT_ROWS {
            self.unlisted_objects += 1;
        } else {
            let object =
                descriptor.find(&["HDF Name"]).map(|field| values.spell(&values.fields[field])).unwrap_or_default();
            let (procedure, id) = (name.chars().take(256).collect(), integer("HDF ID").unwrap_or(0));
            self.rows.push(ObjectRow { procedure, process: integer(PROCESSOR), id, name: object, total });
        }
        Some(())
    }

    pub fn finish_file(&mut self) {
        let names = std::mem::take(&mut self.names);
        self.objects.extend(self.rows.drain(..).map(|ObjectRow { procedure, process, id, name, total }| {
            let object = match names.get(&id) {
                Some(name) => Cell::Text(name.clone()),
                None if !name.is_empty() => Cell::Text(name),
                None if id != 0 => Cell::Text(format!("object {id}")),
                None => Cell::Empty,
            };
            let process = process.and_then(|process| process.try_into().ok()).map_or(Cell::Empty, Cell::Count);
            let times = [total.inclusive, total.exclusive].map(Cell::Duration);
            [Cell::Text(procedure), object, process, Cell::Count(total.calls)].into_iter().chain(times).collect()
        }));
    }

    pub fn finish(self, builder: &mut Builder) {
        let (mut operations, mut sizes) = (Vec::new(), Vec::new());
        for (name, (total, used)) in self.procedures {
            builder.stored_totals.push(total);
            for (slot, operation) in used {
                let labels = [name.as_str(), OPERATIONS[slot].0].map(|label| Cell::Text(label.into()));
                let bytes = operation.bytes.map_or(Cell::Empty, Cell::Bytes);
                operations.push(
                    [&labels[..], &[Cell::Count(operation.count), Cell::Duration(operation.time), bytes]].concat(),
                );
                sizes.extend(
                    (operation.sizes != [0; 4]).then(|| [&labels[..], &operation.sizes.map(Cell::Count)].concat()),
                );
            }
        }
        let tables: [(_, &[&str], _); 3] = [
            ("I/O and memory by procedure", &["Procedure", "Operation", "Count", "Time", "Size"], operations),
            (
                "Requests by size",
                &["Procedure", "Operation", "Under 4 KiB", "From 4 KiB", "From 64 KiB", "From 256 KiB"],
                sizes,
            ),
            (
                "Procedures by object and rank",
                &["Procedure", "Object", "Rank", "Calls", "Inclusive", "Exclusive"],
                self.objects,
            ),
        ];
        for (title, columns, rows) in tables.into_iter().filter(|(.., rows)| !rows.is_empty()) {
            let columns = columns.iter().map(|&column| column.into()).collect();
            builder.about.tables.push(StoredTable { title: title.into(), columns, rows });
        }
        if self.unlisted_objects > 0 {
            builder.warn(format!("Summaries that are counted, but not listed by object: {}", self.unlisted_objects));
        }
    }
}

fn add_operations(Record { descriptor, values, .. }: Record<'_>, operations: &mut BTreeMap<usize, Operation>) {
    let array = |name: &str| descriptor.find(&[name]).map_or(&[][..], |field| values.array(field));
    let natural = |cell: &Datum| cell.integer().and_then(|value| u64::try_from(value).ok());
    let (times, counts, bytes) = (array("Times Array"), array("Counts Array"), array("Bytes Array"));
    for (slot, ((time, count), (_, bytes_slot))) in times.iter().zip(counts).zip(OPERATIONS).enumerate() {
        let (time, count) = (time.real().and_then(duration).unwrap_or(0), natural(count).unwrap_or(0));
        if (time, count) == (0, 0) {
            continue;
        }
        let sum = operations.entry(slot).or_insert(Operation { bytes: Some(0), ..Operation::default() });
        (sum.count, sum.time) = (sum.count.saturating_add(count), sum.time.saturating_add(time));
        sum.bytes = bytes_slot.and_then(|slot| sum.bytes?.checked_add(natural(bytes.get(slot)?)?));
        let histogram = bytes_slot.and_then(|slot| HISTOGRAMS.get(slot)).map_or(&[][..], |name| array(name));
        sum.sizes
            .iter_mut()
            .zip(histogram)
            .for_each(|(sum, cell)| *sum = sum.saturating_add(natural(cell).unwrap_or(0)));
    }
}
