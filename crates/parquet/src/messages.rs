//! The table of sends and receives, each with the key that joins it to the other end of its message.
//!
//! The n-th send of a channel goes with its n-th receive, so each rank can number its own ends without seeing any other.
//! They are in that order only once they are sorted, since threads share channels and receives count as they were
//! posted. What does not fit in memory is sorted on disk.

use crate::sorter::Sorter;
use crate::table::{Column, Row, Table};
use rankline_trace::{EndRow, Nanos, Partner, RankThread, Side, TimeRange};
use rustc_hash::FxHashMap;
use std::io;
use std::path::Path;

/// Stands for a tag, a peer or a size that the file does not give. A null in a key would join nothing.
const UNKNOWN: i64 = -1;

#[derive(Clone, Copy)]
struct End {
    queue: Queue,
    /// When it took its place in the queue.
    queued: Nanos,
    rank: i64,
    thread: i64,
    time: Nanos,
    /// Keeps ends that are equal in all the above in the order of the file.
    serial: i64,
    bytes: i64,
}

/// One side of a channel.
#[derive(Clone, Copy, PartialEq)]
struct Queue {
    is_receive: bool,
    sender: i64,
    receiver: i64,
    tag: i64,
    context: i64,
}

pub struct MessageRow {
    end: End,
    sequence: Option<i64>,
}

impl Row for MessageRow {
    const TABLE: &'static str = "messages";
    const COLUMNS: &'static [(&'static str, Column<Self>)] = &[
        ("rank", Column::Integer(|row| row.end.rank)),
        ("thread", Column::Integer(|row| row.end.thread)),
        ("side", Column::Text(|row| if row.end.queue.is_receive { "receive" } else { "send" }.into())),
        ("time_ns", Column::Integer(|row| row.end.time)),
        ("bytes", Column::NullableInteger(|row| Some(row.end.bytes).filter(|&bytes| bytes != UNKNOWN))),
        ("sender", Column::Integer(|row| row.end.queue.sender)),
        ("receiver", Column::Integer(|row| row.end.queue.receiver)),
        ("tag", Column::Integer(|row| row.end.queue.tag)),
        ("context", Column::Integer(|row| row.end.queue.context)),
        ("sequence", Column::NullableInteger(|row| row.sequence)),
    ];
}

pub struct Messages {
    pub table: Table<MessageRow>,
    /// The receives that got no sequence because an earlier one is not recorded.
    pub doubtful_receives: u64,
    range: TimeRange,
    /// The ends of the present rank that wait to be numbered.
    unnumbered: Sorter<11>,
    serial: i64,
    /// By process, when it first posted a receive that may have taken any message.
    first_unrecorded: FxHashMap<i64, Nanos>,
}

impl Messages {
    /// Writes only the ends within the range, but numbers them among all.
    pub fn create(folder: &Path, range: TimeRange) -> io::Result<Self> {
        Ok(Self {
            table: Table::create(folder)?,
            doubtful_receives: 0,
            range,
            unnumbered: Sorter::new(folder),
            serial: 0,
            first_unrecorded: FxHashMap::default(),
        })
    }

    pub fn add(&mut self, rank_thread: RankThread, row: EndRow) -> io::Result<()> {
        let EndRow { side, time, channel, bytes, partner } = row;
        let process = |process: u32| if process == u32::MAX { UNKNOWN } else { process.into() };
        let queue = Queue {
            is_receive: side == Side::Receive,
            sender: process(channel.from),
            receiver: process(channel.to),
            tag: channel.tag.map_or(UNKNOWN, i64::from),
            context: channel.context.cast_signed(),
        };
        let bytes = bytes.map_or(UNKNOWN, |bytes| bytes.try_into().unwrap_or(i64::MAX));
        let (rank, thread) = (rank_thread.rank.into(), rank_thread.thread.into());
        let end = End { queue, queued: time, rank, thread, time, serial: self.serial, bytes };
        self.serial += 1;
        let sequence = match partner {
            Partner::InOrder(queued) => return self.unnumbered.push(End { queued, ..end }.as_words()),
            Partner::Numbered(number) => Some(number.into()),
            Partner::Missing => None,
        };
        if self.range.contains(time) { self.table.push(MessageRow { end, sequence }) } else { Ok(()) }
    }

    pub fn add_unrecorded_receive(&mut self, process: u32, posted: Nanos) {
        let first = self.first_unrecorded.entry(process.into()).or_insert(posted);
        *first = posted.min(*first);
    }

    pub fn finish_rank(&mut self) -> io::Result<()> {
        let mut queue = None;
        let mut sequence = 0;
        let first_unrecorded = std::mem::take(&mut self.first_unrecorded);
        self.unnumbered.drain(|words| {
            let end = End::from_words(words);
            sequence = if queue.replace(end.queue) == Some(end.queue) { sequence + 1 } else { 0 };
            if !self.range.contains(end.time) {
                return Ok(());
            }
            // A false pair would mislead, and only the senders' files could rule one out.
            let is_doubtful = end.queue.is_receive
                && first_unrecorded.get(&end.queue.receiver).is_some_and(|&first| first < end.queued);
            self.doubtful_receives += u64::from(is_doubtful);
            self.table.push(MessageRow { end, sequence: (!is_doubtful).then_some(sequence) })
        })
    }
}

impl End {
    /// In the order by which ends are sorted.
    fn as_words(self) -> [i64; 11] {
        let Self { queue, queued, rank, thread, time, serial, bytes } = self;
        let Queue { is_receive, sender, receiver, tag, context } = queue;
        [is_receive.into(), sender, receiver, tag, context, queued, rank, thread, time, serial, bytes]
    }

    fn from_words(words: [i64; 11]) -> Self {
        let [is_receive, sender, receiver, tag, context, queued, rank, thread, time, serial, bytes] = words;
        let queue = Queue { is_receive: is_receive != 0, sender, receiver, tag, context };
        Self { queue, queued, rank, thread, time, serial, bytes }
    }
}
