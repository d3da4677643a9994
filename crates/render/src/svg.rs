//! The rows and shapes as SVG elements: bars stay vectors, and text stays text.

use crate::segment::Point;
use crate::surface::{Lane, Part, Surface};
use quick_xml::Writer;
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};
use rankline_protocol::questions::picture::{Shape, Stroke};
use rankline_trace::Rgb;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::Range;

const FONTS: &str = "Helvetica, Arial, sans-serif";
/// The baseline of a text lies this part of its size below its middle.
const BASELINE: f32 = 0.35;
/// The distance between the stripes of a hatch.
const HATCH_PERIOD: f32 = 3.5;
/// Half of a pointer's width, as a part of its height.
const POINTER_REACH: f32 = 0.6;
/// Shares of a column that differ by less than this look the same.
const SAME_SHARE: f32 = 1e-4;

type Attributes<'a> = [(&'a str, &'a dyn Display)];

/// The part of the plane that a document shows.
pub struct ViewBox {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Debug, Default)]
pub struct Svg {
    /// The elements wait here, because the document's size and patterns are known only after the last.
    body: Vec<Event<'static>>,
    /// What has this colour is not drawn, because the page has it.
    background: Rgb,
    clip: Range<i32>,
    hatches: BTreeSet<Rgb>,
}

fn tag(name: &'static str, attributes: &Attributes<'_>) -> BytesStart<'static> {
    let mut tag = BytesStart::new(name);
    for (key, value) in attributes {
        tag.push_attribute((*key, value.to_string().as_str()));
    }
    tag
}

fn end(name: &'static str) -> Event<'static> {
    Event::End(BytesEnd::new(name))
}

/// XML cannot hold some characters at all, even escaped.
fn xml_text(text: &str) -> Event<'static> {
    let allowed = text.replace(|letter: char| letter.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&letter), " ");
    Event::Text(BytesText::new(&allowed).into_owned())
}

/// Rounds to a hundredth of a pixel, which leaves no needless digits.
fn short(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

/// The data of a path along some points.
fn open_path(points: &[Point]) -> String {
    let coordinates: String = points.iter().map(|&(x, y)| format!("{} {} ", short(x), short(y))).collect();
    format!("M{coordinates}")
}

fn closed_path(corners: &[Point]) -> String {
    open_path(corners) + "z"
}

fn hatch_id(colour: Rgb) -> String {
    colour.to_string().replace('#', "hatch-")
}

fn hatch_pattern(colour: Rgb) -> [Event<'static>; 3] {
    let attributes: &Attributes<'_> = &[
        ("id", &hatch_id(colour)),
        ("width", &HATCH_PERIOD),
        ("height", &HATCH_PERIOD),
        ("patternUnits", &"userSpaceOnUse"),
        ("patternTransform", &"rotate(45)"),
    ];
    let stripe = tag("rect", &[("width", &1), ("height", &HATCH_PERIOD), ("fill", &colour)]);
    [Event::Start(tag("pattern", attributes)), Event::Empty(stripe), end("pattern")]
}

impl Svg {
    pub fn new(background: Rgb) -> Self {
        Self { background, clip: i32::MIN..i32::MAX, ..Self::default() }
    }

    /// Puts what `draw` adds into a group that is scaled by a factor.
    pub fn scaled<T>(&mut self, factor: f32, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.body.push(Event::Start(tag("g", &[("transform", &format_args!("scale({factor})"))])));
        let drawn = draw(self);
        self.body.push(end("g"));
        drawn
    }

    /// Puts an image in the top left corner.
    pub fn image(&mut self, url: &str, width: u32, height: u32) {
        self.add("image", &[("width", &width), ("height", &height), ("href", &url)]);
    }

    pub fn shape(&mut self, shape: &Shape) {
        match *shape {
            Shape::Text { at: (x, y), ref text, size, colour, .. } => {
                let baseline = short(y + size * BASELINE);
                let start = tag("text", &[("x", &short(x)), ("y", &baseline), ("font-size", &size), ("fill", &colour)]);
                self.body.extend([Event::Start(start), xml_text(text), end("text")]);
            }
            Shape::Line { from, to, stroke, has_head } => {
                self.stroke(&open_path(&[from, to]), stroke);
                if has_head {
                    let head = closed_path(&stroke.head(from, to));
                    self.add("path", &[("d", &head), ("fill", &stroke.colour), ("opacity", &stroke.opacity)]);
                }
            }
            Shape::Outline { from, to, stroke } => {
                self.stroke(&closed_path(&[from, (to.0, from.1), to, (from.0, to.1)]), stroke);
            }
        }
    }

    pub fn into_document(self, ViewBox { left, top, width, height }: ViewBox) -> String {
        let root: &Attributes<'_> = &[
            ("xmlns", &"http://www.w3.org/2000/svg"),
            ("width", &width),
            ("height", &height),
            ("viewBox", &format!("{left} {top} {width} {height}")),
            ("font-family", &FONTS),
        ];
        let page: &Attributes<'_> =
            &[("x", &left), ("y", &top), ("width", &width), ("height", &height), ("fill", &self.background)];
        let mut events = vec![Event::Start(tag("svg", root)), Event::Start(tag("defs", &[]))];
        events.extend(self.hatches.into_iter().flat_map(hatch_pattern));
        events.extend([end("defs"), Event::Empty(tag("rect", page))]);
        events.extend(self.body);
        events.push(end("svg"));

        // Each element gets a line of its own.
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 0);
        for event in events {
            writer.write_event(event).expect("memory can be written");
        }
        String::from_utf8(writer.into_inner()).expect("all events are made of text") + "\n"
    }

    fn add(&mut self, name: &'static str, attributes: &Attributes<'_>) {
        self.body.push(Event::Empty(tag(name, attributes)));
    }

    fn stroke(&mut self, path: &str, Stroke { colour, opacity, width, is_dashed }: Stroke) {
        let attributes: &Attributes<'_> =
            &[("d", &path), ("fill", &"none"), ("stroke", &colour), ("stroke-width", &width), ("opacity", &opacity)];
        let mut element = tag("path", attributes);
        if is_dashed {
            let [dash, space] = Stroke::DASHES;
            element.push_attribute(("stroke-dasharray", format!("{dash} {space}").as_str()));
        }
        self.body.push(Event::Empty(element));
    }

    fn rectangle(&mut self, xs: Range<i32>, heights: Range<i32>, fill: &dyn Display) {
        let y = heights.start.max(self.clip.start);
        let height = heights.end.min(self.clip.end) - y;
        if height > 0 {
            self.add("rect", &[("x", &xs.start), ("y", &y), ("width", &xs.len()), ("height", &height), ("fill", fill)]);
        }
    }
}

fn look_alike(one: &[Part], other: &[Part]) -> bool {
    let is_like =
        |(one, other): (&Part, &Part)| one.colour == other.colour && (one.share - other.share).abs() < SAME_SHARE;
    one.len() == other.len() && one.iter().zip(other).all(is_like)
}

impl Surface for Svg {
    fn clip(&mut self, heights: Range<i32>) {
        self.clip = heights;
    }

    /// Each colour gets one path, in which equal neighbouring columns are one rectangle.
    fn lane(&mut self, lane: &Lane, step: usize, heights: Range<i32>) {
        let columns: Vec<&[Part]> = lane.columns().collect();
        let in_sight = |y: f32| short(y.clamp(self.clip.start as f32, self.clip.end as f32));
        let mut paths: BTreeMap<Rgb, String> = BTreeMap::new();
        let mut x = 0;
        for run in columns.chunk_by(|one, other| look_alike(one, other)) {
            let width = run.len() * step;
            let mut y = heights.end as f32;
            for part in run[0] {
                let bottom = in_sight(y);
                y -= part.share * heights.len() as f32;
                let top = in_sight(y);
                if top < bottom && part.colour != self.background {
                    *paths.entry(part.colour).or_default() += &format!("M{x} {top}h{width}V{bottom}H{x}z");
                }
            }
            x += width;
        }
        for (colour, path) in paths {
            self.add("path", &[("fill", &colour), ("d", &path)]);
        }
    }

    fn fill(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        self.rectangle(xs, heights, &colour);
    }

    fn hatch(&mut self, xs: Range<i32>, heights: Range<i32>, colour: Rgb) {
        self.hatches.insert(colour);
        self.rectangle(xs, heights, &format_args!("url(#{})", hatch_id(colour)));
    }

    fn pointer(&mut self, x: i32, heights: Range<i32>, colour: Rgb) {
        if self.clip.contains(&heights.start) {
            let x = x as f32;
            let top = heights.start as f32;
            let reach = heights.len() as f32 * POINTER_REACH;
            let triangle = closed_path(&[(x - reach, top), (x + reach, top), (x, heights.end as f32)]);
            self.add("path", &[("d", &triangle), ("fill", &colour)]);
        }
    }
}
