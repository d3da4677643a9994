//! ALOG. Each line is `kind process task data cycle microseconds comment`.

use super::translation::{COLOURS, OldEvent};
use crate::Create;
use crate::script::{Event, PROCEDURES, Script};
use std::io::{self, Write};

// The kinds of line in the header.
const CREATOR: i32 = -1;
const EVENT_COUNT: i32 = -2;
const PROCESS_COUNT: i32 = -3;
const END_TIME: i32 = -7;
const STATE: i32 = -13;

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    let mut out = create("run.alog")?;
    writeln!(out, "{CREATOR} 0 0 0 0 0 Rankline")?;
    writeln!(out, "{EVENT_COUNT} 0 0 {} 0 0", script.events().count())?;
    writeln!(out, "{PROCESS_COUNT} 0 0 {} 0 0", script.ranks)?;
    writeln!(out, "{END_TIME} 0 0 0 0 {}", script.events().last().map_or(0, |last| last.microseconds))?;
    for (procedure, (name, colour)) in PROCEDURES.iter().zip(COLOURS).enumerate() {
        let start = OldEvent::start_of(procedure);
        let end = OldEvent::end_of(procedure);
        writeln!(out, "{STATE} 0 {start} {end} 0 0 {colour}:gray {name}")?;
    }
    for Event { microseconds, rank, kind } in script.events() {
        let OldEvent { number, data, text } = OldEvent::of(kind);
        writeln!(out, "{number} {rank} 0 {data} 0 {microseconds} {text}")?;
    }
    out.flush()
}
