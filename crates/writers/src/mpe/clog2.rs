use super::{COLOURS, RECEIVE, SEND, seconds, text};
use crate::{Create, Event, Kind, PROCEDURES, Script};
use std::io::{self, Write};

/// By place in [`PROCEDURES`]: MPE's own numbers for the two MPI calls, then the user's.
const START_EVENTS: [i32; 6] = [160, 154, 600, 602, 604, 606];
/// The peer's communicator in a file that was never merged.
pub const UNSET: i32 = -999_999_999;

/// A merged file as MPE writes it: the user's states are defined first, and the MPI calls last.
pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, 65536, create("run.clog2")?)
}

pub fn write_as(script: &Script, block_bytes: usize, mut out: impl Write) -> io::Result<()> {
    let layout = Layout { merged: true, block_bytes, ranks: script.ranks, table: 0 };
    let table = write_blocks(script, layout, io::sink())?;
    write_blocks(script, Layout { table, ..layout }, &mut out)?;
    out.write_all(&[packed!(1), vec![0; 32], packed!(0, 1)].concat())?;
    out.flush()
}

fn write_blocks(script: &Script, layout: Layout, out: impl Write) -> io::Result<u64> {
    let mut log = Log::new(out, layout)?;
    let define = |log: &mut Log<_>, procedure: usize| {
        log.state(START_EVENTS[procedure], COLOURS[procedure], PROCEDURES[procedure], "")
    };
    (0..script.ranks as i32).try_for_each(|rank| log.by(0, rank, 0).communicator(0, 0, rank, 0))?;
    (2..PROCEDURES.len()).try_for_each(|procedure| define(&mut log, procedure))?;
    for Event { microseconds, rank, kind } in script.events() {
        let log = log.by(0, rank as i32, 0).at(microseconds);
        match kind {
            Kind::Enter(procedure) => log.event(START_EVENTS[procedure]),
            Kind::Leave { procedure, .. } => log.event(START_EVENTS[procedure] + 1),
            Kind::Send { to, tag, bytes } => log.message(true, (0, to as i32), tag.into(), bytes.into()),
            Kind::Receive { from, tag, bytes, .. } => log.message(false, (0, from as i32), tag.into(), bytes.into()),
        }?;
    }
    (0..2).try_for_each(|procedure| define(&mut log, procedure))?;
    log.finish()
}

#[derive(Clone, Copy)]
pub struct Layout {
    /// Otherwise the little-endian file that one process of a crashed run left.
    pub merged: bool,
    pub block_bytes: usize,
    pub ranks: u32,
    pub table: u64,
}

/// Writes records with the head that [`by`](Self::by) and [`at`](Self::at) last set.
pub struct Log<W> {
    out: W,
    layout: Layout,
    block: Vec<u8>,
    written: u64,
    seconds: f64,
    line: (i32, i32, i32),
}

impl<W: Write> Log<W> {
    pub fn new(mut out: W, layout: Layout) -> io::Result<Self> {
        let Layout { merged, block_bytes, ranks, table } = layout;
        let (flag, high, low) = (if merged { "TRUE " } else { "FALSE" }, table >> 30, table % (1 << 30));
        let preamble = format!(
            "CLOG-02.44|is_big_endian=|{flag}|is_finalzed=|{flag}|block_size=|{block_bytes}|num_buffered_blocks=|128|\
             max_comm_world_size=|{ranks}|max_thread_count=|1|known_eventID_start=|0|user_eventID_start=|600|\
             known_solo_eventID_start=|-10|user_solo_eventID_start=|5000|known_stateID_count=|300|\
             user_stateID_count=|4|known_solo_eventID_count=|0|user_solo_eventID_count=|0|\
             commtable_fptr=|{high}|1073741824|{low}"
        );
        out.write_all(&text(&preamble.replace('|', "\0"), 1024))?;
        Ok(Self { out, layout, block: Vec::new(), written: 1024, seconds: 0.0, line: (0, 0, 0) })
    }

    pub fn by(&mut self, communicator: i32, rank: i32, thread: i32) -> &mut Self {
        self.line = (communicator, rank, thread);
        self
    }

    pub fn at(&mut self, microseconds: u64) -> &mut Self {
        self.seconds = seconds(microseconds);
        self
    }

    /// The event after `start` ends it.
    pub fn state(&mut self, start: i32, colour: &str, name: &str, format: &str) -> io::Result<()> {
        let numbers = packed!(self.layout.merged; start / 2, start, start + 1, 0);
        self.record(2, &[numbers, text(colour, 24), text(name, 32), text(format, 40)].concat())
    }

    pub fn event(&mut self, event: i32) -> io::Result<()> {
        self.record(5, &packed!(self.layout.merged; event, 0))
    }

    pub fn cargo_event(&mut self, event: i32, cargo: &[u8]) -> io::Result<()> {
        let mut body = [&packed!(self.layout.merged; event, 0), cargo].concat();
        body.resize(40, 0xee);
        self.record(6, &body)
    }

    /// `peer` is a communicator and a rank in it.
    pub fn message(&mut self, is_send: bool, peer: (i32, i32), tag: i32, bytes: i32) -> io::Result<()> {
        self.record(
            7,
            &packed!(self.layout.merged; if is_send { SEND } else { RECEIVE }, peer.0, peer.1, tag, bytes, 0),
        )
    }

    /// The process in the head, which must be named by its world rank, takes a rank in a communicator.
    pub fn communicator(&mut self, kind: i32, id: i32, rank: i32, global_id: u8) -> io::Result<()> {
        let numbers = packed!(self.layout.merged; kind, id, rank, self.line.1);
        self.record(9, &[numbers, vec![global_id; 12], text("host", 20)].concat())
    }

    pub fn time_shift(&mut self, seconds: f64) -> io::Result<()> {
        self.record(11, &packed!(self.layout.merged; seconds))
    }

    /// Returns the number of bytes written.
    pub fn finish(mut self) -> io::Result<u64> {
        self.seconds = 1e8;
        self.close_block(if self.layout.merged { 0 } else { 1 })?;
        Ok(self.written)
    }

    fn record(&mut self, kind: i32, body: &[u8]) -> io::Result<()> {
        if self.block.len() + body.len() + 48 > self.layout.block_bytes {
            self.close_block(1)?;
        }
        self.head(kind);
        self.block.extend(body);
        Ok(())
    }

    fn head(&mut self, kind: i32) {
        self.block.extend(packed!(self.layout.merged; self.seconds, self.line.0, self.line.1, self.line.2, kind));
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
