//! The ranks of a scope. A rank is a process, with the threads that are shown taken together.

use crate::profile::index_cost;
use rankline_protocol::TrackFilter;
use rankline_protocol::questions::{Layer, RankBars, RankBin};
use rankline_trace::{Pace, ProcedureTotal, TimeRange, Totals, Trace, TrackId};

/// More ranks than this share the bars of a chart.
pub(crate) const MOST_BARS: usize = 256;

/// Named by its first track.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    track: TrackId,
    is_thread: bool,
}

impl Rank {
    pub fn label(self, trace: &Trace) -> String {
        let track = trace.track(self.track);
        if self.is_thread { track.label() } else { track.process_name.clone() }
    }

    pub fn process(self, trace: &Trace) -> u32 {
        trace.track(self.track).key.process
    }
}

pub(crate) struct Roster {
    /// Each rank's tracks.
    pub members: Vec<Vec<TrackId>>,
    are_threads: bool,
}

impl Roster {
    pub fn of_processes(trace: &Trace, tracks: &TrackFilter) -> Self {
        Self::grouping(trace, &tracks.of(trace))
    }

    fn grouping(trace: &Trace, tracks: &[TrackId]) -> Self {
        let process = |&track: &TrackId| trace.track(track).key.process;
        let members = tracks.chunk_by(|one, other| process(one) == process(other)).map(<[TrackId]>::to_vec);
        Self { members: members.collect(), are_threads: false }
    }

    /// Processes or, if there is only one, its threads. A meter is neither.
    pub fn to_compare(trace: &Trace, tracks: &TrackFilter) -> Self {
        let mut tracks = tracks.of(trace);
        tracks.retain(|&track| !trace.track(track).is_meter());
        let roster = Self::grouping(trace, &tracks);
        match roster.members.as_slice() {
            [threads] if threads.len() > 1 => {
                Self { members: threads.iter().map(|&thread| vec![thread]).collect(), are_threads: true }
            }
            _ => roster,
        }
    }

    pub fn rank(&self, place: usize) -> Rank {
        Rank { track: self.members[place][0], is_thread: self.are_threads }
    }

    /// How many neighbours must share a bin for there to be `most` bins or fewer.
    pub fn ranks_a_bin(&self, most: usize) -> usize {
        self.members.len().div_ceil(most).next_power_of_two()
    }

    pub fn bins(&self, trace: &Trace, ranks_a_bin: usize) -> Vec<RankBin> {
        let bin = |start: usize| {
            let end = (start + ranks_a_bin).min(self.members.len()) - 1;
            let (first, last, key) = (self.rank(start), self.rank(end), trace.track(self.members[start][0]).key);
            let mut label = first.label(trace);
            if end > start {
                label = format!("{label} to {}", last.label(trace));
            }
            let number = if self.are_threads { key.thread } else { key.process };
            RankBin { label, number, processes: (key.process, last.process(trace)) }
        };
        (0..self.members.len()).step_by(ranks_a_bin).map(bin).collect()
    }

    /// From a sum over the ranks of one of [`MOST_BARS`] to their mean.
    pub fn mean(&self, bar: usize, sum: f64) -> f64 {
        let ranks_a_bin = self.ranks_a_bin(MOST_BARS);
        sum / ranks_a_bin.min(self.members.len() - bar * ranks_a_bin) as f64
    }

    pub fn bars(&self, trace: &Trace, layers: Vec<Layer>) -> RankBars {
        let ranks_a_bin = self.ranks_a_bin(MOST_BARS);
        RankBars { bins: self.bins(trace, ranks_a_bin), ranks_a_bin, are_threads: self.are_threads, layers }
    }

    /// Visits each rank, by its place, with the totals of the procedures that it calls.
    pub async fn totals(
        &self,
        trace: &Trace,
        range: TimeRange,
        pace: &Pace,
        visit: &mut dyn FnMut(usize, &[ProcedureTotal]),
    ) {
        let mut totals = Totals::default();
        for (place, tracks) in self.members.iter().enumerate() {
            let done = || place as f32 / self.members.len() as f32;
            for &track in tracks {
                trace.track(track).calls.add_totals(range, &mut totals);
                pace.spend(index_cost(trace, track), done).await;
            }
            visit(place, &totals.by_procedure(&trace.paths));
            pace.spend(totals.iter().len() * 4, done).await;
            totals.clear();
        }
    }
}
