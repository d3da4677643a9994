//! TAU traces, in any of the six layouts.

use crate::{Create, Kind, PROCEDURES, Script};
use std::io::{self, Write};

pub const INIT: u64 = 60000;
pub const CLOSE: u64 = 60003;
pub const SEND: u64 = 60007;
pub const RECEIVE: u64 = 60008;
/// A date, in microseconds, at which a 32-bit clock is about to wrap.
pub const START: u64 = (395_812 << 32) - 700;

const TRACER: [&str; 5] = [
    "60000 TRACER 0 \"EV_INIT\" none",
    "60003 TRACER 0 \"FLUSH_CLOSE\" none",
    "60005 TRACER 0 \"WALL_CLOCK\" none",
    "60007 TAU_MESSAGE -7 \"MESSAGE_SEND\" par",
    "60008 TAU_MESSAGE -8 \"MESSAGE_RECV\" par",
];

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// 16, 24 or 32.
    pub size: usize,
    pub big_endian: bool,
}

impl Layout {
    pub const USUAL: Self = Self { size: 24, big_endian: false };

    /// `track` is a node and a thread.
    pub fn put(self, out: &mut dyn Write, id: u64, track: (u16, u16), parameter: i64, time: u64) -> io::Result<()> {
        let (id_size, padding, word) = match self.size {
            16 => (4, 0, 4),
            24 => (4, 0, 8),
            _ => (8, 4, 8),
        };
        let values = [id, track.0.into(), track.1.into(), 0, parameter as u64, time];
        values.into_iter().zip([id_size, 2, 2, padding, word, word]).try_for_each(|(value, size)| {
            match self.big_endian {
                true => out.write_all(&value.to_be_bytes()[8 - size..]),
                false => out.write_all(&value.to_le_bytes()[..size]),
            }
        })
    }
}

pub fn packed(peer: u32, tag: u32, bytes: u32) -> i64 {
    let [peer, tag, bytes] = [peer, tag, bytes].map(i64::from);
    let low = (peer % 256) << 24 | (tag % 256) << 16 | (bytes % 65536);
    low | (peer / 256) << 56 | (tag / 256) << 48 | (bytes / 65536) << 32
}

/// The text of an `.edf` file with these lines and the tracer's own.
pub fn definitions(lines: &[&str]) -> String {
    let lines = [lines, &TRACER].concat();
    format!(
        "{} dynamic_trace_events\n# FunctionId Group Tag \"Name Type\" Parameters\n{}\n",
        lines.len(),
        lines.join("\n")
    )
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, Layout::USUAL, false, create)
}

/// In per-node files, each rank numbers the procedures in its own way.
pub fn write_as(script: &Script, layout: Layout, merged: bool, create: Create<'_>) -> io::Result<()> {
    let file_of = |rank: u32| if merged { 0 } else { rank as usize };
    let id = |procedure: usize, rank: u32| ((procedure + file_of(rank)) % PROCEDURES.len()) as u64 + 1;
    let mut files = Vec::new();
    for rank in 0..if merged { 1 } else { script.ranks } {
        let (trc, edf) = match merged {
            true => ("tau.trc".into(), "tau.edf".into()),
            false => (format!("tautrace.{rank}.0.0.trc"), format!("events.{rank}.edf")),
        };
        let line = |procedure| format!("{} TAU_USER 0 \"{} \" EntryExit", id(procedure, rank), PROCEDURES[procedure]);
        let lines: [String; PROCEDURES.len()] = std::array::from_fn(line);
        create(&edf)?.write_all(definitions(&lines.each_ref().map(String::as_str)).as_bytes())?;
        files.push(create(&trc)?);
    }
    let mut put = |id, rank: u32, parameter, time| {
        layout.put(&mut files[file_of(rank)], id, (rank as u16, 0), parameter, START + time)
    };
    (0..script.ranks).try_for_each(|rank| put(INIT, rank, 3, 0))?;
    let mut end = 0;
    for event in script.events() {
        let (id, parameter) = match event.kind {
            Kind::Enter(procedure) => (id(procedure, event.rank), 1),
            Kind::Leave { procedure, .. } => (id(procedure, event.rank), -1),
            Kind::Send { to, tag, bytes } => (SEND, packed(to, tag.into(), bytes.into())),
            Kind::Receive { from, tag, bytes, .. } => (RECEIVE, packed(from, tag.into(), bytes.into())),
        };
        end = event.microseconds;
        put(id, event.rank, parameter, end)?;
    }
    for rank in 0..script.ranks {
        put(CLOSE, rank, 0, end)?;
        put(60005, rank, (START / 1_000_000) as i64, end)?;
    }
    files.iter_mut().try_for_each(Write::flush)
}
