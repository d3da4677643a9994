//! One state, piece of a state, or arrow.

use super::header::Header;
use super::profile::{IntervalType, Piece, Profile, Tail};
use crate::damage::warn_of;
use crate::fields::Fields;
use crate::mpe::Clock;
use crate::{File, Result};
use rankline_trace::{Builder, TimeRange};

// The bits of a record's kind. In a fixed record, the definition gives the number of arguments.
const ARROW: u16 = 128;
const FIXED: u16 = 64;
const HIGHEST_KIND: u16 = 255;

const STATE_BYTES: usize = 30;
const TASK_BYTES: usize = 7;
/// The size of an address, an association or an argument.
const VALUE_BYTES: usize = 4;
/// A duration is a difference of times, so rounding can make it this negative.
const ROUNDING_S: f64 = 1e-9;

/// Where a record happened. Threads are numbered within their node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub node: u16,
    pub cpu: u8,
    pub thread: u32,
}

impl Task {
    fn parse(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self { node: fields.u16()?, cpu: fields.u8()?, thread: fields.u32()? })
    }
}

pub(super) struct Record<'a> {
    pub interval_type: IntervalType,
    pub piece: Piece,
    pub range: TimeRange,
    pub task: Task,
    /// Only an arrow has this. It is where the arrow is at the end of its range.
    pub other_task: Option<Task>,
    /// The address of the calling instruction; 0 if it is unknown.
    pub address: u32,
    pub arguments: &'a [i32],
}

impl Record<'_> {
    pub fn is_piece_of_state(&self) -> bool {
        self.other_task.is_none() && self.piece != Piece::Whole
    }
}

/// Parses records, and counts those that it cannot.
pub(super) struct Parser<'a> {
    pub clock: Clock,
    profile: &'a Profile,
    has_addresses: bool,
    /// The arguments of the latest record.
    arguments: Vec<i32>,
    /// Fixed records that are as long as their definition says, and those that are not.
    fitting: u64,
    misfits: u64,
    skipped: u64,
}

impl<'a> Parser<'a> {
    pub fn new(header: &Header, profile: &'a Profile) -> Self {
        Self {
            clock: Clock::default(),
            profile,
            has_addresses: header.is_extended(),
            arguments: Vec::new(),
            fitting: 0,
            misfits: 0,
            skipped: 0,
        }
    }

    pub fn parse(&mut self, bytes: &[u8]) -> Option<Record<'_>> {
        let record = self.parse_fields(bytes);
        self.skipped += u64::from(record.is_none());
        record.map(|record| Record { arguments: &self.arguments, ..record })
    }

    /// Warns of skipped records, and fails if no record had the expected layout.
    pub fn report(&self, file: &File, builder: &mut Builder) -> Result<()> {
        if self.misfits > 0 && self.fitting == 0 {
            return Err(file.error(
                "its records are not as long as their definitions say; \
                 it is damaged, or from a SLOG library built with other CPU or address fields",
            ));
        }
        warn_of(self.skipped, "damaged records, skipped", file, builder);
        Ok(())
    }

    /// Leaves the record's arguments in `self.arguments`.
    fn parse_fields(&mut self, bytes: &[u8]) -> Option<Record<'static>> {
        let mut fields = Fields::big_endian(bytes);
        let _size = fields.u16()?;
        let kind = fields.u16().filter(|&kind| kind <= HIGHEST_KIND)?;
        let interval_type = fields.u16()?;
        let piece = Piece::of(fields.u8()?)?;
        let is_arrow = kind & ARROW != 0;
        let is_fixed = kind & FIXED != 0;
        let tail = self.profile.tail(interval_type, piece);
        if let Some(tail) = tail.filter(|_| is_fixed) {
            self.check_size(bytes.len(), is_arrow, tail)?;
        }
        let start_s = fields.f64()?;
        let duration_s = fields.f64().filter(|&duration| duration > -ROUNDING_S)?.max(0.0);
        let range = TimeRange::new(self.clock.nanos(start_s)?, self.clock.nanos(start_s + duration_s)?);
        let task = Task::parse(&mut fields)?;
        let other_task = if is_arrow { Some(Task::parse(&mut fields)?) } else { None };
        let address = if self.has_addresses { fields.u32()? } else { 0 };
        self.arguments.clear();
        if let Some(tail) = tail {
            self.parse_tail(fields, tail, is_fixed)?;
        }
        Some(Record { interval_type, piece, range, task, other_task, address, arguments: &[] })
    }

    fn check_size(&mut self, size: usize, is_arrow: bool, tail: Tail) -> Option<()> {
        let values = usize::from(self.has_addresses) + usize::from(tail.associations) + usize::from(tail.arguments);
        if size != STATE_BYTES + usize::from(is_arrow) * TASK_BYTES + values * VALUE_BYTES {
            self.misfits += 1;
            return None;
        }
        self.fitting += 1;
        Some(())
    }

    /// A record that is not fixed holds its arguments in vectors, each with its own count.
    fn parse_tail(&mut self, mut fields: Fields<'_>, tail: Tail, is_fixed: bool) -> Option<()> {
        let _associations = fields.bytes(VALUE_BYTES * usize::from(tail.associations))?;
        while !fields.rest.is_empty() {
            let count = if is_fixed { tail.arguments } else { fields.u16()? };
            for _ in 0..count {
                self.arguments.push(fields.i32()?);
            }
        }
        Some(())
    }
}
