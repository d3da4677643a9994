//! A trace laid out for one viewport, and the order in which its parts are drawn.

use crate::Waiting;
use crate::axis::Axis;
use crate::layout::{Layout, Row};
use crate::palette::Palette;
use crate::shares::Shares;
use crate::surface::{Lane, Surface};
use crate::theme::Theme;
use rankline_protocol::questions::picture::{Picture, RowKind, Shape, Stroke, Viewport};
use rankline_trace::{ProcedureId, Rgb, Trace, Track, TrackId};
use std::ops::Range;

#[derive(Debug)]
pub struct Scene<'a> {
    pub trace: &'a Trace,
    pub viewport: &'a Viewport,
    pub palette: &'a Palette,
    pub theme: &'static Theme,
    pub axis: Axis,
    pub layout: Layout,
}

/// Where a picture goes, and working space for it.
pub struct Easel<'a> {
    pub surface: &'a mut dyn Surface,
    pub shapes: Vec<Shape>,
    pub shares: Shares<'a>,
    pub lane: Lane,
    /// By lane of the row, from where to where its latest name reaches.
    pub names: Vec<Range<f32>>,
}

impl<'a> Scene<'a> {
    pub fn new(trace: &'a Trace, viewport: &'a Viewport, palette: &'a Palette, order: Vec<TrackId>) -> Self {
        let (theme, axis) = (Theme::of(viewport.screen.is_dark), Axis::new(trace, viewport.range, viewport.screen));
        Self { trace, viewport, palette, theme, axis, layout: Layout::new(trace, viewport, order, palette.deepest) }
    }

    pub fn draw(&self, waiting: Option<Waiting<'_>>, surface: &mut dyn Surface) -> Picture {
        let shares = Shares::new(self.axis, self.palette);
        let mut easel = Easel { surface, shapes: self.ruler(), shares, lane: Lane::default(), names: Vec::new() };
        let scales = self.counter_scales();
        for row in self.layout.rows_in_sight() {
            easel.surface.clip(self.layout.window(row));
            if let Some(series) = self.series_of(row) {
                self.draw_counter(row, series, &scales, &mut easel);
            } else {
                self.draw_calls(row, waiting.filter(|_| self.viewport.settings.shows_waits), &mut easel);
            }
            if row.kind != RowKind::Counter {
                self.draw_marks(row, easel.surface);
                self.draw_cause(row, &mut easel.shapes);
            }
        }
        let (mut shapes, extent) = (easel.shapes, self.layout.extent);
        if extent.pinned > 0.0 {
            let (y, stroke) = (extent.pinned - 1.0, Stroke::solid(self.theme.faint_text, 1.0));
            shapes.push(Shape::Line { from: (0.0, y), to: (self.width(), y), stroke, has_head: false });
        }
        let (arrows, count) = self.arrows();
        shapes.extend(arrows.iter().map(|arrow| self.arrow_shape(arrow, count)));
        let focus = self.draw_focus(&mut shapes);
        Picture {
            screen: self.viewport.screen,
            range: self.viewport.range,
            background: self.theme.background,
            shapes,
            rows: self.headings(&scales),
            extent,
            focus,
            arrows: count,
            is_blank: is_blank(self.trace),
            shows_counters: self.layout.shows_counters,
            shortest_match: self.shortest_match().filter(|&shortest| shortest > self.viewport.search.at_least),
        }
    }

    /// Before any dimming.
    pub fn colour(&self, procedure: ProcedureId) -> Rgb {
        self.palette.colours[procedure.index()]
    }

    /// From device pixels to CSS pixels.
    pub fn css(&self, pixels: i32) -> f32 {
        pixels as f32 / self.viewport.screen.density
    }

    pub fn device(&self, css: f32) -> i32 {
        (css * self.viewport.screen.density).round() as i32
    }

    /// In CSS pixels.
    pub fn width(&self) -> f32 {
        self.viewport.screen.size().0
    }

    pub fn middle(&self, heights: &Range<i32>) -> f32 {
        self.css(heights.start + heights.end) / 2.0
    }

    /// Whether all of some heights of a row can be seen.
    pub fn shows_whole(&self, row: &Row, heights: &Range<i32>) -> bool {
        let window = self.layout.window(row);
        window.start <= heights.start && heights.end <= window.end
    }
}

/// A summary's few marks of when it was written are no timeline either.
fn is_blank(trace: &Trace) -> bool {
    let is_bare = |track: &Track| track.instants.is_empty() && track.series.is_empty() && track.gaps.is_empty();
    (trace.interval_count(), trace.messages.count()) == (0, 0)
        && (!trace.stored_totals.is_empty() || trace.tracks.iter().all(is_bare))
}
