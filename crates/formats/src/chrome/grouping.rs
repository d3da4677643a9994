//! Divides files into runs. A file that names no rank is a run by itself.
//!
//! The files of a PyTorch run have distinct ranks, one world size and times that overlap. Their names prove nothing.

use super::container;
use super::decimal::nanoseconds;
use super::header::{Header, values_of};
use crate::File;
use crate::format::{Claimed, Group};
use rankline_trace::{Nanos, TimeRange};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The clocks of two nodes may differ by more than a short recording lasts.
const CLOCK_SLACK: Nanos = 2_000_000_000;
/// A part of a run is compared with this many of the runs that began before it.
const RUNS_COMPARED: usize = 256;

/// Some files that belong together.
struct Part {
    /// By rank.
    files: BTreeMap<u32, File>,
    world_size: Option<u32>,
    base_time: Option<Nanos>,
    /// Without the base.
    times: TimeRange,
}

pub(super) async fn group(files: Vec<Claimed>) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut folders: BTreeMap<String, Vec<Part>> = BTreeMap::new();
    let is_alone = files.len() == 1;
    for Claimed { file, .. } in files {
        match if is_alone { None } else { Part::of(&file).await } {
            Some(part) => folders.entry(file.folder().into()).or_default().push(part),
            None => groups.push(Group::of(file.path().into(), vec![file])),
        }
    }
    let parts = folders.into_values().flat_map(|parts| join(parts, 0)).collect();
    // Ranks may also write to folders of their own.
    let runs = join(parts, CLOCK_SLACK);

    let mut runs_in_folder: FxHashMap<String, usize> = FxHashMap::default();
    for run in &runs {
        *runs_in_folder.entry(run.folder().into()).or_default() += 1;
    }
    for run in runs {
        let folder = run.folder().to_owned();
        let files: Vec<File> = run.files.into_values().collect();
        let has_folder = files.len() > 1 && !folder.is_empty() && runs_in_folder[&folder] == 1;
        groups.push(Group::of(if has_folder { folder } else { files[0].path().into() }, files));
    }
    groups
}

fn join(mut parts: Vec<Part>, slack: Nanos) -> Vec<Part> {
    parts.sort_by_key(|part| part.times.start.saturating_add(part.base_time.unwrap_or(0)));
    let mut runs: Vec<Part> = Vec::new();
    for part in parts {
        match runs.iter_mut().rev().take(RUNS_COMPARED).find(|run| run.fits(&part, slack)) {
            Some(run) => run.take(part),
            None => runs.push(part),
        }
    }
    runs
}

impl Part {
    /// `None` if the file names no rank. If it cannot be read, decoding it will say so.
    async fn of(file: &File) -> Option<Self> {
        let ends = container::ends(file).await.ok()?;
        let header = Header::of_ends(&ends);
        let rank = header.distributed.rank?;
        Some(Self {
            files: BTreeMap::from([(rank, file.clone())]),
            world_size: header.distributed.world_size,
            base_time: header.base_time,
            times: times_in(&ends)?,
        })
    }

    fn folder(&self) -> &str {
        self.files.values().next().map_or("", File::folder)
    }

    /// Another part's times from this one's base. A cut file may have lost its base, and is taken to share it.
    fn times_of(&self, other: &Self) -> TimeRange {
        other.times.shifted(other.base_time.zip(self.base_time).map_or(0, |(its, own)| its.saturating_sub(own)))
    }

    fn fits(&self, other: &Self, slack: Nanos) -> bool {
        let widened = self.times.shifted(-slack).union(self.times.shifted(slack));
        self.world_size == other.world_size
            && widened.touches(self.times_of(other))
            && other.files.keys().all(|rank| !self.files.contains_key(rank))
    }

    fn take(&mut self, other: Self) {
        self.times = self.times.union(self.times_of(&other));
        self.base_time = self.base_time.or(other.base_time);
        self.files.extend(other.files);
    }
}

/// The window in which the profiler recorded, which its first and last events mark.
pub(super) fn times_in(ends: &[Vec<u8>]) -> Option<TimeRange> {
    let times = ends.iter().flat_map(|text| values_of(text, "ts")).filter_map(time_at).filter(|&time| time != 0);
    times.map(|time| TimeRange::new(time, time)).reduce(TimeRange::union)
}

/// The time with which a text starts, unless the text ends within it.
fn time_at(text: &[u8]) -> Option<Nanos> {
    let length = text.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'))?;
    nanoseconds(std::str::from_utf8(&text[..length]).ok()?)
}
