//! The calls that are open on the location that is being read.

use super::facts::{Fact, Facts};
use rankline_trace::{Builder, Nanos, ProcedureId, SyncEvent, TrackId};

/// Passes calls on to the builder, each with its details. All its methods act at the present time.
pub(super) struct CallStack<'a, 'run> {
    pub builder: &'a mut Builder,
    pub facts: &'a mut Facts<'run>,
    pub track: TrackId,
    /// The present time, which is that of the latest time stamp.
    pub time: Nanos,
    /// From the outermost to the innermost.
    open: Vec<ProcedureId>,
}

impl<'a, 'run> CallStack<'a, 'run> {
    /// The track must be set before the first call.
    pub fn new(builder: &'a mut Builder, facts: &'a mut Facts<'run>) -> Self {
        Self { builder, facts, track: TrackId(0), time: 0, open: Vec::new() }
    }

    /// From the outermost to the innermost.
    #[inline]
    pub fn open(&self) -> &[ProcedureId] {
        &self.open
    }

    #[inline]
    pub fn innermost(&self) -> Option<ProcedureId> {
        self.open.last().copied()
    }

    /// The place in [`open`](Self::open) of the latest open call of a procedure.
    pub fn find(&mut self, procedure: ProcedureId) -> Option<usize> {
        // The builder knows at once if there is none.
        if !self.builder.is_open(self.track, procedure) {
            return None;
        }
        self.open.iter().rposition(|&open| open == procedure)
    }

    /// Enters a call, which gets the attributes of the present event.
    #[inline(always)]
    pub fn enter(&mut self, procedure: ProcedureId) {
        if self.open_call(procedure) {
            self.facts.keep_attributes(self.open.len());
        }
    }

    /// Enters a call that has no event of its own, and notes how it is known.
    pub fn enter_implied(&mut self, procedure: ProcedureId, fact: Fact) {
        if self.open_call(procedure) {
            self.add_fact(fact);
        }
    }

    /// Leaves the innermost call, which gets the attributes of the present event.
    #[inline(always)]
    pub fn leave_innermost(&mut self) {
        self.facts.keep_attributes(self.open.len());
        self.close_innermost();
    }

    /// Leaves the call that [`find`](Self::find) gave. Calls entered since then stay open.
    pub fn leave_across(&mut self, level: usize) {
        self.attach_details(level);
        let procedure = self.open.remove(level);
        self.builder.leave(self.track, procedure, self.time);
    }

    /// Ends calls until only this many are open.
    pub fn unwind_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            self.close_innermost();
        }
    }

    /// Gives the innermost call its details, and forgets the open calls. The builder will mark them as unfinished.
    pub fn forget_open_calls(&mut self) {
        if let Some(level) = self.open.len().checked_sub(1) {
            self.attach_details(level);
        }
        self.open.clear();
        self.facts.abandon();
    }

    /// Adds to the details of the innermost call.
    pub fn add_fact(&mut self, fact: Fact) {
        self.facts.add(self.open.len(), fact);
    }

    pub fn synchronise(&mut self, event: SyncEvent) {
        self.builder.synchronisation(self.track, self.time, event);
    }

    /// Returns whether the call stays open. The builder ends it at once if its leave was written first.
    #[inline(always)]
    fn open_call(&mut self, procedure: ProcedureId) -> bool {
        self.builder.enter(self.track, procedure, self.time);
        let stays_open = self.builder.open_calls(self.track) > self.open.len();
        if stays_open {
            self.open.push(procedure);
        }
        stays_open
    }

    #[inline(always)]
    fn close_innermost(&mut self) {
        if self.facts.any_from(self.open.len()) {
            self.attach_details(self.open.len() - 1);
        }
        self.open.pop();
        self.builder.leave_innermost(self.track, self.time);
    }

    #[inline(never)]
    fn attach_details(&mut self, level: usize) {
        let details = self.facts.close(level + 1, self.builder);
        if let Some(note) = self.builder.open_note(self.track, Some(self.open[level])) {
            note.details = details;
        }
    }
}
