//! The three tables of one part.

use crate::counters::{Counters, SampleRow};
use crate::intervals::{IntervalRow, Intervals};
use crate::messages::{MessageRow, Messages};
use crate::table::Row;
use rankline_trace::{CallRow, Counter, EndRow, Nanos, RankThread, Rows, TimeRange};
use std::io;
use std::path::Path;

pub const TABLES: [&str; 3] = [SampleRow::TABLE, MessageRow::TABLE, IntervalRow::TABLE];

pub struct Tables {
    intervals: Intervals,
    messages: Messages,
    counters: Counters,
    /// After the first failure nothing more is written. It is reported at the end of the rank.
    outcome: io::Result<()>,
}

/// How many rows there are.
pub struct Counts {
    pub intervals: u64,
    pub message_ends: u64,
    pub doubtful_receives: u64,
    pub samples: u64,
}

impl Tables {
    pub fn create(folder: &Path, range: TimeRange) -> io::Result<Self> {
        Ok(Self {
            intervals: Intervals::create(folder, range)?,
            messages: Messages::create(folder, range)?,
            counters: Counters::create(folder, range)?,
            outcome: Ok(()),
        })
    }

    pub fn close(&mut self) -> io::Result<Counts> {
        self.finish_rank()?;
        Ok(Counts {
            intervals: self.intervals.table.close()?,
            message_ends: self.messages.table.close()?,
            doubtful_receives: self.messages.doubtful_receives,
            samples: self.counters.table.close()?,
        })
    }
}

impl Rows for Tables {
    fn call(&mut self, rank_thread: RankThread, call: CallRow<'_>) {
        if self.outcome.is_ok() {
            self.outcome = self.intervals.add(rank_thread, call);
        }
    }

    fn end(&mut self, rank_thread: RankThread, end: EndRow) {
        if self.outcome.is_ok() {
            self.outcome = self.messages.add(rank_thread, end);
        }
    }

    fn sample(&mut self, rank_thread: RankThread, counter: &Counter, time: Nanos, value: f64) {
        if self.outcome.is_ok() {
            self.outcome = self.counters.add(rank_thread, counter, time, value);
        }
    }

    fn unrecorded_receive(&mut self, process: u32, posted: Nanos) {
        self.messages.add_unrecorded_receive(process, posted);
    }

    fn finish_rank(&mut self) -> io::Result<()> {
        std::mem::replace(&mut self.outcome, Ok(()))?;
        self.intervals.finish_rank();
        self.messages.finish_rank()
    }
}
