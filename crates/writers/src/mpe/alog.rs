use super::{COLOURS, old_event, start_event};
use crate::{Create, Event, PROCEDURES, Script};
use std::io::{self, Write};

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    let mut out = create("run.alog")?;
    let (count, end) = script.events().fold((0, 0), |(count, _), event| (count + 1_u64, event.microseconds));
    writeln!(out, "-1 0 0 0 0 0 Rankline\n-2 0 0 {count} 0 0\n-3 0 0 {} 0 0\n-7 0 0 0 0 {end}", script.ranks)?;
    for (procedure, (name, colour)) in PROCEDURES.iter().zip(COLOURS).enumerate() {
        writeln!(out, "-13 0 {} {} 0 0 {colour}:gray {name}", start_event(procedure), start_event(procedure) + 1)?;
    }
    for Event { microseconds, rank, kind } in script.events() {
        let (number, data, text) = old_event(kind);
        writeln!(out, "{number} {rank} 0 {data} 0 {microseconds} {text}")?;
    }
    out.flush()
}
