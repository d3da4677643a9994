//! The list of processes at the start of the file, and the walk through the records that follow it.

use super::record::{Body, PROCESS_BYTES, ProcessId, Record, Unread};
use crate::damage::warn_of;
use crate::fields::Fields;
use crate::padding::only_padding_from;
use crate::{File, Result};
use rankline_trace::{Builder, limits};
use rustc_hash::FxHashMap;

pub(super) const MAGIC: &[u8] = b"LAM6";
/// The magic number and the number of processes.
const HEAD_BYTES: usize = 8;

/// World ranks by rank in a group; `None` for a process that is not in the file, such as a spawned one.
pub(super) type Members = Vec<Option<u32>>;

/// The processes of `MPI_COMM_WORLD`. Records of any other process do not belong to the run.
pub(super) struct World {
    /// In the order of their ranks.
    processes: Vec<ProcessId>,
    ranks: FxHashMap<ProcessId, u32>,
}

/// What a walk through the records left out.
#[derive(Default)]
pub(super) struct Losses {
    /// The offset of the bytes that ended the walk before the end of the file, and why they did.
    stop: Option<(u64, Unread)>,
    strangers: u64,
    timeless: u64,
}

impl World {
    pub async fn read(file: &File) -> Result<Self> {
        let cut = || file.error("is cut short inside its list of processes, before any event");
        let head = file.read_at(MAGIC.len() as u64, HEAD_BYTES - MAGIC.len()).await?;
        let size = Fields::big_endian(&head).u32().ok_or_else(cut)? as usize;
        if size > limits::TRACKS {
            return Err(file.error(limits::Exceeded::Tracks));
        }
        let list = file.read_at(HEAD_BYTES as u64, size * PROCESS_BYTES).await?;
        let processes: Vec<ProcessId> = processes_in(&list).collect();
        if processes.len() < size {
            return Err(cut());
        }
        Ok(Self { ranks: processes.iter().copied().zip(0..).collect(), processes })
    }

    pub fn size(&self) -> usize {
        self.processes.len()
    }

    /// The world ranks of the list of processes in a communicator's record.
    pub fn members(&self, list: &[u8]) -> Members {
        processes_in(list).map(|process| self.ranks.get(&process).copied()).collect()
    }

    pub fn describe(&self, builder: &mut Builder) {
        for (process, rank) in self.processes.iter().zip(0..) {
            let node = format!("n{}", process.node);
            builder.name_node(rank, &node);
            builder.property(Some(rank), "Node", node);
            builder.property(Some(rank), "Process id", process.pid.to_string());
        }
    }

    /// Gives each record with the world rank of its process.
    pub async fn each_record(&self, file: &File, mut take: impl FnMut(u32, Body<'_>)) -> Result<Losses> {
        let first_record = HEAD_BYTES + self.size() * PROCESS_BYTES;
        let mut reader = file.reader(first_record as u64..file.size());
        let mut losses = Losses::default();
        let mut stopped_by = Unread::Incomplete;
        let mut wanted = 1;
        while stopped_by == Unread::Incomplete && reader.fill(wanted).await? {
            let mut rest = reader.bytes();
            stopped_by = self.take_whole_records(&mut rest, &mut losses, &mut take);
            let left = rest.len();
            reader.consume(reader.bytes().len() - left);
            // Growing by halves keeps a long record from being parsed again for every chunk.
            let remaining = reader.remaining().try_into().unwrap_or(usize::MAX);
            wanted = (left + left / 2).min(remaining).max(left + 1);
        }
        if !only_padding_from(file, reader.offset()).await? {
            losses.stop = Some((reader.offset(), stopped_by));
        }
        Ok(losses)
    }

    /// Takes records off the front of the bytes, and returns why no further one could be taken.
    fn take_whole_records(
        &self,
        rest: &mut &[u8],
        losses: &mut Losses,
        take: &mut impl FnMut(u32, Body<'_>),
    ) -> Unread {
        loop {
            let mut fields = Fields::big_endian(rest);
            let record = match Record::parse(&mut fields) {
                Ok(record) => record,
                Err(cause) => return cause,
            };
            *rest = fields.rest;
            match (self.ranks.get(&record.process), record.body) {
                (None, _) => losses.strangers += 1,
                (_, Body::Timeless) => losses.timeless += 1,
                (Some(&rank), body) => take(rank, body),
            }
        }
    }
}

fn processes_in(list: &[u8]) -> impl Iterator<Item = ProcessId> {
    let mut fields = Fields::big_endian(list);
    std::iter::from_fn(move || ProcessId::parse(&mut fields))
}

impl Losses {
    pub fn warn(&self, file: &File, builder: &mut Builder) {
        if let Some((offset, cause)) = self.stop {
            let lost = file.size() - offset;
            let loss = match cause {
                Unread::Incomplete => {
                    format!("cut short in the record at byte {offset}; the last ranks lose their calls first")
                }
                Unread::Damaged => format!("unknown record at byte {offset}; the {lost} bytes from there on are lost"),
            };
            builder.warn(format!("{}: {loss}", file.path()));
        }
        let strangers = "records of processes outside MPI_COMM_WORLD, such as those of another run, left out";
        warn_of(self.strangers, strangers, file, builder);
        warn_of(self.timeless, "records whose time is damaged, skipped", file, builder);
    }
}
