//! The calls on other tracks to which a call leads: a kernel's launch and operator, a launch's work, a flow's ends.

use super::facts::{LISTED, related_call};
use rankline_protocol::questions::{Related, Relation};
use rankline_protocol::{Colouring, Focus, units};
use rankline_trace::{
    Interval, Launches, Nanos, Operation, Paradigm, SyncEvent, SyncRecord, TimeRange, Trace, TrackId, TrackKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Links<'a> {
    pub trace: &'a Trace,
    pub track: TrackId,
    pub call: Interval,
    pub colouring: &'a Colouring,
}

/// A call of any track.
type Call = (TrackId, Interval);

impl Links<'_> {
    /// The relations, some of which may be empty, and the call that comes first in them.
    pub fn relations(&self) -> ([Relation; 4], Option<Focus>) {
        let work = self.work_launched();
        let relations = [
            self.relation("Launched by", self.launch_and_operator().into_iter(), 0),
            self.relation(
                "Launches",
                work.iter().take(LISTED).filter_map(|&(track, time)| self.work_at(track, time)),
                work.len().saturating_sub(LISTED),
            ),
            self.relation("Comes from", self.flow_ends(false).into_iter(), 0),
            self.relation("Leads to", self.flow_ends(true).into_iter(), 0),
        ];
        let first = relations.iter().flat_map(|relation| &relation.entries).find_map(|entry| entry.focus.clone());
        (relations, first)
    }

    fn relation(&self, title: &str, calls: impl Iterator<Item = Call>, unlisted: usize) -> Relation {
        let entry = |(track, call): Call| -> Related {
            related_call(self.trace, track, call, units::duration(call.range.length()), self.colouring)
        };
        Relation { title: title.into(), entries: calls.map(entry).collect(), unlisted: unlisted as u64 }
    }

    /// The records within the call. One at its very end belongs to the next.
    fn own_records(&self) -> &[SyncRecord] {
        let TimeRange { start, end } = self.call.range;
        self.trace.track(self.track).records_in(TimeRange::new(start, start.max(end - 1)))
    }

    fn tracks_of_process(&self) -> impl Iterator<Item = TrackId> {
        let process = self.trace.track(self.track).place.process;
        self.trace.track_ids().filter(move |&track| self.trace.track(track).place.process == process)
    }

    /// The launch of a kernel, and the nearest call around that which is the program's own.
    fn launch_and_operator(&self) -> Vec<Call> {
        let Self { trace, track, call, .. } = *self;
        let has_begun = |record: &SyncRecord| matches!(record.event, SyncEvent::WorkBegan { .. });
        if !self.own_records().iter().any(has_begun) || self.work_at(track, call.range.start) != Some((track, call)) {
            return Vec::new();
        }
        let launches = Launches::on(trace, self.tracks_of_process());
        let Some(launch) = launches.of_work(trace.track(track), call.range.start) else { return Vec::new() };
        let role = |call: &Interval| trace.procedure_at(call.path).role;
        let starting =
            self.starting_at(launch.track, launch.time).find(|call| role(call).paradigm != Paradigm::Program);
        let mut around = trace.track(launch.track).calls.at(launch.time);
        let operator = around.find(|call| role(call).paradigm == Paradigm::Program && Some(*call) != starting);
        starting.into_iter().chain(operator).map(|call| (launch.track, call)).collect()
    }

    /// Where the work starts that the call and its callees launch, earliest first.
    fn work_launched(&self) -> Vec<(TrackId, Nanos)> {
        let mut launched = FxHashSet::default();
        for record in self.own_records() {
            if let SyncEvent::Launched { work } = record.event {
                launched.insert(work);
            }
        }
        let mut starts = Vec::new();
        for track in self.tracks_of_process().filter(|_| !launched.is_empty()) {
            let records = self.trace.track(track).synchronisation.iter();
            let own =
                records.filter(|it| matches!(it.event, SyncEvent::WorkBegan { work } if launched.contains(&work)));
            starts.extend(own.map(|record| (track, record.time)));
        }
        starts.sort_by_key(|&(_, time)| time);
        starts
    }

    /// The calls that start at a time, innermost first.
    fn starting_at(&self, track: TrackId, time: Nanos) -> impl Iterator<Item = Interval> {
        let calls = self.trace.track(track).calls.intervals(TimeRange::new(time, time + 1));
        calls.filter(move |call| call.range.start == time)
    }

    fn work_at(&self, track: TrackId, time: Nanos) -> Option<Call> {
        let is_stream = self.trace.track(track).kind == TrackKind::Stream;
        let is_work = |call: &Interval| {
            let role = self.trace.procedure_at(call.path).role;
            if is_stream { role.occupies_device() } else { matches!(role.operation, Operation::Collective(_)) }
        };
        Some((track, self.starting_at(track, time).find(is_work)?))
    }

    /// The calls at the next or the previous step of the flows that pass through this very call.
    fn flow_ends(&self, is_forwards: bool) -> Vec<Call> {
        let flow_of = |record: &SyncRecord, is_out: bool| match record.event {
            SyncEvent::FlowOut { flow } if is_out => Some(flow),
            SyncEvent::FlowIn { flow } if !is_out => Some(flow),
            _ => None,
        };
        const RECORDS_TRIED: usize = 1000;
        let own = self.own_records().iter().filter_map(|record| Some((flow_of(record, is_forwards)?, record.time)));
        let is_in_no_callee = |&(_, time): &(u64, Nanos)| self.innermost(self.track, time) == Some(self.call);
        let own: FxHashMap<u64, Nanos> = own.take(RECORDS_TRIED).filter(is_in_no_callee).take(LISTED).collect();

        // For each flow, the distance, track and time of the nearest record on the wanted side.
        let mut nearest: FxHashMap<u64, (Nanos, TrackId, Nanos)> = FxHashMap::default();
        for track in self.trace.track_ids().filter(|_| !own.is_empty()) {
            for record in &self.trace.track(track).synchronisation {
                let Some((&flow, &time)) = flow_of(record, !is_forwards).and_then(|it| own.get_key_value(&it)) else {
                    continue;
                };
                let distance = if is_forwards { record.time - time } else { time - record.time };
                if distance > 0 || (distance == 0 && track != self.track) {
                    let found = (distance, track, record.time);
                    nearest.entry(flow).and_modify(|best| *best = found.min(*best)).or_insert(found);
                }
            }
        }
        let mut ends: Vec<_> = nearest.into_values().collect();
        ends.sort_unstable();
        ends.into_iter().filter_map(|(_, track, time)| Some((track, self.innermost(track, time)?))).collect()
    }

    fn innermost(&self, track: TrackId, time: Nanos) -> Option<Interval> {
        self.trace.track(track).calls.at(time).next().or_else(|| self.starting_at(track, time).next())
    }
}
