//! What the rows are drawn on. All places are device pixels.

use rankline_trace::Rgb;
use std::ops::Range;

pub trait Surface {
    /// Keeps what follows between these heights.
    fn clip(&mut self, heights: Range<i32>);
    /// Draws a lane whose columns are `step` wide.
    fn lane(&mut self, lane: &Lane, step: usize, heights: Range<i32>);
    fn fill(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb);
    /// Draws slanted lines, through which what lies beneath still shows.
    fn hatch(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb);
    /// Draws a triangle that points down at `x`.
    fn pointer(&mut self, x: i32, heights: Range<i32>, colour: Rgb);
}

/// A colour and its share of a column's height.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub colour: Rgb,
    pub share: f32,
}

/// Columns of colours, each stacked from the bottom and adding up to 1.
#[derive(Debug, Default)]
pub struct Lane {
    parts: Vec<Part>,
    /// Where each column's parts end.
    ends: Vec<usize>,
    /// The sum of the shares in the column that is being stacked.
    filled: f32,
}

/// Less than this of a column cannot change a pixel, and may be an error of rounding.
const NEGLIGIBLE: f32 = 0.001;

impl Lane {
    pub fn clear(&mut self) {
        self.parts.clear();
        self.ends.clear();
    }

    #[inline]
    pub fn stack(&mut self, colour: Rgb, share: f32) {
        if share > NEGLIGIBLE {
            self.parts.push(Part { colour, share });
            self.filled += share;
        }
    }

    /// Fills the rest of the column, and starts the next. Calls that overlap can overfill one, and then share it.
    #[inline]
    pub fn end_column(&mut self, rest: Rgb) {
        if self.filled > 1.0 + NEGLIGIBLE {
            let first = self.ends.last().copied().unwrap_or(0);
            for part in &mut self.parts[first..] {
                part.share /= self.filled;
            }
        }
        self.stack(rest, 1.0 - self.filled);
        self.ends.push(self.parts.len());
        self.filled = 0.0;
    }

    pub fn columns(&self) -> impl Iterator<Item = &[Part]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.parts[std::mem::replace(start, end)..end]))
    }

    /// Whether this many columns in a row are each of one colour.
    pub fn has_plain_run(&self, length: usize) -> bool {
        self.ends.windows(length + 1).any(|ends| ends[length] - ends[0] == length)
    }

    /// In the column in which one wide bar meets the next, gives the shares of both to whichever has more, for a
    /// straight edge. Short calls between the two keep theirs.
    pub fn straighten_edges(&mut self) {
        for ends in self.ends.windows(4) {
            let left = ends[0]..ends[1];
            let middle = ends[1]..ends[2];
            let right = ends[2]..ends[3];
            if left.len() != 1 || middle.len() < 2 || right.len() != 1 {
                continue;
            }
            let parts = &mut self.parts;
            let in_middle = |neighbour: usize| middle.clone().find(|&at| parts[at].colour == parts[neighbour].colour);
            if let (Some(mut more), Some(mut less)) = (in_middle(left.start), in_middle(right.start))
                && more != less
            {
                if parts[more].share < parts[less].share {
                    std::mem::swap(&mut more, &mut less);
                }
                parts[more].share += std::mem::take(&mut parts[less].share);
            }
        }
    }
}
