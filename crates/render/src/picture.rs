//! The order in which the parts of a picture are drawn.

use crate::arrows::text_areas;
use crate::drawing::{Drawing, Overlays};
use crate::row_sums::RowSums;
use crate::scene::Scene;
use crate::shares::Shares;
use crate::surface::{Lane, Surface};
use rankline_protocol::questions::picture::{Picture, RowKind, Shape, Stroke};
use rankline_trace::{Trace, Track};

impl Scene<'_> {
    pub fn draw(&self, overlays: Overlays<'_>, mut sums: Option<&mut RowSums>, surface: &mut dyn Surface) -> Picture {
        let waiting = overlays.waiting.filter(|_| self.viewport.settings.shows_waits);
        if let Some(sums) = &mut sums {
            sums.keep_to(self, waiting);
        }
        let scales = self.counter_scales();
        let shares = Shares::new(self.axis, self.palette);
        let mut drawing =
            Drawing { surface, shapes: self.ruler(), shares, sums, lane: Lane::default(), names: Vec::new() };
        for row in self.layout.rows_in_sight() {
            drawing.surface.clip(self.layout.window(row));
            match self.series_of(row) {
                Some((track, series)) => self.draw_counter(row, track, series, &scales, &mut drawing),
                None => self.draw_calls(row, waiting, &mut drawing),
            }
            if row.kind != RowKind::Counter {
                self.draw_marks(row, drawing.surface);
                self.draw_cause(row, &mut drawing.shapes);
            }
        }

        let mut shapes = drawing.shapes;
        shapes.extend(self.line_under_pinned_rows());
        let (arrows, arrow_count) = self.arrows();
        let names = text_areas(&shapes);
        shapes.extend(arrows.iter().flat_map(|arrow| self.arrow_shapes(arrow, arrow_count, &names)));
        shapes.extend(self.critical_path(overlays.path));
        shapes.extend(self.step_numbers());
        self.draw_counterpart(&mut shapes);
        let focus = self.draw_focus(&mut shapes);
        Picture {
            screen: self.viewport.screen,
            range: self.viewport.range,
            background: self.theme.background,
            shapes,
            rows: self.headings(&scales),
            extent: self.layout.extent,
            focus,
            arrows: arrow_count,
            is_blank: is_blank(self.trace),
            shows_counters: self.layout.shows_counters,
            shortest_match: self.shortest_match().filter(|&shortest| shortest > self.viewport.search.at_least),
        }
    }

    fn line_under_pinned_rows(&self) -> Option<Shape> {
        let pinned = self.layout.extent.pinned;
        let y = pinned - 1.0;
        let stroke = Stroke::solid(self.theme.faint_text, 1.0);
        (pinned > 0.0).then_some(Shape::Line { from: (0.0, y), to: (self.width(), y), stroke, has_head: false })
    }
}

/// A summary's few marks of when it was written are no timeline either.
fn is_blank(trace: &Trace) -> bool {
    let is_bare = |track: &Track| track.instants.is_empty() && track.series.is_empty() && track.gaps.is_empty();
    trace.interval_count() == 0
        && trace.messages.count() == 0
        && (!trace.stored_totals.is_empty() || trace.tracks.iter().all(is_bare))
}
