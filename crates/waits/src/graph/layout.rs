//! Which tracks make up each process.

use rankline_trace::{Trace, TrackId, TrackKind};
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct Process {
    pub rank: u32,
    /// The threads that make calls. The first is taken for the main thread.
    pub threads: Vec<TrackId>,
    pub streams: Vec<TrackId>,
}

impl Process {
    pub fn tracks(&self) -> impl Iterator<Item = TrackId> {
        self.threads.iter().chain(&self.streams).copied()
    }
}

#[derive(Debug)]
pub struct Layout {
    /// By rising rank. Processes that make no calls are left out.
    pub processes: Vec<Process>,
    /// By track, its place within its process.
    places: Vec<u32>,
}

impl Layout {
    pub fn new(trace: &Trace) -> Self {
        let mut processes: BTreeMap<u32, Process> = BTreeMap::new();
        let mut track_counts: BTreeMap<u32, u32> = BTreeMap::new();
        let mut places = Vec::with_capacity(trace.tracks.len());
        for (id, track) in trace.track_ids().zip(&trace.tracks) {
            let rank = track.place.process;
            let count = track_counts.entry(rank).or_default();
            places.push(*count);
            *count += 1;
            if track.calls.count() > 0 {
                let process = processes.entry(rank).or_insert_with(|| Process { rank, ..Process::default() });
                let list = if track.kind == TrackKind::Stream { &mut process.streams } else { &mut process.threads };
                list.push(id);
            }
        }
        Self { processes: processes.into_values().collect(), places }
    }

    /// A track's place within its process, from 0.
    pub fn thread_number(&self, track: TrackId) -> u32 {
        self.places[track.index()]
    }

    pub fn process(&self, rank: u32) -> Option<&Process> {
        let index = self.processes.binary_search_by_key(&rank, |process| process.rank).ok()?;
        Some(&self.processes[index])
    }

    pub fn threads(&self) -> impl Iterator<Item = TrackId> {
        self.processes.iter().flat_map(|process| &process.threads).copied()
    }

    pub fn tracks(&self) -> impl Iterator<Item = TrackId> {
        self.processes.iter().flat_map(Process::tracks)
    }
}
