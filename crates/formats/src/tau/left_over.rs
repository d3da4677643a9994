//! Finds the per-node files that an earlier run has left in the folder.
//!
//! A run overwrites only the files of its own ranks and threads, and no file says how many there were. The sign of an
//! earlier run is that a file ends before this one begins. But the clock of another machine may be behind, too.

use super::definitions::Definitions;
use super::layout::NARROW;
use super::metadata;
use super::records::TraceFile;
use crate::{File, Result};
use rustc_hash::FxHashMap;

/// No run begins sooner than this many microseconds after the one before it began. Only such files' ends are read.
const QUICKEST_RESTART: u64 = 50_000;
/// The clocks of two machines are taken to differ by no more than this many microseconds.
const LARGEST_SKEW: u64 = 60_000_000;

/// A file that ends before the run begins.
#[derive(Clone)]
pub struct EarlyFile<'a> {
    pub trace: TraceFile<'a>,
    pub definitions: Option<&'a File>,
    clock: Clock,
    /// Microseconds from its end to the start of the run.
    gap: u64,
}

/// Whether a file's times are on the clock of a file that belongs to the run.
#[derive(Clone, Copy, PartialEq)]
enum Clock {
    Same,
    Other,
    Unknown,
}

#[derive(Clone, Default)]
pub struct LeftOver<'a> {
    /// The time of the first record in the run's first file.
    start: Option<u64>,
    /// The same for each node's first file, among those that belong to the run.
    node_starts: FxHashMap<u16, u64>,
    /// The machine of the run's first file, if its definitions name one.
    host: Option<String>,
    early_files: Vec<EarlyFile<'a>>,
}

impl<'a> LeftOver<'a> {
    /// Returns when the run starts, which is with the first file that it is shown.
    pub fn note_start(&mut self, trace: TraceFile<'_>, definitions: &Definitions) -> u64 {
        if self.start.is_none() {
            self.host = definitions.metadata(metadata::HOST).next().map(String::from);
        }
        *self.start.get_or_insert(trace.first.microseconds)
    }

    pub fn absorb(&mut self, part: Self) {
        self.early_files.extend(part.early_files);
    }

    /// Must be shown each trace file, by rising node and thread. Returns whether it has put the file aside.
    pub async fn put_aside(
        &mut self,
        trace: TraceFile<'a>,
        definitions_file: Option<&'a File>,
        definitions: &Definitions,
    ) -> Result<bool> {
        let first = trace.first;
        let run_start = self.note_start(trace, definitions);
        let node_start = self.node_starts.get(&first.node).copied();
        let Some(gap) = gap_before(trace, node_start.unwrap_or(run_start)).await? else {
            self.node_starts.entry(first.node).or_insert(first.microseconds);
            return Ok(false);
        };
        let clock = match definitions.metadata(metadata::HOST).next() {
            _ if node_start.is_some() => Clock::Same,
            Some(host) if self.host.as_deref() == Some(host) => Clock::Same,
            Some(_) if self.host.is_some() => Clock::Other,
            _ => Clock::Unknown,
        };
        self.early_files.push(EarlyFile { trace, definitions: definitions_file, clock, gap });
        Ok(true)
    }

    /// Divides the files that were put aside into those of an earlier run and those that belong to this one after all.
    /// `is_addressed` tells whether the files that were read exchange messages with a node.
    pub fn decide(&mut self, is_addressed: impl Fn(u16) -> bool) -> (Vec<EarlyFile<'a>>, Vec<EarlyFile<'a>>) {
        let files = std::mem::take(&mut self.early_files);
        let clocks_disagree = files.iter().any(|file| file.clock != Clock::Same && is_addressed(file.trace.first.node));
        files.into_iter().partition(|file| match file.clock {
            Clock::Same => true,
            Clock::Other => !clocks_disagree && file.gap > LARGEST_SKEW,
            Clock::Unknown => !clocks_disagree,
        })
    }
}

/// Microseconds from a file's last record to `start`, if that comes later.
async fn gap_before(trace: TraceFile<'_>, start: u64) -> Result<Option<u64>> {
    let TraceFile { file, layout, first, is_merged } = trace;
    // A clock that wraps cannot tell what is earlier.
    if is_merged || layout.size == NARROW || first.microseconds.saturating_add(QUICKEST_RESTART) > start {
        return Ok(None);
    }
    let record_count = file.size() / layout.size as u64;
    let bytes = file.read_at(record_count.saturating_sub(1) * layout.size as u64, layout.size).await?;
    let end = layout.records(&bytes).next().map(|last| last.microseconds);
    Ok(end.filter(|end| (first.microseconds..start).contains(end)).map(|end| start - end))
}
