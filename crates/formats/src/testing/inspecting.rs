//! Opens a single recording or file, and spells out parts of its trace so that a test can compare them.

use super::opening::{open, recorded, spelled};
use crate::Result;
use rankline_trace::{Rgb, Role, SyncEvent, TimeRange, Trace};

/// The trace of one of the recordings in `tests/traces`.
pub fn recording(case: &str) -> Trace {
    open(&recorded(case)).unwrap()
}

/// The first file of one of the recordings in `tests/traces`.
pub fn bytes_of(case: &str) -> Vec<u8> {
    recorded(case).swap_remove(0).1
}

/// Opens one file whose name, `made`, says nothing of its format.
pub fn open_bytes(bytes: impl Into<Vec<u8>>) -> Result<Trace> {
    open(&vec![("made".into(), bytes.into())])
}

/// The name, start and end of each call on a track, in microseconds and by rising start.
pub fn calls(trace: &Trace, track: usize) -> Vec<(&str, i64, i64)> {
    let mut calls = Vec::new();
    for call in trace.tracks[track].calls.intervals(TimeRange::ALL) {
        let name = trace.procedure_at(call.path).name.as_str();
        calls.push((name, call.range.start / 1000, call.range.end / 1000));
    }
    calls.sort_by_key(|&(_, start, _)| start);
    calls
}

/// The name and the details of each instant on a track.
pub fn instants(trace: &Trace, track: usize) -> Vec<(&str, String)> {
    let instants = trace.tracks[track].instants.iter();
    instants.map(|instant| (trace.details.text(instant.name), spelled(trace, instant.details))).collect()
}

/// The group, role and colour of a procedure.
pub fn look<'a>(trace: &'a Trace, name: &str) -> (&'a str, Role, Option<Rgb>) {
    let procedure = trace.procedure(trace.find_procedure(name).unwrap());
    (&procedure.group, procedure.role, procedure.file_colour)
}

/// The label of each track.
pub fn labels(trace: &Trace) -> Vec<String> {
    trace.tracks.iter().map(|track| track.label()).collect()
}

/// The members of each communicator.
pub fn members(trace: &Trace) -> Vec<&[u32]> {
    trace.communicators.iter().map(|communicator| communicator.members.as_slice()).collect()
}

/// The members of the communicator of each collective call on a track.
pub fn collectives(trace: &Trace, track: usize) -> Vec<&[u32]> {
    let track = &trace.tracks[track];
    let calls = track.calls.intervals(TimeRange::ALL).filter_map(|call| track.note(call.index).collective);
    calls.map(|id| trace.communicators[trace.collective(id).communicator.index()].members.as_slice()).collect()
}

/// The processes that the track's unfinished calls wait for.
pub fn awaited(trace: &Trace, track: usize) -> Vec<u32> {
    let mut processes = Vec::new();
    for record in &trace.tracks[track].synchronisation {
        if let SyncEvent::Awaits { process } = record.event {
            assert!(trace.tracks[track].unfinished().iter().any(|call| call.range.contains(record.time)));
            processes.push(process);
        }
    }
    processes
}

/// The node of each track.
pub fn nodes(trace: &Trace) -> Vec<Option<&str>> {
    trace.tracks.iter().map(|track| track.place.node.as_deref()).collect()
}

#[track_caller]
pub fn assert_remarks(trace: &Trace, words: &str) {
    let remarks = &trace.about.remarks;
    assert!(remarks.iter().any(|remark| remark.contains(words)), "no {words:?} in {remarks:?}");
}

/// For each track, whether its record stops before its thread ended.
pub fn cut_short(trace: &Trace) -> Vec<bool> {
    trace.tracks.iter().map(|track| track.is_cut_short).collect()
}
