//! An OTF2 archive named `traces`, with one location for each rank.

use crate::{Create, Kind, PROCEDURES, Script};
use std::io::{self, Write};

const CHUNK_HEADER: usize = 18;

/// One field of a record.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Byte(u8),
    Fixed(u64),
    /// Compressed; `u64::MAX` is "undefined".
    Number(u64),
    Text(&'a str),
}

use Field::{Byte, Fixed, Number, Text};

#[derive(Clone, Copy)]
pub struct Layout {
    pub big_endian: bool,
    pub chunk_size: usize,
}

impl Layout {
    pub const USUAL: Self = Self { big_endian: false, chunk_size: 1 << 20 };

    fn mark(self) -> [u8; 2] {
        [3, if self.big_endian { 0x23 } else { 0x42 }]
    }

    fn encode(self, fields: &[Field<'_>], out: &mut Vec<u8>) {
        let low_bytes = |value: u64, count: usize, out: &mut Vec<u8>| match self.big_endian {
            true => out.extend(&value.to_be_bytes()[8 - count..]),
            false => out.extend(&value.to_le_bytes()[..count]),
        };
        for &field in fields {
            match field {
                Byte(byte) => out.push(byte),
                Fixed(value) => low_bytes(value, 8, out),
                Number(u64::MAX) => out.push(0xff),
                Number(value) => {
                    let count = 8 - value.leading_zeros() as usize / 8;
                    out.push(count as u8);
                    low_bytes(value, count, out);
                }
                Text(text) => out.extend(text.bytes().chain([0])),
            }
        }
    }

    pub fn anchor(self, locations: u64) -> Vec<u8> {
        let mut anchor = [&self.mark()[..], b"OTF2\0", &[3, 2, 3, 0, 2]].concat();
        let chunk = Fixed(self.chunk_size as u64);
        self.encode(
            &[chunk, chunk, Byte(1), Byte(1), Fixed(locations), Fixed(0), Text(""), Text("Rankline"), Text("")],
            &mut anchor,
        );
        anchor.extend([0; 20].into_iter().chain([2, 1, 0]));
        anchor
    }
}

/// A file of definitions or events, written a chunk at a time.
pub struct Records<W> {
    out: W,
    layout: Layout,
    chunk: Vec<u8>,
    record: Vec<u8>,
    events_before: u64,
    events: u64,
}

impl<W: Write> Records<W> {
    pub fn new(out: W, layout: Layout) -> Self {
        Self { out, layout, chunk: Vec::new(), record: Vec::new(), events_before: 0, events: 0 }
    }

    pub fn definition(&mut self, kind: u8, fields: &[Field<'_>]) -> io::Result<()> {
        self.add(kind, fields, true)
    }

    pub fn event(&mut self, ticks: u64, kind: u8, fields: &[Field<'_>]) -> io::Result<()> {
        self.layout.encode(&[Byte(5), Fixed(ticks)], &mut self.record);
        self.add(kind, fields, !matches!(kind, 12 | 13 | 16 | 17 | 20 | 21))?;
        self.events += 1;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.chunk.extend([2, 1]);
        self.write_chunk()?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn add(&mut self, kind: u8, fields: &[Field<'_>], with_length: bool) -> io::Result<()> {
        self.record.push(kind);
        let start = self.record.len();
        self.layout.encode(fields, &mut self.record);
        match self.record.len() - start {
            _ if !with_length => {}
            length @ ..255 => self.record.insert(start, length as u8),
            length => {
                let mut long = Vec::new();
                self.layout.encode(&[Byte(0xff), Fixed(length as u64)], &mut long);
                self.record.splice(start..start, long);
            }
        }
        let room = self.layout.chunk_size - CHUNK_HEADER;
        if self.chunk.len() + self.record.len() + 2 > room {
            self.chunk.resize(room, 0);
            self.write_chunk()?;
        }
        self.chunk.append(&mut self.record);
        Ok(())
    }

    fn write_chunk(&mut self) -> io::Result<()> {
        let mut header = self.layout.mark().to_vec();
        self.layout.encode(&[Fixed(self.events_before + 1), Fixed(self.events)], &mut header);
        self.out.write_all(&header)?;
        self.out.write_all(&self.chunk)?;
        self.chunk.clear();
        self.events_before = self.events;
        Ok(())
    }

    /// A clock of microseconds, [`PROCEDURES`] as regions, ranks as locations, and communicator 0 for all of them.
    pub fn define_run(&mut self, ranks: u64, microseconds: u64) -> io::Result<()> {
        const UNDEFINED: Field<'_> = Number(u64::MAX);
        self.definition(5, &[Number(1_000_000), Number(0), Number(microseconds)])?;
        let names =
            PROCEDURES.into_iter().chain(["Master thread", "MPI_COMM_WORLD", "node", "solver.c"]).map(String::from);
        let [thread, world, node, file, first_rank] = [6, 7, 8, 9, 10];
        for (name, id) in names.chain((0..ranks).map(|rank| format!("MPI Rank {rank}"))).zip(0..) {
            self.definition(10, &[Number(id), Text(&name)])?;
        }
        self.definition(12, &[Number(0), Number(node), Number(node), UNDEFINED])?;
        for rank in 0..ranks {
            self.definition(13, &[Number(rank), Number(first_rank + rank), Byte(1), Number(0)])?;
            self.definition(14, &[Number(rank), Number(thread), Byte(1), Number(1), Number(rank)])?;
        }
        for id in 0..PROCEDURES.len() as u64 {
            let (name, line, paradigm) =
                if id < 2 { (Number(id), Number(0), 4) } else { (Number(id), Number(10 * id), 2) };
            self.definition(
                15,
                &[name, name, name, Byte(0), Number(file), line, line, name, Byte(1), Byte(paradigm), Number(0)],
            )?;
        }
        for (id, kind) in [(0, 4), (1, 5)] {
            let start = [Number(id), Number(world), Byte(0), Number(ranks)];
            let fields = start.into_iter().chain((0..ranks).map(Number)).chain([Byte(kind), Byte(4), Number(0)]);
            self.definition(18, &fields.collect::<Vec<_>>())?;
        }
        self.definition(22, &[Number(0), Number(world), Number(1), UNDEFINED])
    }
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, Layout::USUAL, create)
}

pub fn write_as(script: &Script, layout: Layout, create: Create<'_>) -> io::Result<()> {
    let mut locations = Vec::new();
    for rank in 0..script.ranks {
        Records::new(create(&format!("traces/{rank}.def"))?, layout).finish()?;
        locations.push(Records::new(create(&format!("traces/{rank}.evt"))?, layout));
    }
    let mut end = 0;
    for event in script.events() {
        end = event.microseconds;
        let message =
            |peer: u32, tag: u8, bytes: u16| [Number(peer.into()), Number(0), Number(tag.into()), Number(bytes.into())];
        let location = &mut locations[event.rank as usize];
        match event.kind {
            Kind::Enter(procedure) => location.event(end, 12, &[Number(procedure as u64)]),
            Kind::Leave { procedure, .. } => location.event(end, 13, &[Number(procedure as u64)]),
            Kind::Send { to, tag, bytes } => location.event(end, 14, &message(to, tag, bytes)),
            Kind::Receive { from, tag, bytes, .. } => location.event(end, 18, &message(from, tag, bytes)),
        }?;
    }
    locations.into_iter().try_for_each(|location| location.finish().map(drop))?;
    let mut definitions = Records::new(create("traces.def")?, layout);
    definitions.define_run(script.ranks.into(), end)?;
    definitions.finish()?;
    let mut anchor = create("traces.otf2")?;
    anchor.write_all(&layout.anchor(script.ranks.into()))?;
    anchor.flush()
}
