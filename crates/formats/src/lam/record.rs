//! The file's layout: a list of processes, then records that each start with their process and their list.

use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::{Builder, Rgb, limits};
use rustc_hash::FxHashMap;

pub(super) const MAGIC: &[u8] = b"LAM6";
const PROCESS_BYTES: usize = 16;
/// A communicator of a million members takes this much.
const LONGEST_RECORD: usize = 16 << 20;

const SWITCH_LIST: i32 = -4;
const DATATYPE_LIST: i32 = -3;
const COMMUNICATOR_LIST: i32 = -2;
const RUN_LIST: i32 = 0;

/// Node and pid.
type ProcessId = (i32, i32);

/// World ranks by rank in a group; `None` for a process that is not in the file, such as a spawned one.
pub(super) type Members = Vec<Option<u32>>;

pub(super) enum Record<'a> {
    /// Switches are stored twice: among the calls of the run, and in a list that survives an overflow.
    Timed {
        in_run: bool,
        microseconds: i64,
        event: Event,
    },
    Communicator {
        cid: i32,
        local: Members,
        remote: Members,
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
    Enter {
        function: i32,
    },
    Leave,
    Call(Call),
    On,
    Off,
    Buoy(String),
    /// `None` takes back the latest colour.
    Colour(Option<Rgb>),
    /// An empty name marks that the communicator was freed.
    Name {
        cid: i32,
        name: String,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub operation: Operation,
    /// The wait, test or start that handled the operation's request, or 0.
    pub wrapper: i32,
    /// Microseconds; negative once they have overflowed.
    pub system: i32,
    pub blocked: i32,
    /// The sender's number for the message.
    pub sequence: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub function: i32,
    pub transfer: Transfer,
    /// A rank in the communicator: destination, requested source or root. Negative for any or none.
    pub peer: i32,
    pub tag: i32,
    pub cid: i32,
    pub datatype: i32,
    pub count: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Transfer {
    None,
    Sent,
    Received { source: i32, tag: i32 },
}

/// `None` where the bytes end inside the record.
type Parsed<T> = Option<std::result::Result<T, Damaged>>;

struct Damaged;

pub(super) fn starts_with_init(head: &[u8]) -> bool {
    head.get(8..12) == Some(&SWITCH_LIST.to_be_bytes())
        && head.get(24..28) == Some(&[0; 4])
        && Fields::big_endian(&head[16..]).f64().is_some_and(|time| (5e8..5e9).contains(&time))
}

pub(super) struct World {
    processes: Vec<ProcessId>,
    ranks: FxHashMap<ProcessId, u32>,
}

impl World {
    pub async fn read(file: &File) -> Result<Self> {
        let cut = || file.error("is cut short inside its list of processes, before any event");
        let size = Fields::big_endian(&file.read_at(4, 4).await?).u32().ok_or_else(cut)? as usize;
        if size > limits::TRACKS {
            return Err(file.error(limits::Exceeded::Tracks));
        }
        let bytes = file.read_at(8, size * PROCESS_BYTES).await?;
        let mut fields = Fields::big_endian(&bytes);
        let processes: Vec<ProcessId> =
            (0..size).map(|_| process(&mut fields)).collect::<Option<_>>().ok_or_else(cut)?;
        Ok(Self { ranks: processes.iter().copied().zip(0..).collect(), processes })
    }

    pub fn size(&self) -> usize {
        self.processes.len()
    }

    pub fn describe(&self, builder: &mut Builder) {
        for (&(node, pid), rank) in self.processes.iter().zip(0..) {
            builder.property(Some(rank), "Node", format!("n{node}"));
            builder.property(Some(rank), "Process id", pid.to_string());
        }
    }

    /// Gives each record with its world rank, and returns what could not be read.
    pub async fn each_record(&self, file: &File, mut take: impl FnMut(u32, Record<'_>)) -> Result<Vec<String>> {
        let mut reader = file.reader((8 + self.size() * PROCESS_BYTES) as u64..file.size());
        let (mut wanted, mut strangers, mut timeless, mut damaged) = (1, 0u64, 0u64, false);
        while !damaged && reader.fill(wanted).await? {
            let mut rest = reader.bytes();
            damaged = loop {
                let mut fields = Fields::big_endian(rest);
                match self.parse(&mut fields) {
                    Some(Ok((None, _))) => strangers += 1,
                    Some(Ok((_, None))) => timeless += 1,
                    Some(Ok((Some(rank), Some(record)))) => take(rank, record),
                    Some(Err(Damaged)) => break true,
                    None => break false,
                }
                rest = fields.rest;
            };
            let (left, used) = (rest.len(), reader.bytes().len() - rest.len());
            reader.consume(used);
            // Growing by halves keeps a long record from being parsed again for every chunk.
            wanted = (left + left / 2).min(reader.remaining().try_into().unwrap_or(usize::MAX)).max(left + 1);
        }
        let (offset, lost) = (reader.offset(), reader.remaining());
        let problems = [
            match damaged {
                false => {
                    (lost, format!("cut short in the record at byte {offset}; the last ranks lose their calls first"))
                }
                true => (lost, format!("unknown record at byte {offset}; the {lost} bytes from there on are lost")),
            },
            (strangers, format!("records of processes outside MPI_COMM_WORLD, skipped: {strangers}")),
            (timeless, format!("records whose time is damaged, skipped: {timeless}")),
        ];
        Ok(problems.into_iter().filter(|&(count, _)| count > 0).map(|(_, problem)| problem).collect())
    }

    /// The record is missing if its time is no date.
    fn parse<'a>(&self, fields: &mut Fields<'a>) -> Parsed<(Option<u32>, Option<Record<'a>>)> {
        let (id, list, _pad) = ((fields.i32()?, fields.i32()?), fields.i32()?, fields.i32()?);
        let record = match list {
            RUN_LIST | SWITCH_LIST => {
                let (seconds, kind, _pad) = (fields.f64()?, fields.i32()?, fields.i32()?);
                let Ok(event) = event(kind, fields)? else { return Some(Err(Damaged)) };
                let (in_run, microseconds) = (list == RUN_LIST, (seconds * 1e6).round_ties_even() as i64);
                (0.0..5e9).contains(&seconds).then_some(Record::Timed { in_run, microseconds, event })
            }
            COMMUNICATOR_LIST => {
                let (cid, local, remote, _pad) = (fields.i32()?, fields.u32()?, fields.u32()?, fields.i32()?);
                if local.max(remote) as usize > LONGEST_RECORD / PROCESS_BYTES {
                    return Some(Err(Damaged));
                }
                let mut group = |size: u32| -> Option<Members> {
                    (0..size).map(|_| process(fields).map(|id| self.ranks.get(&id).copied())).collect()
                };
                Some(Record::Communicator { cid, local: group(local)?, remote: group(remote)? })
            }
            DATATYPE_LIST => match (fields.i32()?, fields.u32()? as usize) {
                (label, length @ 8..=LONGEST_RECORD) => {
                    Some(Record::Datatype { label, tree: fields.bytes(length - 8)? })
                }
                _ => return Some(Err(Damaged)),
            },
            _ => return Some(Err(Damaged)),
        };
        Some(Ok((self.ranks.get(&id).copied(), record)))
    }
}

fn process(fields: &mut Fields<'_>) -> Option<ProcessId> {
    let id = (fields.i32()?, fields.i32()?);
    fields.bytes(8).map(|_| id)
}

fn event(kind: i32, fields: &mut Fields<'_>) -> Parsed<Event> {
    Some(Ok(match kind {
        0 => Event::Init { skew_s: fields.f64()?, program: fields.text(32)? },
        1 => match (fields.i32()?, fields.i32()?) {
            (_, 0) => Event::Leave,
            (function, _) => Event::Enter { function },
        },
        2..=4 => Event::Call(call(kind, fields)?),
        5 => fields.bytes(8).map(|_| Event::On)?,
        6 => fields.bytes(8).map(|_| Event::Off)?,
        7 => Event::Buoy(fields.text(32)?),
        8 => {
            let mut level = || fields.i32().map(|level| level.clamp(0, 255) as u8);
            let (colour, _pad) = (Rgb(level()?, level()?, level()?), level()?);
            Event::Colour(Some(colour))
        }
        9 => Event::Colour(None),
        10 => Event::Name { name: fields.text(128)?, cid: fields.i32()? },
        _ => return Some(Err(Damaged)),
    }))
}

fn call(kind: i32, fields: &mut Fields<'_>) -> Option<Call> {
    let mut payload = Fields::big_endian(fields.bytes(48)?);
    let [function, wrapper, system, blocked, peer, tag, cid, datatype, count, source, real_tag, sequence] =
        std::array::from_fn(|_| payload.i32().unwrap_or(0));
    let transfer = match kind {
        2 => Transfer::Sent,
        3 => Transfer::Received { source, tag: real_tag },
        _ => Transfer::None,
    };
    let operation = Operation { function, transfer, peer, tag, cid, datatype, count };
    Some(Call { operation, wrapper, system, blocked, sequence })
}

impl Call {
    pub fn system(&self) -> i64 {
        i64::from(self.system.max(0)) * 1000
    }

    pub fn blocked(&self) -> i64 {
        i64::from(self.blocked.max(0)) * 1000
    }

    pub fn length(&self) -> i64 {
        self.system() + self.blocked()
    }

    pub fn overflowed(&self) -> bool {
        self.system < 0 || self.blocked < 0
    }
}
