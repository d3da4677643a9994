//! Sums up how much of each column each ink takes.
//!
//! A cell holds not a share, but how that differs from the share in the column to its left. A stretch then changes
//! two cells at each end, however wide it is, and needs no branch that noisy data could mislead:
//!
//! ```text
//! stretch      |      [=|========|========|====]   |        |
//! shares          0.25      1        1       0.5       0
//! cells           0.25     0.75      0      -0.5     -0.5
//! ```

use crate::axis::Axis;
use crate::palette::Palette;
use crate::surface::Lane;
use rankline_trace::{Nanos, Rgb, TimeRange};

/// A lane has these columns more, for what lies past the right edge.
const SPARE_COLUMNS: usize = 2;
/// A smaller share than this is an error of rounding.
const NO_SHARE: f32 = 1e-6;

#[derive(Debug)]
pub struct Shares<'a> {
    pub axis: Axis,
    palette: &'a Palette,
    /// The number of cells in a column: one for each ink, then the root's, and last that of waiting in lane 0.
    stride: usize,
    /// The number of cells in a lane.
    lane_stride: usize,
    /// By lane, column and ink. The errors of `f32` would add up along a lane.
    cells: Vec<f64>,
    /// Some waiting has been added, which the further lanes show too.
    has_waiting: bool,
}

/// Where a stretch begins or ends.
#[derive(Clone, Copy)]
struct Edge {
    /// The first cells of its column and of the next, in lane 0.
    cell: usize,
    next_cell: usize,
    /// The part of the column that lies before it.
    before: f64,
}

impl Edge {
    #[inline(always)]
    fn at(time: Nanos, axis: &Axis, stride: usize) -> Self {
        let place = axis.column_in_sight(time);
        let column = place as i32;
        let cell = column as usize * stride;
        Self { cell, next_cell: cell + stride, before: place - f64::from(column) }
    }

    /// Changes a share from here on. `offset` leads from the first cell of a column to that of the lane and the ink.
    #[inline(always)]
    fn rise(self, cells: &mut [f64], offset: usize, by: f64) {
        cells[self.cell + offset] += by - by * self.before;
        cells[self.next_cell + offset] += by * self.before;
    }
}

impl<'a> Shares<'a> {
    pub fn new(axis: Axis, palette: &'a Palette) -> Self {
        let stride = palette.inks.len() + 2;
        Self {
            axis,
            palette,
            stride,
            lane_stride: (axis.columns + SPARE_COLUMNS) * stride,
            cells: Vec::new(),
            has_waiting: false,
        }
    }

    pub fn stride(&self) -> usize {
        self.stride
    }

    pub fn reset(&mut self, lanes: u16) {
        self.has_waiting = false;
        self.cells.clear();
        self.cells.resize(usize::from(lanes) * self.lane_stride, 0.0);
    }

    /// Adds a stretch to an ink in each of some lanes. If `to` comes first, the stretch is taken away.
    #[inline]
    pub fn add(&mut self, from: Nanos, to: Nanos, inks: impl Iterator<Item = (u16, u16)>) {
        self.raise(from, to, inks.map(|(lane, ink)| (lane, ink, 1.0)));
    }

    /// Adds to lane 0 the stretches from each time to the next, each with its ink.
    #[inline]
    pub fn add_walk(&mut self, times: &[Nanos], inks: impl Iterator<Item = u16>) {
        let (axis, stride, cells) = (self.axis, self.stride, self.cells.as_mut_slice());
        let mut from = Edge::at(times[0], &axis, stride);
        for (&time, ink) in times[1..].iter().zip(inks) {
            let to = Edge::at(time, &axis, stride);
            from.rise(cells, ink.into(), 1.0);
            to.rise(cells, ink.into(), -1.0);
            from = to;
        }
    }

    /// Spreads nanoseconds evenly over a range. They are given with their lane and ink.
    #[inline]
    pub fn add_mixed(&mut self, range: TimeRange, parts: impl Iterator<Item = (u16, u16, f32)>) {
        if range.length() > 0 {
            let per_nano = 1.0 / range.length() as f64;
            self.raise(
                range.start,
                range.end,
                parts.map(|(lane, ink, nanos)| (lane, ink, f64::from(nanos) * per_nano)),
            );
        }
    }

    pub fn add_waiting(&mut self, range: TimeRange, waited: Nanos) {
        self.has_waiting = true;
        self.add_mixed(range, std::iter::once((0, self.stride as u16 - 1, waited as f32)));
    }

    /// Adds to lane 0 bins of equal `width` that follow each other. Each has a column's cells, as multiples of `unit`.
    pub fn add_bins(&mut self, start: Nanos, width: Nanos, cells: &[i16], unit: f32) {
        let nothing = vec![0; self.stride];
        let mut earlier = nothing.as_slice();
        let mut time = start;
        for bin in cells.chunks_exact(self.stride).chain([nothing.as_slice()]) {
            let Edge { cell, before, .. } = Edge::at(time, &self.axis, self.stride);
            let (own, next) = self.cells[cell..][..2 * self.stride].split_at_mut(self.stride);
            for ((own, next), (&share, &earlier)) in own.iter_mut().zip(next).zip(bin.iter().zip(earlier)) {
                let rise = f64::from(i32::from(share) - i32::from(earlier)) * f64::from(unit);
                *own += rise - rise * before;
                *next += rise * before;
            }
            earlier = bin;
            time += width;
        }
    }

    /// Adds to the share of each lane and ink between two times.
    #[inline]
    fn raise(&mut self, from: Nanos, to: Nanos, heights: impl Iterator<Item = (u16, u16, f64)>) {
        let [from, to] = [from, to].map(|time| Edge::at(time, &self.axis, self.stride));
        let (lane_stride, cells) = (self.lane_stride, self.cells.as_mut_slice());
        heights.for_each(|(lane, ink, height)| {
            let offset = usize::from(lane) * lane_stride + usize::from(ink);
            from.rise(cells, offset, height);
            to.rise(cells, offset, -height);
        });
    }

    /// Gives each column of a lane, from the left, with its shares.
    #[inline(always)]
    pub fn visit_columns(&self, lane: u16, mut visit: impl FnMut(usize, &[f32])) {
        let cells = &self.cells[usize::from(lane) * self.lane_stride..][..self.axis.columns * self.stride];
        let mut sums = vec![0.0; self.stride];
        let mut shares = vec![0.0; self.stride];
        for (column, cells) in cells.chunks_exact(self.stride).enumerate() {
            for ((sum, share), cell) in sums.iter_mut().zip(&mut shares).zip(cells) {
                *sum += cell;
                *share = *sum as f32;
            }
            visit(column, &shares);
        }
    }

    /// Stacks one lane, in which a full column stands for `tracks` tracks. Waiting covers the communication, and
    /// then the time outside any call, in which workers idle.
    pub fn stack(&self, lane: u16, tracks: usize, waiting: Rgb, rest: impl Fn(usize) -> Rgb, out: &mut Lane) {
        let inks = &self.palette.inks;
        let scale = 1.0 / tracks as f32;
        let mut waits = Vec::new();
        if lane > 0 && self.has_waiting {
            self.visit_columns(0, |_, cells| waits.push(cells[self.stride - 1]));
        }
        out.clear();
        self.visit_columns(lane, |column, cells| {
            // Where time steps back, a caller's share is negative.
            let parts = |count: usize| inks[..count].iter().zip(cells).filter(|(_, cell)| **cell > NO_SHARE);
            let waited = if lane == 0 { cells[self.stride - 1] } else { waits.get(column).copied().unwrap_or(0.0) };
            if waited > NO_SHARE {
                let mut covered = waited.min(parts(self.palette.communicating).map(|(_, cell)| cell).sum());
                let in_calls: f32 = parts(inks.len()).map(|(_, cell)| cell).sum();
                let outside_calls = if lane == 0 { (tracks as f32 - in_calls).max(0.0) } else { 0.0 };
                out.stack(waiting, waited.min(covered + outside_calls) * scale);
                for (&colour, &cell) in parts(inks.len()) {
                    out.stack(colour, (cell - covered) * scale);
                    covered = (covered - cell).max(0.0);
                }
            } else {
                for (&colour, &cell) in inks.iter().zip(cells) {
                    out.stack(colour, cell * scale);
                }
            }
            out.end_column(rest(column));
        });
        out.straighten_edges();
    }
}
