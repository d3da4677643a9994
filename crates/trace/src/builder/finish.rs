//! Closes what is still open, puts the tracks in order and lets time start at 0.

use super::draft::{Builder, TrackDraft};
use crate::limits::Exceeded;
use crate::messages::UnrecordedReceives;
use crate::{
    About, Aspect, CounterId, Gap, Messages, Nanos, Paradigm, Place, ProcedureId, Series, SyncEvent, TimeRange, Totals,
    Trace, Track, TrackKind,
};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::mem::take;

impl Builder {
    pub fn finish(self) -> Result<Trace, Exceeded> {
        let extent = self.tracks.iter().map(|track| track.extent).fold(TimeRange::NOTHING, TimeRange::union);
        self.finish_within(if extent == TimeRange::NOTHING { TimeRange::default() } else { extent })
    }

    /// Finishes a part of a run whose whole extent is known. The extent must enclose every event.
    pub fn finish_within(mut self, extent: TimeRange) -> Result<Trace, Exceeded> {
        self.check()?;
        let mut drafts = take(&mut self.tracks);
        drafts.sort_by_key(|draft| draft.key);
        let messages = match_messages(&mut drafts, self.counts.file_pairs);
        self.sort_samples(&mut drafts);
        let mut tracks: Vec<Track> = drafts.into_iter().map(|draft| self.finish_track(draft, extent)).collect();
        self.check()?;
        unname_lone_threads(&mut tracks);
        self.report_repairs(&tracks);
        self.about.origin.seconds += crate::seconds(extent.start);
        let aspects = self.finish_aspects(extent)?;
        let mut trace = Trace {
            about: self.about,
            span: extent.length(),
            tracks,
            paths: self.forest.paths,
            messages,
            counters: self.counters.into_values().collect(),
            communicators: self.communicators,
            details: self.details,
            stored_preview: self.stored_preview,
            stored_totals: self.stored_totals,
            aspects,
            procedures: self.procedures,
            collectives: self.collectives.into_iter().collect(),
            joint_totals: Default::default(),
        };
        trace.shift(-extent.start);
        rank_procedures(&mut trace);
        Ok(trace)
    }

    /// Some tools call every metric a running total, power and clock rates too. One that ever falls is none, and
    /// neither is one that never rises, or does so just once among many samples.
    fn sort_samples(&mut self, drafts: &mut [TrackDraft]) {
        const MANY_SAMPLES: usize = 100;
        let mut rises = vec![false; self.counters.len()];
        for (counter, samples) in drafts.iter_mut().flat_map(|draft| &mut draft.samples) {
            samples.sort_by_key(|&(time, _)| time);
            self.counters[counter.index()].accumulates &= samples.is_sorted_by_key(|&(_, value)| value);
            let steps_up = samples.windows(2).filter(|pair| pair[0].1 < pair[1].1).take(2).count();
            rises[counter.index()] |= steps_up >= if samples.len() < MANY_SAMPLES { 1 } else { 2 };
        }
        for (counter, rises) in self.counters.values_mut().zip(rises) {
            counter.accumulates &= rises;
        }
    }

    fn finish_track(&mut self, mut draft: TrackDraft, run: TimeRange) -> Track {
        let key = draft.key;
        draft.nesting.abandon(draft.extent.end, &mut self.forest);
        let is_tracers = |procedure: ProcedureId| self.procedures[procedure.index()].role.paradigm == Paradigm::Tracer;
        let nested = draft.nesting.finish(&mut self.forest, &is_tracers);
        let series = self.series(draft.samples);
        draft.instants.sort_by_key(|instant| instant.time);
        draft.synchronisation.sort_by_key(|record| record.time);
        draft.synchronisation.shrink_to_fit();
        let has_only_counters = nested.depth == 0 && !series.is_empty();
        let process_name = self.process_names.get(&key.process).cloned();
        Track {
            key,
            kind: if has_only_counters { TrackKind::Counters } else { draft.kind },
            place: Place { node: self.nodes.get(&draft.owner).cloned(), process: draft.owner },
            process_name: process_name.unwrap_or_else(|| format!("rank {}", key.process)),
            thread_name: draft.thread_name.unwrap_or_else(|| format!("thread {}", key.thread)),
            extent: if draft.extent == TimeRange::NOTHING {
                TimeRange::new(run.start, run.start)
            } else {
                draft.extent
            },
            calls: nested.calls,
            depth: nested.depth,
            instants: draft.instants,
            series,
            gaps: gaps_within(draft.gaps, run),
            synchronisation: draft.synchronisation,
            is_cut_short: draft.is_cut_short,
            notes: nested.notes,
            unfinished: nested.unfinished,
        }
    }

    fn series(&self, samples: FxHashMap<CounterId, Vec<(Nanos, f64)>>) -> Vec<Series> {
        let mut series = Vec::with_capacity(samples.len());
        for (counter, samples) in samples {
            series.push(Series::new(counter, samples, self.counters[counter.index()].accumulates));
        }
        series.sort_by_key(|series| series.counter);
        series
    }

    fn finish_aspects(&mut self, extent: TimeRange) -> Result<Vec<Aspect>, Exceeded> {
        let mut aspects = Vec::new();
        for (name, builder) in take(&mut self.aspects) {
            let mut trace = builder.finish_within(extent)?;
            trace.about = About { origin: self.about.origin, ..About::default() };
            aspects.push(Aspect { name, trace });
        }
        Ok(aspects)
    }

    /// A repair that can change a conclusion is a warning, and any other a remark.
    fn report_repairs(&mut self, tracks: &[Track]) {
        let unfinished = tracks.iter().map(|track| track.unfinished.len() as u64).sum();
        let counts = &self.counts;
        self.about.warnings.extend(counted([
            ("Calls with no end in the trace, counted up to the last known time and marked unfinished", unfinished),
            ("Ends of calls with no start in the trace, ignored", counts.stray_leaves),
            ("Calls that overlap a neighbour without nesting; the overlap counts for both", self.forest.crossings),
            ("Times that lie more than 18 years from the others, moved in to that limit", counts.wild_times),
            ("Further warnings, not listed", counts.unlisted_warnings),
        ]));
        self.about.remarks.extend(counted([
            ("Calls of no length whose end was written before their start", counts.reversed_calls),
            ("Overlaps with a region of the tracer's own, which count for both", self.forest.tracer_crossings),
        ]));
    }
}

/// A line for each thing that happened at all, with how often.
fn counted(things: impl IntoIterator<Item = (&'static str, u64)>) -> impl Iterator<Item = String> {
    things.into_iter().filter(|&(_, count)| count > 0).map(|(what, count)| format!("{what}: {count}"))
}

fn match_messages(drafts: &mut [TrackDraft], file_pairs: u32) -> Messages {
    let mut unrecorded = UnrecordedReceives::default();
    for draft in drafts.iter() {
        for record in draft.synchronisation.iter().filter(|record| record.event == SyncEvent::UnrecordedReceive) {
            unrecorded.entry(draft.key.process).or_default().push(record.time);
        }
    }
    for times in unrecorded.values_mut() {
        times.sort_unstable();
    }
    let sends = drafts.iter_mut().map(|draft| take(&mut draft.sends)).collect();
    let receives = drafts.iter_mut().map(|draft| take(&mut draft.receives)).collect();
    Messages::new(sends, receives, file_pairs, &unrecorded)
}

fn gaps_within(mut gaps: Vec<Gap>, run: TimeRange) -> Vec<Gap> {
    for gap in &mut gaps {
        gap.range = run.clip(gap.range);
    }
    gaps.retain(|gap| gap.range.length() > 0);
    gaps.sort_by_key(|gap| gap.range.start);
    gaps
}

/// The only track of a process goes by the name of the process.
fn unname_lone_threads(tracks: &mut [Track]) {
    for process in tracks.chunk_by_mut(|one, other| one.key.process == other.key.process) {
        if let [only] = process {
            only.thread_name.clear();
        }
    }
}

/// Gives each procedure its [prominence](crate::Procedure::prominence).
fn rank_procedures(trace: &mut Trace) {
    let exclusive = exclusive_times(trace);
    let mut order: Vec<usize> = (0..exclusive.len()).collect();
    order.sort_by_key(|&index| (Reverse(exclusive[index]), trace.procedures[index].name.as_str()));
    let mut communicating = 0;
    let mut others = 0;
    for index in order {
        let procedure = &mut trace.procedures[index];
        let ahead = if procedure.role.communicates() { &mut communicating } else { &mut others };
        procedure.prominence = *ahead;
        *ahead += 1;
    }
}

/// A procedure that is never called has `None`, which sorts below any time.
fn exclusive_times(trace: &Trace) -> Vec<Option<Nanos>> {
    let mut totals = Totals::default();
    for track in &trace.tracks {
        track.calls.add_totals(TimeRange::ALL, &mut totals);
    }
    let mut exclusive = vec![None; trace.procedures.len()];
    for row in totals.by_procedure(&trace.paths) {
        exclusive[row.procedure.index()] = Some(row.exclusive);
    }
    for row in &trace.stored_totals {
        exclusive[row.procedure.index()] = Some(row.exclusive);
    }
    exclusive
}
