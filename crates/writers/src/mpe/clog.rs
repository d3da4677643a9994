use super::{COLOURS, old_event, seconds, start_event, text};
use crate::{Create, Event, PROCEDURES, Script};
use std::io::{self, Write};

/// As from MPICH 1.2.
pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, 65536, true, create("run.clog")?)
}

pub fn write_as(script: &Script, block_bytes: usize, big_endian: bool, out: impl Write) -> io::Result<()> {
    let mut log = Log { out, block: Vec::new(), block_bytes, big_endian };
    log.record(0.0, 7, 0, &[packed!(big_endian; 900, 1), text("clog.c", 40)].concat())?;
    (0..script.ranks).try_for_each(|rank| log.record(0.0, 4, rank, &packed!(big_endian; 101, -1, 0, 0)))?;
    let mut now = 0.0;
    for Event { microseconds, rank, kind } in script.events() {
        let (number, data, words) = old_event(kind);
        now = seconds(microseconds);
        log.record(now, 1, rank, &[packed!(big_endian; number, data, 0, 0), text(&words, 16)].concat())?;
    }
    for (procedure, (name, colour)) in PROCEDURES.iter().zip(COLOURS).enumerate() {
        let numbers = packed!(big_endian; procedure as i32, start_event(procedure), start_event(procedure) + 1, 0);
        log.record(now, 6, 0, &[numbers, text(colour, 24), text(name, 16)].concat())?;
    }
    log.close_block(-2)?;
    log.out.flush()
}

struct Log<W> {
    out: W,
    block: Vec<u8>,
    block_bytes: usize,
    big_endian: bool,
}

impl<W: Write> Log<W> {
    fn record(&mut self, seconds: f64, kind: i32, rank: u32, body: &[u8]) -> io::Result<()> {
        self.block.extend(packed!(self.big_endian; seconds, kind, 3 + body.len() as u32 / 8, rank, 0));
        self.block.extend(body);
        if self.block_bytes - self.block.len() <= 160 { self.close_block(-1) } else { Ok(()) }
    }

    fn close_block(&mut self, kind: i32) -> io::Result<()> {
        self.block.extend(packed!(self.big_endian; 1e6_f64, kind, 3, 0, 0));
        self.block.resize(self.block_bytes, 0xee);
        self.out.write_all(&std::mem::take(&mut self.block))
    }
}
