//! How a decoder says that calls begin and end.

use super::draft::Builder;
use super::nesting::{Whole, by_containment};
use crate::{Nanos, Note, Paradigm, ProcedureId, TimeRange, TrackId, Value};

impl Builder {
    /// Opens a call. If a [`leave`](Self::leave) of this procedure has just closed nothing at the same time, the two
    /// make a call of no length instead, since some tools sort leaves before enters.
    pub fn enter(&mut self, track: TrackId, procedure: ProcedureId, time: Nanos) {
        let time = self.observe(track, time);
        let nesting = &mut self.tracks[track.index()].nesting;
        nesting.enter(procedure, time, Note::default(), &mut self.forest);
        if nesting.strays.take(procedure, time) {
            nesting.leave_innermost(time, &mut self.forest);
            self.counts.stray_leaves -= 1;
            self.counts.reversed_calls += 1;
        }
    }

    /// Closes the latest open call of this procedure. Calls entered since then stay open.
    pub fn leave(&mut self, track: TrackId, procedure: ProcedureId, time: Nanos) {
        let time = self.observe(track, time);
        let nesting = &mut self.tracks[track.index()].nesting;
        match nesting.open.find(procedure) {
            Some(level) => nesting.leave(level, time, &mut self.forest),
            None => {
                nesting.strays.add(procedure, time);
                self.counts.stray_leaves += 1;
            }
        }
    }

    /// Closes the latest open call of this procedure, and first all calls entered since then.
    pub fn unwind(&mut self, track: TrackId, procedure: ProcedureId, time: Nanos) {
        let time = self.observe(track, time);
        let nesting = &mut self.tracks[track.index()].nesting;
        match nesting.open.find(procedure) {
            Some(level) => nesting.unwind(level, time, &mut self.forest),
            None => self.counts.stray_leaves += 1,
        }
    }

    pub fn leave_innermost(&mut self, track: TrackId, time: Nanos) {
        let time = self.observe(track, time);
        let nesting = &mut self.tracks[track.index()].nesting;
        match nesting.open.top() {
            Some(level) => nesting.leave(level, time, &mut self.forest),
            None => self.counts.stray_leaves += 1,
        }
    }

    /// The procedure of the open call that was entered last.
    #[inline]
    pub fn innermost(&self, track: TrackId) -> Option<ProcedureId> {
        self.tracks[track.index()].nesting.open.innermost().map(|call| call.procedure)
    }

    #[inline]
    pub fn open_calls(&self, track: TrackId) -> usize {
        self.tracks[track.index()].nesting.open.depth()
    }

    /// Whether a call of this procedure is open. The cost does not grow with the number of open calls.
    #[inline]
    pub fn is_open(&mut self, track: TrackId, procedure: ProcedureId) -> bool {
        self.tracks[track.index()].nesting.open.find(procedure).is_some()
    }

    /// The note of the latest open call of a procedure or, for `None`, of the innermost open call.
    pub fn open_note(&mut self, track: TrackId, procedure: Option<ProcedureId>) -> Option<&mut Note> {
        let open = &mut self.tracks[track.index()].nesting.open;
        let level = match procedure {
            Some(procedure) => open.find(procedure)?,
            None => open.top()?,
        };
        Some(open.note_mut(level))
    }

    /// Adds to the details of the call that [`open_note`](Self::open_note) finds, if there is one.
    pub fn add_details<'a>(
        &mut self,
        track: TrackId,
        procedure: Option<ProcedureId>,
        list: impl IntoIterator<Item = (&'a str, Value<&'a str>)>,
    ) {
        let mut list = list.into_iter().peekable();
        if list.peek().is_none() {
            return;
        }
        let Some(earlier) = self.open_note(track, procedure).map(|note| note.details) else { return };
        let details = self.details.add(earlier, list);
        if let Some(note) = self.open_note(track, procedure) {
            note.details = details;
        }
    }

    /// Ends the track's open calls here, as unfinished. Without this they end with the track.
    pub fn abandon(&mut self, track: TrackId, time: Nanos) {
        if self.open_calls(track) > 0 {
            let time = self.observe(track, time);
            self.tracks[track.index()].nesting.abandon(time, &mut self.forest);
        }
    }

    /// Adds a whole interval. These may come in any order, and nest by containment. Each takes 32 bytes until the end
    /// of the load, so use `enter` and `leave` where the file's order allows.
    pub fn interval(&mut self, track: TrackId, procedure: ProcedureId, range: TimeRange, note: Note) {
        let start = self.observe(track, range.start);
        let end = self.observe(track, range.end.max(range.start));
        self.tracks[track.index()].nesting.add(Whole { range: TimeRange::new(start, end), procedure, note });
    }

    /// Adds all intervals of a track that has no other calls. They are nested at once, which frees their memory.
    /// Of two with the same times, the later is the outer.
    pub fn all_intervals(&mut self, track: TrackId, intervals: impl Iterator<Item = (ProcedureId, TimeRange, Note)>) {
        let whole = |(procedure, range, note): (ProcedureId, TimeRange, Note)| {
            let start = self.observe(track, range.start);
            let end = self.observe(track, range.end.max(range.start));
            Whole { range: TimeRange::new(start, end), procedure, note }
        };
        let intervals = intervals.map(whole).collect();
        let is_tracers = |procedure: ProcedureId| self.procedures[procedure.index()].role.paradigm == Paradigm::Tracer;
        self.tracks[track.index()].nesting = by_containment(intervals, &mut self.forest, is_tracers);
    }
}
