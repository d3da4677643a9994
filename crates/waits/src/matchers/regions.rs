//! The parallel regions of one process, and each thread's part in them.
//!
//! Tools record these in different ways. A thread's part comes from the records of its team or, where it has none, from
//! its calls of parallel regions. A region comes from a fork and a join or, where there are none, from the part of the
//! process's first thread.

use crate::graph::Process;
use rankline_trace::{Nanos, SyncEvent, TimeRange, Trace, Track, TrackId};
use rustc_hash::FxHashMap;

/// How many regions that began before a part are searched for one that is still going on.
const CONCURRENT_REGIONS: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub master: TrackId,
    /// From the fork to the join.
    pub range: TimeRange,
    team: Option<u32>,
}

/// One thread's time in one region.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub track: TrackId,
    pub range: TimeRange,
    /// An index for [`Regions::get`].
    pub region: usize,
}

/// A part or a region as one track records it.
#[derive(Clone, Copy)]
struct Span {
    range: TimeRange,
    team: Option<u32>,
    /// For a part, the index among the track's forks of the one that began it.
    fork: Option<usize>,
}

#[derive(Default)]
pub struct Regions {
    regions: Vec<Region>,
    /// Each thread's parts, by their start.
    parts: FxHashMap<TrackId, Vec<Part>>,
    /// All parts, by region.
    by_region: Vec<Part>,
}

impl Regions {
    /// `parallel_paths` flags the calls of parallel regions, if the trace has any.
    pub fn new(trace: &Trace, process: &Process, parallel_paths: Option<&[bool]>) -> Self {
        let mut all = Self::default();
        let mut joining = Vec::new();
        let forks = |&id: &TrackId| trace.track(id).synchronisation.iter().any(|it| it.event == SyncEvent::Fork);
        let has_forks = process.threads.iter().any(forks);
        for (place, &track) in process.threads.iter().enumerate() {
            let (forks, mut spans) = recorded_spans(trace.track(track));
            if let Some(paths) = parallel_paths.filter(|_| spans.is_empty()) {
                spans = called_spans(trace.track(track), paths);
            }
            for span in spans {
                let own_region = span.fork.map(|fork| forks[fork]).or((!has_forks && place == 0).then_some(span.range));
                match own_region {
                    Some(range) => {
                        all.by_region.push(Part { track, range: span.range, region: all.regions.len() });
                        all.regions.push(Region { master: track, range, team: span.team });
                    }
                    None => joining.push((track, span)),
                }
            }
        }
        all.place_workers(joining);
        all.by_region.sort_by_key(|part| part.region);
        for &part in &all.by_region {
            all.parts.entry(part.track).or_default().push(part);
        }
        for parts in all.parts.values_mut() {
            parts.sort_by_key(|part| part.range.start);
        }
        all
    }

    /// A worker joins the latest region of its team that is going on or, failing that, the next to begin.
    fn place_workers(&mut self, joining: Vec<(TrackId, Span)>) {
        let mut by_team: FxHashMap<Option<u32>, Vec<usize>> = FxHashMap::default();
        for (index, region) in self.regions.iter().enumerate() {
            by_team.entry(None).or_default().push(index);
            if region.team.is_some() {
                by_team.entry(region.team).or_default().push(index);
            }
        }
        for indices in by_team.values_mut() {
            indices.sort_by_key(|&index| self.regions[index].range.start);
        }
        for (track, span) in joining {
            let Some(candidates) = by_team.get(&span.team).or(by_team.get(&None)) else { return };
            let begun = candidates.partition_point(|&index| self.regions[index].range.start <= span.range.start);
            let is_going_on = |&&index: &&usize| {
                self.regions[index].master != track && self.regions[index].range.end >= span.range.start
            };
            let going_on = candidates[..begun].iter().rev().take(CONCURRENT_REGIONS).find(is_going_on);
            let next = candidates.get(begun).filter(|&&index| self.regions[index].range.start < span.range.end);
            self.by_region.extend(going_on.or(next).map(|&region| Part { track, range: span.range, region }));
        }
    }

    pub fn get(&self, region: usize) -> Region {
        self.regions[region]
    }

    /// The parts of each region.
    pub fn teams(&self) -> impl Iterator<Item = &[Part]> {
        self.by_region.chunk_by(|one, other| one.region == other.region)
    }

    /// The innermost part that a thread is in at a time.
    pub fn part_at(&self, track: TrackId, time: Nanos) -> Option<Part> {
        let parts = self.parts.get(&track)?;
        let begun = &parts[..parts.partition_point(|part| part.range.start <= time)];
        begun.iter().rev().take(CONCURRENT_REGIONS).find(|part| part.range.end >= time).copied()
    }

    /// A thread's parts that lie in no other of its own, in time order.
    pub fn outermost_parts(&self, track: TrackId) -> impl Iterator<Item = Part> {
        let mut busy_until = Nanos::MIN;
        self.parts.get(&track).into_iter().flatten().copied().filter(move |part| {
            let is_outermost = part.range.end > busy_until;
            busy_until = busy_until.max(part.range.end);
            is_outermost
        })
    }
}

/// The track's forks and its parts, as its records give them. What is never closed lasts until the track ends.
fn recorded_spans(track: &Track) -> (Vec<TimeRange>, Vec<Span>) {
    let mut forks: Vec<TimeRange> = Vec::new();
    let mut parts: Vec<Span> = Vec::new();
    let mut open_forks = Vec::new();
    let mut open_parts = Vec::new();
    let mut new_fork = None;
    for record in &track.synchronisation {
        let until_the_end = TimeRange::new(record.time, track.extent.end);
        match record.event {
            SyncEvent::Fork => {
                new_fork = Some(forks.len());
                open_forks.push(forks.len());
                forks.push(until_the_end);
            }
            SyncEvent::TeamBegin { team } => {
                open_parts.push(parts.len());
                parts.push(Span { range: until_the_end, team, fork: new_fork.take() });
            }
            SyncEvent::Join => {
                if let Some(fork) = open_forks.pop() {
                    forks[fork].end = record.time;
                }
            }
            SyncEvent::TeamEnd => {
                if let Some(part) = open_parts.pop() {
                    parts[part].range.end = record.time;
                }
            }
            _ => {}
        }
    }
    (forks, parts)
}

/// The track's outermost calls of parallel regions.
fn called_spans(track: &Track, parallel_paths: &[bool]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for call in track.calls.intervals(TimeRange::ALL).of_paths(parallel_paths) {
        // A call comes after those nested in it.
        while spans.pop_if(|inner| call.range.encloses(inner.range)).is_some() {}
        spans.push(Span { range: call.range, team: None, fork: None });
    }
    spans
}
