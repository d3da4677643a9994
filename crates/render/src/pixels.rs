//! The screen's pixels. A pixel that several parts of a column share is their mixture, so no share is lost.
//!
//! Each part notes only how it changes the colour, on the two lines that its top edge falls between. Adding up the
//! changes from the top then fills whole lines at a time, without a branch that noisy data could mislead.

use crate::surface::{Lane, Surface};
use rankline_protocol::questions::picture::Screen;
use rankline_trace::Rgb;
use std::ops::Range;

/// The steps into which the height of a pixel is divided.
const FINE: i32 = 256;

#[derive(Debug)]
pub struct Pixels<'a> {
    pixels: &'a mut [u32],
    screen: Screen,
    clip: Range<i32>,
    /// By line of a lane and column, how the colour differs from that above.
    changes: Vec<u64>,
    sums: Vec<u64>,
    line: Vec<u32>,
}

fn packed(Rgb(red, green, blue): Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, u8::MAX])
}

/// Red, green and blue 16 bits apart, so that one sum or product works on all three.
fn spaced(Rgb(red, green, blue): Rgb) -> u64 {
    u64::from(red) | u64::from(green) << 16 | u64::from(blue) << 32
}

fn repeat<const TIMES: usize>(line: &mut [u32], colours: impl Iterator<Item = u32>) {
    line.as_chunks_mut().0.iter_mut().zip(colours).for_each(|(pixels, colour)| *pixels = [colour; TIMES]);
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
        self.changes.resize((height + 2) * columns, 0);
        let bottom = height as i32 * FINE;
        for (column, parts) in lane.columns().enumerate() {
            let (mut above, mut depth) = (0, 0.5);
            for &(colour, share) in parts.iter().rev() {
                let (top, change) = ((depth as i32).min(bottom), spaced(colour).wrapping_sub(above));
                let (at, late) = ((top / FINE) as usize * columns + column, change.wrapping_mul((top % FINE) as u64));
                self.changes[at] = self.changes[at].wrapping_add(change.wrapping_mul(FINE as u64)).wrapping_sub(late);
                self.changes[at + columns] = self.changes[at + columns].wrapping_add(late);
                (above, depth) = (spaced(colour), depth + share * bottom as f32);
            }
        }
        self.sums.clear();
        self.sums.resize(columns, spaced(Rgb(128, 128, 128)));
        self.line.resize(columns * step, 0);
        for (y, changes) in heights.zip(self.changes.chunks_exact(columns)) {
            let colours = self.sums.iter_mut().zip(changes).map(|(sum, &change)| {
                *sum = sum.wrapping_add(change);
                (*sum >> 8 & 0xff | *sum >> 16 & 0xff00 | *sum >> 24 & 0xff_0000) as u32 | 0xff00_0000
            });
            match step {
                1 => repeat::<1>(&mut self.line, colours),
                2 => repeat::<2>(&mut self.line, colours),
                4 => repeat::<4>(&mut self.line, colours),
                _ => self.line.chunks_exact_mut(step).zip(colours).for_each(|(pixels, colour)| pixels.fill(colour)),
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
