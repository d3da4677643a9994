//! What the rows are drawn on. All places are device pixels.

use rankline_trace::Rgb;
use std::ops::Range;

pub trait Surface {
    /// Keeps what follows between these heights.
    fn clip(&mut self, heights: Range<i32>);
    /// Its columns are `step` wide.
    fn lane(&mut self, lane: &Lane, step: usize, heights: Range<i32>);
    fn fill(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb);
    /// Slanted lines, through which what lies beneath still shows.
    fn hatch(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb);
    /// A triangle that points down at `x`.
    fn pointer(&mut self, x: i32, heights: Range<i32>, colour: Rgb);
}

/// A colour and its share of a column's height.
pub type Part = (Rgb, f32);

/// Columns of colours, each stacked from the bottom and adding up to 1.
#[derive(Debug, Default)]
pub struct Lane {
    parts: Vec<Part>,
    ends: Vec<usize>,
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
            self.parts.push((colour, share));
            self.filled += share;
        }
    }

    /// Fills the rest of the column, and starts the next. Calls that overlap can overfill one, and then share it.
    #[inline]
    pub fn end_column(&mut self, rest: Rgb) {
        if self.filled > 1.0 + NEGLIGIBLE {
            let first = self.ends.last().copied().unwrap_or(0);
            self.parts[first..].iter_mut().for_each(|(_, share)| *share /= self.filled);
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
        for index in 3..self.ends.len() {
            let [first, left, middle, right] = [3, 2, 1, 0].map(|back| self.ends[index - back]);
            let place = |neighbour: usize| (left..middle).find(|&at| self.parts[at].0 == self.parts[neighbour].0);
            if middle - left > 1
                && (left - first, right - middle) == (1, 1)
                && let (Some(one), Some(other)) = (place(first), place(middle))
                && one != other
            {
                let (more, less) = if self.parts[one].1 >= self.parts[other].1 { (one, other) } else { (other, one) };
                self.parts[more].1 += std::mem::take(&mut self.parts[less].1);
            }
        }
    }
}
