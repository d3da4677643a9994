//! CLOG2: a merged file, or the file that one process of a crashed run leaves.

use super::bytes::{GARBAGE, UNUSED, packed, text};
use super::translation::{COLOURS, RECEIVE_EVENT, SEND_EVENT, seconds};
use crate::Create;
use crate::script::{Event, FIRST_OWN_PROCEDURE, Kind, PROCEDURES, Script};
use std::io::{self, Write};
use std::ops::Range;

// The kinds of record.
const END_OF_LOG: i32 = 0;
const END_OF_BLOCK: i32 = 1;
const STATE: i32 = 2;
const BARE_EVENT: i32 = 5;
const CARGO_EVENT: i32 = 6;
const MESSAGE: i32 = 7;
const COMMUNICATOR: i32 = 9;
const TIME_SHIFT: i32 = 11;

const PREAMBLE_BYTES: usize = 1024;
const HEAD_BYTES: usize = 24;
const CARGO_BYTES: usize = 32;
const COLOUR_BYTES: usize = 24;
const NAME_BYTES: usize = 32;
const FORMAT_BYTES: usize = 40;
/// A global id is a random number and a time, and then the name of a host.
const GLOBAL_ID_BYTES: usize = 32;
const HOST_BYTES: usize = 20;
/// The time of the record that ends a log.
const END_OF_TIME: f64 = 1e8;
/// The preamble gives the table's offset in these units, and a remainder.
const OFFSET_UNIT: u64 = 1 << 30;

/// By place in [`PROCEDURES`]. The two MPI calls have MPE's own numbers.
const START_EVENTS: [i32; 6] = [160, 154, 600, 602, 604, 606];
/// The number of `MPI_COMM_WORLD`.
pub const WORLD: i32 = 0;
/// The peer's communicator in a file that was never merged.
pub const UNSET: i32 = -999_999_999;

/// What a process joins.
#[derive(Clone, Copy)]
pub enum Joined {
    World = 0,
    Intracommunicator = 100,
    LocalGroup = 101,
    RemoteGroup = 102,
    Intercommunicator = 1000,
}

/// A process, as a rank in a communicator.
#[derive(Clone, Copy, Default)]
pub struct Member {
    pub communicator: i32,
    pub rank: i32,
}

impl Member {
    pub fn of(communicator: i32, rank: i32) -> Self {
        Self { communicator, rank }
    }
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, 65536, create("run.clog2")?)
}

/// Writes a merged file as MPE does: the program's states are defined first, and the MPI calls last.
pub fn write_as(script: &Script, block_bytes: usize, mut out: impl Write) -> io::Result<()> {
    const INTRACOMMUNICATOR: i32 = 1;
    let layout = Layout { merged: true, block_bytes, ranks: script.ranks, table: 0 };
    let table = write_blocks(script, layout, io::sink())?;
    write_blocks(script, Layout { table, ..layout }, &mut out)?;
    let communicators = 1;
    out.write_all(&[packed!(communicators), vec![0; GLOBAL_ID_BYTES], packed!(WORLD, INTRACOMMUNICATOR)].concat())?;
    out.flush()
}

/// Returns the number of bytes written.
fn write_blocks(script: &Script, layout: Layout, out: impl Write) -> io::Result<u64> {
    let mut log = Log::new(out, layout)?;
    for rank in 0..script.ranks as i32 {
        log.by(WORLD, rank, 0).join(Joined::World, Member::of(WORLD, rank), 0)?;
    }
    log.define_procedures(FIRST_OWN_PROCEDURE..PROCEDURES.len())?;
    for Event { microseconds, rank, kind } in script.events() {
        let log = log.by(WORLD, rank as i32, 0).at(microseconds);
        match kind {
            Kind::Enter(procedure) => log.event(START_EVENTS[procedure])?,
            Kind::Leave { procedure, .. } => log.event(START_EVENTS[procedure] + 1)?,
            Kind::Send { to, tag, bytes } => log.send(Member::of(WORLD, to as i32), tag.into(), bytes.into())?,
            Kind::Receive { from, tag, bytes, .. } => {
                log.receive(Member::of(WORLD, from as i32), tag.into(), bytes.into())?
            }
        }
    }
    log.define_procedures(0..FIRST_OWN_PROCEDURE)?;
    log.finish()
}

#[derive(Clone, Copy)]
pub struct Layout {
    /// A merged file is big-endian. Any other is the little-endian file of one process.
    pub merged: bool,
    pub block_bytes: usize,
    pub ranks: u32,
    /// The offset of the table of communicators; 0 if there is none.
    pub table: u64,
}

impl Layout {
    fn preamble(self) -> Vec<u8> {
        let Self { merged, block_bytes, ranks, table } = self;
        let flag = if merged { "TRUE " } else { "FALSE" };
        let table_units = table / OFFSET_UNIT;
        let table_remainder = table % OFFSET_UNIT;
        let words = format!(
            "CLOG-02.44|is_big_endian=|{flag}|is_finalzed=|{flag}|block_size=|{block_bytes}|num_buffered_blocks=|128|\
             max_comm_world_size=|{ranks}|max_thread_count=|1|known_eventID_start=|0|user_eventID_start=|600|\
             known_solo_eventID_start=|-10|user_solo_eventID_start=|5000|known_stateID_count=|300|\
             user_stateID_count=|4|known_solo_eventID_count=|0|user_solo_eventID_count=|0|\
             commtable_fptr=|{table_units}|{OFFSET_UNIT}|{table_remainder}"
        );
        text(&words.replace('|', "\0"), PREAMBLE_BYTES)
    }
}

/// Writes records with the head that [`by`](Self::by) and [`at`](Self::at) last set.
pub struct Log<W> {
    out: W,
    layout: Layout,
    block: Vec<u8>,
    written: u64,
    seconds: f64,
    author: Member,
    thread: i32,
}

impl<W: Write> Log<W> {
    pub fn new(mut out: W, layout: Layout) -> io::Result<Self> {
        out.write_all(&layout.preamble())?;
        let written = PREAMBLE_BYTES as u64;
        Ok(Self { out, layout, block: Vec::new(), written, seconds: 0.0, author: Member::default(), thread: 0 })
    }

    pub fn by(&mut self, communicator: i32, rank: i32, thread: i32) -> &mut Self {
        self.author = Member::of(communicator, rank);
        self.thread = thread;
        self
    }

    pub fn at(&mut self, microseconds: u64) -> &mut Self {
        self.seconds = seconds(microseconds);
        self
    }

    /// Defines a state that the event after `start` ends.
    pub fn state(&mut self, start: i32, colour: &str, name: &str, format: &str) -> io::Result<()> {
        let state_id = start / 2;
        let numbers = packed!(self.layout.merged; state_id, start, start + 1, UNUSED);
        let texts = [text(colour, COLOUR_BYTES), text(name, NAME_BYTES), text(format, FORMAT_BYTES)].concat();
        self.record(STATE, &[numbers, texts].concat())
    }

    pub fn event(&mut self, event: i32) -> io::Result<()> {
        self.record(BARE_EVENT, &packed!(self.layout.merged; event, UNUSED))
    }

    pub fn cargo_event(&mut self, event: i32, cargo: &[u8]) -> io::Result<()> {
        let mut cargo = cargo.to_vec();
        cargo.resize(CARGO_BYTES, GARBAGE);
        self.record(CARGO_EVENT, &[packed!(self.layout.merged; event, UNUSED), cargo].concat())
    }

    pub fn send(&mut self, to: Member, tag: i32, bytes: i32) -> io::Result<()> {
        self.message(SEND_EVENT, to, tag, bytes)
    }

    pub fn receive(&mut self, from: Member, tag: i32, bytes: i32) -> io::Result<()> {
        self.message(RECEIVE_EVENT, from, tag, bytes)
    }

    /// The author, who must be named by its world rank, becomes a member. The global id is made from one byte.
    pub fn join(&mut self, joined: Joined, member: Member, global_id: u8) -> io::Result<()> {
        let numbers = packed!(self.layout.merged; joined as i32, member.communicator, member.rank, self.author.rank);
        self.record(
            COMMUNICATOR,
            &[numbers, vec![global_id; GLOBAL_ID_BYTES - HOST_BYTES], text("host", HOST_BYTES)].concat(),
        )
    }

    pub fn time_shift(&mut self, seconds: f64) -> io::Result<()> {
        self.record(TIME_SHIFT, &packed!(self.layout.merged; seconds))
    }

    /// Returns the number of bytes written.
    pub fn finish(mut self) -> io::Result<u64> {
        self.seconds = END_OF_TIME;
        self.close_block(if self.layout.merged { END_OF_LOG } else { END_OF_BLOCK })?;
        Ok(self.written)
    }

    fn define_procedures(&mut self, procedures: Range<usize>) -> io::Result<()> {
        for procedure in procedures {
            self.state(START_EVENTS[procedure], COLOURS[procedure], PROCEDURES[procedure], "")?;
        }
        Ok(())
    }

    fn message(&mut self, event: i32, peer: Member, tag: i32, bytes: i32) -> io::Result<()> {
        self.record(MESSAGE, &packed!(self.layout.merged; event, peer.communicator, peer.rank, tag, bytes, UNUSED))
    }

    fn record(&mut self, kind: i32, body: &[u8]) -> io::Result<()> {
        // The record that closes the block must fit too.
        if self.block.len() + HEAD_BYTES + body.len() + HEAD_BYTES > self.layout.block_bytes {
            self.close_block(END_OF_BLOCK)?;
        }
        self.head(kind);
        self.block.extend(body);
        Ok(())
    }

    fn head(&mut self, kind: i32) {
        let Member { communicator, rank } = self.author;
        self.block.extend(packed!(self.layout.merged; self.seconds, communicator, rank, self.thread, kind));
    }

    /// What follows the closing record repeats the block's start, as stale data would.
    fn close_block(&mut self, kind: i32) -> io::Result<()> {
        self.head(kind);
        while self.block.len() < self.layout.block_bytes {
            self.block.extend_from_within(..);
        }
        self.out.write_all(&self.block[..self.layout.block_bytes])?;
        self.block.clear();
        self.written += self.layout.block_bytes as u64;
        Ok(())
    }
}
