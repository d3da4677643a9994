//! Writes one part, by the way that takes least memory among those that its run allows.

use crate::error::Error;
use crate::folder::{Folder, Manifest};
use crate::tables::{Counts, Tables};
use pollster::block_on;
use rankline_formats::{Halt, Run, Share, Stream, Unheard, fingerprint};
use rankline_trace::{Pace, TimeRange, Trace};
use rankline_waits::{Waits, estimate_clocks};
use serde::Serialize;
use std::path::Path;
use std::sync::{Arc, Mutex};
use tempfile::TempDir;

pub struct Export<'a> {
    pub folder: &'a Path,
    pub share: Share,
    pub range: TimeRange,
    /// Correct clocks that disagree, for which the whole run must be read.
    pub aligns_clocks: bool,
    /// How many events of a rank are held before they are written.
    pub most_held: usize,
}

/// What a part holds.
#[derive(Debug, Default, Serialize)]
pub struct Exported {
    pub ranks: usize,
    pub intervals: u64,
    pub message_ends: u64,
    pub samples: u64,
    /// All parts of the export are in the folder.
    pub complete: bool,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

/// A part that has been written, but is not in its place yet.
struct Draft {
    files: TempDir,
    counts: Counts,
    ranks: usize,
    warnings: Vec<String>,
}

impl<'a> Export<'a> {
    pub fn new(folder: &'a Path, share: Share) -> Self {
        Self { folder, share, range: TimeRange::ALL, aligns_clocks: false, most_held: 64 << 10 }
    }

    pub fn run(&self, run: &Run) -> Result<Exported, Error> {
        let folder = Folder::open(self.folder, self.manifest(run)?, self.share)?;
        let mut notes = Vec::new();
        let Draft { files, counts, ranks, mut warnings } = self.write(run, &folder, &mut notes)?;
        let Counts { intervals, message_ends, doubtful_receives, samples } = counts;
        if doubtful_receives > 0 {
            warnings.push(format!(
                "Receives that have no sequence, since the trace does not say what an earlier one got: {doubtful_receives}"
            ));
        }
        Ok(Exported { ranks, intervals, message_ends, samples, complete: folder.publish(files)?, warnings, notes })
    }

    fn manifest(&self, run: &Run) -> Result<Manifest, Error> {
        Ok(Manifest {
            rankline: env!("CARGO_PKG_VERSION").into(),
            fingerprint: format!("{:08x}", block_on(fingerprint(run.files()))?),
            parts: self.share.count(),
            from_ns: Some(self.range.start).filter(|&start| start != TimeRange::ALL.start),
            to_ns: Some(self.range.end).filter(|&end| end != TimeRange::ALL.end),
            align_clocks: self.aligns_clocks,
        })
    }

    fn write(&self, run: &Run, folder: &Folder<'_>, notes: &mut Vec<String>) -> Result<Draft, Error> {
        let mut most_held = self.most_held;
        let reason = loop {
            if self.aligns_clocks {
                break "clocks are corrected by all ranks' messages";
            }
            match self.write_rank_by_rank(run, folder, most_held, notes) {
                Ok(draft) => return Ok(draft),
                Err(Halt::Indivisible(reason)) => break reason,
                Err(Halt::Unread(error)) => return Err(error.into()),
                Err(Halt::Unwritten(error)) => return Err(Error::writing_to(self.folder)(error)),
                Err(spoiled @ Halt::Spoiled(_)) => {
                    notes.push(format!("{spoiled}, so the part was begun again, and each rank held in memory whole"));
                    most_held = usize::MAX;
                }
            }
        };
        if self.share != Share::ALL {
            notes.push(format!("{reason}, so every part reads all of the run and holds it in memory"));
        }
        self.write_from_trace(&self.read(run)?, folder).map_err(Error::writing_to(self.folder))
    }

    fn write_rank_by_rank(
        &self,
        run: &Run,
        folder: &Folder<'_>,
        most_held: usize,
        notes: &mut Vec<String>,
    ) -> Result<Draft, Halt> {
        let files = folder.draft()?;
        let tables = Arc::new(Mutex::new(Tables::create(files.path(), self.range)?));
        let mut stream = Stream::new(self.share, tables.clone(), most_held);
        // A range counts from the first event.
        stream.may_start_early = self.range == TimeRange::ALL;
        block_on(run.stream(&mut stream))?;
        notes.append(&mut stream.notes);
        let counts = tables.lock().expect("a panic ends the program").close()?;
        Ok(Draft { files, counts, ranks: stream.ranks, warnings: stream.into_warnings() })
    }

    fn read(&self, run: &Run) -> Result<Trace, Error> {
        let trace = block_on(run.read(&Unheard))?;
        let pace = &Pace::default();
        if !self.aligns_clocks || !block_on(Waits::find(&trace, pace)).may_need_clocks() {
            return Ok(trace);
        }
        Ok(block_on(trace.with_clocks(&block_on(estimate_clocks(&trace, pace)), pace)))
    }

    fn write_from_trace(&self, trace: &Trace, folder: &Folder<'_>) -> std::io::Result<Draft> {
        let files = folder.draft()?;
        let mut tables = Tables::create(files.path(), self.range)?;
        let all_ranks = trace.ranks();
        let ranks = self.share.of(&all_ranks);
        trace.give_rows(ranks, &mut tables);
        let mut warnings = trace.about.warnings.clone();
        if !trace.stored_totals.is_empty() {
            warnings.push("The file stores totals in place of calls, and those are not exported".into());
        }
        Ok(Draft { counts: tables.close()?, files, ranks: ranks.len(), warnings })
    }
}
