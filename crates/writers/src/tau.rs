//! TAU traces, in any of the six layouts.

use crate::{Create, Kind, PROCEDURES, Script};
use std::io::{self, Write};

/// The ids of the tracer's own events.
pub const INIT: u64 = 60000;
pub const CLOSE: u64 = 60003;
pub const WALL_CLOCK: u64 = 60005;
pub const SEND: u64 = 60007;
pub const RECEIVE: u64 = 60008;
/// The parameters of a thread's first record, and of the entry to and the exit from a state.
pub const INIT_PARAMETER: i64 = 3;
pub const ENTRY: i64 = 1;
pub const EXIT: i64 = -1;
/// A date, in microseconds, at which a 32-bit clock is about to wrap.
pub const START: u64 = (395_812 << 32) - 700;

const TRACER_DEFINITIONS: [&str; 5] = [
    "60000 TRACER 0 \"EV_INIT\" none",
    "60003 TRACER 0 \"FLUSH_CLOSE\" none",
    "60005 TRACER 0 \"WALL_CLOCK\" none",
    "60007 TAU_MESSAGE -7 \"MESSAGE_SEND\" par",
    "60008 TAU_MESSAGE -8 \"MESSAGE_RECV\" par",
];

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Of one record: 16, 24 or 32 bytes.
    pub size: usize,
    pub big_endian: bool,
}

impl Layout {
    pub const USUAL: Self = Self { size: 24, big_endian: false };

    /// Writes one record. `track` is a node and a thread.
    pub fn put(self, out: &mut dyn Write, id: u64, track: (u16, u16), parameter: i64, time: u64) -> io::Result<()> {
        let (node, thread) = track;
        let id_size = if self.size == 32 { 8 } else { 4 };
        let padding_size = if self.size == 32 { 4 } else { 0 };
        let word_size = if self.size == 16 { 4 } else { 8 };
        self.put_number(out, id, id_size)?;
        self.put_number(out, node.into(), 2)?;
        self.put_number(out, thread.into(), 2)?;
        self.put_number(out, 0, padding_size)?;
        self.put_number(out, parameter as u64, word_size)?;
        self.put_number(out, time, word_size)
    }

    fn put_number(self, out: &mut dyn Write, value: u64, size: usize) -> io::Result<()> {
        if self.big_endian {
            out.write_all(&value.to_be_bytes()[8 - size..])
        } else {
            out.write_all(&value.to_le_bytes()[..size])
        }
    }
}

/// The parameter of a send or receive.
pub fn packed(peer: u32, tag: u32, bytes: u32) -> i64 {
    let low_half = (peer % 256) << 24 | (tag % 256) << 16 | (bytes % 65536);
    let high_half = (peer / 256) << 24 | (tag / 256) << 16 | (bytes / 65536);
    i64::from(high_half) << 32 | i64::from(low_half)
}

/// The text of an `.edf` file with these lines and the tracer's own.
pub fn definitions(lines: &[&str]) -> String {
    let lines = [lines, &TRACER_DEFINITIONS].concat();
    let heading = "dynamic_trace_events\n# FunctionId Group Tag \"Name Type\" Parameters";
    format!("{} {heading}\n{}\n", lines.len(), lines.join("\n"))
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, Layout::USUAL, false, create)
}

pub fn write_as(script: &Script, layout: Layout, merged: bool, create: Create<'_>) -> io::Result<()> {
    let mut files = TraceFiles::create(script.ranks, layout, merged, create)?;
    for rank in 0..script.ranks {
        files.put(rank, INIT, INIT_PARAMETER, 0)?;
    }
    let mut time = 0;
    for event in script.events() {
        time = event.microseconds;
        let rank = event.rank;
        let file = files.index(rank);
        match event.kind {
            Kind::Enter(procedure) => files.put(rank, state_id(procedure, file), ENTRY, time)?,
            Kind::Leave { procedure, .. } => files.put(rank, state_id(procedure, file), EXIT, time)?,
            Kind::Send { to, tag, bytes } => files.put(rank, SEND, packed(to, tag.into(), bytes.into()), time)?,
            Kind::Receive { from, tag, bytes, .. } => {
                files.put(rank, RECEIVE, packed(from, tag.into(), bytes.into()), time)?;
            }
        }
    }
    for rank in 0..script.ranks {
        files.put(rank, CLOSE, 0, time)?;
        files.put(rank, WALL_CLOCK, (START / 1_000_000) as i64, time)?;
    }
    files.outputs.iter_mut().try_for_each(Write::flush)
}

/// As in a real run, each file numbers the procedures in its own way.
fn state_id(procedure: usize, file: usize) -> u64 {
    ((procedure + file) % PROCEDURES.len()) as u64 + 1
}

struct TraceFiles {
    layout: Layout,
    /// One for each rank, or one for all if they are merged.
    outputs: Vec<Box<dyn Write>>,
}

impl TraceFiles {
    /// Writes the definitions too.
    fn create(ranks: u32, layout: Layout, merged: bool, create: Create<'_>) -> io::Result<Self> {
        let mut outputs = Vec::new();
        for file in 0..if merged { 1 } else { ranks as usize } {
            let trc = if merged { "tau.trc".into() } else { format!("tautrace.{file}.0.0.trc") };
            let edf = if merged { "tau.edf".into() } else { format!("events.{file}.edf") };
            let line = |index| format!("{} TAU_USER 0 \"{} \" EntryExit", state_id(index, file), PROCEDURES[index]);
            let lines: [String; PROCEDURES.len()] = std::array::from_fn(line);
            create(&edf)?.write_all(definitions(&lines.each_ref().map(String::as_str)).as_bytes())?;
            outputs.push(create(&trc)?);
        }
        Ok(Self { layout, outputs })
    }

    fn index(&self, rank: u32) -> usize {
        if self.outputs.len() == 1 { 0 } else { rank as usize }
    }

    /// `time` counts microseconds from [`START`].
    fn put(&mut self, rank: u32, id: u64, parameter: i64, time: u64) -> io::Result<()> {
        let index = self.index(rank);
        self.layout.put(&mut self.outputs[index], id, (rank as u16, 0), parameter, START + time)
    }
}
