//! Closes what is still open, puts the tracks in order and lets time start at 0.

use super::{Builder, TrackDraft};
use crate::limits::Exceeded;
use crate::{About, Aspect, Nanos, Place, Series, TimeRange, Totals, Trace, Track, TrackKind};
use std::cmp::Reverse;
use std::mem::take;

impl Builder {
    pub fn finish(self) -> Result<Trace, Exceeded> {
        let extent = self.tracks.iter().map(|track| track.extent).fold(TimeRange::NOTHING, TimeRange::union);
        self.finish_within(if extent == TimeRange::NOTHING { TimeRange::default() } else { extent })
    }

    /// For a part of a run whose whole extent is known. It must enclose every event.
    pub fn finish_within(mut self, extent: TimeRange) -> Result<Trace, Exceeded> {
        self.check()?;
        let mut drafts = take(&mut self.tracks);
        drafts.sort_by_key(|draft| draft.key);
        let (sends, receives) =
            drafts.iter_mut().map(|draft| (take(&mut draft.sends), take(&mut draft.receives))).unzip();
        let messages = take(&mut self.matcher).finish(sends, receives);
        // Some tools call every metric a running total, power and clock rates too. One that falls is none.
        for (id, samples) in drafts.iter_mut().flat_map(|draft| &mut draft.samples) {
            samples.sort_by_key(|&(time, _)| time);
            self.counters[id.index()].accumulates &= samples.is_sorted_by(|one, next| one.1 <= next.1);
        }
        let mut tracks: Vec<Track> = drafts.into_iter().map(|draft| self.finish_track(draft, extent)).collect();
        self.check()?;
        for process in tracks.chunk_by_mut(|one, other| one.key.process == other.key.process) {
            if let [only] = process {
                only.thread_name.clear();
            }
        }
        self.warn_of_repairs(&tracks);
        self.about.origin.seconds += crate::seconds(extent.start);

        let mut aspects = Vec::new();
        for (name, aspect) in self.aspects {
            let mut trace = aspect.finish_within(extent)?;
            trace.about = About { origin: self.about.origin, ..About::default() };
            aspects.push(Aspect { name, trace });
        }
        let mut trace = Trace {
            about: self.about,
            span: extent.length(),
            shifts: vec![0; tracks.len()],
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
        };
        trace.shift(&vec![-extent.start; trace.tracks.len()]);
        rank_procedures(&mut trace);
        Ok(trace)
    }

    fn finish_track(&mut self, draft: TrackDraft, run: TimeRange) -> Track {
        let TrackDraft { key, thread_name, extent, mut nesting, mut instants, samples, mut gaps, .. } = draft;
        nesting.abandon(extent.end, &mut self.forest);
        let nested = nesting.finish(&mut self.forest);
        instants.sort_by_key(|instant| instant.time);
        gaps.iter_mut().for_each(|gap| gap.range = run.clip(gap.range));
        gaps.retain(|gap| gap.range.length() > 0);
        gaps.sort_by_key(|gap| gap.range.start);
        let series =
            samples.into_iter().map(|(id, samples)| Series::new(id, samples, self.counters[id.index()].accumulates));
        let mut series: Vec<Series> = series.collect();
        series.sort_by_key(|series| series.counter);
        let mut synchronisation = draft.synchronisation;
        synchronisation.sort_by_key(|record| record.time);
        synchronisation.shrink_to_fit();
        let has_only_counters = nested.depth == 0 && !series.is_empty();
        Track {
            key,
            kind: if has_only_counters { TrackKind::Counters } else { draft.kind },
            place: Place { node: self.nodes.get(&draft.owner).cloned(), process: draft.owner },
            synchronisation,
            process_name: self
                .process_names
                .get(&key.process)
                .cloned()
                .unwrap_or_else(|| format!("rank {}", key.process)),
            thread_name: thread_name.unwrap_or_else(|| format!("thread {}", key.thread)),
            extent: if extent == TimeRange::NOTHING { TimeRange::new(run.start, run.start) } else { extent },
            calls: nested.calls,
            depth: nested.depth,
            instants,
            series,
            gaps,
            notes: nested.notes,
            unfinished: nested.unfinished,
        }
    }

    fn warn_of_repairs(&mut self, tracks: &[Track]) {
        let unfinished = tracks.iter().map(|track| track.unfinished.len() as u64).sum();
        let repairs = [
            (unfinished, "Calls with no end in the trace, counted up to the last known time and marked unfinished"),
            (self.stray_leaves, "Ends of calls with no start in the trace, ignored"),
            (self.forest.crossing, "Calls that overlap a neighbour without nesting; the overlap counts for both"),
            (self.wild_times, "Times that lie more than 18 years from the others, moved in to that limit"),
            (self.unlisted_warnings, "Further warnings, not listed"),
        ];
        let made = repairs.into_iter().filter(|&(count, _)| count > 0);
        self.about.warnings.extend(made.map(|(count, what)| format!("{what}: {count}")));
    }
}

fn rank_procedures(trace: &mut Trace) {
    let mut totals = Totals::default();
    trace.tracks.iter().for_each(|track| track.calls.add_totals(TimeRange::ALL, &mut totals));
    let mut exclusive: Vec<Nanos> = vec![-1; trace.procedures.len()];
    totals.by_procedure(&trace.paths).iter().for_each(|row| exclusive[row.procedure.index()] = row.exclusive);
    trace.stored_totals.iter().for_each(|row| exclusive[row.procedure.index()] = row.exclusive);
    let mut order: Vec<usize> = (0..exclusive.len()).collect();
    order.sort_by_key(|&index| (Reverse(exclusive[index]), trace.procedures[index].name.as_str()));
    let mut places = [0, 0];
    for index in order {
        let procedure = &mut trace.procedures[index];
        let place = &mut places[usize::from(procedure.role.communicates())];
        (procedure.prominence, *place) = (*place, *place + 1);
    }
}
