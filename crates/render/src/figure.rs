//! The timeline as a figure for a paper: the picture with the names of its rows on the left and a legend below.

use crate::drawing::Overlays;
use crate::image::png_url;
use crate::pixels::Pixels;
use crate::scene::Scene;
use crate::segment::Point;
use crate::surface::Surface;
use crate::svg::{Svg, ViewBox};
use crate::text;
use rankline_protocol::questions::picture::{Picture, RULER_HEIGHT, RowHeading, Shape, Stroke};
use rankline_protocol::{names, units};
use rankline_trace::{Rgb, Totals, Track};
use std::cmp::Reverse;

// These are CSS pixels.
const MARGIN: f32 = 12.0;
const INDENT: f32 = 10.0;
const WIDEST_NAME: f32 = 220.0;
/// This is left between the names and the picture.
const NAME_GAP: f32 = 6.0;
/// A name's room is this much more than its width, so that rounding never cuts it.
const NAME_SLACK: f32 = 2.0;
const LEGEND_LINE: f32 = 18.0;
/// The room for a sample of a colour or mark, and the size of the sample itself.
const SAMPLE_ROOM: f32 = 18.0;
const SAMPLE_WIDTH: i32 = 13;
const SAMPLE_HEIGHT: i32 = 10;

const PROCEDURES_LISTED: usize = 24;

/// What stands before the words of an entry in the legend.
enum Sample {
    Colour(Rgb),
    Hatch,
    Pointer,
    Arrow(Stroke),
    Line(Stroke),
    Nothing,
}

type Legend = Vec<(Sample, String)>;

impl Scene<'_> {
    pub fn figure(&self, overlays: Overlays<'_>) -> String {
        let mut svg = Svg::new(self.theme.background);
        let picture = svg.scaled(self.css(1), |svg| self.draw(overlays, None, svg));
        self.finish_figure(svg, &picture, overlays)
    }

    /// The same figure with its bars as one image. Names, arrows and the legend stay vectors.
    pub fn figure_with_image(&self, overlays: Overlays<'_>) -> String {
        let screen = self.viewport.screen;
        let mut pixels = Vec::new();
        let picture = self.draw(overlays, None, &mut Pixels::new(&mut pixels, screen, self.theme.background));
        let mut svg = Svg::new(self.theme.background);
        // Only a picture without any pixels cannot be encoded.
        if let Ok(url) = png_url(&pixels, screen) {
            svg.scaled(self.css(1), |svg| svg.image(&url, screen.width, screen.height));
        }
        self.finish_figure(svg, &picture, overlays)
    }

    fn finish_figure(&self, mut svg: Svg, picture: &Picture, overlays: Overlays<'_>) -> String {
        for shape in &picture.shapes {
            svg.shape(shape);
        }
        let names_width = self.draw_row_names(&mut svg, &picture.rows);

        let last_row_end = self.layout.rows_in_sight().map(|row| row.bottom()).max().unwrap_or(0);
        let rows_end = self.css(last_row_end.min(self.viewport.screen.height as i32)).ceil();
        let mut legend = self.procedures_in_legend();
        legend.extend(self.draw_time_marks(&mut svg, rows_end));
        legend.extend(self.marks_in_legend(picture, overlays.waiting.is_some()));
        let legend_end = self.draw_legend(&mut svg, &legend, rows_end + LEGEND_LINE);

        let left = -names_width - MARGIN;
        let top = -RULER_HEIGHT - MARGIN / 2.0;
        svg.into_document(ViewBox {
            left,
            top,
            width: (self.width() + MARGIN - left).ceil(),
            height: legend_end + MARGIN - top,
        })
    }

    /// Draws the selection and the cursor down to `bottom`, and returns their entries in the legend.
    fn draw_time_marks(&self, svg: &mut Svg, bottom: f32) -> Legend {
        let visible = self.viewport.range;
        let x = |time| self.axis.x(time) as f32;
        let mut legend = Legend::new();
        if let Some(range) = self.viewport.selection.filter(|&range| visible.overlaps(range)) {
            let seen = visible.clip(range);
            let stroke = Stroke::solid(self.theme.selection, 1.5);
            svg.shape(&Shape::Outline { from: (x(seen.start), -RULER_HEIGHT), to: (x(seen.end), bottom), stroke });
            legend.push((Sample::Line(stroke), format!("selection, {}", units::duration(range.length()))));
        }
        if let Some(time) = self.viewport.cursor.filter(|&time| visible.contains(time)) {
            let stroke = Stroke::solid(self.theme.text, 1.0);
            svg.shape(&Shape::Line { from: (x(time), -RULER_HEIGHT), to: (x(time), bottom), stroke, has_head: false });
            legend.push((Sample::Line(stroke), format!("cursor at {}", units::instant(time, self.axis.duration(1.0)))));
        }
        legend
    }

    /// Returns the width that the names take.
    fn draw_row_names(&self, svg: &mut Svg, rows: &[RowHeading]) -> f32 {
        let indent = |row: &RowHeading| if row.is_indented { INDENT } else { 0.0 };
        let named = || rows.iter().filter_map(|row| Some((row, row.name_at?)));
        let widest = named().map(|(row, _)| indent(row) + text::width(&row.name, text::SIZE)).fold(0.0, f32::max);
        let width = widest.min(WIDEST_NAME).ceil() + NAME_SLACK + NAME_GAP;
        for (row, y) in named() {
            let room = width - indent(row) - NAME_GAP;
            let name = if row.ends_in_scale {
                text::tail(&row.name, room, text::SIZE)
            } else {
                text::label(&row.name, room, text::SIZE)
            };
            let colour = if row.is_cause { self.theme.cause } else { self.theme.text };
            if let Some(shape) = text::fitted(&name, (indent(row) - width, y), room, text::SIZE, colour) {
                svg.shape(&shape);
            }
        }
        width
    }

    fn draw_text(&self, svg: &mut Svg, words: &str, at: Point, room: f32) {
        if let Some(shape) = text::fitted(words, at, room, text::SIZE, self.theme.text) {
            svg.shape(&shape);
        }
    }

    fn tracks_in_sight(&self) -> impl Iterator<Item = &Track> {
        let is_in_sight = |&&track: &&_| self.layout.row_of(track).is_some_and(|row| self.layout.is_in_sight(row));
        self.layout.order.iter().filter(is_in_sight).map(|&track| self.trace.track(track))
    }

    /// The procedures in sight. Those with the most exclusive time come first.
    fn procedures_in_legend(&self) -> Legend {
        let mut totals = Totals::default();
        for track in self.tracks_in_sight() {
            track.calls.add_totals(self.viewport.range, &mut totals);
        }
        let mut drawn = totals.by_procedure(&self.trace.paths);
        drawn.retain(|row| {
            !self.viewport.settings.hidden_procedures.contains(&self.trace.procedure(row.procedure).name)
        });
        drawn.sort_by_key(|row| (Reverse(row.exclusive), row.procedure));

        let mut legend = Legend::new();
        for row in drawn.iter().take(PROCEDURES_LISTED) {
            let whole_name = &self.trace.procedure(row.procedure).name;
            let name = names::fitting(whole_name, |name| text::fits(name, WIDEST_NAME, text::SIZE));
            legend.push((Sample::Colour(self.colour(row.procedure)), name));
        }
        let unlisted = drawn.len() - legend.len();
        if unlisted > 0 {
            legend.push((Sample::Nothing, format!("and {} with less time", units::count(unlisted as u64))));
        }
        legend
    }

    /// The marks that the picture uses.
    fn marks_in_legend(&self, picture: &Picture, knows_waits: bool) -> Legend {
        let range = self.viewport.range;
        let has_hatch = |track: &Track| {
            track.gaps.iter().any(|gap| range.overlaps(gap.range))
                || track.unfinished().iter().any(|call| range.contains(call.range.end))
        };
        let mut legend = Legend::new();
        if knows_waits && self.viewport.settings.shows_waits {
            legend.push((Sample::Colour(self.theme.waiting), "waiting".into()));
        }
        if self.tracks_in_sight().any(has_hatch) {
            legend.push((Sample::Hatch, "not traced, or unfinished".into()));
        }
        if self.tracks_in_sight().any(|track| !track.instants_in(range).is_empty()) {
            legend.push((Sample::Pointer, "instant".into()));
        }
        if picture.rows.iter().any(|row| row.is_cause && row.name_at.is_some()) {
            legend.push((Sample::Colour(self.theme.cause), "name of what makes the others wait".into()));
        }
        if picture.arrows.drawn > 0 {
            legend.push((Sample::Arrow(Stroke::solid(self.theme.text, 1.0)), picture.arrows.to_string()));
        }
        if picture.shapes.iter().any(|shape| matches!(shape, Shape::Line { stroke, .. } if stroke.is_dashed)) {
            let backward = Stroke { is_dashed: true, ..Stroke::solid(self.theme.backward, 1.0) };
            legend.push((Sample::Arrow(backward), "back in time (clock skew)".into()));
        }
        legend
    }

    /// Sets the entries in lines, of which the first is at `y`, and returns the height at which they end.
    fn draw_legend(&self, svg: &mut Svg, legend: &Legend, mut y: f32) -> f32 {
        let mut x = 0.0;
        svg.clip(0..i32::MAX);
        for (sample, name) in legend {
            let room = text::width(name, text::SIZE).min(WIDEST_NAME).ceil() + 1.0;
            if x > 0.0 && x + SAMPLE_ROOM + room > self.width() {
                x = 0.0;
                y += LEGEND_LINE;
            }
            x += self.draw_sample(svg, sample, (x, y));
            self.draw_text(svg, name, (x, y), room);
            x += room + MARGIN;
        }
        y + LEGEND_LINE / 2.0
    }

    /// Returns the width that it takes.
    fn draw_sample(&self, svg: &mut Svg, sample: &Sample, (x, y): Point) -> f32 {
        let xs = x as i32..x as i32 + SAMPLE_WIDTH;
        let heights = y as i32 - SAMPLE_HEIGHT / 2..y as i32 + SAMPLE_HEIGHT / 2;
        match *sample {
            Sample::Colour(colour) => svg.fill(xs, heights, colour),
            Sample::Hatch => svg.hatch(xs, heights, self.theme.faint_text),
            Sample::Pointer => {
                svg.pointer(xs.start + SAMPLE_WIDTH / 2, heights.start + 2..heights.end - 2, self.theme.text);
            }
            Sample::Arrow(stroke) => {
                let to = (x + SAMPLE_WIDTH as f32 + 1.0, y);
                svg.shape(&Shape::Line { from: (x, y), to, stroke, has_head: true });
            }
            Sample::Line(stroke) => {
                let x = x + SAMPLE_WIDTH as f32 / 2.0;
                svg.shape(&Shape::Line {
                    from: (x, heights.start as f32),
                    to: (x, heights.end as f32),
                    stroke,
                    has_head: false,
                });
            }
            Sample::Nothing => return 0.0,
        }
        SAMPLE_ROOM
    }
}
