//! Paje as SimGrid writes it for MPI, with the sizes of messages.

use crate::Create;
use crate::script::{Event, Kind, PROCEDURES, Script};
use std::io::{self, Write};

/// The id, the kind and the fields of each record.
const RECORDS: [(u8, &str, &str); 10] = [
    (0, "DefineContainerType", "Alias Type Name"),
    (2, "DefineStateType", "Alias Type Name"),
    (4, "DefineLinkType", "Alias Type StartContainerType EndContainerType Name"),
    (5, "DefineEntityValue", "Alias Type Name Color"),
    (6, "CreateContainer", "Time Alias Type Container Name"),
    (7, "DestroyContainer", "Time Type Name"),
    (12, "PushState", "Time Type Container Value"),
    (13, "PopState", "Time Type Container"),
    (15, "StartLink", "Time Type Container Value StartContainer Key Size"),
    (16, "EndLink", "Time Type Container Value EndContainer Key"),
];

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    let mut out = create("run.trace")?;
    write_definitions(script.ranks, &mut out)?;
    let mut end = seconds(0);
    for Event { microseconds, rank, kind } in script.events() {
        let time = seconds(microseconds);
        let own = rank + 1;
        // The time of its send stands in for the serial number that ends a link's key.
        match kind {
            Kind::Enter(procedure) => writeln!(out, "12 {time} 2 {own} {}", value(procedure))?,
            Kind::Leave { .. } => writeln!(out, "13 {time} 2 {own}")?,
            Kind::Send { to, tag, bytes } => {
                writeln!(out, "15 {time} 3 0 PTP {own} {own}_{}_{tag}_{microseconds} {bytes}", to + 1)?;
            }
            Kind::Receive { from, tag, sent, .. } => {
                writeln!(out, "16 {time} 3 0 PTP {own} {}_{own}_{tag}_{sent}", from + 1)?;
            }
        }
        end = time;
    }
    for container in 1..=script.ranks {
        writeln!(out, "7 {end} 1 {container}")?;
    }
    out.flush()
}

fn write_definitions(ranks: u32, out: &mut impl Write) -> io::Result<()> {
    for (id, kind, fields) in RECORDS {
        writeln!(out, "%EventDef Paje{kind} {id}")?;
        for field in fields.split(' ') {
            writeln!(out, "%       {field} {}", field_type(field))?;
        }
        writeln!(out, "%EndEventDef")?;
    }
    writeln!(out, "0 1 0 MPI\n2 2 1 MPI_STATE\n4 3 0 1 1 MPI_LINK")?;
    for (procedure, name) in PROCEDURES.iter().enumerate() {
        writeln!(out, "5 {} 2 {name} \"0 0.{procedure} 1\"", value(procedure))?;
    }
    for rank in 0..ranks {
        writeln!(out, "6 {} {} 1 0 \"rank-{rank}\"", seconds(0), rank + 1)?;
    }
    Ok(())
}

fn field_type(field: &str) -> &'static str {
    match field {
        "Time" => "date",
        "Color" => "color",
        "Size" => "int",
        _ => "string",
    }
}

/// The aliases of values follow those of the three types.
fn value(procedure: usize) -> usize {
    procedure + 4
}

fn seconds(microseconds: u64) -> String {
    format!("{}.{:06}", microseconds / 1_000_000, microseconds % 1_000_000)
}
