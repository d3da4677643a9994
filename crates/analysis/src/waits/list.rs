//! One track's waits, in time order and never overlapping. A large run has tens of millions, so they are packed.

use super::{ShortOfMemory, try_push};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, TimeRange, TrackId};

const CHUNK: usize = 32;
const PEER_BITS: u32 = 18;
const KIND_BITS: u32 = 2;
const _: () = assert!(rankline_trace::limits::TRACKS <= 1 << PEER_BITS);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wait {
    pub range: TimeRange,
    pub peer: TrackId,
    pub kind: WaitKind,
    /// See [`CallKinds::number`](super::CallKinds::number).
    pub call: u32,
}

#[derive(Debug)]
enum Entries {
    /// Start and end from the chunk's start, then call, kind and peer in one word.
    Packed(Box<[[u32; 3]]>),
    Plain(Box<[Wait]>),
}

#[derive(Debug)]
struct Chunk {
    range: TimeRange,
    waiting: Nanos,
    entries: Entries,
}

#[derive(Debug, Default)]
pub struct WaitList {
    chunks: Vec<Chunk>,
    open: Vec<Wait>,
    count: usize,
}

impl WaitList {
    /// When the latest wait ends.
    pub fn end(&self) -> Nanos {
        let sealed = || self.chunks.last().map_or(Nanos::MIN, |chunk| chunk.range.end);
        self.open.last().map_or_else(sealed, |wait| wait.range.end)
    }

    pub fn push(&mut self, wait: Wait) -> Result<(), ShortOfMemory> {
        self.open.push(wait);
        if self.open.len() == CHUNK { self.seal() } else { Ok(()) }
    }

    pub fn finish(&mut self) -> Result<(), ShortOfMemory> {
        self.seal()?;
        self.open = Vec::new();
        self.chunks.shrink_to_fit();
        Ok(())
    }

    fn seal(&mut self) -> Result<(), ShortOfMemory> {
        let Some(first) = self.open.first() else { return Ok(()) };
        let range = TimeRange::new(first.range.start, self.end());
        let fits = |wait: &Wait| wait.call < 1 << (32 - PEER_BITS - KIND_BITS);
        let entries = match range.length() <= u32::MAX.into() && self.open.iter().all(fits) {
            true => Entries::Packed(boxed(self.open.iter().map(|wait| {
                let label = (wait.call << KIND_BITS | wait.kind as u32) << PEER_BITS | wait.peer.0;
                [(wait.range.start - range.start) as u32, (wait.range.end - range.start) as u32, label]
            }))?),
            false => Entries::Plain(boxed(self.open.iter().copied())?),
        };
        self.count += self.open.len();
        let waiting = self.open.drain(..).map(|wait| wait.range.length()).sum();
        try_push(&mut self.chunks, Chunk { range, waiting, entries })
    }

    #[inline]
    pub fn get(&self, index: usize) -> Wait {
        let chunk = &self.chunks[index / CHUNK];
        match &chunk.entries {
            Entries::Plain(waits) => waits[index % CHUNK],
            Entries::Packed(words) => {
                let [start, end, label] = words[index % CHUNK];
                Wait {
                    range: TimeRange::new(chunk.range.start + Nanos::from(start), chunk.range.start + Nanos::from(end)),
                    peer: TrackId(label % (1 << PEER_BITS)),
                    kind: WaitKind::ALL[(label >> PEER_BITS) as usize % (1 << KIND_BITS)],
                    call: label >> (PEER_BITS + KIND_BITS),
                }
            }
        }
    }

    /// How many waits are over at a time.
    pub fn ended_by(&self, time: Nanos) -> usize {
        let whole = self.chunks.partition_point(|chunk| chunk.range.end <= time) * CHUNK;
        (whole..self.count).find(|&index| self.get(index).range.end > time).unwrap_or(self.count)
    }

    /// The waits that spend time in a range, with their indices.
    pub fn within(&self, range: TimeRange) -> impl Iterator<Item = (usize, Wait)> {
        let later = (self.ended_by(range.start)..self.count).map(|index| (index, self.get(index)));
        later.take_while(move |(_, wait)| wait.range.start < range.end)
    }

    pub fn spans(&self, range: TimeRange, grain: Nanos, mut visit: impl FnMut(TimeRange, Nanos)) {
        let first = self.chunks.partition_point(|chunk| chunk.range.end <= range.start);
        for (number, chunk) in self.chunks.iter().enumerate().skip(first) {
            if chunk.range.start >= range.end {
                break;
            } else if chunk.range.length() <= grain {
                visit(chunk.range, chunk.waiting);
            } else {
                let waits = (number * CHUNK..self.count.min((number + 1) * CHUNK)).map(|index| self.get(index).range);
                waits.filter(|&wait| range.overlaps(wait)).for_each(|wait| visit(wait, wait.length()));
            }
        }
    }
}

fn boxed<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Box<[T]>, ShortOfMemory> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    list.extend(items);
    Ok(list.into())
}
