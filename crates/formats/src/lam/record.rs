//! The records that follow the list of processes. Each starts with its process and the list that it belongs to.

use super::function::Function;
use crate::fields::Fields;
use rankline_trace::{Nanos, Rgb};
use std::ops::Range;

pub(super) const PROCESS_BYTES: usize = 16;
/// A communicator of a million members takes this much.
const LONGEST_RECORD: usize = 16 << 20;
/// The seconds since 1970 that a record's time can have.
const POSSIBLE_TIMES: Range<f64> = 0.0..5e9;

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
const BUOY: i32 = 7;
const COLOUR_ON: i32 = 8;
const COLOUR_OFF: i32 = 9;
const COMMUNICATOR_NAME: i32 = 10;

/// The substate that a process returns to when it leaves a call.
const RUNNING: i32 = 0;
const LABEL_BYTES: usize = 32;
const COMMUNICATOR_NAME_BYTES: usize = 128;
const CALL_BYTES: usize = 48;
/// The length of a datatype's record counts its label and the length itself.
const DATATYPE_HEAD_BYTES: usize = 8;

/// A context id, by which one process knows a communicator.
pub(super) type Cid = i32;
pub(super) const WORLD: Cid = 0;
pub(super) const SELF: Cid = 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ProcessId {
    pub node: i32,
    pub pid: i32,
}

pub(super) struct Record<'a> {
    pub process: ProcessId,
    pub body: Body<'a>,
}

pub(super) enum Body<'a> {
    /// Tracing is switched on and off twice: among the calls of the run, and in a list that survives an overflow.
    Timed {
        in_run: bool,
        microseconds: i64,
        event: Event,
    },
    /// A timed record whose time is no date.
    Timeless,
    /// The two groups are lists of processes. The remote one is empty unless this is an intercommunicator.
    Communicator {
        cid: Cid,
        local: &'a [u8],
        remote: &'a [u8],
    },
    Datatype {
        label: i32,
        tree: &'a [u8],
    },
}

pub(super) enum Event {
    Init {
        skew_s: f64,
        program: String,
    },
    Enter(Function),
    Leave,
    Call(Call),
    On,
    Off,
    Buoy(String),
    /// `None` takes back the latest colour.
    Colour(Option<Rgb>),
    /// An empty name marks that the communicator was freed.
    Name {
        cid: Cid,
        name: String,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub operation: Operation,
    /// The wait, test or start that handled the operation's request, or [`Call::UNWRAPPED`].
    pub wrapper: Function,
    /// Both times are negative once they have overflowed.
    system_microseconds: i32,
    blocked_microseconds: i32,
    /// The sender's number for the message.
    pub sequence: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub function: Function,
    pub transfer: Transfer,
    /// The destination, the requested source or the root, as a rank in the communicator. Negative for any or none.
    pub peer: i32,
    pub tag: i32,
    pub cid: Cid,
    pub datatype: i32,
    pub count: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Transfer {
    None,
    Sent,
    Received { source: i32, tag: i32 },
}

/// Why the bytes give no record.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unread {
    /// They end inside the record.
    Incomplete,
    /// They are of no known kind. Records do not state their length, so the next one cannot be found.
    Damaged,
}

type Parsed<T> = Result<T, Unread>;

fn whole<T>(field: Option<T>) -> Parsed<T> {
    field.ok_or(Unread::Incomplete)
}

impl ProcessId {
    /// Reads an entry of a list of processes. Its last two fields, a slot and a rank, are of no use.
    pub fn parse(fields: &mut Fields<'_>) -> Option<Self> {
        let mut entry = Fields::big_endian(fields.bytes(PROCESS_BYTES)?);
        Some(Self { node: entry.i32()?, pid: entry.i32()? })
    }
}

impl<'a> Record<'a> {
    /// Takes one record off the front.
    #[inline(always)]
    pub fn parse(fields: &mut Fields<'a>) -> Parsed<Self> {
        let node = whole(fields.i32())?;
        let pid = whole(fields.i32())?;
        let list = whole(fields.i32())?;
        let _padding = whole(fields.i32())?;
        let body = match list {
            // No process has this id, and a stretch of zeros would otherwise read as records.
            _ if pid == 0 => return Err(Unread::Damaged),
            RUN_LIST | SWITCH_LIST => timed(list == RUN_LIST, fields)?,
            COMMUNICATOR_LIST => communicator(fields)?,
            DATATYPE_LIST => datatype(fields)?,
            _ => return Err(Unread::Damaged),
        };
        Ok(Self { process: ProcessId { node, pid }, body })
    }
}

/// Whether these bytes start with the record of a process's initialisation, as a dump made without `-mpi` does.
pub(super) fn starts_with_init(head: &[u8]) -> bool {
    /// LAM did not exist in 1985.
    const EARLIEST_MICROSECONDS: i64 = 500_000_000_000_000;
    match Record::parse(&mut Fields::big_endian(head)).map(|record| record.body) {
        Ok(Body::Timed { in_run: false, microseconds, event: Event::Init { .. } }) => {
            microseconds >= EARLIEST_MICROSECONDS
        }
        _ => false,
    }
}

#[inline(always)]
fn timed<'a>(in_run: bool, fields: &mut Fields<'a>) -> Parsed<Body<'a>> {
    let seconds = whole(fields.f64())?;
    let kind = whole(fields.i32())?;
    let _padding = whole(fields.i32())?;
    let event = whole(match kind {
        INIT => init(fields),
        SUBSTATE => substate(fields),
        OUTPUT | INPUT | NO_TRANSFER => call(kind, fields).map(Event::Call),
        TRACING_ON => fields.u64().map(|_segment_and_padding| Event::On),
        TRACING_OFF => fields.u64().map(|_segment_and_padding| Event::Off),
        BUOY => fields.text(LABEL_BYTES).map(Event::Buoy),
        COLOUR_ON => colour(fields).map(|colour| Event::Colour(Some(colour))),
        COLOUR_OFF => Some(Event::Colour(None)),
        COMMUNICATOR_NAME => communicator_name(fields),
        _ => return Err(Unread::Damaged),
    })?;
    if !POSSIBLE_TIMES.contains(&seconds) {
        return Ok(Body::Timeless);
    }
    Ok(Body::Timed { in_run, microseconds: (seconds * 1e6).round_ties_even() as i64, event })
}

fn communicator<'a>(fields: &mut Fields<'a>) -> Parsed<Body<'a>> {
    let cid = whole(fields.i32())?;
    let local_size = whole(fields.u32())? as usize;
    let remote_size = whole(fields.u32())? as usize;
    let _padding = whole(fields.i32())?;
    if local_size.max(remote_size) > LONGEST_RECORD / PROCESS_BYTES {
        return Err(Unread::Damaged);
    }
    let local = whole(fields.bytes(local_size * PROCESS_BYTES))?;
    let remote = whole(fields.bytes(remote_size * PROCESS_BYTES))?;
    Ok(Body::Communicator { cid, local, remote })
}

fn datatype<'a>(fields: &mut Fields<'a>) -> Parsed<Body<'a>> {
    let label = whole(fields.i32())?;
    let length = whole(fields.u32())? as usize;
    if !(DATATYPE_HEAD_BYTES..=LONGEST_RECORD).contains(&length) {
        return Err(Unread::Damaged);
    }
    Ok(Body::Datatype { label, tree: whole(fields.bytes(length - DATATYPE_HEAD_BYTES))? })
}

fn init(fields: &mut Fields<'_>) -> Option<Event> {
    Some(Event::Init { skew_s: fields.f64()?, program: fields.text(LABEL_BYTES)? })
}

fn substate(fields: &mut Fields<'_>) -> Option<Event> {
    let function = fields.i32()?;
    let state = fields.i32()?;
    Some(if state == RUNNING { Event::Leave } else { Event::Enter(function) })
}

fn colour(fields: &mut Fields<'_>) -> Option<Rgb> {
    let mut level = || fields.i32().map(|level| level.clamp(0, 255) as u8);
    let colour = Rgb(level()?, level()?, level()?);
    let _padding = fields.i32()?;
    Some(colour)
}

fn communicator_name(fields: &mut Fields<'_>) -> Option<Event> {
    Some(Event::Name { name: fields.text(COMMUNICATOR_NAME_BYTES)?, cid: fields.i32()? })
}

#[inline(always)]
fn call(kind: i32, fields: &mut Fields<'_>) -> Option<Call> {
    let mut payload = Fields::big_endian(fields.bytes(CALL_BYTES)?);
    let function = payload.i32()?;
    let wrapper = payload.i32()?;
    let system_microseconds = payload.i32()?;
    let blocked_microseconds = payload.i32()?;
    let peer = payload.i32()?;
    let tag = payload.i32()?;
    let cid = payload.i32()?;
    let datatype = payload.i32()?;
    let count = payload.i32()?;
    let received = Transfer::Received { source: payload.i32()?, tag: payload.i32()? };
    let sequence = payload.i32()?;
    let transfer = match kind {
        OUTPUT => Transfer::Sent,
        INPUT => received,
        _ => Transfer::None,
    };
    let operation = Operation { function, transfer, peer, tag, cid, datatype, count };
    Some(Call { operation, wrapper, system_microseconds, blocked_microseconds, sequence })
}

impl Call {
    /// The wrapper of an operation that the program called itself.
    pub const UNWRAPPED: Function = 0;

    /// The function that the program called.
    pub fn function(&self) -> Function {
        if self.wrapper == Self::UNWRAPPED { self.operation.function } else { self.wrapper }
    }

    /// The time in the library during which the process was not blocked.
    pub fn system(&self) -> Nanos {
        Nanos::from(self.system_microseconds.max(0)) * 1000
    }

    pub fn blocked(&self) -> Nanos {
        Nanos::from(self.blocked_microseconds.max(0)) * 1000
    }

    pub fn length(&self) -> Nanos {
        self.system() + self.blocked()
    }

    /// Whether it lasted longer than LAM can count, which is 2147 s.
    pub fn overflowed(&self) -> bool {
        self.system_microseconds < 0 || self.blocked_microseconds < 0
    }
}

impl Operation {
    /// The source or destination as it turned out, where that is recorded.
    pub fn actual_peer(&self) -> i32 {
        match self.transfer {
            Transfer::Received { source, .. } => source,
            _ => self.peer,
        }
    }

    /// The tag as it turned out, where that is recorded.
    pub fn actual_tag(&self) -> i32 {
        match self.transfer {
            Transfer::Received { tag, .. } => tag,
            _ => self.tag,
        }
    }
}
