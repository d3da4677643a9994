//! The ranks of a scope. A rank is a process, with the threads that are shown taken together.

use crate::profile::index_cost;
use rankline_protocol::questions::{Extremes, Layer, RankBars, RankBin};
use rankline_protocol::{TrackFilter, names, units};
use rankline_trace::{Nanos, Pace, TimeRange, Totals, Trace, TrackId};

/// More ranks than this share the bars of a chart.
const MOST_BARS: usize = 256;
const TICK_LETTERS: usize = 7;
/// What a visit to a rank costs for each of its call paths, in units of [`Pace`].
const PATH_COST: usize = 4;

/// A rank, known by its first track.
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

    fn tick(self, trace: &Trace) -> String {
        let track = trace.track(self.track);
        if self.is_thread {
            track.key.thread.to_string()
        } else if units::is_rank(track.key.process) {
            track.key.process.to_string()
        } else {
            let numbered_word =
                track.process_name.split(' ').find(|word| word.contains(|it: char| it.is_ascii_digit()));
            names::label_within(numbered_word.unwrap_or(&track.process_name), TICK_LETTERS)
        }
    }

    pub fn process(self, trace: &Trace) -> u32 {
        trace.track(self.track).key.process
    }
}

/// The name of a process, unless it has no track.
pub(crate) fn process_name(trace: &Trace, process: u32) -> Option<&str> {
    let first = trace.tracks.get(trace.tracks.partition_point(|track| track.key.process < process))?;
    (first.key.process == process).then_some(&first.process_name)
}

/// Ranks in rising order. A rank's place is its index in this list.
pub(crate) struct RankList {
    /// The tracks of each rank.
    pub tracks: Vec<Vec<TrackId>>,
    are_threads: bool,
}

impl RankList {
    pub fn of_processes(trace: &Trace, tracks: &TrackFilter) -> Self {
        Self::by_process(trace, &tracks.of(trace))
    }

    /// The processes or, if there is only one, its threads. A track that has only counters is neither.
    pub fn to_compare(trace: &Trace, tracks: &TrackFilter) -> Self {
        let mut tracks = tracks.of(trace);
        tracks.retain(|&track| !trace.track(track).is_meter());
        let processes = Self::by_process(trace, &tracks);
        match processes.tracks.as_slice() {
            [threads] if threads.len() > 1 => {
                Self { tracks: threads.iter().map(|&thread| vec![thread]).collect(), are_threads: true }
            }
            _ => processes,
        }
    }

    fn by_process(trace: &Trace, tracks: &[TrackId]) -> Self {
        let process = |&track: &TrackId| trace.track(track).key.process;
        let groups = tracks.chunk_by(|one, other| process(one) == process(other));
        Self { tracks: groups.map(<[TrackId]>::to_vec).collect(), are_threads: false }
    }

    pub fn count(&self) -> usize {
        self.tracks.len()
    }

    pub fn rank(&self, place: usize) -> Rank {
        Rank { track: self.tracks[place][0], is_thread: self.are_threads }
    }

    /// How many neighbours must share a bin for there to be `most` bins or fewer.
    pub fn ranks_a_bin(&self, most: usize) -> usize {
        self.count().div_ceil(most).next_power_of_two()
    }

    pub fn bins(&self, trace: &Trace, ranks_a_bin: usize) -> Vec<RankBin> {
        let bin = |start: usize| {
            let first = self.rank(start);
            let last = self.rank((start + ranks_a_bin).min(self.count()) - 1);
            let mut label = first.label(trace);
            if last.track != first.track {
                label = format!("{label} to {}", last.label(trace));
            }
            RankBin { label, tick: first.tick(trace), processes: (first.process(trace), last.process(trace)) }
        };
        (0..self.count()).step_by(ranks_a_bin).map(bin).collect()
    }

    /// How many bars a chart of these ranks has.
    pub fn bar_count(&self) -> usize {
        self.count().div_ceil(self.ranks_a_bin(MOST_BARS))
    }

    /// Adds one rank's value to its bar, which shows the mean of the ranks that share it.
    pub fn add_to_bar(&self, bars: &mut [f64], place: usize, value: f64) {
        let ranks_a_bar = self.ranks_a_bin(MOST_BARS);
        let bar = place / ranks_a_bar;
        let sharing = ranks_a_bar.min(self.count() - bar * ranks_a_bar);
        bars[bar] += value / sharing as f64;
    }

    /// `compared` has for each rank the figure whose extremes are shown.
    pub fn chart(&self, trace: &Trace, layers: Vec<Layer>, compared: &[Nanos]) -> RankBars {
        let ranks_a_bin = self.ranks_a_bin(MOST_BARS);
        let extremes = compared.chunks(ranks_a_bin).enumerate().map(|(bar, times)| {
            let least = times.iter().copied().min().unwrap_or(0);
            let most = times.iter().copied().max().unwrap_or(0);
            let top = bar * ranks_a_bin + times.iter().position(|&time| time == most).unwrap_or(0);
            Extremes { least: least as f64, most: most as f64, top: self.rank(top).label(trace) }
        });
        RankBars {
            bins: self.bins(trace, ranks_a_bin),
            ranks_a_bin,
            are_threads: self.are_threads,
            layers,
            extremes: extremes.collect(),
        }
    }

    /// Visits each rank, by its place, with its totals in a range.
    pub async fn each_totals(
        &self,
        trace: &Trace,
        range: TimeRange,
        pace: &Pace,
        mut visit: impl FnMut(usize, &Totals),
    ) {
        let mut totals = Totals::default();
        for (place, tracks) in self.tracks.iter().enumerate() {
            let done = || place as f32 / self.count() as f32;
            for &track in tracks {
                trace.track(track).calls.add_totals(range, &mut totals);
                pace.spend(index_cost(trace, track), done).await;
            }
            visit(place, &totals);
            pace.spend(totals.iter().len() * PATH_COST, done).await;
            totals.clear();
        }
    }
}
