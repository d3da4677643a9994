//! The stack of states that a container has for one state type. Each is a track.

use rankline_trace::{Builder, DetailsId, Nanos, ProcedureId, TrackId};

pub(super) struct Stack {
    /// The state type.
    pub kind: usize,
    pub track: TrackId,
    /// When the outermost open state began.
    since: Nanos,
    /// The outermost open state was set and not pushed, so it needs no end.
    is_outermost_set: bool,
}

impl Stack {
    pub fn new(kind: usize, track: TrackId) -> Self {
        Self { kind, track, since: 0, is_outermost_set: false }
    }

    #[inline]
    pub fn push(&mut self, procedure: ProcedureId, time: Nanos, details: Option<DetailsId>, builder: &mut Builder) {
        if builder.open_calls(self.track) == 0 {
            self.since = time;
            self.is_outermost_set = false;
        }
        builder.enter(self.track, procedure, time);
        self.add_details(details, builder);
    }

    /// StarPU sets a task twice at one instant, the second time with its details. That makes one state.
    pub fn set(&mut self, procedure: ProcedureId, time: Nanos, details: Option<DetailsId>, builder: &mut Builder) {
        let is_only_state = builder.open_calls(self.track) == 1 && builder.innermost(self.track) == Some(procedure);
        if is_only_state && self.since == time {
            return self.add_details(details, builder);
        }
        self.reset(time, builder);
        self.push(procedure, time, details, builder);
        self.is_outermost_set = true;
    }

    /// Tells whether a state was open.
    #[inline]
    pub fn pop(&mut self, time: Nanos, builder: &mut Builder) -> bool {
        let is_open = builder.open_calls(self.track) > 0;
        if is_open {
            builder.leave_innermost(self.track, time);
        }
        is_open
    }

    pub fn reset(&mut self, time: Nanos, builder: &mut Builder) {
        while self.pop(time, builder) {}
    }

    /// Ends the open states, and those that were pushed as unfinished.
    pub fn abandon(&mut self, time: Nanos, builder: &mut Builder) {
        while builder.open_calls(self.track) > usize::from(self.is_outermost_set) {
            if let Some(note) = builder.open_note(self.track, None) {
                note.unfinished = true;
            }
            builder.leave_innermost(self.track, time);
        }
        self.reset(time, builder);
    }

    #[inline]
    fn add_details(&self, details: Option<DetailsId>, builder: &mut Builder) {
        if details.is_some()
            && let Some(note) = builder.open_note(self.track, None)
        {
            note.details = details;
        }
    }
}
