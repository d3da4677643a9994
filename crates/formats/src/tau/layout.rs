//! A trace file has no header, so its layout is whichever of the six makes sense of its first records.

use byteorder::{BigEndian, ByteOrder, LittleEndian};
use std::fmt;

/// No event has an id this large.
pub const IDS: u64 = 1 << 20;
pub const INIT: u64 = 60000;
pub const MERGED_INIT: u64 = 60004;
pub const CONTINUATION: u64 = 60006;
/// Recognition looks no further into a file.
pub const SAMPLE_BYTES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: usize,
    pub big_endian: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Record {
    pub id: u64,
    pub node: u16,
    pub thread: u16,
    pub parameter: i64,
    pub microseconds: u64,
}

impl Record {
    /// As a file's first record, it shows that no merger has renumbered the tracer's own events.
    pub fn has_tracer_ids(&self) -> bool {
        matches!(self.id, INIT | MERGED_INIT)
    }
}

impl Layout {
    #[inline(always)]
    pub fn parse(self, bytes: &[u8]) -> Record {
        if self.big_endian { self.parse_in::<BigEndian>(bytes) } else { self.parse_in::<LittleEndian>(bytes) }
    }

    #[inline(always)]
    fn parse_in<Order: ByteOrder>(self, bytes: &[u8]) -> Record {
        let (id, track) = match self.size {
            32 => (Order::read_u64(bytes), &bytes[8..]),
            _ => (Order::read_u32(bytes).into(), &bytes[4..]),
        };
        let (parameter, microseconds) = match self.size {
            16 => (Order::read_i32(&bytes[8..]).into(), Order::read_u32(&bytes[12..]).into()),
            size => (Order::read_i64(&bytes[size - 16..]), Order::read_u64(&bytes[size - 8..])),
        };
        Record { id, node: Order::read_u16(track), thread: Order::read_u16(&track[2..]), parameter, microseconds }
    }

    /// Microseconds from one reading of the clock to another. The clock of 16-byte records wraps.
    #[inline(always)]
    pub fn step(self, from: u64, to: u64) -> i64 {
        if self.size == 16 { (to.wrapping_sub(from) as i32).into() } else { to.wrapping_sub(from) as i64 }
    }

    /// Whether two readings are close enough to be those of neighbouring records.
    pub fn is_near(self, from: u64, to: u64) -> bool {
        self.step(from, to).unsigned_abs() < if self.size == 16 { 1 << 28 } else { 1 << 36 }
    }

    /// A long event's payload overwrites all but two bytes of the id, which are the telling ones only in this order.
    #[inline(always)]
    pub fn is_marked_as_payload(self, record: &Record) -> bool {
        !self.big_endian && self.size != 24 && record.id & 0xffff == CONTINUATION
    }

    pub fn records(self, head: &[u8]) -> impl Iterator<Item = Record> {
        head.chunks_exact(self.size).take(SAMPLE_BYTES / 32).map(move |bytes| self.parse(bytes))
    }

    /// The best layout for a file's first bytes, and the first record in it.
    pub fn of(head: &[u8]) -> Option<(Self, Record)> {
        let layouts =
            [24, 32, 16].into_iter().flat_map(|size| [false, true].map(|big_endian| Self { size, big_endian }));
        let scored = layouts.filter_map(|layout| {
            let first = layout.records(head).next().filter(|first| first.id < IDS)?;
            let needed = match (first.has_tracer_ids(), first.parameter == 3) {
                (true, true) => 0,
                (true, false) => 500,
                (false, true) => 800,
                (false, false) => return None,
            };
            let share = layout.sound_per_mille(head, first);
            (share >= needed).then_some(((share, first.parameter == 3), layout, first))
        });
        scored.rev().max_by_key(|&(score, ..)| score).map(|(_, layout, first)| (layout, first))
    }

    fn sound_per_mille(self, head: &[u8], first: Record) -> u32 {
        let (mut sound, mut all, mut clock) = (0, 0, first.microseconds);
        for record in self.records(head).filter(|record| *record != Record::default()) {
            let is_event = record.id < IDS && self.is_near(clock, record.microseconds);
            if is_event {
                clock = record.microseconds;
            }
            sound += u32::from(is_event || self.is_marked_as_payload(&record));
            all += 1;
        }
        1000 * sound / all
    }

    /// Whether several threads start within a file's first records.
    pub fn shows_merging(self, head: &[u8], first: &Record) -> bool {
        let starts = |record: Record| (record.id, record.parameter) == (first.id, first.parameter);
        self.records(head).any(|record| starts(record) && (record.node, record.thread) != (first.node, first.thread))
    }

    /// Whether a state is both entered and left within a file's first records.
    pub fn shows_a_call(self, head: &[u8]) -> bool {
        let with = |parameter| self.records(head).filter(move |record| record.parameter == parameter);
        with(-1).any(|exit| with(1).any(|entry| entry.id == exit.id))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-byte records, {}-endian", self.size, if self.big_endian { "big" } else { "little" })
    }
}
