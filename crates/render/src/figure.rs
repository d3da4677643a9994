//! The timeline as a figure for a paper: the picture with the names of its rows on the left and a legend below.

use crate::scene::Scene;
use crate::surface::Surface;
use crate::svg::Svg;
use crate::{Waiting, names, text};
use rankline_protocol::questions::picture::{Picture, RULER_HEIGHT, RowHeading, Shape, Stroke};
use rankline_protocol::units;
use rankline_trace::{Nanos, Rgb, Totals};

const MARGIN: f32 = 12.0;
const INDENT: f32 = 10.0;
const WIDEST_NAME: f32 = 220.0;
const LEGEND_LINE: f32 = 18.0;
/// The room for a sample of a colour or mark.
const SAMPLE: f32 = 18.0;
const PROCEDURES_LISTED: usize = 24;

enum Key {
    Colour(Rgb),
    Hatch,
    Pointer,
    Arrow(Stroke),
    Remark,
}

impl Scene<'_> {
    pub fn figure(&self, waiting: Option<Waiting<'_>>) -> String {
        let (theme, width) = (self.theme, self.width());
        let mut svg = Svg::new(theme.background);
        svg.add(&format!(r#"<g transform="scale({})">"#, self.css(1)));
        let picture = self.draw(waiting, &mut svg);
        svg.add("</g>");
        picture.shapes.iter().for_each(|shape| svg.shape(shape));

        let indent = |row: &RowHeading| if row.is_indented { INDENT } else { 0.0 };
        let named = || picture.rows.iter().filter_map(|row| Some((row, row.name_at?)));
        let widths = named().map(|(row, _)| indent(row) + text::width(&row.name, text::SIZE));
        let names = widths.fold(0.0, f32::max).min(WIDEST_NAME).ceil() + 8.0;
        for (row, y) in named() {
            let room = names - indent(row) - 6.0;
            let name = if row.ends_in_scale { text::tail(&row.name, room, text::SIZE) } else { row.name.clone() };
            text::fitted(&name, (indent(row) - names, y), room, text::SIZE, theme.text)
                .iter()
                .for_each(|it| svg.shape(it));
        }
        let bottom = self.layout.rows_in_sight().map(|row| row.bottom()).max().unwrap_or(0);
        let bottom = self.css(bottom.min(self.viewport.screen.height as i32)).ceil();
        let bottom = self.draw_legend(&mut svg, &self.legend(&picture, waiting.is_some()), bottom + LEGEND_LINE);

        let (left, top) = (-names - MARGIN, -RULER_HEIGHT - MARGIN / 2.0);
        let (width, height) = ((width + MARGIN - left).ceil(), bottom + MARGIN - top);
        let (size, background) = (format!(r#"width="{width}" height="{height}""#), theme.background);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{left} {top} {width} {height}" font-family="Helvetica, Arial, sans-serif">
<defs>{}</defs>
<rect x="{left}" y="{top}" {size} fill="{background}"/>
{}</svg>
"#,
            svg.definitions(),
            svg.elements
        )
    }

    /// The procedures in sight, those with the most exclusive time first, and then the marks that are used.
    fn legend(&self, picture: &Picture, knows_waits: bool) -> Vec<(Key, String)> {
        let (range, theme, mut totals) = (self.viewport.range, self.theme, Totals::default());
        let is_in_sight = |&&track: &&_| self.layout.row_of(track).is_some_and(|row| self.layout.is_in_sight(row));
        let tracks = || self.layout.order.iter().filter(is_in_sight).map(|&track| self.trace.track(track));
        tracks().for_each(|track| track.calls.add_totals(range, &mut totals));
        let hidden = &self.viewport.settings.hidden_procedures;
        let called = totals.by_procedure(&self.trace.paths).into_iter();
        let drawn = called.filter(|row| !hidden.contains(&self.trace.procedure(row.procedure).name));
        let mut procedures: Vec<(Nanos, _)> = drawn.map(|row| (-row.exclusive, row.procedure)).collect();
        procedures.sort();

        let listed = procedures.iter().take(PROCEDURES_LISTED);
        let entry = |&(_, id): &(Nanos, _)| {
            let name = names::fitting(&self.trace.procedure(id).name, |name| text::fits(name, WIDEST_NAME, text::SIZE));
            (Key::Colour(self.colour(id)), name)
        };
        let mut legend: Vec<(Key, String)> = listed.map(entry).collect();
        let (unlisted, arrows) = (procedures.len().saturating_sub(PROCEDURES_LISTED), picture.arrows);
        let has_backward = picture.shapes.iter().any(|it| matches!(it, Shape::Line { stroke, .. } if stroke.is_dashed));
        let backward = Stroke { is_dashed: true, ..Stroke::solid(theme.backward, 1.0) };
        let has_gaps = tracks().any(|track| {
            track.gaps.iter().any(|gap| range.overlaps(gap.range))
                || track.unfinished().iter().any(|call| range.contains(call.range.end))
        });
        let marks = [
            (unlisted > 0, Key::Remark, format!("and {} with less time", units::count(unlisted as u64))),
            (knows_waits && self.viewport.settings.shows_waits, Key::Colour(theme.waiting), "waiting".into()),
            (has_gaps, Key::Hatch, "not traced, or unfinished".into()),
            (tracks().any(|track| !track.instants_in(range).is_empty()), Key::Pointer, "instant".into()),
            (arrows.drawn > 0, Key::Arrow(Stroke::solid(theme.text, 1.0)), arrows.to_string()),
            (has_backward, Key::Arrow(backward), "back in time (clock skew)".into()),
        ];
        legend.extend(marks.into_iter().filter(|mark| mark.0).map(|(_, key, name)| (key, name)));
        legend
    }

    /// Sets the entries in lines, of which the first is at `y`, and gives the height at which they end.
    fn draw_legend(&self, svg: &mut Svg, legend: &[(Key, String)], mut y: f32) -> f32 {
        let mut x = 0.0;
        svg.clip(0..i32::MAX);
        for (key, name) in legend {
            let room = text::width(name, text::SIZE).min(WIDEST_NAME).ceil() + 1.0;
            if x > 0.0 && x + SAMPLE + room > self.width() {
                (x, y) = (0.0, y + LEGEND_LINE);
            }
            let (xs, heights) = (x as i32..x as i32 + 13, y as i32 - 5..y as i32 + 5);
            match *key {
                Key::Colour(colour) => svg.fill(xs, heights, colour),
                Key::Hatch => svg.hatch(xs, heights, self.theme.faint_text),
                Key::Pointer => svg.pointer(xs.start + 6, heights.start + 2..heights.end - 2, self.theme.text),
                Key::Arrow(stroke) => {
                    svg.shape(&Shape::Line { from: (x, y), to: (x + 14.0, y), stroke, has_head: true })
                }
                Key::Remark => x -= SAMPLE,
            }
            text::fitted(name, (x + SAMPLE, y), room, text::SIZE, self.theme.text)
                .iter()
                .for_each(|name| svg.shape(name));
            x += SAMPLE + room + MARGIN;
        }
        y + LEGEND_LINE / 2.0
    }
}
