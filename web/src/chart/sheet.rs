//! A canvas as plotters draws on it: in the screen's own pixels, with the page's colours and room for two axes.

use leptos::prelude::*;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_canvas::CanvasBackend;
use rankline_trace::Rgb;
use web_sys::HtmlCanvasElement;

/// Above, right of, below and left of the plot, in CSS pixels.
pub const MARGINS: [f64; 4] = [6.0, 12.0, 17.0, 56.0];
const FONT_SIZE: f64 = 11.0;

/// Across and up the plot, each from 0 to 1.
pub type Point = (f64, f64);

pub struct Sheet {
    area: DrawingArea<CanvasBackend, Shift>,
    plot: Cartesian2d<RangedCoordf64, RangedCoordf64>,
    density: f64,
    /// Of the plot, in CSS pixels.
    pub size: (f64, f64),
    pub paper: Rgb,
    pub line: Rgb,
    pub faint: Rgb,
    pub accent: Rgb,
}

impl Sheet {
    /// Fits the canvas to its place and clears it; `None` if that leaves no room.
    pub fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let (bounds, density) = (canvas.get_bounding_client_rect(), window().device_pixel_ratio());
        let [width, height] = [bounds.width(), bounds.height()].map(|length| (length * density).round() as i32);
        canvas.set_width(width as u32);
        canvas.set_height(height as u32);
        let [top, right, bottom, left] = MARGINS.map(|margin| (margin * density).round() as i32);
        let (across, up) = (left..width - right, height - bottom..top);
        let size = (f64::from(across.end - across.start) / density, f64::from(up.start - up.end) / density);
        let style = window().get_computed_style(&canvas).ok()??;
        let [paper, line, faint, accent] = ["--paper", "--line", "--faint", "--accent"]
            .map(|name| style.get_property_value(name).ok().and_then(|css| parse_colour(&css)).unwrap_or_default());
        let area = CanvasBackend::with_canvas_object(canvas)?.into_drawing_area();
        let plot = Cartesian2d::new(0.0..1.0, 0.0..1.0, (across, up));
        (size.0 > 0.0 && size.1 > 0.0).then_some(Self { area, plot, density, size, paper, line, faint, accent })
    }

    /// Round values from 0 to `end`, at least `gap` pixels apart on an axis of this length.
    pub fn ticks(end: f64, length: f64, gap: f64) -> Vec<f64> {
        RangedCoordf64::from(0.0..end.max(1.0)).key_points(((length / gap) as usize + 1).max(2))
    }

    /// At least a pixel each way, less `gap` pixels on the right and above.
    pub fn rectangle(&self, bottom_left: Point, top_right: Point, gap: (i32, i32), colour: Rgb) {
        let ((left, bottom), (right, top)) = (self.pixel(bottom_left), self.pixel(top_right));
        let corners = [(left, (top + gap.1).min(bottom - 1)), ((right - gap.0).max(left + 1), bottom)];
        self.area.draw(&Rectangle::new(corners, paint(colour).filled())).unwrap_or_default();
    }

    pub fn polygon(&self, points: &[Point], colour: Rgb) {
        self.area.draw(&Polygon::new(self.pixels(points), paint(colour))).unwrap_or_default();
    }

    pub fn curve(&self, points: &[Point], colour: Rgb) {
        let stroke = paint(colour).stroke_width((1.4 * self.density).round() as u32);
        self.area.draw(&PathElement::new(self.pixels(points), stroke)).unwrap_or_default();
    }

    /// A label below the plot. One near an end is moved in.
    pub fn label_across(&self, at: f64, text: &str) {
        let (x, y) = self.pixel((at, 0.0));
        let reach = text.chars().count() as f64 * FONT_SIZE * 0.3;
        let excess = (reach - (1.0 - at) * self.size.0 - MARGINS[1]).max(0.0);
        self.text(text, (x - self.scaled(excess), y + self.scaled(10.0)), HPos::Center, FontTransform::None);
    }

    pub fn tick_across(&self, at: f64) {
        self.rectangle((at, -3.0 / self.size.1), (at, 0.0), (0, 0), self.faint);
    }

    pub fn label_up(&self, at: f64, text: &str) {
        let (x, y) = self.pixel((0.0, at));
        self.text(text, (x - self.scaled(5.0), y), HPos::Right, FontTransform::None);
    }

    /// Along the left edge.
    pub fn title_up(&self, text: &str) {
        self.text(text, (self.scaled(16.0), self.pixel((0.0, 0.5)).1), HPos::Center, FontTransform::Rotate270);
    }

    fn text(&self, text: &str, at: (i32, i32), anchor: HPos, turn: FontTransform) {
        let font = FontDesc::new("system-ui, sans-serif".into(), FONT_SIZE * self.density, FontStyle::Normal);
        let style = font.transform(turn).color(&paint(self.faint)).pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(text, &style, at).unwrap_or_default();
    }

    fn scaled(&self, length: f64) -> i32 {
        (length * self.density).round() as i32
    }

    /// The nearest; plotters by itself rounds down.
    fn pixel(&self, (across, up): Point) -> (i32, i32) {
        let half = 0.49 / self.density;
        self.plot.translate(&(across + half / self.size.0, up + half / self.size.1))
    }

    /// A level stretch keeps only its ends, since each point is a call into the browser.
    fn pixels(&self, points: &[Point]) -> Vec<(i32, i32)> {
        let mut pixels: Vec<(i32, i32)> = Vec::new();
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

/// `#rgb` or `#rrggbb`.
pub fn parse_colour(css: &str) -> Option<Rgb> {
    let digits = css.trim().strip_prefix('#')?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    let doubled = |shift: u32| (value >> shift & 0xf) as u8 * 0x11;
    Some(if digits.len() == 3 { Rgb(doubled(8), doubled(4), doubled(0)) } else { Rgb::hex(value) })
}
