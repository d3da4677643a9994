//! What all kinds of chart have in common. Places on a plot are parts of its width and height, from 0 to 1.

use super::sheet::Sheet;
use super::tip::Tip;
use std::ops::Range;
use std::sync::Arc;

pub trait Figure: Send + Sync {
    fn grid(&self) -> Grid;
    fn draw(&self, sheet: &Sheet);
    /// `cell` lies in the grid.
    fn tip(&self, cell: Cell) -> Tip;
}

pub fn shared(figure: impl Figure + 'static) -> Arc<dyn Figure> {
    Arc::new(figure)
}

/// The bars or cells that the user can point at.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
    /// Where the first column starts and the last one ends.
    pub left: f64,
    pub right: f64,
}

/// Rows count from the top.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    pub column: usize,
    pub row: usize,
}

/// A place on the plot, from its top left corner.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Spot {
    pub across: f64,
    pub down: f64,
}

/// A rectangle that lies over the plot.
pub struct Patch {
    across: Range<f64>,
    down: Range<f64>,
}

impl Grid {
    /// A grid that fills the plot.
    pub fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows, left: 0.0, right: 1.0 }
    }

    /// Where a column starts. Its middle is at `column + 0.5`.
    pub fn across(self, column: f64) -> f64 {
        self.left + (self.right - self.left) * column / self.columns as f64
    }

    /// The nearest cell that there is, if there is any.
    pub fn nearest(self, cell: Cell) -> Option<Cell> {
        Some(Cell {
            column: cell.column.min(self.columns.checked_sub(1)?),
            row: cell.row.min(self.rows.checked_sub(1)?),
        })
    }

    pub fn cell_at(self, spot: Spot) -> Option<Cell> {
        let column = (spot.across - self.left) / (self.right - self.left) * self.columns as f64;
        self.nearest(Cell { column: column as usize, row: (spot.down * self.rows as f64) as usize })
    }

    pub fn middle(self, cell: Cell) -> Spot {
        Spot { across: self.across(cell.column as f64 + 0.5), down: (cell.row as f64 + 0.5) / self.rows as f64 }
    }

    pub fn patch(self, cell: Cell) -> Patch {
        let column = cell.column as f64;
        let row = cell.row as f64;
        let rows = self.rows as f64;
        Patch { across: self.across(column)..self.across(column + 1.0), down: row / rows..(row + 1.0) / rows }
    }
}

impl Patch {
    /// A band of the plot's whole height between two places.
    pub fn band(one: f64, other: f64) -> Self {
        Self { across: one.min(other)..one.max(other), down: 0.0..1.0 }
    }

    pub fn css(&self) -> String {
        format!(
            "left:{:.3}%;width:{:.3}%;top:{:.3}%;height:{:.3}%",
            100.0 * self.across.start,
            100.0 * (self.across.end - self.across.start),
            100.0 * self.down.start,
            100.0 * (self.down.end - self.down.start),
        )
    }
}
