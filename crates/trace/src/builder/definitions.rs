//! What a decoder defines before its events refer to it, and what it says about the files.

use super::draft::{Builder, TrackDraft, label};
use crate::ids::counted_from_one;
use crate::limits::{self, Exceeded};
use crate::{
    Collective, CollectiveId, Communicator, CommunicatorId, Counter, CounterId, DetailsId, Procedure, ProcedureId,
    Property, Rgb, Role, TrackId, TrackKey, TrackKind, Value,
};

impl Builder {
    /// The track with this key. Asking makes it part of the trace, events or not.
    pub fn track(&mut self, key: TrackKey) -> TrackId {
        if let Some(&id) = self.track_ids.get(&key) {
            return id;
        }
        if self.tracks.len() == limits::TRACKS {
            self.exceed(Exceeded::Tracks);
            return TrackId(0);
        }
        let id = TrackId(self.tracks.len() as u32);
        self.track_ids.insert(key, id);
        self.tracks.push(TrackDraft::new(key));
        id
    }

    /// Gives the name to show in place of `rank N`.
    pub fn name_process(&mut self, process: u32, name: impl Into<String>) {
        self.process_names.insert(process, label(&name.into()).into());
    }

    /// Gives the name to show in place of `thread N`. It is shown only if the process has several tracks.
    pub fn name_thread(&mut self, track: TrackId, name: impl Into<String>) {
        self.tracks[track.index()].thread_name = Some(label(&name.into()).into());
    }

    /// Makes a track a device stream, which belongs to the process `owner`.
    /// Other tracks are threads, or tracks of counters if they have samples and no calls.
    pub fn mark_as_stream(&mut self, track: TrackId, owner: u32) {
        let draft = &mut self.tracks[track.index()];
        draft.kind = TrackKind::Stream;
        draft.owner = owner;
    }

    /// Makes a track a [helper](TrackKind::Helper).
    pub fn mark_as_helper(&mut self, track: TrackId) {
        self.tracks[track.index()].kind = TrackKind::Helper;
    }

    /// Says that the track lacks the mark with which its format ends a thread that ran to its end.
    pub fn cut_short(&mut self, track: TrackId) {
        self.tracks[track.index()].is_cut_short = true;
    }

    /// Names the machine on which a process ran.
    pub fn name_node(&mut self, process: u32, node: &str) {
        self.nodes.insert(process, label(node).into());
    }

    /// The procedure of this name, with the role that [`Role::of`] suggests. The first group given for a name holds.
    pub fn procedure(&mut self, name: &str, group: &str) -> ProcedureId {
        self.check_name(name);
        let index = self.procedures.get_index_of(name).unwrap_or_else(|| {
            let role = Role::of(name, group);
            let procedure = Procedure {
                name: name.into(),
                group: label(group).into(),
                source: String::new(),
                file_colour: None,
                is_painted: false,
                role,
                prominence: 0,
            };
            self.procedures.insert_full(name.into(), procedure).0
        });
        ProcedureId(index as u32)
    }

    /// How many procedures there are so far, which is the index that the next one gets.
    pub fn procedure_count(&self) -> usize {
        self.procedures.len()
    }

    pub fn colour(&mut self, procedure: ProcedureId, colour: Option<Rgb>) {
        self.procedures[procedure.index()].file_colour = colour;
    }

    pub fn source(&mut self, procedure: ProcedureId, source: String) {
        self.procedures[procedure.index()].source = source;
    }

    /// Sets a colour that is shown whether or not the user asks for the file's.
    pub fn paint(&mut self, procedure: ProcedureId, colour: Rgb) {
        self.colour(procedure, Some(colour));
        self.procedures[procedure.index()].is_painted = true;
    }

    /// Overrides the role that the name suggests.
    pub fn role(&mut self, procedure: ProcedureId, role: Role) {
        self.procedures[procedure.index()].role = role;
    }

    /// The counter of this name and scope. The first definition holds.
    pub fn counter(&mut self, counter: Counter) -> CounterId {
        self.check_name(&counter.name);
        let entry = self.counters.entry(counter.label().into());
        if entry.index() == limits::KINDS {
            self.exceed(Exceeded::Counters);
            return CounterId(0);
        }
        let id = CounterId(entry.index() as u32);
        entry.or_insert(counter);
        id
    }

    /// Adds a communicator. All its members' calls must use the one id.
    pub fn communicator(&mut self, communicator: Communicator) -> CommunicatorId {
        self.communicators.push(communicator);
        CommunicatorId(self.communicators.len() as u32 - 1)
    }

    /// The id for [`Note::collective`](crate::Note::collective).
    pub fn collective(&mut self, collective: Collective) -> CollectiveId {
        CollectiveId(counted_from_one(self.collectives.insert_full(collective).0))
    }

    /// The id for a [`Note`](crate::Note) or an instant, or `None` if the list is empty. It may be used many times.
    pub fn details<'a>(&mut self, list: impl IntoIterator<Item = (&'a str, Value<&'a str>)>) -> Option<DetailsId> {
        self.details.add(None, list)
    }

    /// One list of details after another.
    pub fn joined_details(&mut self, first: Option<DetailsId>, second: Option<DetailsId>) -> Option<DetailsId> {
        match (first, second) {
            (Some(first), Some(second)) => self.details.join(first, second),
            _ => first.or(second),
        }
    }

    pub fn property(&mut self, process: Option<u32>, name: impl Into<String>, value: impl Into<String>) {
        self.about.properties.push(Property { process, name: name.into(), value: value.into() });
    }

    /// Says what was repaired, skipped or guessed: the file, the place, and what was lost.
    pub fn warn(&mut self, warning: impl Into<String>) {
        match self.about.warnings.len() {
            ..limits::WARNINGS => self.about.warnings.push(warning.into()),
            _ => self.counts.unlisted_warnings += 1,
        }
    }

    /// Notes what is worth knowing but changes no conclusion, and so needs no warning.
    pub fn remark(&mut self, remark: impl Into<String>) {
        if self.about.remarks.len() < limits::WARNINGS {
            self.about.remarks.push(remark.into());
        }
    }

    /// The same, for what many files of a run may give cause to say.
    pub fn remark_once(&mut self, remark: &str) {
        if !self.about.remarks.iter().any(|known| known == remark) {
            self.remark(remark);
        }
    }

    /// The builder of an [`Aspect`](crate::Aspect). It has the same origin, but tracks and procedures of its own.
    pub fn aspect(&mut self, name: &str) -> &mut Self {
        let known = self.aspects.get_index_of(name);
        let index = known.unwrap_or_else(|| self.aspects.insert_full(name.into(), Self::new()).0);
        &mut self.aspects[index]
    }

    fn check_name(&mut self, name: &str) {
        if name.len() > limits::NAME_BYTES {
            self.exceed(Exceeded::Name);
        }
    }
}
