//! The calls of a row. A closed row is divided by the shares of the innermost procedures; an open one has a lane
//! for each depth, divided likewise. Bars that are wide enough then get an edge and a name.

use crate::layout::Row;
use crate::palette::Look;
use crate::scene::{Easel, Scene};
use crate::shares::Shares;
use crate::{Waiting, names, text, theme};
use rankline_trace::{Nanos, PathId, Rgb, Stretch, TimeRange, Track};
use std::ops::Range;

/// The CSS pixels that a bar must span to get an edge.
const WIDE: f64 = 10.0;
/// The CSS pixels that a lane must be tall for edges, and for names.
const TALL_FOR_EDGES: f32 = 7.0;
const TALL_FOR_NAMES: f32 = 10.0;
/// With more calls than this in sight, a search by length leaves out those far narrower than a pixel.
const CALLS_SEARCHED: f64 = 4e6;

#[derive(Clone, Copy, Debug)]
struct Bar {
    range: TimeRange,
    path: PathId,
    lane: u16,
}

impl Scene<'_> {
    pub fn draw_calls(&self, row: &Row, waiting: Option<Waiting<'_>>, easel: &mut Easel<'_>) {
        let (tracks, range) = (self.layout.tracks(row), self.axis.range());
        let mut alive = None;
        easel.shares.reset(row.lanes);
        easel.names = vec![0.0..0.0; row.lanes.into()];
        for &id in tracks {
            let track = self.trace.track(id);
            if row.is_nested() {
                self.sum_nested(track, &mut easel.shares);
            } else {
                self.sum_innermost(track, &mut easel.shares);
            }
            if let Some(waiting) = waiting {
                waiting(id, range, self.axis.grain(), &mut |range, waited| easel.shares.add_waiting(range, waited));
            }
            alive = Some(track.extent.union(alive.unwrap_or(track.extent)));
        }

        easel.shares.settle();
        let (alive, window) = (alive.unwrap_or_default(), self.layout.window(row));
        let alive = self.axis.column(alive.start).round() as usize..self.axis.column(alive.end).round() as usize;
        let mut may_have_bars = false;
        for lane in
            (0..row.lanes).filter(|&lane| row.lane(lane).end > window.start && row.lane(lane).start < window.end)
        {
            let rest =
                |column| if lane == 0 && alive.contains(&column) { self.theme.idle } else { self.theme.background };
            easel.shares.stack(lane, tracks.len(), self.theme.waiting, rest, &mut easel.lane);
            easel.surface.lane(&easel.lane, self.axis.step, row.lane(lane));
            may_have_bars =
                may_have_bars || easel.lane.has_plain_run(self.device(WIDE as f32) as usize / self.axis.step / 2);
        }
        match (self.shortest_match(), tracks) {
            (Some(shortest), _) => self.draw_matches(row, shortest, easel),
            (None, &[track]) if may_have_bars && self.css(row.thickness) >= TALL_FOR_EDGES => {
                self.draw_bars(row, self.trace.track(track), easel)
            }
            _ => {}
        }
    }

    fn draw_bars(&self, row: &Row, track: &Track, easel: &mut Easel<'_>) {
        let bars = if row.is_nested() { self.wide_calls(track) } else { self.wide_stretches(track) };
        for (index, bar) in bars.iter().enumerate().take(self.most_bars(row)) {
            let (look, before) = (self.palette.look(bar.path), bars[..index].last());
            // In a closed row, only a bar that would run into the one before needs an edge.
            let runs_on = |before: &Bar| {
                self.palette.look(before.path).ink == look.ink
                    && bar.range.start - before.range.end < self.axis.duration(1.0)
            };
            let colour = self.palette.inks[usize::from(look.ink)];
            if row.is_nested() || before.is_some_and(runs_on) {
                self.draw_edge(row, bar, colour, easel);
            }
            self.draw_name(
                row,
                bar,
                if look.is_dimmed { self.theme.faint_text } else { theme::text_on(colour) },
                easel,
            );
        }
    }

    fn sum_innermost(&self, track: &Track, shares: &mut Shares<'_>) {
        let inks = &self.palette.closed_inks[..];
        track.calls.stretches(
            self.axis.range(),
            self.axis.grain(),
            #[inline(always)]
            |stretch| match stretch {
                Stretch::Plain { from, to, path } => shares.add(from, to, std::iter::once((0, inks[path.index()]))),
                Stretch::Mixed { range, shares: parts } => shares.add_mixed(range, |mut column| {
                    parts.iter().for_each(|part| column.add(0, inks[part.path.index()], part.time));
                }),
            },
        );
    }

    fn sum_nested(&self, track: &Track, shares: &mut Shares<'_>) {
        let inks = |path: PathId| self.stack_of(path).map(|look| (look.lanes - 1, look.ink));
        track.calls.stretches(self.axis.range(), self.axis.grain(), |stretch| match stretch {
            Stretch::Plain { from, to, path } => shares.add(from, to, inks(path)),
            Stretch::Mixed { range, shares: parts } => shares.add_mixed(range, |mut column| {
                parts.iter().for_each(|part| inks(part.path).for_each(|(lane, ink)| column.add(lane, ink, part.time)));
            }),
        });
    }

    /// The wide stretches for which a closed row shows one call.
    fn wide_stretches(&self, track: &Track) -> Vec<Bar> {
        let (wide, nothing) =
            (self.axis.duration(WIDE), Bar { range: TimeRange::default(), path: PathId::ROOT, lane: 0 });
        let (mut bars, mut run) = (Vec::new(), nothing);
        let mut extend = |next: Bar| {
            if next.path == run.path && next.range.start == run.range.end {
                run.range.end = next.range.end;
            } else {
                bars.extend((run.range.length() >= wide && run.path != PathId::ROOT).then_some(run));
                run = next;
            }
        };
        track.calls.stretches(self.axis.range(), wide, |stretch| {
            let foremost = |path: PathId| self.palette.look(path).foremost;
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

    /// What each lane shows while a path is the innermost, from the lowest lane up.
    pub fn stack_of(&self, path: PathId) -> impl Iterator<Item = Look> {
        std::iter::successors(Some(self.palette.look(path)), |look| Some(self.palette.look(look.above)))
            .take_while(|look| look.lanes > 0)
    }

    fn wide_calls(&self, track: &Track) -> Vec<Bar> {
        let wide = track.calls.intervals(self.axis.range()).at_least(self.axis.duration(WIDE));
        let drawn = wide.filter(|call| self.palette.draws(call.path));
        let bars = drawn.map(|call| Bar { range: call.range, path: call.path, lane: self.lane_of(call.path) });
        bars.filter(|bar| bar.lane + 1 < crate::palette::MOST_LANES).collect()
    }

    /// The lane of an open track in which a path is drawn.
    pub fn lane_of(&self, path: PathId) -> u16 {
        self.palette.look(path).lanes.saturating_sub(1)
    }

    /// While the user searches by length, the length of the shortest call that is drawn as a match.
    pub fn shortest_match(&self) -> Option<Nanos> {
        self.palette.sought.as_ref()?;
        let is_crowded = self.axis.calls_in_range > CALLS_SEARCHED;
        Some(self.viewport.search.at_least.max(if is_crowded { self.axis.duration(0.25) } else { 0 }))
    }

    /// Each match is at least a column wide. Callers come first, so that their calls lie on top in a closed row.
    fn draw_matches(&self, row: &Row, shortest: Nanos, easel: &mut Easel<'_>) {
        let Some(sought) = &self.palette.sought else { return };
        let (columns, step) = (self.axis.columns, self.axis.step as i32);
        let (mut colours, mut bars) = (vec![None; usize::from(row.lanes) * columns], Vec::new());
        for &track in self.layout.tracks(row) {
            let calls = self.trace.track(track).calls.intervals(self.axis.range());
            for call in calls.at_least(shortest).of_paths(sought).backwards() {
                let bar = Bar { range: call.range, path: call.path, lane: self.lane_of(call.path).min(row.lanes - 1) };
                let (xs, colour) = (self.pixels_of(bar.range), self.colour(self.trace.paths.procedure(call.path)));
                let lane = &mut colours[usize::from(bar.lane) * columns..];
                lane[(xs.start / step) as usize..(xs.end / step) as usize].fill(Some(colour));
                if row.is_nested() && bar.range.length() >= self.axis.duration(WIDE) {
                    bars.push((bar, colour));
                }
            }
        }
        for (lane, colours) in (0..).zip(colours.chunks(columns)) {
            let mut x = 0;
            for run in colours.chunk_by(PartialEq::eq) {
                let xs = x..x + run.len() as i32 * step;
                x = xs.end;
                run[0].into_iter().for_each(|colour| easel.surface.fill(xs.clone(), row.lane(lane), colour));
            }
        }
        for (bar, colour) in bars.iter().rev().take(self.most_bars(row)) {
            self.draw_edge(row, bar, *colour, easel);
            self.draw_name(row, bar, theme::text_on(*colour), easel);
        }
    }

    /// Only wide bars that lie on top of each other can be more, and their names could not be read.
    fn most_bars(&self, row: &Row) -> usize {
        usize::from(row.lanes) * self.axis.columns / 2
    }

    /// The device pixels of a range: one column at least.
    pub fn pixels_of(&self, range: TimeRange) -> Range<i32> {
        let step = self.axis.step as i32;
        let start = self.axis.pixel(range.start).min((self.axis.columns as i32 - 1) * step);
        start..self.axis.pixel(range.end).max(start + step)
    }

    /// It lies beside the column in which the bar starts, which may hold calls too short for a bar.
    fn draw_edge(&self, row: &Row, bar: &Bar, colour: Rgb, easel: &mut Easel<'_>) {
        let column = self.axis.column_in_sight(bar.range.start).ceil() as i32;
        if column > 1 {
            let x = column * self.axis.step as i32;
            easel.surface.fill(x..x + 1, row.lane(bar.lane), self.theme.faded(colour, 0.45));
        }
    }

    fn draw_name(&self, row: &Row, bar: &Bar, colour: Rgb, easel: &mut Easel<'_>) {
        let (xs, heights, height) = (self.pixels_of(bar.range), row.lane(bar.lane), self.css(row.thickness));
        let (at, room) = ((self.css(xs.start) + 4.0, self.middle(&heights)), self.css(xs.end - xs.start) - 7.0);
        if height >= TALL_FOR_NAMES && room >= 2.0 * text::SMALL && self.shows_whole(row, &heights) {
            let size = if height >= 13.0 { text::SIZE } else { text::SMALL };
            let name = names::fitting(&self.trace.procedure_at(bar.path).name, |name| text::fits(name, room, size));
            // Calls that overlap without nesting share a lane.
            let (taken, end) = (&mut easel.names[usize::from(bar.lane)], at.0 + text::width(&name, size).min(room));
            if end <= taken.start || taken.end <= at.0 {
                *taken = at.0..end;
                easel.shapes.extend(text::fitted(&name, at, room, size, colour));
            }
        }
    }
}
