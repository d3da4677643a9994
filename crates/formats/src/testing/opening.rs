//! Opens files that are held in memory.

use crate::{File, Found, Memory, MemoryStore, Result, Run, Unheard, find_runs};
use rankline_trace::{DetailsId, Message, TimeRange, Totals, Trace, Value};
use rankline_writers::{Create, Figures};
use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

/// Paths and contents.
pub type Files = Vec<(String, Vec<u8>)>;

/// The files of one of the project's own recordings in `tests/traces`, without its `expected.json`.
pub fn recorded(case: &str) -> Files {
    fn walk(folder: &Path, prefix: &str) -> Files {
        let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let files = entries.filter(|path| !path.ends_with("expected.json")).flat_map(|path| {
            let name = format!("{prefix}{}", path.file_name().unwrap().to_str().unwrap());
            if path.is_dir() { walk(&path, &format!("{name}/")) } else { vec![(name, std::fs::read(path).unwrap())] }
        });
        files.collect()
    }
    let mut files = walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/traces").join(case), "");
    files.sort();
    files
}

/// The files that a writer makes.
pub fn written(write: impl FnOnce(Create<'_>) -> io::Result<()>) -> Files {
    let mut files = Vec::new();
    write(&mut |path| {
        let buffer = Buffer::default();
        files.push((path.to_owned(), buffer.clone()));
        Ok(Box::new(buffer))
    })
    .unwrap();
    files.into_iter().map(|(path, buffer)| (path, buffer.0.take())).collect()
}

pub fn find_in_chunks(files: &Files, chunk: usize) -> Result<Found> {
    let files = files.iter().map(|(path, bytes)| File::new(path, Arc::new(Memory::new(bytes.as_slice(), chunk))));
    pollster::block_on(find_runs(files.collect(), &MemoryStore, None))
}

pub fn runs_in_chunks(files: &Files, chunk: usize) -> Result<Vec<Run>> {
    Ok(find_in_chunks(files, chunk)?.runs)
}

pub fn open_in_chunks(files: &Files, chunk: usize) -> Result<Trace> {
    let runs = runs_in_chunks(files, chunk)?;
    assert_eq!(runs.len(), 1, "the files make several runs");
    pollster::block_on(runs[0].read(&Unheard))
}

pub fn open(files: &Files) -> Result<Trace> {
    open_in_chunks(files, 1 << 20)
}

pub fn figures(trace: &Trace) -> Figures {
    let mut totals = Totals::default();
    for track in &trace.tracks {
        track.calls.add_totals(TimeRange::ALL, &mut totals);
    }
    let rows = totals.by_procedure(&trace.paths).into_iter();
    Figures {
        procedures: rows
            .map(|row| {
                (trace.procedure(row.procedure).name.clone(), (row.total.calls, row.total.inclusive, row.exclusive))
            })
            .collect(),
        messages: trace.messages.count(),
        message_bytes: trace.messages.bytes().unwrap_or(0),
    }
}

#[track_caller]
pub fn assert_warns(trace: &Trace, words: &str) {
    let warnings = &trace.about.warnings;
    assert!(warnings.iter().any(|warning| warning.contains(words)), "no {words:?} in {warnings:?}");
}

#[derive(Clone, Default)]
struct Buffer(Rc<RefCell<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The details of each call of a procedure on a track, as `label: value; label: value`.
pub fn details(trace: &Trace, track: usize, procedure: &str) -> Vec<String> {
    let track = &trace.tracks[track];
    let calls = track.calls.intervals(TimeRange::ALL).filter(|call| trace.procedure_at(call.path).name == procedure);
    calls.map(|call| spelled(trace, track.note(call.index).details)).collect()
}

pub fn spelled(trace: &Trace, details: Option<DetailsId>) -> String {
    let entries = details.into_iter().flat_map(|id| trace.details.list(id)).map(|(label, value)| match value {
        Value::Integer(value) => format!("{label}: {value}"),
        Value::Real(value) => format!("{label}: {value}"),
        Value::Bytes(value) => format!("{label}: {value} B"),
        Value::Duration(value) => format!("{label}: {value} ns"),
        Value::Text(text) => format!("{label}: {text}"),
    });
    entries.collect::<Vec<String>>().join("; ")
}

pub fn messages(trace: &Trace) -> Vec<Message> {
    trace
        .track_ids()
        .flat_map(|track| trace.messages.sent_by(track, TimeRange::ALL))
        .map(|(_, message)| message)
        .collect()
}
