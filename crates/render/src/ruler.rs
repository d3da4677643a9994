//! Round times along the top, all in one unit, and the numbers of the steps under them.

use crate::scene::Scene;
use crate::text;
use rankline_protocol::questions::picture::{RULER_HEIGHT, Shape, Stroke};
use rankline_protocol::units;
use rankline_trace::Nanos;

// These are CSS pixels.
/// The least distance between two labels.
const SPACING: f32 = 28.0;
/// No label is taken to be narrower, so that short ones do not crowd the ruler.
const NARROWEST_LABEL: f32 = 44.0;
const LABEL_INDENT: f32 = 4.0;
const LONG_TICK: f32 = RULER_HEIGHT - 6.0;
const SHORT_TICK: f32 = 4.0;
const ROOM_FOR_STEPS: f32 = 10.0;
const STEP_TICK: f32 = 10.0;
const STEP_TEXT: f32 = 10.0;
const STEP_INDENT: f32 = 3.0;

impl Scene<'_> {
    pub fn ruler(&self) -> Vec<Shape> {
        let range = self.viewport.range;
        let Some(step) = self.step_between_labels() else { return Vec::new() };
        let first_digit = step / Nanos::pow(10, step.ilog10());
        let ticks_a_step = if first_digit == 2 { 2 } else { 5 };
        let small_step = (step / ticks_a_step).max(1);

        // The numbers of the steps take the lower part of the ruler.
        let foot = if self.viewport.steps.is_empty() { 0.0 } else { ROOM_FOR_STEPS };
        let mut shapes = Vec::new();
        let times = (range.start.div_euclid(small_step)..=range.end / small_step).map(|count| count * small_step);
        for time in times.filter(|&time| time >= range.start) {
            // A line is sharp if it runs through the middle of a pixel.
            let x = self.axis.x(time).round().max(0.0) as f32 + 0.5;
            let has_label = time % step == 0;
            if foot > 0.0 && !has_label {
                continue;
            }
            let length = if has_label { LONG_TICK + foot / 2.0 } else { SHORT_TICK };
            let stroke = Stroke::solid(self.theme.rule, 1.0);
            shapes.push(Shape::Line { from: (x, -length), to: (x, -foot), stroke, has_head: false });

            let text = self.label(time, step);
            let room = self.width() - x - LABEL_INDENT;
            if has_label && text::width(&text, text::SIZE) <= room {
                let at = (x + LABEL_INDENT, -(RULER_HEIGHT + foot) / 2.0);
                shapes.push(Shape::Text { at, text, size: text::SIZE, room, colour: self.theme.faint_text });
            }
        }
        shapes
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

    /// The least of 1, 2 or 5 times a power of ten at which labels have room.
    fn step_between_labels(&self) -> Option<Nanos> {
        let range = self.viewport.range;
        let has_room = |&step: &Nanos| {
            let label_width = text::width(&self.label(range.end, step), text::SIZE).max(NARROWEST_LABEL);
            step as f32 / range.length().max(1) as f32 * self.width() >= label_width + SPACING
        };
        (0..Nanos::MAX.ilog10()).flat_map(|power| [1, 2, 5].map(|digit| digit * Nanos::pow(10, power))).find(has_room)
    }

    fn label(&self, time: Nanos, step: Nanos) -> String {
        units::instant_beside(time, step, self.viewport.range.end)
    }
}
