//! What is drawn over the calls: gaps, the frayed ends of unfinished calls, instants, and the chosen thing's outline.

use crate::layout::Row;
use crate::scene::Scene;
use crate::surface::Surface;
use rankline_protocol::Focus;
use rankline_protocol::questions::picture::{Shape, Stroke};
use rankline_trace::{Nanos, TimeRange, Track};
use std::ops::Range;

/// In CSS pixels.
const FRAYED: f32 = 20.0;
const POINTER: f32 = 5.0;
/// Of the instants within this many CSS pixels, only the first is drawn.
const INSTANT_SPACING: f64 = 6.0;

impl Scene<'_> {
    pub fn draw_marks(&self, row: &Row, surface: &mut dyn Surface) {
        let (range, whole) = (self.axis.range(), row.top..row.lane(row.lanes).end);
        for track in self.layout.tracks(row).iter().map(|&track| self.trace.track(track)) {
            let mut hatched = 0;
            for gap in track.gaps.iter().take_while(|gap| gap.range.start < range.end) {
                let xs = self.pixels_of(gap.range);
                if range.overlaps(gap.range) && xs.end > hatched {
                    surface.hatch(
                        xs.start.max(hatched)..xs.end,
                        whole.clone(),
                        self.theme.faded(self.theme.faint_text, 0.6),
                    );
                    hatched = xs.end;
                }
            }
            for call in track.unfinished().iter().filter(|call| range.contains(call.range.end)) {
                let xs = self.pixels_of(call.range);
                let frayed = xs.start.max(xs.end - self.device(FRAYED))..xs.end;
                if self.palette.draws(call.path) {
                    surface.hatch(frayed, row.lane(self.lane_of(call.path)), self.theme.background);
                }
            }
            for (_, time) in self.drawn_instants(track) {
                surface.pointer(
                    self.axis.pixel(time),
                    self.pointer_heights(row),
                    self.theme.faded(self.theme.text, 0.75),
                );
            }
        }
    }

    /// With their places among the track's instants, and their times.
    pub fn drawn_instants<'a>(&self, track: &'a Track) -> impl Iterator<Item = (usize, Nanos)> + use<'a> {
        let (range, spacing) = (self.axis.range(), self.axis.duration(INSTANT_SPACING).max(1));
        let mut next = track.instants.partition_point(|instant| instant.time < range.start);
        std::iter::from_fn(move || {
            let (index, time) = (next, track.instants.get(next).filter(|instant| instant.time <= range.end)?.time);
            next += track.instants[next..].partition_point(|instant| instant.time / spacing <= time / spacing);
            Some((index, time))
        })
    }

    /// A name alone would not pick a thin row out from its neighbours.
    pub fn draw_cause(&self, row: &Row, shapes: &mut Vec<Shape>) {
        let is_thin = self.css(row.bottom() - row.top) < crate::headings::LINE;
        if is_thin && self.cause_in(row).is_some() && self.shows_whole(row, &row.lane(0)) {
            let (from, to) = ((0.5, self.css(row.top) - 0.5), (self.width() - 0.5, self.css(row.lane(0).end) + 0.5));
            shapes.push(Shape::Outline { from, to, stroke: Stroke::solid(self.theme.text, 1.0) });
        }
    }

    /// The place in the layout's order of the row's first track that belongs to a cause.
    pub fn cause_in(&self, row: &Row) -> Option<usize> {
        let is_cause =
            |&place: &usize| self.viewport.causes.contains(&self.trace.track(self.layout.order[place]).key.process);
        row.tracks.clone().find(is_cause).filter(|_| row.series.is_none())
    }

    pub fn pointer_heights(&self, row: &Row) -> Range<i32> {
        row.top..row.top + self.device(POINTER).min((row.thickness + 1) / 2)
    }

    /// Gives the chosen thing with the top and bottom of its place, if its track is shown.
    pub fn draw_focus(&self, shapes: &mut Vec<Shape>) -> Option<(Focus, f32, f32)> {
        let focus = self.viewport.focus.as_ref()?;
        let track = self.trace.find_track(focus.track())?;
        let row = self.layout.row_of(track)?;
        let heights = match *focus {
            Focus::Call { .. } => row.lane(focus.find_call(self.trace).map_or(0, |(_, call)| self.lane_of(call.path))),
            Focus::Instant { .. } => row.lane(0),
            Focus::Message { to, sent, received, .. } => {
                let ends = [(track, sent), (self.trace.find_track(to)?, received)];
                if let Some((from, to, has_head)) = self.line_between(ends) {
                    let strokes = [Stroke::solid(self.theme.background, 4.0), Stroke::solid(self.theme.text, 2.0)];
                    shapes.extend(strokes.map(|stroke| Shape::Line { from, to, stroke, has_head }));
                }
                return Some((focus.clone(), self.css(row.top), self.css(row.bottom())));
            }
        };
        let (top, bottom, TimeRange { start, end }) = (self.css(heights.start), self.css(heights.end), focus.range());
        if self.axis.range().touches(focus.range()) && self.layout.window(row).contains(&heights.start) {
            let [left, right] =
                [start, end].map(|time| (self.axis.x(time) as f32).clamp(-9.0, self.width() + 9.0).round());
            let widening = if right - left < 4.0 { 2.0 } else { 0.0 };
            // Outside the bar, so that its name stays legible.
            for (colour, width, out) in [(self.theme.background, 1.0, -0.5), (self.theme.text, 2.0, 1.0)] {
                let (from, to) = ((left - widening - out, top - out), (right + widening + out, bottom + out));
                shapes.push(Shape::Outline { from, to, stroke: Stroke::solid(colour, width) });
            }
        }
        Some((focus.clone(), top, bottom))
    }
}
