//! An OTF2 archive named `traces`, with one location for each rank.

use crate::{Create, Kind, PROCEDURES, Script};
use Field::{Byte, Fixed, Number, Text};
use std::io::{self, Write};

/// The types of records in a file of events.
pub mod event {
    pub const TIMESTAMP: u8 = 5;
    pub const ATTRIBUTES: u8 = 6;
    pub const MEASUREMENT_SWITCH: u8 = 11;
    pub const ENTER: u8 = 12;
    pub const LEAVE: u8 = 13;
    pub const SEND: u8 = 14;
    pub const ISEND: u8 = 15;
    pub const ISEND_COMPLETE: u8 = 16;
    pub const IRECV_REQUEST: u8 = 17;
    pub const RECEIVE: u8 = 18;
    pub const IRECV: u8 = 19;
    pub const REQUEST_TEST: u8 = 20;
    pub const REQUEST_CANCELLED: u8 = 21;
    pub const COLLECTIVE_END: u8 = 23;
    pub const METRIC: u8 = 31;
    pub const PARAMETER_SIGNED: u8 = 33;
    pub const WINDOW_COLLECTIVE_END: u8 = 38;
    pub const WINDOW_GROUP_SYNC: u8 = 39;
    pub const WINDOW_ACQUIRE_LOCK: u8 = 41;
    pub const WINDOW_RELEASE_LOCK: u8 = 43;
    pub const THREAD_FORK: u8 = 53;
    pub const THREAD_JOIN: u8 = 54;
    pub const TEAM_BEGIN: u8 = 55;
    pub const TEAM_END: u8 = 56;
    pub const ACQUIRE_LOCK: u8 = 57;
    pub const RELEASE_LOCK: u8 = 58;
    pub const TASK_SWITCH: u8 = 60;
    pub const TASK_COMPLETE: u8 = 61;
    pub const THREAD_CREATE: u8 = 62;
    pub const THREAD_BEGIN: u8 = 63;
    pub const THREAD_WAIT: u8 = 64;
    pub const CONTEXT_ENTER: u8 = 66;
    pub const CONTEXT_LEAVE: u8 = 67;
    pub const CONTEXT_SAMPLE: u8 = 68;
    pub const FILE_OPERATION_BEGIN: u8 = 75;
    pub const FILE_OPERATION_COMPLETE: u8 = 78;
    pub const COLLECTIVE_REQUEST: u8 = 85;
    pub const COLLECTIVE_COMPLETE: u8 = 86;
}

/// The types of records in the global definitions.
pub mod definition {
    pub const CLOCK: u8 = 5;
    pub const STRING: u8 = 10;
    pub const ATTRIBUTE: u8 = 11;
    pub const SYSTEM_NODE: u8 = 12;
    pub const LOCATION_GROUP: u8 = 13;
    pub const LOCATION: u8 = 14;
    pub const REGION: u8 = 15;
    pub const GROUP: u8 = 18;
    pub const METRIC_MEMBER: u8 = 19;
    pub const METRIC_CLASS: u8 = 20;
    pub const METRIC_INSTANCE: u8 = 21;
    pub const COMMUNICATOR: u8 = 22;
    pub const PARAMETER: u8 = 23;
    pub const WINDOW: u8 = 24;
    pub const CALLING_CONTEXT: u8 = 34;
    pub const FILE_HANDLE: u8 = 40;
    pub const INTERCOMMUNICATOR: u8 = 43;
}

/// The ids of the strings that [`Records::define_run`] writes after the names of [`PROCEDURES`].
pub mod string {
    pub const THREAD: u64 = super::PROCEDURES.len() as u64;
    pub const WORLD: u64 = THREAD + 1;
    pub const NODE: u64 = THREAD + 2;
    pub const SOURCE_FILE: u64 = THREAD + 3;
    pub const MACHINE: u64 = THREAD + 4;
    pub const FIRST_RANK: u64 = THREAD + 5;
}

pub const COMPILER_PARADIGM: u8 = 2;
pub const MPI_PARADIGM: u8 = 4;
/// The kinds of group: all the locations of a paradigm, and the members of a communicator.
pub const LOCATIONS_GROUP: u8 = 4;
pub const RANKS_GROUP: u8 = 5;
pub const UNDEFINED: Field<'_> = Number(u64::MAX);

const CHUNK_HEADER: usize = 18;
const END_MARK: [u8; 2] = [2, 1];
/// In place of a count of bytes, this marks an undefined number or a length that takes eight bytes.
const ESCAPE: u8 = 0xff;

/// One field of a record.
#[derive(Clone, Copy)]
pub enum Field<'a> {
    Byte(u8),
    /// Eight bytes.
    Fixed(u64),
    /// A compressed integer.
    Number(u64),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub big_endian: bool,
    pub chunk_size: usize,
}

impl Layout {
    pub const USUAL: Self = Self { big_endian: false, chunk_size: 1 << 20 };

    /// Rankline ignores the count of definitions, but OTF2's own tools refuse a wrong one.
    pub fn anchor(self, locations: u64, definitions: u64) -> Vec<u8> {
        // The anchor has version 3, the format 2, and the library 3.0.2.
        let versions = [3, 2, 3, 0, 2].map(Byte);
        let chunk_sizes = [Fixed(self.chunk_size as u64); 2];
        let plain_and_uncompressed = [Byte(1); 2];
        let location_and_definition_counts = [Fixed(locations), Fixed(definitions)];
        let machine_creator_and_description = [Text(""), Text("Rankline"), Text("")];
        let no_properties_or_snapshots = [Byte(0); 20];

        let mut anchor = self.byte_order_mark().to_vec();
        self.encode(&[Text("OTF2")], &mut anchor);
        self.encode(&versions, &mut anchor);
        self.encode(&chunk_sizes, &mut anchor);
        self.encode(&plain_and_uncompressed, &mut anchor);
        self.encode(&location_and_definition_counts, &mut anchor);
        self.encode(&machine_creator_and_description, &mut anchor);
        self.encode(&no_properties_or_snapshots, &mut anchor);
        anchor.extend(END_MARK);
        anchor.push(0);
        anchor
    }

    fn byte_order_mark(self) -> [u8; 2] {
        [3, if self.big_endian { 0x23 } else { 0x42 }]
    }

    fn encode(self, fields: &[Field<'_>], out: &mut Vec<u8>) {
        for &field in fields {
            match field {
                Byte(byte) => out.push(byte),
                Fixed(value) => self.encode_low_bytes(value, 8, out),
                Number(u64::MAX) => out.push(ESCAPE),
                Number(value) => {
                    let count = 8 - value.leading_zeros() as usize / 8;
                    out.push(count as u8);
                    self.encode_low_bytes(value, count, out);
                }
                Text(text) => out.extend(text.bytes().chain([0])),
            }
        }
    }

    fn encode_low_bytes(self, value: u64, count: usize, out: &mut Vec<u8>) {
        if self.big_endian {
            out.extend(&value.to_be_bytes()[8 - count..]);
        } else {
            out.extend(&value.to_le_bytes()[..count]);
        }
    }
}

/// A file of definitions or of events, written a chunk at a time.
pub struct Records<W> {
    out: W,
    layout: Layout,
    /// The records of the present chunk.
    chunk: Vec<u8>,
    /// The record that is being made, after its time stamp if it has one.
    record: Vec<u8>,
    events_in_earlier_chunks: u64,
    events: u64,
    definitions: u64,
}

impl<W: Write> Records<W> {
    pub fn new(out: W, layout: Layout) -> Self {
        Self {
            out,
            layout,
            chunk: Vec::new(),
            record: Vec::new(),
            events_in_earlier_chunks: 0,
            events: 0,
            definitions: 0,
        }
    }

    pub fn definition(&mut self, kind: u8, fields: &[Field<'_>]) -> io::Result<()> {
        self.encode_with_length(kind, fields);
        self.definitions += 1;
        self.add_record()
    }

    pub fn event(&mut self, ticks: u64, kind: u8, fields: &[Field<'_>]) -> io::Result<()> {
        use event::{ENTER, IRECV_REQUEST, ISEND_COMPLETE, LEAVE, REQUEST_CANCELLED, REQUEST_TEST};
        self.layout.encode(&[Byte(event::TIMESTAMP), Fixed(ticks)], &mut self.record);
        if matches!(kind, ENTER | LEAVE | ISEND_COMPLETE | IRECV_REQUEST | REQUEST_TEST | REQUEST_CANCELLED) {
            self.record.push(kind);
            self.layout.encode(fields, &mut self.record);
        } else {
            self.encode_with_length(kind, fields);
        }
        self.add_record()?;
        self.events += 1;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.chunk.extend(END_MARK);
        self.write_chunk()?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn encode_with_length(&mut self, kind: u8, fields: &[Field<'_>]) {
        self.record.push(kind);
        let start = self.record.len();
        self.layout.encode(fields, &mut self.record);
        let length = self.record.len() - start;
        if length < ESCAPE.into() {
            self.record.insert(start, length as u8);
        } else {
            let mut long_length = Vec::new();
            self.layout.encode(&[Byte(ESCAPE), Fixed(length as u64)], &mut long_length);
            self.record.splice(start..start, long_length);
        }
    }

    /// Starts a new chunk if the record would leave no room for the end mark.
    fn add_record(&mut self) -> io::Result<()> {
        let room = self.layout.chunk_size - CHUNK_HEADER;
        if self.chunk.len() + self.record.len() + END_MARK.len() > room {
            self.chunk.resize(room, 0);
            self.write_chunk()?;
        }
        self.chunk.append(&mut self.record);
        Ok(())
    }

    fn write_chunk(&mut self) -> io::Result<()> {
        let mut header = self.layout.byte_order_mark().to_vec();
        self.layout.encode(&[Fixed(self.events_in_earlier_chunks + 1), Fixed(self.events)], &mut header);
        self.out.write_all(&header)?;
        self.out.write_all(&self.chunk)?;
        self.chunk.clear();
        self.events_in_earlier_chunks = self.events;
        Ok(())
    }
}

/// The definitions of a whole run.
impl<W: Write> Records<W> {
    /// Defines a clock of microseconds, [`PROCEDURES`] as regions, ranks as locations, and communicator 0 of all ranks.
    pub fn define_run(&mut self, ranks: u64, microseconds: u64) -> io::Result<()> {
        self.definition(definition::CLOCK, &[Number(1_000_000), Number(0), Number(microseconds)])?;
        self.define_strings(ranks)?;
        self.define_locations(ranks)?;
        self.define_regions()?;
        self.define_world(ranks)
    }

    fn define_strings(&mut self, ranks: u64) -> io::Result<()> {
        let others = ["Master thread", "MPI_COMM_WORLD", "node", "solver.c", "node01"];
        let rank_names = (0..ranks).map(|rank| format!("MPI Rank {rank}"));
        for (id, text) in (0..).zip(PROCEDURES.into_iter().chain(others).map(String::from).chain(rank_names)) {
            self.definition(definition::STRING, &[Number(id), Text(&text)])?;
        }
        Ok(())
    }

    fn define_locations(&mut self, ranks: u64) -> io::Result<()> {
        const PROCESS: Field<'_> = Byte(1);
        const THREAD: Field<'_> = Byte(1);
        let machine = Number(0);
        let some_events = Number(1);
        self.definition(definition::SYSTEM_NODE, &[machine, Number(string::MACHINE), Number(string::NODE), UNDEFINED])?;
        for rank in 0..ranks {
            let id = Number(rank);
            self.definition(definition::LOCATION_GROUP, &[id, Number(string::FIRST_RANK + rank), PROCESS, machine])?;
            self.definition(definition::LOCATION, &[id, Number(string::THREAD), THREAD, some_events, id])?;
        }
        Ok(())
    }

    fn define_regions(&mut self) -> io::Result<()> {
        const FUNCTION: u8 = 1;
        for (id, name) in (0..).zip(PROCEDURES) {
            let is_mpi = name.starts_with("MPI_");
            let paradigm = if is_mpi { MPI_PARADIGM } else { COMPILER_PARADIGM };
            self.define_region(id, paradigm, FUNCTION, if is_mpi { 0 } else { 10 * id })?;
        }
        Ok(())
    }

    /// The region's name is the string with the same id.
    pub fn define_region(&mut self, id: u64, paradigm: u8, role: u8, line: u64) -> io::Result<()> {
        let name = Number(id);
        let first_version = [Number(id), name, name, Byte(0), Number(string::SOURCE_FILE), Number(line), Number(line)];
        let added_later = [name, Byte(role), Byte(paradigm), Number(0)];
        self.definition(definition::REGION, &[&first_version[..], &added_later].concat())
    }

    fn define_world(&mut self, ranks: u64) -> io::Result<()> {
        let members: Vec<u64> = (0..ranks).collect();
        self.define_group(0, LOCATIONS_GROUP, &members)?;
        self.define_group(1, RANKS_GROUP, &members)?;
        self.definition(definition::COMMUNICATOR, &[Number(0), Number(string::WORLD), Number(1), UNDEFINED])
    }

    /// Defines a group of MPI's.
    pub fn define_group(&mut self, id: u64, kind: u8, members: &[u64]) -> io::Result<()> {
        let mut fields = vec![Number(id), Number(string::WORLD), Byte(0), Number(members.len() as u64)];
        fields.extend(members.iter().copied().map(Number));
        fields.extend([Byte(kind), Byte(MPI_PARADIGM), Number(0)]);
        self.definition(definition::GROUP, &fields)
    }
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, Layout::USUAL, create)
}

pub fn write_as(script: &Script, layout: Layout, create: Create<'_>) -> io::Result<()> {
    let end = write_locations(script, layout, create)?;
    let mut definitions = Records::new(create("traces.def")?, layout);
    definitions.define_run(script.ranks.into(), end)?;
    let count = definitions.definitions;
    definitions.finish()?;
    let mut anchor = create("traces.otf2")?;
    anchor.write_all(&layout.anchor(script.ranks.into(), count))?;
    anchor.flush()
}

/// Returns the time of the last event.
fn write_locations(script: &Script, layout: Layout, create: Create<'_>) -> io::Result<u64> {
    let mut locations = Vec::new();
    for rank in 0..script.ranks {
        Records::new(create(&format!("traces/{rank}.def"))?, layout).finish()?;
        locations.push(Records::new(create(&format!("traces/{rank}.evt"))?, layout));
    }
    let world = Number(0);
    let message =
        |peer: u32, tag: u8, bytes: u16| [Number(peer.into()), world, Number(tag.into()), Number(bytes.into())];
    let mut time = 0;
    for step in script.events() {
        time = step.microseconds;
        let location = &mut locations[step.rank as usize];
        match step.kind {
            Kind::Enter(procedure) => location.event(time, event::ENTER, &[Number(procedure as u64)])?,
            Kind::Leave { procedure, .. } => location.event(time, event::LEAVE, &[Number(procedure as u64)])?,
            Kind::Send { to, tag, bytes } => location.event(time, event::SEND, &message(to, tag, bytes))?,
            Kind::Receive { from, tag, bytes, .. } => {
                location.event(time, event::RECEIVE, &message(from, tag, bytes))?
            }
        }
    }
    for location in locations {
        location.finish()?;
    }
    Ok(time)
}
