//! The critical path over the timeline, and the numbers of the steps on the ruler.

use crate::scene::Scene;
use crate::segment::Segment;
use crate::text;
use rankline_protocol::questions::picture::{Shape, Stroke};
use rankline_trace::{Nanos, TimeRange, TrackId};

// These are CSS pixels.
const PATH_WIDTH: f32 = 2.5;
const RIM_WIDTH: f32 = 5.0;
const STEP_TICK: f32 = 10.0;
const STEP_TEXT: f32 = 10.0;
const STEP_INDENT: f32 = 3.0;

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

    /// A tick and a number for each of the viewport's steps, under the ruler's times.
    pub fn step_numbers(&self) -> Vec<Shape> {
        let mut shapes = Vec::new();
        let mut free_from = f32::MIN;
        for &(number, start) in &self.viewport.steps {
            let x = self.axis.x(start).round() as f32 + 0.5;
            let text = number.to_string();
            let end = x + STEP_INDENT + text::width(&text, STEP_TEXT);
            if x >= free_from && x >= 0.0 && end <= self.width() {
                let colour = self.theme.counter;
                shapes.push(Shape::Line {
                    from: (x, -STEP_TICK),
                    to: (x, 0.0),
                    stroke: Stroke::solid(colour, 1.0),
                    has_head: false,
                });
                let at = (x + STEP_INDENT, -STEP_TICK / 2.0);
                shapes.push(Shape::Text { at, text, size: STEP_TEXT, room: self.width() - x, colour });
                free_from = end + STEP_INDENT;
            }
        }
        shapes
    }
}
