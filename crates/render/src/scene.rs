//! A trace laid out for one viewport. Other modules add the methods that draw its parts.

use crate::axis::Axis;
use crate::layout::Layout;
use crate::palette::Palette;
use crate::rows::Row;
use crate::theme::Theme;
use rankline_protocol::questions::picture::Viewport;
use rankline_trace::{ProcedureId, Rgb, TimeRange, Trace};
use std::ops::Range;

#[derive(Debug)]
pub struct Scene<'a> {
    pub trace: &'a Trace,
    /// The number of the trace's intervals.
    pub calls: u64,
    pub viewport: &'a Viewport,
    pub palette: &'a Palette,
    pub theme: &'static Theme,
    pub axis: Axis,
    pub layout: Layout,
}

impl<'a> Scene<'a> {
    pub fn new(trace: &'a Trace, viewport: &'a Viewport, palette: &'a Palette, layout: Layout) -> Self {
        let calls = trace.interval_count();
        Self {
            trace,
            calls,
            viewport,
            palette,
            theme: Theme::of(viewport.screen.is_dark),
            axis: Axis::new(trace, calls, viewport.range, viewport.screen, layout.extent.merged > 0),
            layout,
        }
    }

    /// The procedure's colour before any dimming.
    pub fn colour(&self, procedure: ProcedureId) -> Rgb {
        self.palette.colours[procedure.index()]
    }

    /// From device pixels to CSS pixels.
    pub fn css(&self, pixels: i32) -> f32 {
        pixels as f32 / self.viewport.screen.density
    }

    /// From CSS pixels to device pixels.
    pub fn device(&self, css: f32) -> i32 {
        (css * self.viewport.screen.density).round() as i32
    }

    /// The picture's width in CSS pixels.
    pub fn width(&self) -> f32 {
        self.viewport.screen.size().0
    }

    /// The middle of some device pixels, in CSS pixels.
    pub fn middle(&self, heights: &Range<i32>) -> f32 {
        self.css(heights.start + heights.end) / 2.0
    }

    /// The device pixels of a range, which are at least one column.
    pub fn pixels_of(&self, range: TimeRange) -> Range<i32> {
        let step = self.axis.step as i32;
        let start = self.axis.pixel(range.start).min((self.axis.columns as i32 - 1) * step);
        start..self.axis.pixel(range.end).max(start + step)
    }

    /// Whether all of some heights of a row can be seen.
    pub fn shows_whole(&self, row: &Row, heights: &Range<i32>) -> bool {
        let window = self.layout.window(row);
        window.start <= heights.start && heights.end <= window.end
    }
}
