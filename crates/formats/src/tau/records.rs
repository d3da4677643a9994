//! Streams the sound records of one trace file, on a clock that does not wrap.

use super::layout::{IDS, Layout, Record};
use crate::Result;
use crate::damage::Damage;
use crate::reader::Reader;
use rankline_trace::Nanos;
use rustc_hash::FxHashSet;

/// About nine years, in microseconds. A time further than this from the file's first is damage.
const REACH: u64 = 1 << 48;

pub struct Records {
    reader: Reader,
    layout: Layout,
    /// The latest reading of the file's clock, and how long after the first record it was.
    clock: (u64, i64),
    /// Microseconds from the trace's origin to the first record.
    start: i64,
    long_events: Option<LongEvents>,
    damaged: Damage,
    payloads: Damage,
}

impl Records {
    /// `origin` is the reading of the clock that becomes time 0.
    pub fn new(reader: Reader, layout: Layout, first: Record, origin: u64) -> Self {
        let hides_payloads = layout.big_endian && layout.size != 24 && first.has_tracer_ids();
        Self {
            reader,
            layout,
            clock: (first.microseconds, 0),
            start: layout.step(origin, first.microseconds).clamp(-1 << 52, 1 << 52),
            long_events: hides_payloads.then(LongEvents::default),
            damaged: Damage::default(),
            payloads: Damage::default(),
        }
    }

    /// False once no whole record is left.
    pub async fn fill(&mut self) -> Result<bool> {
        self.reader.fill(self.layout.size).await
    }

    /// Offers each record that has been read. Stops after one that is not taken, and returns it.
    pub fn offer(&mut self, take: impl FnMut(Record, Nanos) -> bool) -> Option<(Record, Nanos)> {
        match (self.layout.size, self.layout.big_endian) {
            (16, false) => self.offer_as::<16, false>(take),
            (16, true) => self.offer_as::<16, true>(take),
            (24, false) => self.offer_as::<24, false>(take),
            (24, true) => self.offer_as::<24, true>(take),
            (_, false) => self.offer_as::<32, false>(take),
            (_, true) => self.offer_as::<32, true>(take),
        }
    }

    // Browsers optimise a function as a whole once it proves hot, and a small one sooner.
    #[inline(never)]
    fn offer_as<const SIZE: usize, const BIG_ENDIAN: bool>(
        &mut self,
        mut take: impl FnMut(Record, Nanos) -> bool,
    ) -> Option<(Record, Nanos)> {
        let layout = Layout { size: SIZE, big_endian: BIG_ENDIAN };
        let (mut used, mut left_over) = (0, None);
        for bytes in self.reader.bytes().as_chunks::<SIZE>().0 {
            let (record, byte) = (layout.parse(bytes), self.reader.offset() + used as u64);
            used += SIZE;
            let elapsed = self.clock.1.wrapping_add(layout.step(self.clock.0, record.microseconds));
            let long_events = self.long_events.as_mut().filter(|_| BIG_ENDIAN && SIZE != 24);
            if layout.is_marked_as_payload(&record) || long_events.is_some_and(|long| long.is_payload(layout, bytes)) {
                self.payloads.note(byte);
            } else if record.id >= IDS || elapsed.unsigned_abs() > REACH || record == Record::default() {
                self.damaged.note(byte);
            } else {
                if SIZE == 16 {
                    self.clock = (record.microseconds, elapsed);
                }
                let time = (self.start + elapsed) * 1000;
                if !take(record, time) {
                    left_over = Some((record, time));
                    break;
                }
            }
        }
        self.reader.consume(used);
        left_over
    }

    /// What was skipped, once the file has been read.
    pub fn losses(&self) -> impl Iterator<Item = String> {
        let skipped =
            [(self.damaged, "damaged records skipped"), (self.payloads, "records of long events' payloads skipped")];
        let cut = (self.reader.remaining() > 0)
            .then(|| format!("cut short at byte {}, within a record; all from there on is lost", self.reader.offset()));
        skipped.into_iter().filter_map(|(damage, what)| damage.loss(what, "at byte")).chain(cut)
    }
}

/// Finds pC++'s long events in big-endian files, where the records of a payload have no mark. A payload follows a
/// record whose parameter is its length, is padded with zeros, and makes no sense as an event.
#[derive(Default)]
struct LongEvents {
    previous: Record,
    records_left: usize,
    ids: FxHashSet<u64>,
    tracks: FxHashSet<(u16, u16)>,
}

impl LongEvents {
    const LONGEST: usize = 1 << 16;

    fn is_payload(&mut self, layout: Layout, bytes: &[u8]) -> bool {
        let (record, room) = (layout.parse(bytes), layout.size / 4 * 3);
        if self.records_left == 0
            && let Ok(length @ 1..=Self::LONGEST) = usize::try_from(self.previous.parameter)
            && bytes[..2].iter().chain(&bytes[2 + length.min(room)..2 + room]).all(|&byte| byte == 0)
            && !self.makes_sense(layout, &record)
        {
            (self.records_left, self.previous.parameter) = (length.div_ceil(room), 0);
        }
        if self.records_left > 0 && bytes[..2] == [0, 0] {
            self.records_left -= 1;
            return true;
        }
        (self.records_left, self.previous) = (0, record);
        if record.id < IDS && self.tracks.len() < rankline_trace::limits::TRACKS {
            self.ids.insert(record.id);
            self.tracks.insert((record.node, record.thread));
        }
        false
    }

    fn makes_sense(&self, layout: Layout, record: &Record) -> bool {
        let (before, now) = (self.previous.microseconds, record.microseconds);
        let in_time = layout.is_near(before, now) && layout.step(before, now) > -(1 << 16);
        let on_a_track = self.tracks.contains(&(record.node, record.thread));
        record.has_tracer_ids() || on_a_track && (self.ids.contains(&record.id) || record.id < IDS && in_time)
    }
}
