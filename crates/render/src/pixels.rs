//! The screen's pixels. A pixel that several parts of a column share is their mixture, so no share is lost.
//!
//! Each part notes only how it changes the colour, on the two lines that its top edge falls between. Adding up the
//! changes from the top then fills whole lines at a time, without a branch that noisy data could mislead.

use crate::surface::{Lane, Part, Surface};
use rankline_protocol::questions::picture::Screen;
use rankline_trace::Rgb;
use std::ops::Range;

/// The steps into which the height of a pixel is divided.
const FINE: i32 = 256;
/// The distance between the stripes of a hatch, in CSS pixels.
const HATCH_PERIOD: f32 = 5.0;

#[derive(Debug)]
pub struct Pixels<'a> {
    pixels: &'a mut [u32],
    screen: Screen,
    clip: Range<i32>,
    /// For each line of a lane and each column, how the colour differs from that above, times [`FINE`].
    changes: Vec<u64>,
    /// For each column, the sum of the changes down to the present line.
    sums: Vec<u64>,
    line: Vec<u32>,
}

/// A pixel whose bytes in memory are red, green, blue and alpha.
fn packed(Rgb(red, green, blue): Rgb) -> u32 {
    u32::from_ne_bytes([red, green, blue, u8::MAX])
}

/// Red, green and blue 16 bits apart, so that one sum or product works on all three.
fn spaced(Rgb(red, green, blue): Rgb) -> u64 {
    u64::from(red) | u64::from(green) << 16 | u64::from(blue) << 32
}

/// The pixel for a [spaced] colour that is [`FINE`] times too large.
fn pixel_of_sum(sum: u64) -> u32 {
    packed(Rgb((sum >> 8) as u8, (sum >> 24) as u8, (sum >> 40) as u8))
}

/// Gives each colour so many pixels. A constant number lets the compiler fill several at once.
fn repeat<const TIMES: usize>(line: &mut [u32], colours: impl Iterator<Item = u32>) {
    for (pixels, colour) in line.as_chunks_mut().0.iter_mut().zip(colours) {
        *pixels = [colour; TIMES];
    }
}

impl<'a> Pixels<'a> {
    pub fn new(pixels: &'a mut Vec<u32>, screen: Screen, background: Rgb) -> Self {
        pixels.clear();
        pixels.resize(screen.width as usize * screen.height as usize, packed(background));
        Self { pixels, screen, clip: 0..screen.height as i32, changes: Vec::new(), sums: Vec::new(), line: Vec::new() }
    }

    /// The pixels of a line that are in sight, with the place of the first.
    fn span(&mut self, xs: Range<i32>, y: i32) -> (usize, &mut [u32]) {
        let width = self.screen.width as usize;
        let from = (xs.start.max(0) as usize).min(width);
        let to = (xs.end.max(0) as usize).clamp(from, width);
        (from, if self.clip.contains(&y) { &mut self.pixels[y as usize * width..][from..to] } else { &mut [] })
    }

    /// Notes at which heights the colour of each column changes.
    fn note_changes(&mut self, lane: &Lane, columns: usize, height: usize) {
        self.changes.clear();
        self.changes.resize((height + 2) * columns, 0);
        let bottom = height as i32 * FINE;
        for (column, parts) in lane.columns().enumerate() {
            let mut above = 0;
            // The half step makes the cast below round to the nearest.
            let mut depth = 0.5;
            for &Part { colour, share } in parts.iter().rev() {
                let top = (depth as i32).min(bottom);
                let change = spaced(colour).wrapping_sub(above);
                // The part covers only the lower end of its first line, so the rest of the change comes a line later.
                let on_next_line = change.wrapping_mul((top % FINE) as u64);
                let on_this_line = change.wrapping_mul(FINE as u64).wrapping_sub(on_next_line);
                let at = (top / FINE) as usize * columns + column;
                self.changes[at] = self.changes[at].wrapping_add(on_this_line);
                self.changes[at + columns] = self.changes[at + columns].wrapping_add(on_next_line);
                above = spaced(colour);
                depth += share * bottom as f32;
            }
        }
    }

    /// Adds up the changes from the top, and fills each line with the sums so far.
    fn fill_lines(&mut self, columns: usize, step: usize, heights: Range<i32>) {
        const HALF: u8 = (FINE / 2) as u8;
        let width = self.screen.width as usize;
        // Starting from a half makes each sum round to the nearest colour.
        self.sums.clear();
        self.sums.resize(columns, spaced(Rgb(HALF, HALF, HALF)));
        self.line.resize(columns * step, 0);
        for (y, changes) in heights.zip(self.changes.chunks_exact(columns)) {
            let colours = self.sums.iter_mut().zip(changes).map(|(sum, &change)| {
                *sum = sum.wrapping_add(change);
                pixel_of_sum(*sum)
            });
            match step {
                1 => repeat::<1>(&mut self.line, colours),
                2 => repeat::<2>(&mut self.line, colours),
                4 => repeat::<4>(&mut self.line, colours),
                _ => {
                    for (pixels, colour) in self.line.chunks_exact_mut(step).zip(colours) {
                        pixels.fill(colour);
                    }
                }
            }
            if self.clip.contains(&y) {
                self.pixels[y as usize * width..][..width].copy_from_slice(&self.line[..width]);
            }
        }
    }
}

impl Surface for Pixels<'_> {
    fn clip(&mut self, heights: Range<i32>) {
        self.clip = heights.start.max(0)..heights.end.min(self.screen.height as i32);
    }

    fn lane(&mut self, lane: &Lane, step: usize, heights: Range<i32>) {
        let columns = (self.screen.width as usize).div_ceil(step);
        if !heights.is_empty() && columns > 0 {
            self.note_changes(lane, columns, heights.len());
            self.fill_lines(columns, step, heights);
        }
    }

    fn fill(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        for y in heights {
            let (_, pixels) = self.span(xs.clone(), y);
            pixels.fill(packed(colour));
        }
    }

    fn hatch(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        let period = (HATCH_PERIOD * self.screen.density).ceil().max(3.0) as usize;
        for y in heights {
            let (from, pixels) = self.span(xs.clone(), y);
            for (pixel, diagonal) in pixels.iter_mut().zip(from + y.max(0) as usize..) {
                if diagonal % period < period / 3 {
                    *pixel = packed(colour);
                }
            }
        }
    }

    fn pointer(&mut self, x: i32, heights: Range<i32>, colour: Rgb) {
        for y in heights.clone() {
            let reach = (heights.end - 1 - y) * 2 / 3;
            self.fill(x - reach..x + reach + 1, y..y + 1, colour);
        }
    }
}
