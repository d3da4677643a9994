//! Single calls over the shares of a row: the edges and names of wide ones, and the matches of a search by length.

use crate::drawing::Drawing;
use crate::palette::MOST_LANES;
use crate::rows::Row;
use crate::scene::Scene;
use crate::{text, theme};
use rankline_protocol::names;
use rankline_trace::{Interval, Nanos, PathId, Rgb, Stretch, TimeRange, Track};

/// The CSS pixels that a bar must span to get an edge.
pub const WIDE: f64 = 10.0;
/// The CSS pixels that a lane must be tall for edges, for names, and for names of the usual size.
const TALL_FOR_EDGES: f32 = 7.0;
const TALL_FOR_NAMES: f32 = 10.0;
const TALL_FOR_USUAL_NAMES: f32 = 13.0;
/// The CSS pixels before a name, and on both its sides together.
const NAME_INDENT: f32 = 4.0;
const NAME_MARGINS: f32 = 7.0;
/// How much of its bar's colour an edge has.
const EDGE_STRENGTH: f32 = 0.45;
/// With more calls than this in sight, a search by length leaves out those narrower than so many CSS pixels.
const CALLS_SEARCHED: f64 = 4e6;
const NARROWEST_MATCH: f64 = 0.25;

#[derive(Clone, Copy, Debug)]
struct Bar {
    range: TimeRange,
    path: PathId,
    lane: u16,
}

impl Scene<'_> {
    pub fn draw_bars(&self, row: &Row, track: &Track, drawing: &mut Drawing<'_>) {
        if self.css(row.thickness) < TALL_FOR_EDGES {
            return;
        }
        let bars = if row.is_nested() { self.wide_calls(track) } else { self.wide_stretches(track) };
        for (index, bar) in bars.iter().enumerate().take(self.most_bars(row)) {
            let style = self.palette.style(bar.path);
            let colour = self.palette.inks[usize::from(style.ink)];
            // In a closed row, only a bar that would run into the one before needs an edge.
            let runs_into = |before: &Bar| {
                self.palette.style(before.path).ink == style.ink
                    && bar.range.start - before.range.end < self.axis.duration(1.0)
            };
            if row.is_nested() || bars[..index].last().is_some_and(runs_into) {
                self.draw_edge(row, bar, colour, drawing);
            }
            let text_colour = if style.is_dimmed { self.theme.faint_text } else { theme::text_on(colour) };
            self.draw_name(row, bar, text_colour, drawing);
        }
    }

    fn bar(&self, call: Interval) -> Bar {
        Bar { range: call.range, path: call.path, lane: self.palette.lane_of(call.path) }
    }

    fn wide_calls(&self, track: &Track) -> Vec<Bar> {
        let wide = track.calls.intervals(self.axis.range()).at_least(self.axis.duration(WIDE));
        let bars = wide.filter(|call| self.palette.draws(call.path)).map(|call| self.bar(call));
        bars.filter(|bar| bar.lane + 1 < MOST_LANES).collect()
    }

    /// The wide stretches for which a closed row shows one call.
    fn wide_stretches(&self, track: &Track) -> Vec<Bar> {
        let wide = self.axis.duration(WIDE);
        let nothing = Bar { range: TimeRange::default(), path: PathId::ROOT, lane: 0 };
        let mut bars = Vec::new();
        let mut run = nothing;
        let mut extend = |next: Bar| {
            if next.path == run.path && next.range.start == run.range.end {
                run.range.end = next.range.end;
            } else {
                bars.extend((run.range.length() >= wide && run.path != PathId::ROOT).then_some(run));
                run = next;
            }
        };
        track.calls.stretches(self.axis.range(), wide, |stretch| {
            let foremost = |path: PathId| self.palette.style(path).foremost;
            extend(match stretch {
                Stretch::Plain { from, to, path } => {
                    Bar { range: TimeRange::new(from, to), path: foremost(path), lane: 0 }
                }
                Stretch::Mixed { range, shares: [first, rest @ ..] }
                    if rest.iter().all(|share| foremost(share.path) == foremost(first.path)) =>
                {
                    Bar { range, path: foremost(first.path), lane: 0 }
                }
                Stretch::Mixed { .. } => nothing,
            });
        });
        extend(nothing);
        bars
    }

    /// While the user searches by length, the length of the shortest call that is drawn as a match.
    pub fn shortest_match(&self) -> Option<Nanos> {
        self.palette.sought.as_ref()?;
        let is_crowded = self.axis.calls_in_range > CALLS_SEARCHED;
        Some(self.viewport.search.at_least.max(if is_crowded { self.axis.duration(NARROWEST_MATCH) } else { 0 }))
    }

    /// Each match is at least a column wide. Callers come first, so that their calls lie on top in a closed row.
    pub fn draw_matches(&self, row: &Row, shortest: Nanos, drawing: &mut Drawing<'_>) {
        let Some(sought) = &self.palette.sought else { return };
        let step = self.axis.step as i32;
        let mut colours_by_lane = vec![vec![None; self.axis.columns]; row.lanes.into()];
        let mut wide = Vec::new();
        for &track in self.layout.tracks(row) {
            let calls = self.trace.track(track).calls.intervals(self.axis.range());
            for call in calls.at_least(shortest).of_paths(sought).backwards() {
                let mut bar = self.bar(call);
                bar.lane = bar.lane.min(row.lanes - 1);
                let colour = self.colour(self.trace.paths.procedure(call.path));
                let xs = self.pixels_of(bar.range);
                let columns = (xs.start / step) as usize..(xs.end / step) as usize;
                colours_by_lane[usize::from(bar.lane)][columns].fill(Some(colour));
                if row.is_nested() && bar.range.length() >= self.axis.duration(WIDE) {
                    wide.push((bar, colour));
                }
            }
        }
        for (lane, colours) in (0..).zip(&colours_by_lane) {
            self.fill_columns(row, lane, colours, drawing);
        }
        for (bar, colour) in wide.iter().rev().take(self.most_bars(row)) {
            self.draw_edge(row, bar, *colour, drawing);
            self.draw_name(row, bar, theme::text_on(*colour), drawing);
        }
    }

    fn fill_columns(&self, row: &Row, lane: u16, colours: &[Option<Rgb>], drawing: &mut Drawing<'_>) {
        let mut xs = 0..0;
        for run in colours.chunk_by(PartialEq::eq) {
            xs = xs.end..xs.end + (run.len() * self.axis.step) as i32;
            if let Some(colour) = run[0] {
                drawing.surface.fill(xs.clone(), row.lane(lane), colour);
            }
        }
    }

    /// Only wide bars that lie on top of each other can be more, and their names could not be read.
    fn most_bars(&self, row: &Row) -> usize {
        usize::from(row.lanes) * self.axis.columns / 2
    }

    /// The edge lies beside the column in which the bar starts, which may hold calls too short for a bar.
    fn draw_edge(&self, row: &Row, bar: &Bar, colour: Rgb, drawing: &mut Drawing<'_>) {
        let column = self.axis.column_in_sight(bar.range.start).ceil() as i32;
        if column > 1 {
            let x = column * self.axis.step as i32;
            drawing.surface.fill(x..x + 1, row.lane(bar.lane), self.theme.faded(colour, EDGE_STRENGTH));
        }
    }

    fn draw_name(&self, row: &Row, bar: &Bar, colour: Rgb, drawing: &mut Drawing<'_>) {
        let xs = self.pixels_of(bar.range);
        let heights = row.lane(bar.lane);
        let height = self.css(row.thickness);
        let room = self.css(xs.end - xs.start) - NAME_MARGINS;
        if height < TALL_FOR_NAMES || room < 2.0 * text::SMALL || !self.shows_whole(row, &heights) {
            return;
        }
        let size = if height >= TALL_FOR_USUAL_NAMES { text::SIZE } else { text::SMALL };
        let name = names::fitting(&self.trace.procedure_at(bar.path).name, |name| text::fits(name, room, size));
        let start = self.css(xs.start) + NAME_INDENT;
        let end = start + text::width(&name, size).min(room);
        // Calls that overlap without nesting share a lane.
        let taken = &mut drawing.names[usize::from(bar.lane)];
        if end <= taken.start || taken.end <= start {
            *taken = start..end;
            drawing.shapes.extend(text::fitted(&name, (start, self.middle(&heights)), room, size, colour));
        }
    }
}
