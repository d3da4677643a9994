//! What is drawn over the calls: gaps, the frayed ends of unfinished calls, instants, and the chosen thing's outline.

use crate::rows::Row;
use crate::scene::Scene;
use crate::segment::Segment;
use crate::surface::Surface;
use rankline_protocol::Focus;
use rankline_protocol::questions::picture::{Shape, Stroke};
use rankline_trace::{Nanos, Rgb, TimeRange, Track, TrackId};
use std::ops::Range;

/// The CSS pixels that are hatched at the end of an unfinished call.
const FRAYED: f32 = 20.0;
/// The height of an instant's triangle, in CSS pixels.
const POINTER: f32 = 5.0;
/// How much of the text's colour the hatch of a gap has, and the triangle of an instant.
const GAP_STRENGTH: f32 = 0.6;
const POINTER_STRENGTH: f32 = 0.75;
/// An outline is at least this many CSS pixels wide, and ends at most so far outside the picture.
const NARROWEST_OUTLINE: f32 = 4.0;
const OUT_OF_SIGHT: f32 = 9.0;
/// Of the instants within this many CSS pixels, only the first is drawn.
const INSTANT_SPACING: f64 = 6.0;

impl Scene<'_> {
    pub fn draw_marks(&self, row: &Row, surface: &mut dyn Surface) {
        let pointer_colour = self.theme.faded(self.theme.text, POINTER_STRENGTH);
        for track in self.marked_tracks(row).iter().map(|&track| self.trace.track(track)) {
            self.draw_gaps(row, track, surface);
            self.draw_frayed_ends(row, track, surface);
            for (_, time) in self.drawn_instants(track) {
                surface.pointer(self.axis.pixel(time), self.pointer_heights(row), pointer_colour);
            }
        }
    }

    /// A band shows the marks of one member, since a gap in a few of thousands would hatch them all.
    pub fn marked_tracks(&self, row: &Row) -> &[TrackId] {
        let tracks = self.layout.tracks(row);
        if self.is_band(row) { &tracks[..1] } else { tracks }
    }

    fn is_band(&self, row: &Row) -> bool {
        self.layout.group(row).is_some_and(|group| group.is_band)
    }

    fn draw_gaps(&self, row: &Row, track: &Track, surface: &mut dyn Surface) {
        let range = self.axis.range();
        let mut hatched_until = 0;
        for gap in track.gaps.iter().take_while(|gap| gap.range.start < range.end) {
            let xs = self.pixels_of(gap.range);
            if range.overlaps(gap.range) && xs.end > hatched_until {
                let colour = self.theme.faded(self.theme.faint_text, GAP_STRENGTH);
                surface.hatch(xs.start.max(hatched_until)..xs.end, row.top..row.lane(row.lanes).end, colour);
                hatched_until = xs.end;
            }
        }
    }

    fn draw_frayed_ends(&self, row: &Row, track: &Track, surface: &mut dyn Surface) {
        let range = self.axis.range();
        for call in track.unfinished().iter().filter(|call| range.contains(call.range.end)) {
            if self.palette.draws(call.path) {
                let xs = self.pixels_of(call.range);
                let frayed = xs.start.max(xs.end - self.device(FRAYED))..xs.end;
                surface.hatch(frayed, row.lane(self.palette.lane_of(call.path)), self.theme.background);
            }
        }
    }

    /// The instants that get a triangle, each as its place among the track's instants and its time.
    pub fn drawn_instants<'a>(&self, track: &'a Track) -> impl Iterator<Item = (usize, Nanos)> + use<'a> {
        let range = self.axis.range();
        let spacing = self.axis.duration(INSTANT_SPACING).max(1);
        let mut next = track.instants.partition_point(|instant| instant.time < range.start);
        std::iter::from_fn(move || {
            let index = next;
            let time = track.instants.get(index).filter(|instant| instant.time <= range.end)?.time;
            next += track.instants[index..].partition_point(|instant| instant.time / spacing <= time / spacing);
            Some((index, time))
        })
    }

    /// Outlines the row of a cause if it is thin, since a name alone would not pick it out from its neighbours.
    pub fn draw_cause(&self, row: &Row, shapes: &mut Vec<Shape>) {
        if !self.is_tall(row) && self.cause_in(row).is_some() && self.shows_whole(row, &row.lane(0)) {
            let from = (0.5, self.css(row.top) - 0.5);
            let to = (self.width() - 0.5, self.css(row.lane(0).end) + 0.5);
            shapes.push(Shape::Outline { from, to, stroke: Stroke::solid(self.theme.text, 1.0) });
        }
    }

    /// The place in the layout's order of the row's first track that is a cause. A band is one if most of it is.
    pub fn cause_in(&self, row: &Row) -> Option<usize> {
        let is_cause = |&place: &usize| {
            self.viewport.causes.binary_search(&self.trace.track(self.layout.order[place]).key).is_ok()
        };
        let is_mostly_cause = || row.tracks.clone().filter(is_cause).count() * 2 > row.tracks.len();
        row.tracks.clone().find(is_cause).filter(|_| row.series.is_none() && (!self.is_band(row) || is_mostly_cause()))
    }

    pub fn pointer_heights(&self, row: &Row) -> Range<i32> {
        row.top..row.top + self.device(POINTER).min((row.thickness + 1) / 2)
    }

    /// Draws the chosen thing, and returns it with the top and bottom of its place, if its track is shown.
    pub fn draw_focus(&self, shapes: &mut Vec<Shape>) -> Option<(Focus, f32, f32)> {
        let focus = self.viewport.focus.as_ref()?;
        let track = self.trace.find_track(focus.track())?;
        let row = self.layout.row_of(track)?;
        let heights = match *focus {
            Focus::Call { .. } => {
                row.lane(focus.find_call(self.trace).map_or(0, |(_, call)| self.palette.lane_of(call.path)))
            }
            Focus::Instant { .. } => row.lane(0),
            Focus::Message { to, sent, received, .. } => {
                if let Some(line) = self.line_between((track, sent), (self.trace.find_track(to)?, received)) {
                    shapes.extend(self.bold_arrow(line));
                }
                return Some((focus.clone(), self.css(row.top), self.css(row.bottom())));
            }
        };
        let top = self.css(heights.start);
        let bottom = self.css(heights.end);
        if self.axis.range().touches(focus.range()) && self.layout.window(row).contains(&heights.start) {
            shapes.extend(self.bold_outline(focus.range(), top, bottom, self.theme.text));
        }
        Some((focus.clone(), top, bottom))
    }

    /// Outlines the call that goes with the chosen one, in the colour of a cause if its track is one.
    pub fn draw_counterpart(&self, shapes: &mut Vec<Shape>) {
        let counterpart = self.viewport.settings.counterpart.as_ref();
        let Some((track, call)) = counterpart.and_then(|focus| focus.find_call(self.trace)) else { return };
        let Some(row) = self.layout.row_of(track) else { return };
        let heights = row.lane(self.palette.lane_of(call.path));
        if self.axis.range().touches(call.range) && self.shows_whole(row, &heights) {
            let colour = if self.cause_in(row).is_some() { self.theme.cause } else { self.theme.faint_text };
            shapes.extend(self.bold_outline(call.range, self.css(heights.start), self.css(heights.end), colour));
        }
    }

    /// A rim of the background's colour sets the arrow off from the calls.
    fn bold_arrow(&self, Segment { from, to, has_head }: Segment) -> [Shape; 2] {
        let strokes = [Stroke::solid(self.theme.background, 4.0), Stroke::solid(self.theme.text, 2.0)];
        strokes.map(|stroke| Shape::Line { from, to, stroke, has_head })
    }

    /// The outline lies outside the bar, so that its name stays legible, and has a rim of the background's colour.
    fn bold_outline(&self, range: TimeRange, top: f32, bottom: f32, colour: Rgb) -> [Shape; 2] {
        let x = |time: Nanos| (self.axis.x(time) as f32).clamp(-OUT_OF_SIGHT, self.width() + OUT_OF_SIGHT).round();
        let widening = if x(range.end) - x(range.start) < NARROWEST_OUTLINE { NARROWEST_OUTLINE / 2.0 } else { 0.0 };
        let left = x(range.start) - widening;
        let right = x(range.end) + widening;
        let outline = |stroke: Stroke, outset: f32| Shape::Outline {
            from: (left - outset, top - outset),
            to: (right + outset, bottom + outset),
            stroke,
        };
        [outline(Stroke::solid(self.theme.background, 1.0), -0.5), outline(Stroke::solid(colour, 2.0), 1.0)]
    }
}
