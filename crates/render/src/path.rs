//! The critical path over the timeline.

use crate::scene::Scene;
use crate::segment::Segment;
use rankline_protocol::questions::picture::{Shape, Stroke};
use rankline_trace::{Nanos, TimeRange, TrackId};

// These are CSS pixels.
const PATH_WIDTH: f32 = 2.5;
const RIM_WIDTH: f32 = 5.0;

impl Scene<'_> {
    /// A line along each leg, joined to the next where the path changes track. A rim sets it off from the calls.
    pub fn critical_path(&self, legs: &[(TrackId, TimeRange)]) -> Vec<Shape> {
        let mut lines = Vec::new();
        let mut last_end: Option<[f64; 2]> = None;
        for &(track, range) in legs {
            let Some(y) = self.height_of_path(track) else {
                last_end = None;
                continue;
            };
            let at = |time: Nanos| [self.axis.x(time), y.into()];
            let joint = last_end.replace(at(range.end)).map(|end| (end, at(range.start)));
            let parts = joint.into_iter().chain([(at(range.start), at(range.end))]);
            lines.extend(parts.filter_map(|(from, to)| Segment::clipped(from, to, self.viewport.screen.size())));
        }
        let strokes = [Stroke::solid(self.theme.background, RIM_WIDTH), Stroke::solid(self.theme.text, PATH_WIDTH)];
        let drawn_with = |stroke| {
            lines.iter().map(move |line| Shape::Line { from: line.from, to: line.to, stroke, has_head: false })
        };
        strokes.into_iter().flat_map(drawn_with).collect()
    }

    /// The path runs along the lower edge of a row, where it strikes through no name.
    fn height_of_path(&self, track: TrackId) -> Option<f32> {
        let row = self.layout.row_of(track)?;
        Some(self.css(row.lane(row.lanes.saturating_sub(1)).end.max(self.layout.window(row).start)) - PATH_WIDTH / 2.0)
    }
}
