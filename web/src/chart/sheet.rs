//! A canvas as plotters draws on it: in the screen's own pixels, with the page's colours and room for two axes.

use leptos::prelude::*;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_canvas::CanvasBackend;
use rankline_trace::Rgb;
use web_sys::HtmlCanvasElement;

/// The room around the plot. These and the lengths below are CSS pixels.
pub const MARGINS: Margins = Margins { top: 6.0, right: 12.0, bottom: 17.0, left: 56.0 };
const FONT_SIZE: f64 = 11.0;
const HALF_LETTER_WIDTH: f64 = 0.3 * FONT_SIZE;
const CURVE_WIDTH: f64 = 1.4;
const TICK_LENGTH: f64 = 3.0;
/// From the plot to the middle of a label below it, and to the end of one on its left.
const LABEL_BELOW: f64 = 10.0;
const LABEL_BESIDE: f64 = 5.0;
/// From the canvas's left edge to the middle of the upright title.
const TITLE_INSET: f64 = 16.0;

pub struct Margins {
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
    pub left: f64,
}

/// Across and up the plot, each from 0 to 1.
pub type Point = (f64, f64);
/// Across and down the canvas, in the screen's pixels.
type Pixel = (i32, i32);

/// Where a rectangle leaves a pixel free, so that it stands apart from its neighbours.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    None,
    Right,
    RightAndAbove,
}

pub struct Sheet {
    area: DrawingArea<CanvasBackend, Shift>,
    plot: Cartesian2d<RangedCoordf64, RangedCoordf64>,
    /// The screen's pixels to a CSS pixel.
    density: f64,
    /// The size of the plot, in CSS pixels.
    pub width: f64,
    pub height: f64,
    pub paper: Rgb,
    pub line: Rgb,
    pub faint: Rgb,
    pub ink: Rgb,
    pub accent: Rgb,
}

impl Sheet {
    /// Fits the canvas to its place and clears it. Gives `None` if that leaves no room for a plot.
    pub fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let density = window().device_pixel_ratio();
        let scaled = |length: f64| (length * density).round() as i32;
        let bounds = canvas.get_bounding_client_rect();
        canvas.set_width(scaled(bounds.width()) as u32);
        canvas.set_height(scaled(bounds.height()) as u32);
        let left = scaled(MARGINS.left);
        let right = scaled(bounds.width()) - scaled(MARGINS.right);
        let top = scaled(MARGINS.top);
        let bottom = scaled(bounds.height()) - scaled(MARGINS.bottom);
        if right <= left || bottom <= top {
            return None;
        }
        let style = window().get_computed_style(&canvas).ok()??;
        let colour = |name| style.get_property_value(name).ok().and_then(|css| parse_colour(&css)).unwrap_or_default();
        Some(Self {
            area: CanvasBackend::with_canvas_object(canvas)?.into_drawing_area(),
            plot: Cartesian2d::new(0.0..1.0, 0.0..1.0, (left..right, bottom..top)),
            density,
            width: f64::from(right - left) / density,
            height: f64::from(bottom - top) / density,
            paper: colour("--paper"),
            line: colour("--line"),
            faint: colour("--faint"),
            ink: colour("--ink"),
            accent: colour("--accent"),
        })
    }

    /// Round values from 0 to `end`, at least `gap` pixels apart on an axis of this length.
    pub fn ticks(end: f64, length: f64, gap: f64) -> Vec<f64> {
        RangedCoordf64::from(0.0..end.max(1.0)).key_points(((length / gap) as usize + 1).max(2))
    }

    /// The room, in CSS pixels, that a label of so many digits needs on the axis below the plot.
    pub fn room_for_digits(digits: usize) -> f64 {
        8.0 + 7.0 * digits as f64
    }

    /// Fills a rectangle, which is at least a pixel wide and high.
    pub fn rectangle(&self, bottom_left: Point, top_right: Point, gap: Gap, colour: Rgb) {
        let (left, bottom) = self.pixel(bottom_left);
        let (right, top) = self.pixel(top_right);
        let right = right - i32::from(gap != Gap::None);
        let top = top + i32::from(gap == Gap::RightAndAbove);
        let corners = [(left, top.min(bottom - 1)), (right.max(left + 1), bottom)];
        self.area.draw(&Rectangle::new(corners, paint(colour).filled())).unwrap_or_default();
    }

    /// Draws a level or upright line, one pixel wide.
    pub fn rule(&self, from: Point, to: Point, colour: Rgb) {
        self.rectangle(from, to, Gap::None, colour);
    }

    pub fn polygon(&self, points: &[Point], colour: Rgb) {
        self.area.draw(&Polygon::new(self.pixels(points), paint(colour))).unwrap_or_default();
    }

    pub fn curve(&self, points: &[Point], colour: Rgb) {
        let stroke = paint(colour).stroke_width(self.scaled(CURVE_WIDTH) as u32);
        self.area.draw(&PathElement::new(self.pixels(points), stroke)).unwrap_or_default();
    }

    /// Writes a label below the plot. One that would pass the right edge is moved in.
    pub fn label_across(&self, at: f64, text: &str) {
        let (x, y) = self.pixel((at, 0.0));
        let reach = text.chars().count() as f64 * HALF_LETTER_WIDTH;
        let excess = (reach - (1.0 - at) * self.width - MARGINS.right).max(0.0);
        self.text(text, (x - self.scaled(excess), y + self.scaled(LABEL_BELOW)), HPos::Center, FontTransform::None);
    }

    pub fn tick_across(&self, at: f64) {
        self.rule((at, -TICK_LENGTH / self.height), (at, 0.0), self.faint);
    }

    /// Writes a label on the left of the plot.
    pub fn label_up(&self, at: f64, text: &str) {
        let (x, y) = self.pixel((0.0, at));
        self.text(text, (x - self.scaled(LABEL_BESIDE), y), HPos::Right, FontTransform::None);
    }

    /// Writes a title along the left edge.
    pub fn title_up(&self, text: &str) {
        let (_, middle) = self.pixel((0.0, 0.5));
        self.text(text, (self.scaled(TITLE_INSET), middle), HPos::Center, FontTransform::Rotate270);
    }

    fn text(&self, text: &str, at: Pixel, anchor: HPos, turn: FontTransform) {
        let font = FontDesc::new("system-ui, sans-serif".into(), FONT_SIZE * self.density, FontStyle::Normal);
        let style = font.transform(turn).color(&paint(self.faint)).pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(text, &style, at).unwrap_or_default();
    }

    fn scaled(&self, length: f64) -> i32 {
        (length * self.density).round() as i32
    }

    /// The nearest pixel. By itself, plotters would round down.
    fn pixel(&self, (across, up): Point) -> Pixel {
        let half = 0.49 / self.density;
        self.plot.translate(&(across + half / self.width, up + half / self.height))
    }

    /// A level stretch keeps only its ends, since each point is a call into the browser.
    fn pixels(&self, points: &[Point]) -> Vec<Pixel> {
        let mut pixels: Vec<Pixel> = Vec::new();
        for pixel in points.iter().map(|&point| self.pixel(point)) {
            match pixels.as_mut_slice() {
                [.., before, last] if before.1 == pixel.1 && last.1 == pixel.1 => *last = pixel,
                _ => pixels.push(pixel),
            }
        }
        pixels
    }
}

fn paint(Rgb(red, green, blue): Rgb) -> RGBColor {
    RGBColor(red, green, blue)
}

/// Reads `#rgb` or `#rrggbb`.
pub fn parse_colour(css: &str) -> Option<Rgb> {
    let digits = css.trim().strip_prefix('#')?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    let doubled = |shift: u32| (value >> shift & 0xf) as u8 * 0x11;
    Some(if digits.len() == 3 { Rgb(doubled(8), doubled(4), doubled(0)) } else { Rgb::hex(value) })
}
