//! LAM/MPI's `.lamtr`. LAM traces only MPI, so each of a script's other calls becomes an `MPI_Iprobe` of 1 µs.

use crate::Create;
use crate::script::{Event, Kind, RECEIVE, SEND, Script};
use std::io::{self, Write};

/// Seconds since 1970 at a script's time 0.
const EPOCH: f64 = 1e9;
/// The process id of rank 0. The other ranks follow it, and all are on node 0.
const FIRST_PID: i32 = 100;

// The lists of LAM's trace daemon.
const SWITCH_LIST: i32 = -4;
const DATATYPE_LIST: i32 = -3;
const COMMUNICATOR_LIST: i32 = -2;
const RUN_LIST: i32 = 0;

// The kinds of timed record.
const INIT: i32 = 0;
const SUBSTATE: i32 = 1;
const OUTPUT: i32 = 2;
const INPUT: i32 = 3;
const NO_TRANSFER: i32 = 4;
const TRACING_ON: i32 = 5;
const TRACING_OFF: i32 = 6;
const COLOUR_ON: i32 = 8;
const COLOUR_OFF: i32 = 9;

// LAM's numbers for some of MPI's functions and types.
pub const MPI_BARRIER: i32 = 14;
pub const MPI_BCAST: i32 = 15;
pub const MPI_IPROBE: i32 = 73;
pub const MPI_IRECV: i32 = 74;
pub const MPI_ISEND: i32 = 76;
pub const MPI_RECV: i32 = 85;
pub const MPI_SEND: i32 = 95;
pub const MPI_SENDRECV: i32 = 96;
pub const MPI_WAITALL: i32 = 124;
pub const MPI_WAITANY: i32 = 125;
pub const MPI_WAITSOME: i32 = 126;
pub const MPI_BYTE: i32 = 6;
pub const MPI_INT: i32 = 11;
/// Any source or any tag.
pub const ANY: i32 = -1;

/// The record of one call. Its times are in microseconds.
#[derive(Clone, Copy, Default)]
pub struct Call {
    pub function: i32,
    /// The wait, test or start that handled its request.
    pub wrapper: i32,
    pub transfer: Transfer,
    pub system: i32,
    pub blocked: i32,
    pub peer: i32,
    pub tag: i32,
    pub cid: i32,
    pub datatype: i32,
    pub count: i32,
    pub sequence: i32,
}

#[derive(Clone, Copy, Default)]
pub enum Transfer {
    #[default]
    None,
    Sent,
    Received {
        source: i32,
        tag: i32,
    },
}

impl Call {
    /// A call of 1 µs on `MPI_COMM_WORLD`.
    pub fn of(function: i32, peer: i32) -> Self {
        Self { function, peer, system: 1, ..Self::default() }
    }
}

/// Writes single records, for files that a script cannot describe. Times are in microseconds.
pub struct Records<W> {
    pub out: W,
}

impl<W: Write> Records<W> {
    /// Starts with the list of processes.
    pub fn new(out: W, ranks: u32) -> io::Result<Self> {
        let mut records = Self { out };
        records.out.write_all(b"LAM6")?;
        records.integers(&[ranks as i32])?;
        for rank in 0..ranks {
            records.process(rank, 0)?;
        }
        Ok(records)
    }

    /// Switches tracing on, in both the lists that record it.
    pub fn switch_on(&mut self, rank: u32, time: u64) -> io::Result<()> {
        self.timed(rank, SWITCH_LIST, time, TRACING_ON, &[0, 0])?;
        self.timed(rank, RUN_LIST, time, TRACING_ON, &[0, 0])
    }

    pub fn switch_off(&mut self, rank: u32, time: u64) -> io::Result<()> {
        self.timed(rank, SWITCH_LIST, time, TRACING_OFF, &[0, 0])?;
        self.timed(rank, RUN_LIST, time, TRACING_OFF, &[0, 0])
    }

    pub fn call(&mut self, rank: u32, time: u64, call: Call) -> io::Result<()> {
        let Call { function, wrapper, transfer, system, blocked, peer, tag, cid, datatype, count, sequence } = call;
        let (kind, [source, actual_tag]) = match transfer {
            Transfer::None => (NO_TRANSFER, [0, 0]),
            Transfer::Sent => (OUTPUT, [0, 0]),
            Transfer::Received { source, tag } => (INPUT, [source, tag]),
        };
        let payload =
            [function, wrapper, system, blocked, peer, tag, cid, datatype, count, source, actual_tag, sequence];
        self.timed(rank, RUN_LIST, time, kind, &payload)
    }

    /// Enters a call that handles several requests.
    pub fn enter(&mut self, rank: u32, time: u64, function: i32) -> io::Result<()> {
        const IN_SYSTEM: i32 = 2;
        self.timed(rank, RUN_LIST, time, SUBSTATE, &[function, IN_SYSTEM])
    }

    pub fn leave(&mut self, rank: u32, time: u64) -> io::Result<()> {
        self.timed(rank, RUN_LIST, time, SUBSTATE, &[0, 0])
    }

    pub fn colour_on(&mut self, rank: u32, time: u64, [red, green, blue]: [i32; 3]) -> io::Result<()> {
        self.timed(rank, RUN_LIST, time, COLOUR_ON, &[red, green, blue, 0])
    }

    pub fn colour_off(&mut self, rank: u32, time: u64) -> io::Result<()> {
        self.timed(rank, RUN_LIST, time, COLOUR_OFF, &[])
    }

    pub fn communicator(&mut self, rank: u32, cid: i32, members: &[u32]) -> io::Result<()> {
        self.process(rank, COMMUNICATOR_LIST)?;
        self.integers(&[cid, members.len() as i32, 0, 0])?;
        for &member in members {
            self.process(member, 0)?;
        }
        Ok(())
    }

    pub fn datatype(&mut self, rank: u32, label: i32, tree: &[i32]) -> io::Result<()> {
        // The length counts the label and itself.
        let length = size_of::<i32>() * (2 + tree.len());
        self.process(rank, DATATYPE_LIST)?;
        self.integers(&[label, length as i32])?;
        self.integers(tree)
    }

    fn timed(&mut self, rank: u32, list: i32, time: u64, kind: i32, payload: &[i32]) -> io::Result<()> {
        self.process(rank, list)?;
        self.out.write_all(&(EPOCH + time as f64 / 1e6).to_be_bytes())?;
        self.integers(&[kind, 0])?;
        self.integers(payload)
    }

    /// An entry in a list of processes and the start of a record are alike, but for their third field.
    fn process(&mut self, rank: u32, third: i32) -> io::Result<()> {
        self.integers(&[0, FIRST_PID + rank as i32, third, rank as i32])
    }

    fn integers(&mut self, values: &[i32]) -> io::Result<()> {
        for value in values {
            self.out.write_all(&value.to_be_bytes())?;
        }
        Ok(())
    }
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    /// No skew, and no name for the program.
    const BLANK_INIT: [i32; 10] = [0; 10];
    let mut records = Records::new(create("run.lamtr")?, script.ranks)?;
    let world: Vec<u32> = (0..script.ranks).collect();
    let end = script.events().last().map_or(0, |last| last.microseconds);
    for &rank in &world {
        records.timed(rank, SWITCH_LIST, 0, INIT, &BLANK_INIT)?;
        records.communicator(rank, 0, &world)?;
        records.switch_on(rank, 0)?;
    }
    let mut ranks = vec![Rank::default(); world.len()];
    for event in script.events() {
        ranks[event.rank as usize].write(event, &mut records)?;
    }
    for &rank in &world {
        records.switch_off(rank, end)?;
    }
    records.out.flush()
}

/// What a rank must remember, since a call is only written when it returns.
#[derive(Clone, Default)]
struct Rank {
    sends: i32,
    receives: i32,
    /// The send or receive of the call that it is in.
    message: Option<Kind>,
}

impl Rank {
    fn write(&mut self, event: Event, records: &mut Records<impl Write>) -> io::Result<()> {
        match event.kind {
            Kind::Send { .. } | Kind::Receive { .. } => self.message = Some(event.kind),
            Kind::Enter(SEND | RECEIVE) => {}
            Kind::Enter(_) => {
                records.call(event.rank, event.microseconds, Call { tag: ANY, ..Call::of(MPI_IPROBE, ANY) })?
            }
            Kind::Leave { entered, .. } => {
                if let Some(call) = self.message_call((event.microseconds - entered) as i32) {
                    records.call(event.rank, entered, call)?;
                }
            }
        }
        Ok(())
    }

    /// The record of the send or receive that has just returned, if it was one.
    fn message_call(&mut self, length: i32) -> Option<Call> {
        const BUFFER_BYTES: i32 = 1 << 16;
        match self.message.take()? {
            Kind::Send { to, tag, bytes } => {
                self.sends += 1;
                Some(Call {
                    transfer: Transfer::Sent,
                    system: length,
                    tag: tag.into(),
                    datatype: MPI_BYTE,
                    count: bytes.into(),
                    sequence: self.sends,
                    ..Call::of(MPI_SEND, to as i32)
                })
            }
            Kind::Receive { from, tag, .. } => {
                self.receives += 1;
                Some(Call {
                    transfer: Transfer::Received { source: from as i32, tag: tag.into() },
                    blocked: length - 1,
                    tag: ANY,
                    datatype: MPI_BYTE,
                    count: BUFFER_BYTES,
                    sequence: self.receives,
                    ..Call::of(MPI_RECV, ANY)
                })
            }
            Kind::Enter(_) | Kind::Leave { .. } => None,
        }
    }
}
