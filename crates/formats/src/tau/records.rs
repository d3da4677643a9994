//! Streams the sound records of one trace file, on a clock that does not wrap.

use super::ids;
use super::layout::{Layout, NARROW, Record, USUAL, WIDE};
use super::long_events::LongEvents;
use crate::damage::Damage;
use crate::reader::Reader;
use crate::{File, Result};
use rankline_trace::Nanos;

/// About nine years, in microseconds. A time further than this from the file's first is damage.
const REACH: u64 = 1 << 48;
/// The distance between two files' first records is cut to this, so that no time overflows as nanoseconds.
const FURTHEST_START: i64 = 1 << 52;

/// A trace file, and what its first bytes say.
#[derive(Clone, Copy)]
pub struct TraceFile<'a> {
    pub file: &'a File,
    pub layout: Layout,
    pub first: Record,
    pub is_merged: bool,
}

impl<'a> TraceFile<'a> {
    /// `head` is the start of a file that was taken for a trace file.
    pub fn of(file: &'a File, head: &[u8]) -> Result<Self> {
        let (layout, first) = Layout::of(head).ok_or_else(|| file.error("changed while it was read"))?;
        Ok(Self { file, layout, first, is_merged: first.id != ids::INIT || layout.shows_merging(head, &first) })
    }

    /// `origin` is the reading of the clock that becomes time 0, and `reader` stands at the start of the file.
    pub fn records(&self, reader: Reader, origin: u64) -> Records {
        let Self { layout, first, .. } = *self;
        let hides_payloads = layout.big_endian && layout.may_have_payloads() && first.has_tracer_ids();
        Records {
            reader,
            layout,
            base_reading: first.microseconds,
            base_elapsed: 0,
            start: layout.step(origin, first.microseconds).clamp(-FURTHEST_START, FURTHEST_START),
            long_events: hides_payloads.then(LongEvents::default),
            damaged: Damage::default(),
            payloads: Damage::default(),
        }
    }
}

pub struct Records {
    reader: Reader,
    layout: Layout,
    /// A reading of the file's clock, and how many microseconds after the first record it was taken.
    /// For a clock that wraps they move along with the records.
    base_reading: u64,
    base_elapsed: i64,
    /// Microseconds from the trace's origin to the first record.
    start: i64,
    long_events: Option<LongEvents>,
    damaged: Damage,
    payloads: Damage,
}

impl Records {
    /// Reads on. Gives false once no whole record is left.
    pub async fn fill(&mut self) -> Result<bool> {
        self.reader.fill(self.layout.size).await
    }

    /// Offers each record that has been read. Stops after one that is not taken, and returns it.
    pub fn offer(&mut self, take: impl FnMut(Record, Nanos) -> bool) -> Option<(Record, Nanos)> {
        match (self.layout.size, self.layout.big_endian) {
            (NARROW, false) => self.offer_as::<NARROW, false>(take),
            (NARROW, true) => self.offer_as::<NARROW, true>(take),
            (USUAL, false) => self.offer_as::<USUAL, false>(take),
            (USUAL, true) => self.offer_as::<USUAL, true>(take),
            (_, false) => self.offer_as::<WIDE, false>(take),
            (_, true) => self.offer_as::<WIDE, true>(take),
        }
    }

    // Browsers optimise a function as a whole once it proves hot, and a small one sooner.
    #[inline(never)]
    fn offer_as<const SIZE: usize, const BIG_ENDIAN: bool>(
        &mut self,
        mut take: impl FnMut(Record, Nanos) -> bool,
    ) -> Option<(Record, Nanos)> {
        let layout = Layout { size: SIZE, big_endian: BIG_ENDIAN };
        let mut used = 0;
        let mut not_taken = None;
        let (whole_records, _) = self.reader.bytes().as_chunks::<SIZE>();
        for bytes in whole_records {
            let record = layout.parse(bytes);
            let offset = self.reader.offset() + used as u64;
            used += SIZE;
            // The test of the layout lets the compiler drop this from the loop for today's files.
            let long_events = self.long_events.as_mut().filter(|_| BIG_ENDIAN && layout.may_have_payloads());
            if layout.is_marked_as_payload(&record) || long_events.is_some_and(|long| long.is_payload(layout, bytes)) {
                self.payloads.note(offset);
                continue;
            }
            let elapsed = self.base_elapsed.wrapping_add(layout.step(self.base_reading, record.microseconds));
            if record.id >= ids::LIMIT || elapsed.unsigned_abs() > REACH || record == Record::default() {
                self.damaged.note(offset);
                continue;
            }
            if SIZE == NARROW {
                self.base_reading = record.microseconds;
                self.base_elapsed = elapsed;
            }
            let time = (self.start + elapsed) * 1000;
            if !take(record, time) {
                not_taken = Some((record, time));
                break;
            }
        }
        self.reader.consume(used);
        not_taken
    }

    /// What was skipped, once the file has been read.
    pub fn losses(&self) -> Vec<String> {
        let mut losses = Vec::new();
        losses.extend(self.damaged.loss("damaged records skipped", "at byte"));
        losses.extend(self.payloads.loss("records of long events' payloads skipped", "at byte"));
        if self.reader.remaining() > 0 {
            let offset = self.reader.offset();
            losses.push(format!("cut short at byte {offset}, within a record; all from there on is lost"));
        }
        losses
    }
}
