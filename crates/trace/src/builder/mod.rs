//! Takes what a decoder reads and does the work that all formats share.

mod finish;
mod nesting;

use crate::ids::counted_from_one;
use crate::limits::{self, Exceeded};
use crate::messages::{Matcher, Unsorted};
use crate::{
    About, Channel, Collective, CollectiveId, Communicator, CommunicatorId, Counter, CounterId, Details, DetailsId,
    Gap, Instant, Message, Nanos, Note, Procedure, ProcedureId, Property, Receipt, Rgb, Role, StoredPreview,
    StoredTotal, SyncEvent, SyncRecord, TimeRange, TrackId, TrackKey, TrackKind, Value,
};
use indexmap::{IndexMap, IndexSet};
use nesting::{Forest, Nesting, Whole};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Makes a [`Trace`](crate::Trace) from events.
///
/// Times are nanoseconds from an origin of the decoder's choice, which it gives in `about.origin`; they may be
/// negative, and the finished trace counts from the earliest. Crossing intervals, steps back in time and calls that
/// never end drop no data. The builder warns of those and of leaves that close nothing, so decoders need not.
#[derive(Debug, Default)]
pub struct Builder {
    pub about: About,
    pub stored_preview: Option<StoredPreview>,
    pub stored_totals: Vec<StoredTotal>,
    tracks: Vec<TrackDraft>,
    track_ids: FxHashMap<TrackKey, TrackId>,
    process_names: FxHashMap<u32, String>,
    nodes: FxHashMap<u32, String>,
    procedures: IndexMap<Box<str>, Procedure, FxBuildHasher>,
    counters: IndexMap<Box<str>, Counter, FxBuildHasher>,
    communicators: Vec<Communicator>,
    collectives: IndexSet<Collective, FxBuildHasher>,
    details: Details,
    forest: Forest,
    matcher: Matcher,
    aspects: IndexMap<String, Builder, FxBuildHasher>,
    stray_leaves: u64,
    wild_times: u64,
    unlisted_warnings: u64,
}

#[derive(Debug)]
struct TrackDraft {
    key: TrackKey,
    kind: TrackKind,
    /// The process that it belongs to.
    owner: u32,
    thread_name: Option<String>,
    extent: TimeRange,
    nesting: Nesting,
    sends: Unsorted,
    receives: Unsorted,
    instants: Vec<Instant>,
    samples: FxHashMap<CounterId, Vec<(Nanos, f64)>>,
    gaps: Vec<Gap>,
    synchronisation: Vec<SyncRecord>,
}

/// For [`Builder::complete_send`].
#[derive(Clone, Copy, Debug)]
pub struct SendId {
    track: TrackId,
    index: usize,
}

fn label(name: &str) -> &str {
    name.char_indices().nth(limits::LABEL).map_or(name, |(end, _)| &name[..end])
}

/// Definitions.
impl Builder {
    pub fn new() -> Self {
        Self::default()
    }

    /// Fails once a limit has been passed, so that a decoder can stop early. `finish` fails then too.
    pub fn check(&self) -> Result<(), Exceeded> {
        self.forest.exceeded.map_or(Ok(()), Err)
    }

    /// For a limit that only the decoder can watch.
    pub fn exceed(&mut self, limit: Exceeded) {
        self.forest.exceeded = Some(limit);
    }

    /// The track with this key. Asking makes it part of the trace, events or not.
    pub fn track(&mut self, key: TrackKey) -> TrackId {
        if let Some(&id) = self.track_ids.get(&key) {
            return id;
        }
        if self.tracks.len() == limits::TRACKS {
            self.forest.exceeded = Some(Exceeded::Tracks);
            return TrackId(0);
        }
        let id = TrackId(self.tracks.len() as u32);
        self.track_ids.insert(key, id);
        self.tracks.push(TrackDraft {
            key,
            kind: TrackKind::Thread,
            owner: key.process,
            thread_name: None,
            extent: TimeRange::NOTHING,
            nesting: Nesting::new(),
            sends: Unsorted::default(),
            receives: Unsorted::default(),
            instants: Vec::new(),
            samples: FxHashMap::default(),
            gaps: Vec::new(),
            synchronisation: Vec::new(),
        });
        id
    }

    /// In place of `rank N`.
    pub fn name_process(&mut self, process: u32, name: impl Into<String>) {
        self.process_names.insert(process, label(&name.into()).into());
    }

    /// In place of `thread N`. Shown only if the process has several tracks.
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

    pub fn colour(&mut self, procedure: ProcedureId, colour: Option<Rgb>) {
        self.procedures[procedure.index()].file_colour = colour;
    }

    pub fn source(&mut self, procedure: ProcedureId, source: String) {
        self.procedures[procedure.index()].source = source;
    }

    /// A colour that is shown whether or not the user asks for the file's.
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
            self.forest.exceeded = Some(Exceeded::Counters);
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

    /// For [`Note::collective`].
    pub fn collective(&mut self, collective: Collective) -> CollectiveId {
        CollectiveId(counted_from_one(self.collectives.insert_full(collective).0))
    }

    /// For [`Note::details`] and instants; `None` if the list is empty. One id may be used many times.
    pub fn details<'a>(&mut self, list: impl IntoIterator<Item = (&'a str, Value<&'a str>)>) -> Option<DetailsId> {
        self.details.add(None, list)
    }

    pub fn property(&mut self, process: Option<u32>, name: impl Into<String>, value: impl Into<String>) {
        self.about.properties.push(Property { process, name: name.into(), value: value.into() });
    }

    /// Says what was repaired, skipped or guessed: the file, the place, and what was lost.
    pub fn warn(&mut self, warning: impl Into<String>) {
        match self.about.warnings.len() {
            ..limits::WARNINGS => self.about.warnings.push(warning.into()),
            _ => self.unlisted_warnings += 1,
        }
    }

    /// Notes what is worth knowing but changes no conclusion, and so needs no warning.
    pub fn remark(&mut self, remark: impl Into<String>) {
        if self.about.remarks.len() < limits::WARNINGS {
            self.about.remarks.push(remark.into());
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
            self.forest.exceeded = Some(Exceeded::Name);
        }
    }
}

/// Events. Each counts towards its track's extent and the trace's span.
impl Builder {
    /// A time at which the track is known to exist. Returns it within [`limits::TIME`].
    #[inline(always)]
    pub fn observe(&mut self, track: TrackId, time: Nanos) -> Nanos {
        let bounded = time.clamp(-limits::TIME, limits::TIME);
        if bounded != time {
            self.wild_times += 1;
        }
        self.tracks[track.index()].extent.include(bounded);
        bounded
    }

    /// From the track's earliest event so far to its latest. It must have had one.
    pub fn extent(&self, track: TrackId) -> TimeRange {
        self.tracks[track.index()].extent
    }

    pub fn enter(&mut self, track: TrackId, procedure: ProcedureId, time: Nanos) {
        let time = self.observe(track, time);
        self.tracks[track.index()].nesting.enter(procedure, time, Note::default(), &mut self.forest);
    }

    /// Closes the latest open call of this procedure. Calls entered since then stay open.
    pub fn leave(&mut self, track: TrackId, procedure: ProcedureId, time: Nanos) {
        let time = self.observe(track, time);
        let nesting = &mut self.tracks[track.index()].nesting;
        match nesting.find(procedure) {
            Some(level) => nesting.leave(level, time, &mut self.forest),
            None => self.stray_leaves += 1,
        }
    }

    /// Closes the latest open call of this procedure, and first all calls entered since then.
    pub fn unwind(&mut self, track: TrackId, procedure: ProcedureId, time: Nanos) {
        let time = self.observe(track, time);
        let nesting = &mut self.tracks[track.index()].nesting;
        match nesting.find(procedure) {
            Some(level) if level + 1 == nesting.depth() => nesting.leave(level, time, &mut self.forest),
            Some(level) => (level..nesting.depth()).rev().for_each(|open| nesting.leave(open, time, &mut self.forest)),
            None => self.stray_leaves += 1,
        }
    }

    pub fn leave_innermost(&mut self, track: TrackId, time: Nanos) {
        let time = self.observe(track, time);
        let nesting = &mut self.tracks[track.index()].nesting;
        match nesting.depth().checked_sub(1) {
            Some(level) => nesting.leave(level, time, &mut self.forest),
            None => self.stray_leaves += 1,
        }
    }

    /// The note of the latest open call of a procedure or, for `None`, of the innermost open call.
    pub fn open_note(&mut self, track: TrackId, procedure: Option<ProcedureId>) -> Option<&mut Note> {
        let nesting = &mut self.tracks[track.index()].nesting;
        let level = procedure.map_or(nesting.depth().checked_sub(1), |procedure| nesting.find(procedure))?;
        Some(nesting.note_mut(level))
    }

    /// Adds to the details of the call that [`open_note`](Self::open_note) finds, if there is one.
    pub fn add_details<'a>(
        &mut self,
        track: TrackId,
        procedure: Option<ProcedureId>,
        list: impl IntoIterator<Item = (&'a str, Value<&'a str>)>,
    ) {
        let mut list = list.into_iter().peekable();
        let Some(earlier) = list.peek().and_then(|_| self.open_note(track, procedure)).map(|note| note.details) else {
            return;
        };
        let details = self.details.add(earlier, list);
        self.open_note(track, procedure).into_iter().for_each(|note| note.details = details);
    }

    /// Ends the track's open calls here, as unfinished. Without this they end with the track.
    pub fn abandon(&mut self, track: TrackId, time: Nanos) {
        if self.tracks[track.index()].nesting.depth() > 0 {
            let time = self.observe(track, time);
            self.tracks[track.index()].nesting.abandon(time, &mut self.forest);
        }
    }

    /// A whole interval, in any order; it nests by containment. It takes 32 bytes until the end of the load,
    /// so use `enter` and `leave` where the file's order allows.
    pub fn interval(&mut self, track: TrackId, procedure: ProcedureId, range: TimeRange, note: Note) {
        let range = TimeRange::new(self.observe(track, range.start), self.observe(track, range.end.max(range.start)));
        self.tracks[track.index()].nesting.add(Whole { range, procedure, note });
    }

    pub fn send(&mut self, track: TrackId, time: Nanos, channel: Channel, bytes: Option<u64>) -> SendId {
        let time = self.observe(track, time);
        SendId { track, index: self.matcher.add(&mut self.tracks[track.index()].sends, time, channel, bytes, None) }
    }

    /// Gives a time within the call that completed a non-blocking send.
    pub fn complete_send(&mut self, send: SendId, time: Nanos) {
        let time = self.observe(send.track, time);
        self.tracks[send.track.index()].sends.set_request_time(send.index, time);
    }

    pub fn receive(&mut self, track: TrackId, time: Nanos, channel: Channel, receipt: Receipt) {
        self.add_receive(track, time, channel, receipt, None);
    }

    /// A message whose two ends the file or the decoder has already paired.
    pub fn message(&mut self, message: Message) {
        let Message { from, to, tag, bytes, posted, .. } = message;
        let process = |track: TrackId| self.tracks[track.index()].key.process;
        let channel = Channel { from: process(from), to: process(to), tag, context: 0 };
        let (sent, pair) = (self.observe(from, message.sent), Some(self.matcher.new_pair()));
        let index = self.matcher.add(&mut self.tracks[from.index()].sends, sent, channel, bytes, pair);
        if let Some(time) = message.send_completed {
            self.complete_send(SendId { track: from, index }, time);
        }
        self.add_receive(to, message.received, channel, Receipt { bytes, posted }, pair);
    }

    pub fn instant(&mut self, track: TrackId, time: Nanos, name: &str, details: Option<DetailsId>) {
        let instant = Instant { time: self.observe(track, time), name: self.details.intern(label(name)), details };
        self.tracks[track.index()].instants.push(instant);
    }

    /// Records of one track may be given in any order of time. Those of equal time keep their order.
    pub fn synchronisation(&mut self, track: TrackId, time: Nanos, event: SyncEvent) {
        let time = self.observe(track, time);
        self.tracks[track.index()].synchronisation.push(SyncRecord { time, event });
    }

    pub fn sample(&mut self, track: TrackId, counter: CounterId, time: Nanos, value: f64) {
        let time = self.observe(track, time);
        self.tracks[track.index()].samples.entry(counter).or_default().push((time, value));
    }

    /// A stretch of which the trace says nothing. It is cut to the span and does not widen it,
    /// so `Nanos::MAX` stands for the end of the run.
    pub fn gap(&mut self, track: TrackId, range: TimeRange, reason: impl Into<String>) {
        self.tracks[track.index()].gaps.push(Gap { range, reason: reason.into() });
    }

    fn add_receive(&mut self, track: TrackId, time: Nanos, channel: Channel, receipt: Receipt, pair: Option<u32>) {
        let (time, posted) = (self.observe(track, time), receipt.posted.map(|time| self.observe(track, time)));
        let receives = &mut self.tracks[track.index()].receives;
        let index = self.matcher.add(receives, time, channel, receipt.bytes, pair);
        if let Some(posted) = posted {
            receives.set_request_time(index, posted);
        }
    }
}
