//! CLOG version 1, with the definitions at its end.

use super::bytes::{GARBAGE, UNUSED, packed, text};
use super::translation::{COLOURS, OldEvent, seconds};
use crate::Create;
use crate::script::{Event, PROCEDURES, Script};
use std::io::{self, Write};

// The kinds of record.
const END_OF_LOG: i32 = -2;
const END_OF_BLOCK: i32 = -1;
const EVENT: i32 = 1;
const COMMUNICATOR: i32 = 4;
const STATE: i32 = 6;
const SOURCE_PLACE: i32 = 7;

/// A record gives its length in words of this size.
const WORD_BYTES: usize = 8;
const HEAD_BYTES: usize = 24;
/// A block is closed once no more than this is left of it.
const RESERVE_BYTES: usize = 160;
/// The time of a record that closes a block.
const END_OF_TIME: f64 = 1e6;

const TEXT_BYTES: usize = 16;
const COLOUR_BYTES: usize = 24;
const FILE_NAME_BYTES: usize = 40;

/// Writes as MPICH 1.2 does.
pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, 65536, true, create("run.clog")?)
}

pub fn write_as(script: &Script, block_bytes: usize, big_endian: bool, out: impl Write) -> io::Result<()> {
    let mut log = Log { out, block: Vec::new(), block_bytes, big_endian };
    log.start(script.ranks)?;
    let mut now = 0.0;
    for Event { microseconds, rank, kind } in script.events() {
        let event = OldEvent::of(kind);
        let numbers = packed!(big_endian; event.number, event.data, UNUSED, UNUSED);
        now = seconds(microseconds);
        log.record(now, EVENT, rank, &[numbers, text(&event.text, TEXT_BYTES)].concat())?;
    }
    for (procedure, (name, colour)) in PROCEDURES.iter().zip(COLOURS).enumerate() {
        let numbers =
            packed!(big_endian; procedure as i32, OldEvent::start_of(procedure), OldEvent::end_of(procedure), UNUSED);
        log.record(now, STATE, 0, &[numbers, text(colour, COLOUR_BYTES), text(name, TEXT_BYTES)].concat())?;
    }
    log.close_block(END_OF_LOG)?;
    log.out.flush()
}

struct Log<W> {
    out: W,
    block: Vec<u8>,
    block_bytes: usize,
    big_endian: bool,
}

impl<W: Write> Log<W> {
    /// A log starts with a place in MPE's source, and with each rank's record of joining the world.
    fn start(&mut self, ranks: u32) -> io::Result<()> {
        const SOURCE_ID: i32 = 900;
        const LINE: i32 = 1;
        const INIT: i32 = 101;
        const NO_PARENT: i32 = -1;
        let place = [packed!(self.big_endian; SOURCE_ID, LINE), text("clog.c", FILE_NAME_BYTES)].concat();
        self.record(0.0, SOURCE_PLACE, 0, &place)?;
        for rank in 0..ranks {
            self.record(0.0, COMMUNICATOR, rank, &packed!(self.big_endian; INIT, NO_PARENT, UNUSED, UNUSED))?;
        }
        Ok(())
    }

    fn record(&mut self, seconds: f64, kind: i32, rank: u32, body: &[u8]) -> io::Result<()> {
        self.append(seconds, kind, rank, body);
        if self.block_bytes - self.block.len() <= RESERVE_BYTES { self.close_block(END_OF_BLOCK) } else { Ok(()) }
    }

    fn close_block(&mut self, kind: i32) -> io::Result<()> {
        self.append(END_OF_TIME, kind, 0, &[]);
        self.block.resize(self.block_bytes, GARBAGE);
        self.out.write_all(&std::mem::take(&mut self.block))
    }

    fn append(&mut self, seconds: f64, kind: i32, rank: u32, body: &[u8]) {
        let words = ((HEAD_BYTES + body.len()) / WORD_BYTES) as u32;
        self.block.extend(packed!(self.big_endian; seconds, kind, words, rank, UNUSED));
        self.block.extend(body);
    }
}
