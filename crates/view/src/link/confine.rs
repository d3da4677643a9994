//! Anyone can write a link. This is the one place where its view is made to fit a trace and to ask nothing absurd.

use crate::View;
use rankline_trace::{Nanos, TimeRange, limits};

/// No trace is longer, whatever is added to its clocks.
pub(super) const ANY_SPAN: Nanos = 4 * limits::TIME;

impl View {
    /// Leaves a view that the page could have made for a run of this length as it is.
    pub fn confine(&mut self, span: Nanos) {
        if let Some(range) = self.range {
            self.show(ordered(range), span);
        }
        self.keep_marks_within(TimeRange::new(0, span));
        self.search.at_least = self.search.at_least.clamp(0, ANY_SPAN);
        self.lens.clock_offsets.values_mut().for_each(|offset| *offset = (*offset).clamp(-limits::TIME, limits::TIME));
    }

    /// An excerpt says nothing true outside its range, so the view never leaves it.
    pub fn keep_within(&mut self, excerpt: TimeRange, span: Nanos) {
        let visible = self.visible(span);
        let length = visible.length().min(excerpt.length());
        let start = visible.start.clamp(excerpt.start, excerpt.end - length);
        self.show(TimeRange::new(start, start + length), span);
        self.keep_marks_within(excerpt);
    }

    fn keep_marks_within(&mut self, bounds: TimeRange) {
        self.selection =
            self.selection.map(ordered).filter(|&range| bounds.overlaps(range)).map(|range| bounds.clip(range));
        self.cursor = self.cursor.filter(|&time| bounds.contains(time));
        let is_possible = |range: TimeRange| 0 <= range.start && range.start <= range.end && range.end <= ANY_SPAN;
        self.focus.take_if(|focus| !is_possible(focus.range()) || !bounds.touches(focus.range()));
    }
}

fn ordered(range: TimeRange) -> TimeRange {
    TimeRange::between(range.start, range.end)
}
