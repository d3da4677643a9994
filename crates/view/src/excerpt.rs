//! The view that is sent with an excerpt, and the view of one that is open.

use crate::view::{ClockChoice, View};
use rankline_protocol::{Focus, Outline, TrackFilter};
use rankline_trace::{Nanos, TimeRange};

impl View {
    /// An excerpt says nothing true outside its range, so the view never leaves it.
    pub(crate) fn keep_within(&mut self, excerpt: TimeRange, span: Nanos) {
        let visible = self.visible(span);
        let length = visible.length().min(excerpt.length());
        let start = visible.start.clamp(excerpt.start, excerpt.end - length);
        self.show(TimeRange::new(start, start + length), span);
        self.keep_marks_within(excerpt);
    }

    /// The view to send with an excerpt of `range` that holds `names`, which are sorted. No name that the excerpt
    /// lacks goes along from the trace. What the user has typed into search and filter fields does.
    pub fn for_excerpt(mut self, range: TimeRange, outline: &Outline, names: &[String]) -> Self {
        let is_shown = |key| outline.track(key).is_some_and(|track| self.tracks.shows(key, || track.label.clone()));
        let is_held = |name: &String| names.binary_search(name).is_ok();
        let is_in_excerpt = |focus: &Focus| match focus {
            Focus::Message { from, to, .. } => is_shown(*from) && is_shown(*to),
            Focus::Call { track, procedure, .. } => is_shown(*track) && is_held(procedure),
            Focus::Instant { track, name, .. } => is_shown(*track) && is_held(name),
        };
        self.focus = self.focus.take().filter(is_in_excerpt);
        self.timeline.counterpart = self.timeline.counterpart.take().filter(is_in_excerpt);
        self.keep_marks_within(range);
        self.colouring.chosen.retain(|name, _| is_held(name));
        self.timeline.hidden_procedures.retain(is_held);
        self.timeline.highlighted_procedures.retain(is_held);
        self.timeline.sorted_by.take_if(|name| !is_held(name));
        self.panels.procedure.take_if(|name| !is_held(name));
        self.panels.step_marker.take_if(|name| !is_held(name));
        self.panels.preview.hidden.retain(is_held);

        // The excerpt has these three built in.
        self.aspect = None;
        self.clocks = ClockChoice::File;
        self.tracks = TrackFilter::default();
        self
    }
}
