//! Small trace files, made record by record.

use crate::testing::{Files, open, spelled};
use rankline_trace::Trace;
use rankline_writers::tau::{CLOSE, ENTRY, EXIT, INIT, INIT_PARAMETER, Layout, START, definitions};
use std::collections::BTreeSet;

/// A node and a thread.
pub type Thread = (u16, u16);
/// An id, its thread, a parameter, and microseconds from the start.
pub type Record = (u64, Thread, i64, u64);

pub const MAIN: Thread = (0, 0);
pub const WORK: &str = "1 TAU_USER 0 \"work \" EntryExit";

pub fn layouts() -> impl Iterator<Item = Layout> {
    [16, 24, 32].into_iter().flat_map(|size| [false, true].map(|big_endian| Layout { size, big_endian }))
}

pub fn init(thread: Thread, time: u64) -> Record {
    (INIT, thread, INIT_PARAMETER, time)
}

pub fn call(id: u64, thread: Thread, start: u64, end: u64) -> [Record; 2] {
    [(id, thread, ENTRY, start), (id, thread, EXIT, end)]
}

pub fn bytes(layout: Layout, records: &[Record]) -> Vec<u8> {
    let mut out = Vec::new();
    for &(id, thread, parameter, time) in records {
        layout.put(&mut out, id, thread, parameter, START + time).unwrap();
    }
    out
}

/// One trace file, in which each thread is started at 0 and closed at 1000 µs, and its definitions.
pub fn files(edf: String, records: &[Record]) -> Files {
    let threads: BTreeSet<Thread> = records.iter().map(|&(_, thread, ..)| thread).collect();
    let mut all: Vec<Record> = threads.iter().map(|&thread| init(thread, 0)).collect();
    all.extend(records);
    all.extend(threads.iter().map(|&thread| (CLOSE, thread, 0, 1000)));
    vec![("tau.trc".into(), bytes(Layout::USUAL, &all)), ("tau.edf".into(), edf.into())]
}

pub fn made(lines: &[&str], records: &[Record]) -> Trace {
    open(&files(definitions(lines), records)).unwrap()
}

/// The first track's instants, each with its details in brackets.
pub fn instants(trace: &Trace) -> Vec<String> {
    let all = trace.tracks[0].instants.iter();
    all.map(|instant| format!("{} ({})", trace.details.text(instant.name), spelled(trace, instant.details))).collect()
}
