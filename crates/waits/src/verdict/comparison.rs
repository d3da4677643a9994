//! Explains one wait by comparing two chains of work: the one that led to the awaited moment, and the one that led
//! the waiting track to its call.
//!
//! ```text
//! rank 0  |=====solve=====|send|                 Both chains go back until they meet, here at the barrier on the left.
//! rank 1  |=solve=|.......|=pack=|send|          The late one is longer by just the wait. Rank 2 waits for rank 1, but
//! rank 2  |=solve=|=pack=|.......|               the late chain's extra time is in `solve` on rank 0.
//! ```

use crate::chain::{Leg, Walker};
use crate::graph::{Activity, Dependency, Graph, Moment, PathRoles};
use rankline_trace::{Nanos, TimeRange, Totals, Trace, TrackId, TrackKind};
use rustc_hash::FxHashMap;

/// Chains that have not met after this many legs are compared from the same time on.
const MOST_LEGS: usize = 20_000;

/// Where time went that made others wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Work(Activity),
    /// Communication beyond its waiting, such as a message's time in transit. It is never a finding.
    Overhead(Activity),
    /// A process that is still starting up when others have begun. That is never a finding either.
    Startup,
}

impl Source {
    pub fn activity(self) -> Activity {
        match self {
            Self::Work(activity) | Self::Overhead(activity) => activity,
            Self::Startup => None,
        }
    }
}

/// How the late chain comes to spend more time in a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    /// One track is slower in it than those of the early chain.
    Slower,
    /// The late chain passes through it on more tracks, one after the other.
    Relayed,
    /// The early chain spends no time in it.
    Unshared,
}

/// One track's part in a wait.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub source: Source,
    pub track: TrackId,
    /// The part of the wait, of which all shares add up to 1.
    pub part: f64,
    /// By what part of its own time in that source the track is slower.
    pub slowness: f64,
    pub excess: Excess,
}

#[derive(Clone, Copy, Default)]
struct Spent {
    time: Nanos,
    calls: u64,
}

/// The two chains of a wait, from the latest leg to the earliest.
#[derive(Default)]
pub struct Chains {
    pub late: Vec<Leg>,
    early: Vec<Leg>,
    /// When they meet.
    pub since: Nanos,
}

impl Chains {
    /// Nothing is compared from before the waiting process's start-up ends, unless the wait itself lies there.
    pub fn walk(&mut self, trace: &Trace, graph: &Graph, track: TrackId, wait: Dependency) {
        let mut floor = Some(graph.startup.of(trace, track)).filter(|&end| end < wait.range.end).unwrap_or(0);
        let mut late = Walker::new(graph, wait.awaited);
        let mut early = Walker::new(graph, Moment::new(track, wait.range.start));
        self.late.clear();
        self.early.clear();
        loop {
            if late.has_met(&early) || self.leg_count() >= MOST_LEGS {
                floor = floor.max(late.time().min(early.time()));
            }
            if late.leg_start().max(early.leg_start()) <= floor {
                break;
            }
            let is_late_next = late.leg_start() >= early.leg_start();
            let (walker, legs) = if is_late_next { (&mut late, &mut self.late) } else { (&mut early, &mut self.early) };
            legs.push(walker.leg_from(floor));
            walker.step();
        }
        self.late.push(late.leg_from(floor));
        self.early.push(early.leg_from(floor));
        self.since = floor;
    }

    pub fn leg_count(&self) -> usize {
        self.late.len() + self.early.len()
    }
}

pub struct Comparison<'a> {
    trace: &'a Trace,
    graph: &'a Graph,
    pub chains: Chains,
    totals: Totals,
}

impl<'a> Comparison<'a> {
    pub fn new(trace: &'a Trace, graph: &'a Graph) -> Self {
        Self { trace, graph, chains: Chains::default(), totals: Totals::default() }
    }

    /// Divides a wait among the sources in which the late chain spends longer, in proportion to the excess.
    pub fn explain(&mut self, track: TrackId, wait: Dependency) -> Vec<Share> {
        self.chains.walk(self.trace, self.graph, track, wait);
        let late = profile(self.trace, self.graph, &self.chains.late, &mut self.totals);
        let early = profile(self.trace, self.graph, &self.chains.early, &mut self.totals);
        let mut shares = Vec::new();
        for late in late.chunk_by(|one, other| one.0 == other.0) {
            let source = late[0].0;
            let first = early.partition_point(|entry| entry.0 < source);
            add_shares(late, &early[first..early.partition_point(|entry| entry.0 <= source)], &mut shares);
        }
        let all_excess: f64 = shares.iter().map(|share| share.part).sum();
        for share in &mut shares {
            share.part /= all_excess;
        }
        shares
    }
}

type Entry = (Source, TrackId, Spent);

/// A chain's time, sorted by source and track.
fn profile(trace: &Trace, graph: &Graph, legs: &[Leg], totals: &mut Totals) -> Vec<Entry> {
    let mut sums: FxHashMap<(Source, TrackId), Spent> = FxHashMap::default();
    for leg in legs.iter().filter(|leg| leg.range.length() > 0) {
        let range = leg.range.clip(TimeRange::new(graph.startup.of(trace, leg.track), Nanos::MAX));
        sums.entry((Source::Startup, leg.track)).or_default().time += leg.range.length() - range.length();
        let kind = trace.track(leg.track).kind;
        let is_stream = kind == TrackKind::Stream;
        // A stream that is in no kernel, or a worker that is in no region, is getting ready for the next.
        let works_only_in_calls = is_stream || kind == TrackKind::Helper || graph.is_worker(leg.track);
        PathRoles::divide(trace, leg.track, range, totals, |path, time, calls| {
            let activity = graph.paths.activity(path);
            let is_work = match activity {
                Some(_) if is_stream => graph.paths.works_on_stream(path),
                Some(_) => graph.paths.can_be_blamed(path),
                None => !works_only_in_calls,
            };
            let source = if is_work { Source::Work(activity) } else { Source::Overhead(activity) };
            let sum = sums.entry((source, leg.track)).or_default();
            sum.time += time;
            sum.calls += calls;
        });
    }
    let spent = sums.into_iter().filter(|(_, spent)| spent.time > 0);
    let mut entries: Vec<Entry> = spent.map(|((source, track), spent)| (source, track, spent)).collect();
    entries.sort_unstable_by_key(|&(source, track, _)| (source, track));
    entries
}

/// Gives one source's excess to the tracks of the late chain whose calls take longer than the early chain's. If the
/// calls are only more, it goes to those that spend more time there on the late chain than on the early one.
fn add_shares(late: &[Entry], early: &[Entry], shares: &mut Vec<Share>) {
    let time = |entries: &[Entry]| entries.iter().map(|entry| entry.2.time as f64).sum::<f64>();
    let excess = time(late) - time(early);
    if excess <= 0.0 {
        return;
    }
    let usual_call = time(early) / early.iter().map(|entry| entry.2.calls.max(1)).sum::<u64>().max(1) as f64;
    let by_call = |&(_, _, spent): &Entry| (spent.time as f64 - usual_call * spent.calls.max(1) as f64).max(0.0);
    let by_time = |&(_, track, spent): &Entry| {
        let earlier = early.binary_search_by_key(&track, |entry| entry.1).map_or(0, |index| early[index].2.time);
        (spent.time - earlier).max(0) as f64
    };
    let calls_are_longer = late.iter().map(by_call).sum::<f64>() >= excess / 2.0;
    let weight = |entry: &Entry| if calls_are_longer { by_call(entry) } else { by_time(entry) };
    let kind = if time(early) < excess / 100.0 {
        Excess::Unshared
    } else if !calls_are_longer && late.len() > early.len() {
        Excess::Relayed
    } else {
        Excess::Slower
    };
    let all_weight: f64 = late.iter().map(weight).sum();
    for entry in late.iter().filter(|entry| weight(entry) > 0.0) {
        let part = excess * weight(entry) / all_weight;
        shares.push(Share {
            source: entry.0,
            track: entry.1,
            part,
            slowness: part / entry.2.time as f64,
            excess: kind,
        });
    }
}
