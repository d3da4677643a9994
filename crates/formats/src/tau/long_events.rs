//! Finds pC++'s long events in big-endian files, where the records of a payload have no mark.
//!
//! A payload follows a record whose parameter is its length, is padded with zeros, and makes no sense as an event.

use super::ids;
use super::layout::{Layout, Record};
use rankline_trace::limits;
use rustc_hash::FxHashSet;

const LONGEST_PAYLOAD: usize = 1 << 16;
/// Where a payload begins in its record. The bytes before it are zeros.
const PAYLOAD_OFFSET: usize = 2;
/// Microseconds by which the clock of real events may step back.
const LONGEST_STEP_BACK: i64 = 1 << 16;

#[derive(Default)]
pub struct LongEvents {
    /// The latest record that was an event.
    previous: Record,
    /// How many more records the present payload takes.
    records_left: usize,
    /// The ids, and the nodes and threads, of the events so far.
    ids: FxHashSet<u64>,
    threads: FxHashSet<(u16, u16)>,
}

impl LongEvents {
    /// Must be shown every record in turn.
    pub fn is_payload(&mut self, layout: Layout, bytes: &[u8]) -> bool {
        let record = layout.parse(bytes);
        let starts_with_zeros = bytes[..PAYLOAD_OFFSET].iter().all(|&byte| byte == 0);
        if starts_with_zeros && self.records_left == 0 {
            self.look_for_payload(layout, bytes, &record);
        }
        if starts_with_zeros && self.records_left > 0 {
            self.records_left -= 1;
            return true;
        }
        self.records_left = 0;
        self.previous = record;
        if record.id < ids::LIMIT && self.threads.len() < limits::TRACKS {
            self.ids.insert(record.id);
            self.threads.insert((record.node, record.thread));
        }
        false
    }

    fn look_for_payload(&mut self, layout: Layout, bytes: &[u8], record: &Record) {
        let Ok(length @ 1..=LONGEST_PAYLOAD) = usize::try_from(self.previous.parameter) else { return };
        let room = layout.size / 4 * 3;
        let padding = &bytes[PAYLOAD_OFFSET..][length.min(room)..room];
        if padding.iter().all(|&byte| byte == 0) && !self.makes_sense(layout, record) {
            self.records_left = length.div_ceil(room);
            self.previous.parameter = 0;
        }
    }

    fn makes_sense(&self, layout: Layout, record: &Record) -> bool {
        let before = self.previous.microseconds;
        let is_in_time = layout.is_near(before, record.microseconds)
            && layout.step(before, record.microseconds) > -LONGEST_STEP_BACK;
        let is_plausible = self.ids.contains(&record.id) || (record.id < ids::LIMIT && is_in_time);
        record.has_tracer_ids() || (is_plausible && self.threads.contains(&(record.node, record.thread)))
    }
}
