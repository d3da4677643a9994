//! Makes one trace of parts that were read side by side, each into a builder of its own.
//!
//! A part numbers its procedures, paths and all else as it meets them. When the whole absorbs it, those that the whole
//! lacks get the next numbers. So ids depend on the order in which parts are absorbed, and not on which was read first.

use super::draft::{Builder, Counts, TrackDraft};
use crate::limits::{self, Exceeded};
use crate::{
    Collective, CollectiveId, CommunicatorId, CounterId, DetailsId, Note, PathId, Procedure, ProcedureId, Role,
    SyncEvent, TextId, TrackId,
};
use std::mem::take;

/// What the ids of a part have become in the whole. Each list is by the part's own ids.
pub struct Renumbering {
    tracks: Vec<TrackId>,
    procedures: Vec<ProcedureId>,
    /// `None` if no path has changed its id, which spares going through the calls.
    pub(super) paths: Option<Vec<PathId>>,
    counters: Vec<CounterId>,
    collectives: Vec<Option<CollectiveId>>,
    texts: Vec<TextId>,
    /// How many lists of details the whole had before.
    earlier_details: u32,
}

impl Renumbering {
    pub fn track(&self, id: TrackId) -> TrackId {
        self.tracks[id.index()]
    }

    pub fn procedure(&self, id: ProcedureId) -> ProcedureId {
        self.procedures[id.index()]
    }

    pub fn counter(&self, id: CounterId) -> CounterId {
        self.counters[id.index()]
    }

    pub fn details(&self, id: Option<DetailsId>) -> Option<DetailsId> {
        id.map(|id| DetailsId(id.0.saturating_add(self.earlier_details)))
    }

    pub fn note(&self, note: Note) -> Note {
        Note { details: self.details(note.details), collective: self.collective(note.collective), ..note }
    }

    pub(super) fn path(&self, id: PathId) -> PathId {
        self.paths.as_ref().map_or(id, |paths| paths[id.index()])
    }

    fn collective(&self, id: Option<CollectiveId>) -> Option<CollectiveId> {
        self.collectives[id?.0.get() as usize - 1]
    }
}

impl Builder {
    /// Adds the tracks, events, properties, warnings and remarks of a part, whose times count from the same origin.
    ///
    /// What concerns the run as a whole is for this builder alone: aspects, stored figures, the rest of `about`, whole
    /// [messages](Self::message) and communicators. A part's collectives name theirs by a place in `communicators`.
    pub fn absorb(&mut self, mut part: Builder, communicators: &[Option<CommunicatorId>]) -> Renumbering {
        assert!(part.aspects.is_empty() && part.communicators.is_empty() && part.counts.file_pairs == 0);
        let procedures: Vec<_> = take(&mut part.procedures).into_values().map(|it| self.absorb_procedure(it)).collect();
        let in_whole = |collective: Collective| {
            Some(Collective { communicator: communicators[collective.communicator.index()]?, ..collective })
        };
        let ids = Renumbering {
            tracks: part.tracks.iter().map(|draft| self.track(draft.key)).collect(),
            paths: self.forest.paths.absorb(&part.forest.paths, &procedures),
            procedures,
            counters: part.counters.into_values().map(|counter| self.counter(counter)).collect(),
            collectives: part.collectives.into_iter().map(|it| Some(self.collective(in_whole(it)?))).collect(),
            earlier_details: self.details.list_count(),
            texts: self.details.absorb(part.details),
        };
        for (mut draft, track) in part.tracks.into_iter().zip(&ids.tracks) {
            draft.renumber(&ids);
            self.absorb_track(*track, draft);
        }
        self.process_names.extend(part.process_names);
        self.nodes.extend(part.nodes);
        self.about.properties.extend(part.about.properties);
        part.about.warnings.into_iter().for_each(|warning| self.warn(warning));
        part.about.remarks.into_iter().for_each(|remark| self.remark(remark));
        self.forest.crossings += part.forest.crossings;
        self.forest.tracer_crossings += part.forest.tracer_crossings;
        self.forest.exceeded = self.forest.exceeded.or(part.forest.exceeded);
        self.add_counts(part.counts);
        ids
    }

    /// The first definition holds, but a later one may give a role or a source that it lacks.
    fn absorb_procedure(&mut self, procedure: Procedure) -> ProcedureId {
        let Some((index, _, known)) = self.procedures.get_full_mut(procedure.name.as_str()) else {
            return ProcedureId(self.procedures.insert_full(procedure.name.as_str().into(), procedure).0 as u32);
        };
        if known.role == Role::WORK {
            known.role = procedure.role;
        }
        if known.source.is_empty() {
            known.source = procedure.source;
        }
        ProcedureId(index as u32)
    }

    /// Mostly the whole has nothing of the track yet. But a rank's file may hold events on behalf of another rank.
    fn absorb_track(&mut self, track: TrackId, mut draft: TrackDraft) {
        std::mem::swap(&mut self.tracks[track.index()], &mut draft);
        let (whole, earlier) = (&mut self.tracks[track.index()], draft);
        whole.is_cut_short |= earlier.is_cut_short;
        whole.thread_name = whole.thread_name.take().or(earlier.thread_name);
        whole.extent = whole.extent.union(earlier.extent);
        whole.nesting.absorb(earlier.nesting, earlier.extent.end, &mut self.forest);
        whole.sends.put_after(earlier.sends);
        whole.receives.put_after(earlier.receives);
        whole.instants.splice(..0, earlier.instants);
        whole.gaps.splice(..0, earlier.gaps);
        whole.synchronisation.splice(..0, earlier.synchronisation);
        for (counter, samples) in earlier.samples {
            whole.samples.entry(counter).or_default().splice(..0, samples);
        }
    }

    fn add_counts(&mut self, part: Counts) {
        let counts = &mut self.counts;
        counts.stray_leaves += part.stray_leaves;
        counts.reversed_calls += part.reversed_calls;
        counts.wild_times += part.wild_times;
        counts.unlisted_warnings += part.unlisted_warnings;
        counts.sends = counts.sends.saturating_add(part.sends);
        counts.receives = counts.receives.saturating_add(part.receives);
        if counts.sends.max(counts.receives) > limits::MESSAGES {
            self.exceed(Exceeded::Messages);
        }
    }
}

impl TrackDraft {
    fn renumber(&mut self, ids: &Renumbering) {
        self.nesting.renumber(ids);
        self.samples = take(&mut self.samples).into_iter().map(|(id, samples)| (ids.counter(id), samples)).collect();
        for instant in &mut self.instants {
            instant.name = ids.texts[instant.name.index()];
            instant.details = ids.details(instant.details);
        }
        for record in &mut self.synchronisation {
            if let SyncEvent::CollectiveCompleted { collective, .. } = &mut record.event {
                *collective = ids.collective(*collective);
            }
        }
    }
}
