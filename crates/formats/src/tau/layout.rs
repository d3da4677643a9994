//! A trace file has no header, so its layout is whichever of the six makes sense of its first records.

use super::ids;
use byteorder::{BigEndian, ByteOrder, LittleEndian};
use std::fmt;

/// Recognition looks no further into a file.
pub const SAMPLE_BYTES: usize = 2048;
/// The records of 32-bit machines until 1999. Their clock wraps.
pub const NARROW: usize = 16;
/// The records of every machine since 2005.
pub const USUAL: usize = 24;
/// The records of 64-bit machines until 2005.
pub const WIDE: usize = 32;
/// The parameter of a thread's first record, except in some programs of pC++.
const INIT_PARAMETER: i64 = 3;
/// The parameters with which a state is entered and left.
pub const ENTRY: i64 = 1;
pub const EXIT: i64 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Of one record, in bytes.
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
    /// For a file's first record, this shows that no merger has renumbered the tracer's own events.
    pub fn has_tracer_ids(&self) -> bool {
        matches!(self.id, ids::INIT | ids::MERGED_INIT)
    }
}

/// How well a layout fits a file. The greater is the better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    sound_per_mille: usize,
    has_usual_parameter: bool,
}

impl Layout {
    /// The best layout for a file's first bytes, and the first record in that layout.
    pub fn of(head: &[u8]) -> Option<(Self, Record)> {
        // Of those that fit equally well, the last is taken.
        let layouts = [NARROW, WIDE, USUAL].map(|size| [true, false].map(|big_endian| Self { size, big_endian }));
        let fitting = layouts.into_iter().flatten().filter_map(|layout| Some((layout, layout.fit(head)?)));
        let (best, _) = fitting.max_by(|(_, one), (_, other)| one.cmp(other))?;
        Some((best, best.records(head).next()?))
    }

    /// `None` if too few of the records make sense. The less the first record says, the more of them must.
    fn fit(self, head: &[u8]) -> Option<Fit> {
        let first = self.records(head).next().filter(|first| first.id < ids::LIMIT)?;
        let has_usual_parameter = first.parameter == INIT_PARAMETER;
        let needed_per_mille = match (first.has_tracer_ids(), has_usual_parameter) {
            (true, true) => 0,
            (true, false) => 500,
            (false, true) => 800,
            (false, false) => return None,
        };
        let sound_per_mille = self.sound_per_mille(head, first);
        (sound_per_mille >= needed_per_mille).then_some(Fit { sound_per_mille, has_usual_parameter })
    }

    fn sound_per_mille(self, head: &[u8], first: Record) -> usize {
        let mut sound = 0;
        let mut all = 0;
        let mut clock = first.microseconds;
        for record in self.records(head).filter(|record| *record != Record::default()) {
            let is_event = record.id < ids::LIMIT && self.is_near(clock, record.microseconds);
            if is_event {
                clock = record.microseconds;
            }
            if is_event || self.is_marked_as_payload(&record) {
                sound += 1;
            }
            all += 1;
        }
        1000 * sound / all
    }

    #[inline(always)]
    pub fn parse(self, bytes: &[u8]) -> Record {
        if self.big_endian { self.parse_in::<BigEndian>(bytes) } else { self.parse_in::<LittleEndian>(bytes) }
    }

    #[inline(always)]
    fn parse_in<Order: ByteOrder>(self, bytes: &[u8]) -> Record {
        match self.size {
            NARROW => Record {
                id: Order::read_u32(bytes).into(),
                node: Order::read_u16(&bytes[4..]),
                thread: Order::read_u16(&bytes[6..]),
                parameter: Order::read_i32(&bytes[8..]).into(),
                microseconds: Order::read_u32(&bytes[12..]).into(),
            },
            USUAL => Record {
                id: Order::read_u32(bytes).into(),
                node: Order::read_u16(&bytes[4..]),
                thread: Order::read_u16(&bytes[6..]),
                parameter: Order::read_i64(&bytes[8..]),
                microseconds: Order::read_u64(&bytes[16..]),
            },
            _ => Record {
                id: Order::read_u64(bytes),
                node: Order::read_u16(&bytes[8..]),
                thread: Order::read_u16(&bytes[10..]),
                parameter: Order::read_i64(&bytes[16..]),
                microseconds: Order::read_u64(&bytes[24..]),
            },
        }
    }

    /// Microseconds from one reading of the clock to another.
    #[inline(always)]
    pub fn step(self, from: u64, to: u64) -> i64 {
        let step = to.wrapping_sub(from);
        if self.size == NARROW { (step as i32).into() } else { step as i64 }
    }

    /// Whether two readings are close enough to be those of neighbouring records: some minutes, or most of a day.
    pub fn is_near(self, from: u64, to: u64) -> bool {
        let longest_step = if self.size == NARROW { 1 << 28 } else { 1 << 36 };
        self.step(from, to).unsigned_abs() < longest_step
    }

    /// Whether the layout is old enough for pC++'s long events.
    #[inline(always)]
    pub fn may_have_payloads(self) -> bool {
        self.size != USUAL
    }

    /// A payload overwrites all but the first two bytes of its id, which tell something only in little-endian order.
    #[inline(always)]
    pub fn is_marked_as_payload(self, record: &Record) -> bool {
        self.may_have_payloads() && !self.big_endian && record.id & 0xffff == ids::CONTINUATION
    }

    /// The first records of a file, equally many in each layout.
    pub fn records(self, head: &[u8]) -> impl Iterator<Item = Record> {
        head.chunks_exact(self.size).take(SAMPLE_BYTES / WIDE).map(move |bytes| self.parse(bytes))
    }

    /// Whether several threads start within a file's first records.
    pub fn shows_merging(self, head: &[u8], first: &Record) -> bool {
        let is_a_start = |record: &Record| record.id == first.id && record.parameter == first.parameter;
        self.records(head).filter(is_a_start).any(|start| start.node != first.node || start.thread != first.thread)
    }

    /// Whether a state is both entered and left within a file's first records.
    pub fn shows_a_call(self, head: &[u8]) -> bool {
        let with = |parameter| self.records(head).filter(move |record| record.parameter == parameter);
        with(EXIT).any(|exit| with(ENTRY).any(|entry| entry.id == exit.id))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-byte records, {}-endian", self.size, if self.big_endian { "big" } else { "little" })
    }
}
