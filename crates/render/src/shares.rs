//! Sums up how much of each column each ink takes.

use crate::axis::Axis;
use crate::palette::Palette;
use crate::surface::Lane;
use rankline_trace::{Nanos, Rgb, TimeRange};

#[derive(Debug)]
pub struct Shares<'a> {
    axis: Axis,
    palette: &'a Palette,
    /// Cells to a column: one for each ink, and the root's.
    stride: usize,
    /// By lane, column and ink. A lane has a spare column, for what lies past the right edge.
    cells: Vec<f32>,
    /// By column.
    waiting: Vec<f32>,
}

/// Gives the columns between two places, each with the part of it that is covered: negative if `to` comes first.
#[inline]
fn cover(from: f64, to: f64, mut visit: impl FnMut(usize, f32)) {
    if from as u32 == to as u32 {
        return visit(from as u32 as usize, (to - from) as f32);
    }
    let (left, right, sign) = if from < to { (from, to, 1.0) } else { (to, from, -1.0) };
    let (first, last) = (left as u32, right as u32);
    visit(first as usize, sign * (f64::from(first + 1) - left) as f32);
    (first + 1..last).for_each(|column| visit(column as usize, sign));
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
        Self { axis, palette, stride: palette.inks.len() + 1, cells: Vec::new(), waiting: Vec::new() }
    }

    pub fn reset(&mut self, lanes: u16) {
        self.cells.clear();
        self.cells.resize(usize::from(lanes) * (self.axis.columns + 1) * self.stride, 0.0);
        self.waiting.clear();
    }

    /// Adds one ink between two columns that are in sight.
    #[inline]
    pub fn add(&mut self, lane: u16, from: f64, to: f64, ink: u16) {
        let first = usize::from(lane) * (self.axis.columns + 1) * self.stride + usize::from(ink);
        cover(from, to, |column, part| self.cells[first + column * self.stride] += part);
    }

    /// Spreads nanoseconds evenly over a range. `each` names them by lane and ink, once for each column.
    #[inline]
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

    /// Stacks one lane, in which a full column stands for `tracks` tracks. Waiting covers the communication.
    pub fn stack(&self, lane: u16, tracks: usize, waiting: Rgb, rest: impl Fn(usize) -> Rgb, out: &mut Lane) {
        let (columns, inks) = (self.axis.columns, &self.palette.inks);
        let cells = &self.cells[usize::from(lane) * (columns + 1) * self.stride..][..columns * self.stride];
        // Where time steps back, a caller's share is negative and its calls add up to more than the column.
        let sum = |cells: &[f32]| cells.iter().filter(|&&cell| cell > 0.0).sum::<f32>();
        out.clear();
        for (column, cells) in cells.chunks_exact(self.stride).enumerate() {
            let total = sum(&cells[..inks.len()]);
            let scale = 1.0 / if total > tracks as f32 { total } else { tracks as f32 };
            let waited = self.waiting.get(column);
            let mut covered = waited.map_or(0.0, |waited| waited.min(sum(&cells[..self.palette.communicating])));
            out.stack(waiting, covered * scale);
            for (&colour, &cell) in inks.iter().zip(cells).filter(|(_, cell)| **cell > 0.0) {
                let hidden = if cell < covered { cell } else { covered };
                covered -= hidden;
                out.stack(colour, (cell - hidden) * scale);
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
