//! One state, piece of a state, or arrow.

use super::header::Header;
use super::profile::Profile;
use crate::damage::warn_of;
use crate::fields::Fields;
use crate::mpe::Clock;
use crate::{File, Result};
use rankline_trace::{Builder, TimeRange};

const ARROW: u16 = 128;
const FIXED: u16 = 64;
const STATE_BYTES: usize = 30;
const TASK_BYTES: usize = 7;

/// IBM's tools cut a state wherever an inner state runs or the thread loses its CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    First,
    Middle,
    Last,
    Whole,
}

impl Piece {
    pub fn of(code: u8) -> Option<Self> {
        [Self::Middle, Self::First, Self::Last, Self::Whole].get(usize::from(code)).copied()
    }
}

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
    pub interval_type: u16,
    pub piece: Piece,
    pub range: TimeRange,
    pub task: Task,
    /// Of an arrow: where it is at the end of its range.
    pub other_task: Option<Task>,
    /// Of the calling instruction; 0 if unknown.
    pub address: u32,
    pub arguments: &'a [i32],
}

/// Parses records, and counts those that it cannot.
pub(super) struct Records<'a> {
    pub clock: Clock,
    profile: &'a Profile,
    address_bytes: usize,
    arguments: Vec<i32>,
    fitting: u64,
    /// Records of a fixed kind that are not as long as their definition says.
    misfits: u64,
    skipped: u64,
}

impl<'a> Records<'a> {
    pub fn new(header: &Header, profile: &'a Profile) -> Self {
        let address_bytes = if header.is_extended() { 4 } else { 0 };
        let (clock, arguments) = Default::default();
        Self { clock, profile, address_bytes, arguments, fitting: 0, misfits: 0, skipped: 0 }
    }

    pub fn parse(&mut self, bytes: &[u8]) -> Option<Record<'_>> {
        let record = self.parse_fields(bytes);
        self.skipped += u64::from(record.is_none());
        record.map(|record| Record { arguments: &self.arguments, ..record })
    }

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

    fn parse_fields(&mut self, bytes: &[u8]) -> Option<Record<'static>> {
        let mut fields = Fields::big_endian(bytes);
        let (_size, kind) = (fields.u16()?, fields.u16().filter(|&kind| kind <= 255)?);
        let (interval_type, piece) = (fields.u16()?, Piece::of(fields.u8()?)?);
        let (is_arrow, is_fixed) = (kind & ARROW != 0, kind & FIXED != 0);
        let tail = self.profile.tails.get(&(interval_type, piece));
        if let Some(tail) = tail.filter(|_| is_fixed) {
            let values = usize::from(tail.associations) + usize::from(tail.arguments);
            if bytes.len() != STATE_BYTES + usize::from(is_arrow) * TASK_BYTES + self.address_bytes + 4 * values {
                self.misfits += 1;
                return None;
            }
            self.fitting += 1;
        }
        let (start, duration) = (fields.f64()?, fields.f64().filter(|&duration| duration > -1e-9)?);
        let range = TimeRange::new(self.clock.nanos(start)?, self.clock.nanos(start + duration.max(0.0))?);
        let task = Task::parse(&mut fields)?;
        let other_task = if is_arrow { Some(Task::parse(&mut fields)?) } else { None };
        let address = if self.address_bytes > 0 { fields.u32()? } else { 0 };
        self.arguments.clear();
        if let Some(tail) = tail {
            fields.bytes(4 * usize::from(tail.associations))?;
            while !fields.rest.is_empty() {
                for _ in 0..if is_fixed { tail.arguments } else { fields.u16()? } {
                    self.arguments.push(fields.i32()?);
                }
            }
        }
        Some(Record { interval_type, piece, range, task, other_task, address, arguments: &[] })
    }
}
