//! A thread's forks, and its parts in OpenMP's parallel regions.
//!
//! With Intel's runtime, Extrae ends the parallel function at a `single` construct, and once more at the function's
//! real end. So a thread's part ends with the last such event before its next fork, join or part.

use rankline_trace::{Builder, Nanos, SyncEvent, TrackId};

#[derive(Default)]
pub(super) struct Teamwork {
    open_parts: usize,
    /// When the thread's outermost part has ended, as far as is known yet.
    pending_end: Option<Nanos>,
}

impl Teamwork {
    /// `event` is a fork or a join.
    pub fn mark(&mut self, event: SyncEvent, track: TrackId, time: Nanos, builder: &mut Builder) {
        self.settle(track, builder);
        builder.synchronisation(track, time, event);
    }

    pub fn begin_part(&mut self, track: TrackId, time: Nanos, builder: &mut Builder) {
        self.mark(SyncEvent::TeamBegin { team: None }, track, time, builder);
        self.open_parts += 1;
    }

    pub fn end_part(&mut self, track: TrackId, time: Nanos, builder: &mut Builder) {
        match self.open_parts {
            0 => self.pending_end = self.pending_end.and(Some(time)),
            1 => self.pending_end = Some(time),
            _ => builder.synchronisation(track, time, SyncEvent::TeamEnd),
        }
        self.open_parts = self.open_parts.saturating_sub(1);
    }

    pub fn settle(&mut self, track: TrackId, builder: &mut Builder) {
        if let Some(end) = self.pending_end.take() {
            builder.synchronisation(track, end, SyncEvent::TeamEnd);
        }
    }
}
