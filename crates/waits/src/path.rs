//! The critical path: the chain of work that leads to the end of the run.

use crate::chain::{Leg, Walker};
use crate::graph::{Graph, Moment, PathRoles};
use rankline_protocol::questions::path::{PathLeg, PathReport, PathShare};
use rankline_protocol::questions::processes::ProcessNames;
use rankline_trace::{Nanos, Pace, PathId, TimeRange, Totals, Trace, TrackId, TrackKind};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The call paths with most time that a report lists.
const CALL_PATHS_LISTED: usize = 1000;

#[derive(Debug, Default)]
pub struct CriticalPath {
    /// In time order, with no gaps from the start of the run to its end.
    legs: Vec<Leg>,
}

/// Time on the path, and mean time on a track.
#[derive(Clone, Copy, Default)]
struct Times {
    on_path: Nanos,
    mean: f64,
}

impl CriticalPath {
    pub async fn find(trace: &Trace, graph: &Graph, pace: &Pace) -> Self {
        let Some(end) = graph.ends(trace).into_iter().max() else { return Self::default() };
        let mut walker = Walker::new(graph, Moment::new(end.track, trace.span));
        let mut legs = Vec::new();
        loop {
            let leg = walker.leg_from(0);
            if leg.range.length() > 0 {
                legs.push(leg);
            }
            if leg.range.start <= 0 {
                break;
            }
            walker.step();
            pace.spend(8, || 1.0).await;
        }
        legs.reverse();
        Self { legs }
    }

    /// The legs that spend time in a range, unclipped.
    pub fn legs_in(&self, range: TimeRange) -> &[Leg] {
        let later = &self.legs[self.legs.partition_point(|leg| leg.range.end <= range.start)..];
        &later[..later.partition_point(|leg| leg.range.start < range.end)]
    }

    /// The track on which it spends most time.
    pub fn main_track(&self) -> Option<TrackId> {
        let mut times: BTreeMap<TrackId, Nanos> = BTreeMap::new();
        for leg in &self.legs {
            *times.entry(leg.track).or_default() += leg.range.length();
        }
        times.into_iter().max_by_key(|&(track, time)| (time, Reverse(track))).map(|(track, _)| track)
    }

    /// The first leg that begins after a time, or the last that begins before it.
    pub fn next_leg(&self, trace: &Trace, time: Nanos, is_backwards: bool) -> Option<PathLeg> {
        let index = match is_backwards {
            true => self.legs.partition_point(|leg| leg.range.start < time).checked_sub(1)?,
            false => self.legs.partition_point(|leg| leg.range.start <= time),
        };
        let leg = self.legs.get(index)?;
        let track = trace.track(leg.track);
        let time_within = |call: &rankline_trace::Interval| leg.range.clip(call.range).length();
        let inner = track.calls.intervals(leg.range).filter(|call| leg.range.encloses(call.range));
        let call = inner.max_by_key(time_within).or_else(|| track.calls.at(leg.range.start).next());
        let call = call.map(|call| rankline_protocol::Focus::call(trace, leg.track, call));
        Some(PathLeg { track: track.key, range: leg.range, call })
    }

    pub async fn report(&self, trace: &Trace, graph: &Graph, range: TimeRange, pace: &Pace) -> PathReport {
        let range = trace.range().clip(range);
        let mut paths: FxHashMap<PathId, Times> = FxHashMap::default();
        let mut ranks: BTreeMap<u32, Nanos> = BTreeMap::new();
        let mut totals = Totals::default();
        let legs = self.legs_in(range);
        for (done, leg) in legs.iter().enumerate() {
            let part = range.clip(leg.range);
            *ranks.entry(trace.track(leg.track).place.process).or_default() += part.length();
            PathRoles::divide(trace, leg.track, part, &mut totals, |path, time, _| {
                paths.entry(path).or_default().on_path += time;
            });
            pace.spend(128, || done as f32 / legs.len() as f32).await;
        }
        settle_overlaps(&mut paths);
        add_means(trace, graph, range, &mut paths, pace).await;

        let mut procedures: FxHashMap<_, Times> = FxHashMap::default();
        for (&path, times) in &paths {
            let name = (path != PathId::ROOT).then(|| trace.procedure_at(path).name.clone());
            let sum = procedures.entry(name).or_default();
            sum.on_path += times.on_path;
            sum.mean += times.mean;
        }
        let mut paths: Vec<(PathId, Times)> = paths.into_iter().collect();
        paths.sort_by_key(|&(path, times)| (Reverse(times.on_path), path));
        paths.truncate(CALL_PATHS_LISTED);
        let mut ranks: Vec<(u32, Nanos)> = ranks.into_iter().collect();
        ranks.sort_by_key(|&(rank, time)| (Reverse(time), rank));
        PathReport {
            length: ranks.iter().map(|&(_, time)| time).sum(),
            procedures: shares(procedures),
            call_paths: shares(paths.into_iter().map(|(path, times)| (PathRoles::spell(trace, path), times))),
            names: ProcessNames::new(trace, ranks.iter().map(|&(rank, _)| rank)),
            ranks,
        }
    }
}

/// Calls that overlap leave their caller less than no time. That is taken from the path with most time instead, so that
/// the parts still add up.
fn settle_overlaps(paths: &mut FxHashMap<PathId, Times>) {
    let negative = paths.values_mut().filter(|times| times.on_path < 0);
    let overlap: Nanos = negative.map(|times| -std::mem::take(&mut times.on_path)).sum();
    if let Some((_, most)) = paths.iter_mut().max_by_key(|(path, times)| (times.on_path, **path)) {
        most.on_path -= overlap;
    }
}

/// Time on threads is averaged over all threads, and time on streams over all streams.
async fn add_means(trace: &Trace, graph: &Graph, range: TimeRange, paths: &mut FxHashMap<PathId, Times>, pace: &Pace) {
    let threads = graph.layout.threads().count();
    let streams = graph.layout.tracks().count() - threads;
    let mut totals = Totals::default();
    for id in graph.layout.tracks() {
        let track = trace.track(id);
        let peers = if track.kind == TrackKind::Stream { streams } else { threads };
        PathRoles::divide(trace, id, range.clip(track.extent), &mut totals, |path, time, _| {
            paths.entry(path).or_default().mean += time as f64 / peers as f64;
        });
        pace.spend(1024, || 1.0).await;
    }
}

fn shares(times: impl IntoIterator<Item = (Option<String>, Times)>) -> Vec<PathShare> {
    let on_path = times.into_iter().filter(|(_, times)| times.on_path != 0);
    let share = |(name, times): (_, Times)| PathShare { name, time: times.on_path, mean: times.mean.round() as Nanos };
    let mut shares: Vec<PathShare> = on_path.map(share).collect();
    shares.sort_by(|one, other| other.time.cmp(&one.time).then_with(|| one.name.cmp(&other.name)));
    shares
}
