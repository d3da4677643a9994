//! The calls of a row. A closed row is divided by the shares of the innermost procedures. An open one has a lane for
//! each depth, which is divided likewise.

use crate::bars::WIDE;
use crate::drawing::{Drawing, Waiting};
use crate::rows::Row;
use crate::scene::Scene;
use crate::shares::Shares;
use rankline_trace::{Nanos, PathId, Piece, Share, TimeRange};
use std::ops::Range;

impl Scene<'_> {
    pub fn draw_calls(&self, row: &Row, waiting: Option<Waiting<'_>>, drawing: &mut Drawing<'_>) {
        drawing.shares.reset(row.lanes);
        if !drawing.sums.as_mut().is_some_and(|sums| sums.add(self, row, waiting, &mut drawing.shares)) {
            self.sum_tracks(row, self.axis.grain(), waiting, &mut drawing.shares);
        }
        let may_have_bars = self.draw_lanes(row, drawing);
        drawing.names = vec![0.0..0.0; row.lanes.into()];
        match (self.shortest_match(), self.layout.tracks(row)) {
            (Some(shortest), _) => self.draw_matches(row, shortest, drawing),
            (None, &[track]) if may_have_bars => self.draw_bars(row, self.trace.track(track), drawing),
            _ => {}
        }
    }

    /// Adds the calls of each track of a row, as far as they lie on the axis of `shares`. Runs of calls that are
    /// shorter than `grain` are taken summed up.
    pub fn sum_tracks(&self, row: &Row, grain: Nanos, waiting: Option<Waiting<'_>>, shares: &mut Shares<'_>) {
        let range = shares.axis.range();
        for &track in self.layout.tracks(row) {
            self.trace.track(track).calls.pieces(
                range,
                |run| run.length() < grain,
                |piece| {
                    if row.is_nested() { self.add_nested(piece, shares) } else { self.add_innermost(piece, shares) }
                },
            );
            if let Some(waiting) = waiting {
                waiting(track, range, grain, &mut |range, time| shares.add_waiting(range, time));
            }
        }
    }

    fn add_innermost(&self, piece: Piece<'_>, shares: &mut Shares<'_>) {
        let inks = &self.palette.closed_inks[..];
        match piece {
            Piece::Walk { times, paths } => shares.add_walk(times, paths.iter().map(|path| inks[path.index()])),
            Piece::Mixed { range, shares: parts } => {
                shares.add_mixed(range, parts.iter().map(|part| (0, inks[part.path.index()], part.time)));
            }
        }
    }

    fn add_nested(&self, piece: Piece<'_>, shares: &mut Shares<'_>) {
        let inks_by_lane = |path: PathId| self.palette.stack_of(path).map(|style| (style.lanes - 1, style.ink));
        match piece {
            Piece::Walk { times, paths } => {
                for (ends, &path) in times.windows(2).zip(paths) {
                    shares.add(ends[0], ends[1], inks_by_lane(path));
                }
            }
            Piece::Mixed { range, shares: parts } => {
                let by_lane = |&Share { path, time }| inks_by_lane(path).map(move |(lane, ink)| (lane, ink, time));
                shares.add_mixed(range, parts.iter().flat_map(by_lane));
            }
        }
    }

    /// Draws the shares of the lanes in sight, and tells whether any is plain for long enough to hold a wide bar.
    fn draw_lanes(&self, row: &Row, drawing: &mut Drawing<'_>) -> bool {
        let window = self.layout.window(row);
        let is_in_sight = |&lane: &u16| row.lane(lane).end > window.start && row.lane(lane).start < window.end;
        let alive = self.columns_alive(row);
        let half_a_bar = self.device(WIDE as f32) as usize / self.axis.step / 2;
        let mut may_have_bars = false;
        for lane in (0..row.lanes).filter(is_in_sight) {
            let is_idle = |column| lane == 0 && alive.contains(&column);
            let rest = |column| if is_idle(column) { self.theme.idle } else { self.theme.background };
            drawing.shares.stack(lane, row.tracks.len(), self.theme.waiting, rest, &mut drawing.lane);
            drawing.surface.lane(&drawing.lane, self.axis.step, row.lane(lane));
            may_have_bars = may_have_bars || drawing.lane.has_plain_run(half_a_bar);
        }
        may_have_bars
    }

    /// The columns from the first event of the row's tracks to their last.
    fn columns_alive(&self, row: &Row) -> Range<usize> {
        let extents = self.layout.tracks(row).iter().map(|&track| self.trace.track(track).extent);
        let alive = extents.reduce(TimeRange::union).unwrap_or_default();
        self.axis.column(alive.start).round() as usize..self.axis.column(alive.end).round() as usize
    }
}
