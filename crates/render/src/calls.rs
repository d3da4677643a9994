//! The calls of a row. A closed row is divided by the shares of the innermost procedures. An open one has a lane for
//! each depth, which is divided likewise.

use crate::bars::WIDE;
use crate::drawing::{Drawing, Waiting};
use crate::rows::Row;
use crate::scene::Scene;
use crate::shares::Shares;
use rankline_trace::{PathId, Stretch, TimeRange, Track};
use std::ops::Range;

impl Scene<'_> {
    pub fn draw_calls(&self, row: &Row, waiting: Option<Waiting<'_>>, drawing: &mut Drawing<'_>) {
        self.sum_shares(row, waiting, &mut drawing.shares);
        let may_have_bars = self.draw_lanes(row, drawing);
        drawing.names = vec![0.0..0.0; row.lanes.into()];
        match (self.shortest_match(), self.layout.tracks(row)) {
            (Some(shortest), _) => self.draw_matches(row, shortest, drawing),
            (None, &[track]) if may_have_bars => self.draw_bars(row, self.trace.track(track), drawing),
            _ => {}
        }
    }

    fn sum_shares(&self, row: &Row, waiting: Option<Waiting<'_>>, shares: &mut Shares<'_>) {
        shares.reset(row.lanes);
        for &track in self.layout.tracks(row) {
            if row.is_nested() {
                self.sum_nested(self.trace.track(track), shares);
            } else {
                self.sum_innermost(self.trace.track(track), shares);
            }
            if let Some(waiting) = waiting {
                waiting(track, self.axis.range(), self.axis.grain(), &mut |range, time| {
                    shares.add_waiting(range, time)
                });
            }
        }
        shares.settle();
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
                    for part in parts {
                        column.add(0, inks[part.path.index()], part.time);
                    }
                }),
            },
        );
    }

    fn sum_nested(&self, track: &Track, shares: &mut Shares<'_>) {
        let inks_by_lane = |path: PathId| self.palette.stack_of(path).map(|style| (style.lanes - 1, style.ink));
        track.calls.stretches(self.axis.range(), self.axis.grain(), |stretch| match stretch {
            Stretch::Plain { from, to, path } => shares.add(from, to, inks_by_lane(path)),
            Stretch::Mixed { range, shares: parts } => shares.add_mixed(range, |mut column| {
                for part in parts {
                    for (lane, ink) in inks_by_lane(part.path) {
                        column.add(lane, ink, part.time);
                    }
                }
            }),
        });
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
