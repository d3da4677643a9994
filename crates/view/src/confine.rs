//! Anyone can write a link. This is the one place where its view is made to fit a trace and to ask nothing absurd.

use crate::view::{ClockChoice, View};
use rankline_protocol::TimelineSettings;
use rankline_trace::{Nanos, TimeRange, limits};

/// No trace is longer than this, whatever is added to its clocks.
pub(crate) const ANY_SPAN: Nanos = 4 * limits::TIME;
/// The most characters in a filter, and branches in a tree's settings. Both are gone through for every track or row.
const LONGEST_LIST: usize = 4096;
/// These are a cause and its victim, or the two ends of a message.
const MOST_FEATURED: usize = 2;

impl View {
    /// Makes the view fit a run of this length. A view that the page could have made stays as it is.
    pub(crate) fn confine(&mut self, span: Nanos) {
        if let Some(range) = self.range {
            self.show(ordered(range), span);
        }
        self.keep_marks_within(TimeRange::new(0, span));
        self.search.at_least = self.search.at_least.clamp(0, ANY_SPAN);
        if let ClockChoice::Given(clocks) = &mut self.clocks {
            for correction in clocks.0.values_mut() {
                correction.offset = correction.offset.clamp(-limits::TIME, limits::TIME);
            }
        }
        let row_height = self.timeline.row_height.filter(|&height| height > 0.0);
        self.timeline.row_height = row_height.map(|height| height.min(TimelineSettings::TALLEST_ROW));
        self.timeline.featured.truncate(MOST_FEATURED);
        shorten(&mut self.search.text);
        shorten(&mut self.tracks.text);
        for table in self.panels.tables.values_mut() {
            shorten(&mut table.filter);
            table.branches.truncate(LONGEST_LIST);
        }
    }

    /// The marks are the selection, the cursor and the focus.
    pub(crate) fn keep_marks_within(&mut self, bounds: TimeRange) {
        let selection = self.selection.map(ordered).filter(|&range| bounds.overlaps(range));
        self.selection = selection.map(|range| bounds.clip(range));
        self.cursor = self.cursor.filter(|&time| bounds.contains(time));
        let is_possible = |range: TimeRange| 0 <= range.start && range.start <= range.end && range.end <= ANY_SPAN;
        for mark in [&mut self.focus, &mut self.timeline.counterpart] {
            mark.take_if(|focus| !is_possible(focus.range()) || !bounds.touches(focus.range()));
        }
    }
}

fn ordered(range: TimeRange) -> TimeRange {
    TimeRange::between(range.start, range.end)
}

fn shorten(text: &mut String) {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_LIST) {
        text.truncate(end);
    }
}
