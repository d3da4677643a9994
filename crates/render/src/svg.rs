//! The rows and shapes as SVG elements: bars stay vectors, and text stays text.

use crate::surface::{Lane, Part, Surface};
use rankline_protocol::questions::picture::{Shape, Stroke};
use rankline_trace::Rgb;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Svg {
    pub elements: String,
    /// Not drawn, because the page is of this colour.
    background: Rgb,
    clip: Range<i32>,
    hatches: BTreeSet<Rgb>,
}

/// Text as XML may hold it.
fn escaped(text: &str) -> String {
    let allowed = text.replace(|letter: char| letter.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&letter), " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// To a hundredth of a pixel, with no needless digits.
fn short(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

fn stroked(Stroke { colour, opacity, width, is_dashed }: Stroke) -> String {
    let [dash, space] = Stroke::DASHES;
    let dashes = if is_dashed { format!(r#" stroke-dasharray="{dash} {space}""#) } else { String::new() };
    format!(r#"fill="none" stroke="{colour}" stroke-width="{width}" opacity="{opacity}"{dashes}"#)
}

impl Svg {
    pub fn new(background: Rgb) -> Self {
        Self { background, clip: i32::MIN..i32::MAX, ..Self::default() }
    }

    pub fn add(&mut self, element: &str) {
        self.elements.extend([element, "\n"]);
    }

    pub fn shape(&mut self, shape: &Shape) {
        match *shape {
            Shape::Text { at: (x, y), ref text, size, colour, .. } => {
                let (x, y, text) = (short(x), short(y + size * 0.35), escaped(text));
                self.add(&format!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{text}</text>"#));
            }
            Shape::Line { from, to, stroke, has_head } => {
                self.add(&format!(r#"<path d="M{}" {}/>"#, points(&[from, to]), stroked(stroke)));
                if has_head {
                    let (head, Stroke { colour, opacity, .. }) = (points(&stroke.head(from, to)), stroke);
                    self.add(&format!(r#"<path d="M{head}z" fill="{colour}" opacity="{opacity}"/>"#));
                }
            }
            Shape::Outline { from, to, stroke } => {
                let corners = points(&[from, (to.0, from.1), to, (from.0, to.1)]);
                self.add(&format!(r#"<path d="M{corners}z" {}/>"#, stroked(stroke)));
            }
        }
    }

    /// The patterns that the elements refer to.
    pub fn definitions(&self) -> String {
        let pattern = |colour: &Rgb| {
            let (id, tile) = (hatch_id(*colour), r#"width="3.5" height="3.5" patternUnits="userSpaceOnUse""#);
            let stripe = format!(r#"<rect width="1" height="3.5" fill="{colour}"/>"#);
            format!(r#"<pattern id="{id}" {tile} patternTransform="rotate(45)">{stripe}</pattern>"#)
        };
        self.hatches.iter().map(pattern).collect()
    }

    fn rectangle(&mut self, xs: Range<i32>, heights: Range<i32>, fill: &str) {
        let (x, width, y) = (xs.start, xs.len(), heights.start.max(self.clip.start));
        let height = heights.end.min(self.clip.end) - y;
        if height > 0 {
            self.add(&format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#));
        }
    }
}

fn hatch_id(colour: Rgb) -> String {
    colour.to_string().replace('#', "hatch-")
}

fn points(points: &[(f32, f32)]) -> String {
    points.iter().map(|&(x, y)| format!("{} {} ", short(x), short(y))).collect()
}

impl Surface for Svg {
    fn clip(&mut self, heights: Range<i32>) {
        self.clip = heights;
    }

    /// One path to a colour, in which equal neighbouring columns are one rectangle.
    fn lane(&mut self, lane: &Lane, step: usize, heights: Range<i32>) {
        let columns: Vec<&[Part]> = lane.columns().collect();
        let is_like = |one: &Part, other: &Part| one.0 == other.0 && (one.1 - other.1).abs() < 1e-4;
        let are_like = |one: &&[Part], other: &&[Part]| {
            one.len() == other.len() && one.iter().zip(*other).all(|(one, other)| is_like(one, other))
        };
        let seen = |y: f32| short(y.clamp(self.clip.start as f32, self.clip.end as f32));
        let (mut outlines, mut x) = (BTreeMap::<Rgb, String>::new(), 0);
        for run in columns.chunk_by(are_like) {
            let (width, mut y) = (run.len() * step, heights.end as f32);
            for &(colour, share) in run[0] {
                let (bottom, top) = (seen(y), seen(y - share * heights.len() as f32));
                y -= share * heights.len() as f32;
                if top < bottom && colour != self.background {
                    *outlines.entry(colour).or_default() += &format!("M{x} {top}h{width}V{bottom}H{x}z");
                }
            }
            x += width;
        }
        outlines.iter().for_each(|(colour, outline)| self.add(&format!(r#"<path fill="{colour}" d="{outline}"/>"#)));
    }

    fn fill(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        self.rectangle(xs, heights, &colour.to_string());
    }

    fn hatch(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        self.hatches.insert(colour);
        self.rectangle(xs, heights, &format!("url(#{})", hatch_id(colour)));
    }

    fn pointer(&mut self, x: i32, heights: Range<i32>, colour: Rgb) {
        let (x, top, bottom, reach) = (x as f32, heights.start as f32, heights.end as f32, heights.len() as f32 * 0.6);
        if self.clip.contains(&heights.start) {
            let corners = points(&[(x - reach, top), (x + reach, top), (x, bottom)]);
            self.add(&format!(r#"<path d="M{corners}z" fill="{colour}"/>"#));
        }
    }
}
