//! The screen's pixels. A pixel that several parts of a column share is their mixture, so no share is lost.

use crate::surface::{Lane, Part, Surface};
use rankline_trace::Rgb;
use rankline_view::questions::picture::Screen;
use std::ops::Range;

#[derive(Debug)]
pub struct Pixels<'a> {
    pixels: &'a mut [u32],
    screen: Screen,
    clip: Range<i32>,
    /// For each line of a lane and each column, the colour that begins there, or 0. Lines are then filled whole.
    changes: Vec<u32>,
    line: Vec<u32>,
}

fn packed(Rgb(red, green, blue): Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, u8::MAX])
}

impl<'a> Pixels<'a> {
    pub fn new(pixels: &'a mut Vec<u32>, screen: Screen, background: Rgb) -> Self {
        pixels.clear();
        pixels.resize(screen.width as usize * screen.height as usize, packed(background));
        Self { pixels, screen, clip: 0..screen.height as i32, changes: Vec::new(), line: Vec::new() }
    }

    /// The pixels of a line that are in sight, with the place of the first.
    fn span(&mut self, xs: Range<i32>, y: i32) -> (usize, &mut [u32]) {
        let width = self.screen.width as usize;
        let [from, to] = [xs.start, xs.end.max(xs.start)].map(|x| (x.max(0) as usize).min(width));
        (from, if self.clip.contains(&y) { &mut self.pixels[y as usize * width..][from..to] } else { &mut [] })
    }
}

impl Surface for Pixels<'_> {
    fn clip(&mut self, heights: Range<i32>) {
        self.clip = heights.start.max(0)..heights.end.min(self.screen.height as i32);
    }

    fn lane(&mut self, lane: &Lane, step: usize, heights: Range<i32>) {
        let (width, height) = (self.screen.width as usize, heights.len());
        let columns = width.div_ceil(step);
        if height == 0 || columns == 0 {
            return;
        }
        self.changes.clear();
        self.changes.resize(height * columns, 0);
        for (column, parts) in lane.columns().enumerate() {
            descend(parts, height, |line, colour| self.changes[line * columns + column] = packed(colour));
        }
        self.line.resize(columns * step, 0);
        for (y, changes) in heights.zip(self.changes.chunks_exact(columns)) {
            if step == 1 {
                let pixels = self.line.iter_mut().zip(changes);
                pixels.for_each(|(pixel, &change)| *pixel = if change == 0 { *pixel } else { change });
            } else {
                let changed = self.line.chunks_exact_mut(step).zip(changes).filter(|(_, change)| **change != 0);
                changed.for_each(|(pixels, &change)| pixels.fill(change));
            }
            if self.clip.contains(&y) {
                self.pixels[y as usize * width..][..width].copy_from_slice(&self.line[..width]);
            }
        }
    }

    fn fill(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        heights.for_each(|y| self.span(xs.clone(), y).1.fill(packed(colour)));
    }

    fn hatch(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        let period = (5.0 * self.screen.density).ceil().max(3.0) as usize;
        for y in heights {
            let (from, pixels) = self.span(xs.clone(), y);
            let inked = pixels.iter_mut().zip(from + y.max(0) as usize..).filter(|(_, at)| at % period < period / 3);
            inked.for_each(|(pixel, _)| *pixel = packed(colour));
        }
    }

    fn pointer(&mut self, x: i32, heights: Range<i32>, colour: Rgb) {
        for y in heights.clone() {
            let reach = (heights.end - 1 - y) * 2 / 3;
            self.span(x - reach..x + reach + 1, y).1.fill(packed(colour));
        }
    }
}

/// Goes down a column of `height` lines, and gives each line at which the colour changes.
#[inline]
fn descend(parts: &[Part], height: usize, mut change: impl FnMut(usize, Rgb)) {
    const SLACK: f32 = 0.002;
    if let [(colour, _)] = parts {
        return change(0, *colour);
    }
    let mixed = |sum: [f32; 3], filled: f32| {
        let [red, green, blue] = sum.map(|part| (part / filled + 0.5) as u8);
        Rgb(red, green, blue)
    };
    let (mut line, mut filled, mut sum) = (0, 0.0, [0.0; 3]);
    for &(colour, share) in parts.iter().rev() {
        let (mut left, light) = (share * height as f32, [colour.0, colour.1, colour.2].map(f32::from));
        if filled > 0.0 {
            let taken = if left < 1.0 - filled { left } else { 1.0 - filled };
            sum = [0, 1, 2].map(|part| sum[part] + light[part] * taken);
            (filled, left) = (filled + taken, left - taken);
            if filled < 1.0 - SLACK {
                continue;
            }
            change(line, mixed(sum, filled));
            (line, filled) = (line + 1, 0.0);
        }
        let whole = (left + SLACK) as usize;
        if whole > 0 && line < height {
            change(line, colour);
        }
        (line, left) = (line + whole, left - whole as f32);
        if line >= height {
            return;
        }
        if left > SLACK {
            (filled, sum) = (left, light.map(|part| part * left));
        }
    }
    if filled > 0.0 {
        change(line, mixed(sum, filled));
    }
}
