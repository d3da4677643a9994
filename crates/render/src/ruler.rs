//! Round times along the top, all in one unit.

use crate::scene::Scene;
use crate::text;
use rankline_protocol::questions::picture::{RULER_HEIGHT, Shape, Stroke};
use rankline_protocol::units;
use rankline_trace::Nanos;

/// The least distance between two labels, in CSS pixels.
const SPACING: f32 = 28.0;

impl Scene<'_> {
    pub fn ruler(&self) -> Vec<Shape> {
        let (range, theme) = (self.viewport.range, self.theme);
        let label = |time: Nanos, step: Nanos| units::instant_beside(time, step, range.end);
        let width_of = |step: Nanos| step as f32 / range.length().max(1) as f32 * self.width();
        let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * Nanos::pow(10, power)));
        let has_room =
            |&step: &Nanos| width_of(step) >= text::width(&label(range.end, step), text::SIZE).max(44.0) + SPACING;
        let Some(step) = steps.find(has_room) else { return Vec::new() };
        let small_step = (step / if step / Nanos::pow(10, step.ilog10()) == 2 { 2 } else { 5 }).max(1);

        let mut shapes = Vec::new();
        for time in (range.start.div_euclid(small_step)..=range.end / small_step).map(|count| count * small_step) {
            if time < range.start {
                continue;
            }
            // The middle of a pixel, for a sharp line.
            let x = self.axis.x(time).round().max(0.0) as f32 + 0.5;
            let top = if time % step == 0 { -RULER_HEIGHT + 6.0 } else { -4.0 };
            shapes.push(Shape::Line {
                from: (x, top),
                to: (x, 0.0),
                stroke: Stroke::solid(theme.rule, 1.0),
                has_head: false,
            });
            let (text, room) = (label(time, step), self.width() - x - 4.0);
            if time % step == 0 && text::width(&text, text::SIZE) <= room {
                let at = (x + 4.0, -RULER_HEIGHT / 2.0);
                shapes.push(Shape::Text { at, text, size: text::SIZE, room, colour: theme.faint_text });
            }
        }
        shapes
    }
}
