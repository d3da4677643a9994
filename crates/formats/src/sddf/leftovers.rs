//! Finds the files that do not lie in the same stretch of time as the rest of their run.
//!
//! A run on fewer processes overwrites only the first files of an earlier run, and nothing in a file names its run.
//! But the nodes' clocks may also just differ, so files are left out only if their dates prove them to be older.

use super::grouping::process_of;
use crate::damage::first_few;
use crate::format::HEAD_BYTES;
use crate::{File, Result};
use rankline_trace::{Nanos, TimeRange, seconds};
use std::collections::BTreeSet;

const SECOND: Nanos = 1_000_000_000;
/// Clocks that show the date are taken to agree to within this.
const MINUTE: Nanos = 60 * SECOND;

pub(super) struct TimedFile<'a> {
    pub file: &'a File,
    /// From its earliest time to its latest.
    pub extent: TimeRange,
}

/// The files whose times lie apart from those of the first process.
pub(super) struct Apart<'a> {
    first: &'a File,
    paths: BTreeSet<&'a str>,
    /// The shortest time between one of them and the first process.
    distance: Nanos,
    /// They are of the last processes, and ended long before the first process began.
    pub are_leftovers: bool,
}

impl<'a> Apart<'a> {
    /// `None` if all the files lie together. `has_dates` tells that their clocks count from 1970.
    pub async fn among(files: &[TimedFile<'a>], has_dates: bool) -> Result<Option<Self>> {
        if files.iter().all(|file| !file.lies_apart_from(&files[0])) {
            return Ok(None);
        }
        let by_process = by_process(files).await?;
        let first = by_process[0];
        let apart: Vec<&TimedFile<'a>> =
            by_process.iter().copied().filter(|file| file.lies_apart_from(first)).collect();
        let Some(distance) = apart.iter().map(|file| file.distance_from(first)).min() else { return Ok(None) };
        let last_processes = &by_process[by_process.len() - apart.len()..];
        let are_long_past = last_processes.iter().all(|file| file.extent.end + MINUTE < first.extent.start);
        Ok(Some(Self {
            first: first.file,
            paths: apart.iter().map(|timed| timed.file.path()).collect(),
            distance,
            are_leftovers: has_dates && are_long_past,
        }))
    }

    pub fn holds(&self, file: &File) -> bool {
        self.paths.contains(file.path())
    }

    pub fn warning(&self) -> String {
        const LISTED: usize = 8;
        let files = first_few(self.paths.iter(), LISTED).unwrap_or_default();
        let first = self.first.path();
        let distance = seconds(self.distance);
        if self.are_leftovers {
            format!("{files}: left out, as from an earlier run that ended {distance:.0} s before {first} began")
        } else {
            format!(
                "{files}: the times lie {distance:.1} s or more away from those of {first}. Either the clocks differ, \
                 or these are left from another run and should be removed"
            )
        }
    }
}

impl TimedFile<'_> {
    /// Negative if the two overlap.
    fn distance_from(&self, other: &Self) -> Nanos {
        (self.extent.start - other.extent.end).max(other.extent.start - self.extent.end)
    }

    fn lies_apart_from(&self, other: &Self) -> bool {
        // A summary holds only the time at which its process ended.
        let is_summary = self.extent.length() == 0 || other.extent.length() == 0;
        self.distance_from(other) > if is_summary { MINUTE } else { SECOND }
    }
}

async fn by_process<'f, 'a>(files: &'f [TimedFile<'a>]) -> Result<Vec<&'f TimedFile<'a>>> {
    let mut numbered = Vec::new();
    for timed in files {
        let head = timed.file.read_at(0, HEAD_BYTES).await?;
        numbered.push((process_of(timed.file, &head), timed));
    }
    numbered.sort_by_key(|&(process, _)| process);
    Ok(numbered.into_iter().map(|(_, timed)| timed).collect())
}
