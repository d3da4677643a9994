use super::marker::{self, Marker};
use super::patterns;
use crate::graph::Graph;
use rankline_protocol::questions::steps::{Step, StepsReport};
use rankline_trace::{Nanos, Pace, ProcedureId, TimeRange, Trace, TrackId, TrackKind};
use std::collections::BTreeMap;

/// A finding names its steps if no more than this many hold most of its waiting.
const FEW_STEPS: usize = 3;

/// The steps of a run. Each lasts from one call of the marker until the next.
#[derive(Debug, Default)]
pub struct Steps {
    marker: Option<ProcedureId>,
    /// The start of each step, and the end of the last.
    edges: Vec<Nanos>,
}

impl Steps {
    /// Goes by the main thread of the process that sets the pace, to which `pacemaker` belongs.
    pub async fn find(trace: &Trace, graph: &Graph, pacemaker: Option<TrackId>, pace: &Pace) -> Self {
        let Some(track) = main_thread(trace, graph, pacemaker) else { return Self::default() };
        let run = graph.startup.after(trace.track(track).extent);
        let marker = marker::chosen(trace, &graph.paths, track, run, pace).await;
        marker.map(|marker| Self::new(trace, graph, track, &marker)).unwrap_or_default()
    }

    /// Goes by a procedure on that same thread or, if it does not call it, on the first track that does.
    pub async fn marked_by(trace: &Trace, graph: &Graph, pacemaker: Option<TrackId>, name: &str, pace: &Pace) -> Self {
        let Some(procedure) = trace.find_procedure(name) else { return Self::default() };
        let paths = trace.paths.select(|other| other == procedure);
        let calls_it =
            |&track: &TrackId| trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&paths).next().is_some();
        match main_thread(trace, graph, pacemaker).into_iter().chain(graph.layout.tracks()).find(calls_it) {
            Some(track) => Self::new(trace, graph, track, &marker::named(trace, track, procedure, pace).await),
            None => Self::default(),
        }
    }

    fn new(trace: &Trace, graph: &Graph, track: TrackId, marker: &Marker) -> Self {
        let end = marker.end_of_last_step(trace, &graph.paths, track);
        Self { marker: Some(marker.procedure), edges: marker.calls.iter().map(|call| call.start).chain(end).collect() }
    }

    /// The numbers of the few steps in which most of some amounts lie; empty if they are spread over more.
    pub fn few_that_hold(&self, amounts: &[(Nanos, f64)]) -> Vec<u32> {
        let mut by_step: BTreeMap<usize, f64> = BTreeMap::new();
        for &(time, amount) in amounts {
            *by_step.entry(self.edges.partition_point(|&edge| edge < time)).or_default() += amount;
        }
        let all: f64 = by_step.values().sum();
        by_step.retain(|&number, amount| (1..self.edges.len()).contains(&number) && *amount >= all / 8.0);
        let are_few = by_step.len() <= FEW_STEPS && self.edges.len() > 3 * FEW_STEPS;
        let hold_most = by_step.values().sum::<f64>() >= 0.75 * all;
        if !are_few || !hold_most {
            return Vec::new();
        }
        // A delay may build up over several slow steps and be felt only in the last, which must then not be named alone.
        let durations: Vec<Nanos> = self.edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let is_outlier = patterns::outliers(&durations);
        let is_slow = |number: usize| number > 0 && is_outlier[number - 1];
        let stands_alone =
            |&number: &usize| is_slow(number) && (by_step.contains_key(&(number - 1)) || !is_slow(number - 1));
        if by_step.keys().all(stands_alone) {
            by_step.into_keys().map(|number| number as u32).collect()
        } else {
            Vec::new()
        }
    }

    /// The steps that begin within a range. They keep the numbers that they have in the whole run.
    pub async fn report(&self, trace: &Trace, graph: &Graph, range: TimeRange, pace: &Pace) -> StepsReport {
        let count = self.edges.len().saturating_sub(1);
        let first = self.edges[..count].partition_point(|&start| start < range.start);
        let end = self.edges[..count].partition_point(|&start| start < range.end).max(first);
        let edges = self.edges.get(first..=end).unwrap_or_default();
        let durations: Vec<Nanos> = edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let waiting = mean_waiting(trace, graph, edges, pace).await;
        let is_outlier = patterns::outliers(&durations);
        let step = |index: usize| Step {
            range: TimeRange::new(edges[index], edges[index + 1]),
            waiting: waiting[index],
            is_outlier: is_outlier[index],
        };
        let mut period = patterns::period(&is_outlier);
        if let Some(period) = &mut period {
            period.first += first as u32;
        }
        StepsReport {
            marker: self.marker.map(|marker| trace.procedure(marker).name.clone()),
            markers: Vec::new(),
            first_number: first as u32 + 1,
            steps: (0..durations.len()).map(step).collect(),
            median: patterns::median(&durations),
            period,
            trend: patterns::trend(&durations),
        }
    }
}

pub fn main_thread(trace: &Trace, graph: &Graph, track: Option<TrackId>) -> Option<TrackId> {
    graph.layout.process(trace.track(track?).place.process)?.tracks().next()
}

/// For each step, the threads' mean time waiting. Their streams and helpers wait for them.
async fn mean_waiting(trace: &Trace, graph: &Graph, edges: &[Nanos], pace: &Pace) -> Vec<Nanos> {
    let mut sums = vec![0.0; edges.len().saturating_sub(1)];
    let (Some(&start), Some(&end)) = (edges.first(), edges.last()) else { return Vec::new() };
    for track in graph.layout.tracks() {
        let mut step = 0;
        for wait in graph.list(track).waits_in(TimeRange::new(start, end)).filter(|wait| wait.kind.is_some()) {
            if edges.get(step + 1).is_some_and(|&edge| edge <= wait.range.start) {
                step += edges[step + 1..].partition_point(|&edge| edge <= wait.range.start);
            }
            for touched in (step..sums.len()).take_while(|&touched| edges[touched] < wait.range.end) {
                let part = TimeRange::new(edges[touched], edges[touched + 1]).clip(wait.range);
                sums[touched] += graph.repeats.counted(track, part) as f64;
            }
            if pace.is_due(2) {
                pace.pause(0.5).await;
            }
        }
    }
    let threads =
        graph.layout.threads().filter(|&track| trace.track(track).kind == TrackKind::Thread).count().max(1) as f64;
    sums.into_iter().map(|sum| (sum / threads).round() as Nanos).collect()
}
