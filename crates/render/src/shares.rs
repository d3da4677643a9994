//! Sums up how much of each column each ink takes.

use crate::axis::Axis;
use crate::palette::Palette;
use crate::surface::Lane;
use rankline_trace::{Nanos, Rgb, TimeRange};

/// A stretch across fewer columns than this is always added column by column.
const FEW_COLUMNS: f64 = 8.0;

#[derive(Debug)]
pub struct Shares<'a> {
    axis: Axis,
    palette: &'a Palette,
    /// The number of cells in a column: one for each ink, and the root's.
    stride: usize,
    /// The shares by lane, column and ink. A lane has a spare column, for what lies past the right edge.
    cells: Vec<f32>,
    /// Like `cells`, but how each differs from the one to its left; see [`Self::add_across`]. It is mostly empty.
    steps: Vec<f32>,
    /// The cells that stretches have crossed so far.
    crossed: usize,
    /// The share of each column that is waiting.
    waiting: Vec<f32>,
    /// The last time before each column.
    edges: Vec<Nanos>,
    /// The first cell and the times of the column in which the latest stretch ended. Most stretches lie within it.
    latest_cell: usize,
    latest_times: TimeRange,
    /// The part of a column that one nanosecond takes.
    per_nano: f32,
}

/// Gives the columns between two places, each with the part of it that is covered: negative if `to` comes first.
#[inline(always)]
fn cover(from: f64, to: f64, mut visit: impl FnMut(usize, f32)) {
    if from as i32 == to as i32 {
        return visit(from as i32 as usize, (to - from) as f32);
    }
    let sign = if from < to { 1.0 } else { -1.0 };
    let left = from.min(to);
    let right = from.max(to);
    let first = left as i32;
    let last = right as i32;
    visit(first as usize, sign * (f64::from(first + 1) - left) as f32);
    for column in first + 1..last {
        visit(column as usize, sign);
    }
    visit(last as usize, sign * (right - f64::from(last)) as f32);
}

/// Gives the columns of a range, each with the part of it that one nanosecond, spread over the range, takes.
#[inline]
fn spread(axis: &Axis, range: TimeRange, mut visit: impl FnMut(usize, f32)) {
    if range.length() > 0 {
        let thinning = 1.0 / range.length() as f32;
        cover(axis.column_in_sight(range.start), axis.column_in_sight(range.end), |at, part| {
            visit(at, part * thinning)
        });
    }
}

impl<'a> Shares<'a> {
    pub fn new(axis: Axis, palette: &'a Palette) -> Self {
        let edges = (0..axis.columns + 2).map(|column| axis.time(column as f64)).collect();
        Self {
            axis,
            palette,
            stride: palette.inks.len() + 1,
            cells: Vec::new(),
            steps: Vec::new(),
            crossed: 0,
            waiting: Vec::new(),
            edges,
            latest_cell: 0,
            latest_times: TimeRange::new(1, 0),
            per_nano: axis.columns_per_nano() as f32,
        }
    }

    pub fn reset(&mut self, lanes: u16) {
        self.cells.clear();
        self.cells.resize(usize::from(lanes) * (self.axis.columns + 1) * self.stride, 0.0);
        self.waiting.clear();
        self.crossed = 0;
    }

    /// Adds a stretch to an ink in each of some lanes.
    #[inline(always)]
    pub fn add(&mut self, from: Nanos, to: Nanos, inks: impl Iterator<Item = (u16, u16)>) {
        if self.latest_times.contains(from) && self.latest_times.contains(to) {
            for (lane, ink) in inks {
                let cell = self.latest_cell + self.cell(lane, ink);
                self.cells[cell] += (to - from) as f32 * self.per_nano;
            }
        } else {
            self.add_across(from, to, inks);
        }
    }

    /// Any number of long stretches may lie on top of each other. Once they have cost more than a pass over all cells
    /// would, only their ends are noted.
    #[inline(never)]
    fn add_across(&mut self, from: Nanos, to: Nanos, inks: impl Iterator<Item = (u16, u16)>) {
        let from = self.axis.column_in_sight(from);
        let to = self.axis.column_in_sight(to);
        let width = (to - from).abs();
        for (lane, ink) in inks {
            let first = self.cell(lane, ink);
            if width < FEW_COLUMNS {
                self.add_to_columns(first, from, to);
            } else if self.crossed < self.cells.len() {
                self.add_to_columns(first, from, to);
                self.crossed += width as usize;
            } else {
                self.add_as_steps(first, from, to);
            }
        }
        let column = to as i32 as usize;
        self.latest_cell = column * self.stride;
        self.latest_times = TimeRange::new(self.edges[column] + 1, self.edges[column + 1]);
    }

    /// `first` is the [cell](Self::cell) of the lane and the ink.
    #[inline(always)]
    fn add_to_columns(&mut self, first: usize, from: f64, to: f64) {
        cover(from, to, |column, part| self.cells[first + column * self.stride] += part);
    }

    /// Adds the parts of columns at both ends, and leaves the whole columns between them to [`Self::settle`].
    fn add_as_steps(&mut self, first: usize, from: f64, to: f64) {
        let near = if from < to { from.ceil() } else { from.floor() };
        let far = if from < to { to.floor() } else { to.ceil() };
        self.add_to_columns(first, from, near);
        self.add_to_columns(first, far, to);
        self.steps.resize(self.cells.len(), 0.0);
        self.steps[first + near as usize * self.stride] += 1.0;
        self.steps[first + far as usize * self.stride] -= 1.0;
    }

    /// This must follow the last stretch. The steps of a lane add up to nothing, so one pass serves all lanes.
    pub fn settle(&mut self) {
        for index in 0..self.steps.len() {
            self.steps[index] += index.checked_sub(self.stride).map_or(0.0, |left| self.steps[left]);
            self.cells[index] += self.steps[index];
        }
        self.steps.clear();
    }

    /// The place of the cell that a lane has for an ink in its first column.
    #[inline(always)]
    fn cell(&self, lane: u16, ink: u16) -> usize {
        usize::from(lane) * (self.axis.columns + 1) * self.stride + usize::from(ink)
    }

    /// Spreads nanoseconds evenly over a range. `each` names them by lane and ink, once for each column.
    #[inline(never)]
    pub fn add_mixed(&mut self, range: TimeRange, mut each: impl FnMut(Column<'_>)) {
        let lane_stride = (self.axis.columns + 1) * self.stride;
        spread(&self.axis, range, |column, weight| {
            each(Column { cells: &mut self.cells[column * self.stride..], lane_stride, weight });
        });
    }

    pub fn add_waiting(&mut self, range: TimeRange, waited: Nanos) {
        self.waiting.resize(self.axis.columns + 1, 0.0);
        spread(&self.axis, range, |column, weight| self.waiting[column] += weight * waited as f32);
    }

    /// Stacks one lane, in which a full column stands for `tracks` tracks. Waiting covers the communication, and
    /// then the time outside any call, in which workers idle.
    pub fn stack(&self, lane: u16, tracks: usize, waiting: Rgb, rest: impl Fn(usize) -> Rgb, out: &mut Lane) {
        let columns = self.axis.columns;
        let inks = &self.palette.inks;
        let cells = &self.cells[usize::from(lane) * (columns + 1) * self.stride..][..columns * self.stride];
        let scale = 1.0 / tracks as f32;
        out.clear();
        for (column, cells) in cells.chunks_exact(self.stride).enumerate() {
            // Where time steps back, a caller's share is negative.
            let parts = |count: usize| inks[..count].iter().zip(cells).filter(|(_, cell)| **cell > 0.0);
            match self.waiting.get(column) {
                Some(&waited) if waited > 0.0 => {
                    let mut covered = waited.min(parts(self.palette.communicating).map(|(_, cell)| cell).sum());
                    let in_calls: f32 = parts(inks.len()).map(|(_, cell)| cell).sum();
                    let outside_calls = if lane == 0 { (tracks as f32 - in_calls).max(0.0) } else { 0.0 };
                    out.stack(waiting, waited.min(covered + outside_calls) * scale);
                    for (&colour, &cell) in parts(inks.len()) {
                        out.stack(colour, (cell - covered) * scale);
                        covered = (covered - cell).max(0.0);
                    }
                }
                _ => {
                    for (&colour, &cell) in parts(inks.len()) {
                        out.stack(colour, cell * scale);
                    }
                }
            }
            out.end_column(rest(column));
        }
        out.straighten_edges();
    }
}

/// One column of all lanes.
#[derive(Debug)]
pub struct Column<'a> {
    cells: &'a mut [f32],
    lane_stride: usize,
    weight: f32,
}

impl Column<'_> {
    #[inline]
    pub fn add(&mut self, lane: u16, ink: u16, nanos: f32) {
        self.cells[usize::from(lane) * self.lane_stride + usize::from(ink)] += nanos * self.weight;
    }
}
