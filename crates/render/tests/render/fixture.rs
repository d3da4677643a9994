//! Made traces, and pictures of them that can be measured. Procedures get pure colours, so that the red, green
//! and blue of some pixels are the shares of waiting, solving and the rest.

use rankline_protocol::questions::picture::{Hit, Pick, Picture, PointQuestion, RowHeading, Screen, Shape, Viewport};
use rankline_protocol::{Grouping, Presentation};
use rankline_render::{Overlays, Painter, Waiting};
use rankline_trace::{Builder, Message, Nanos, Note, Rgb, TimeRange, Trace, TrackKey};
use std::ops::Range;

pub const RED: Rgb = Rgb(255, 0, 0);
pub const GREEN: Rgb = Rgb(0, 255, 0);
pub const BLUE: Rgb = Rgb(0, 0, 255);
pub const WHITE: Rgb = Rgb(255, 255, 255);
pub const PROCEDURES: [(&str, Rgb); 3] = [("MPI_Recv", RED), ("solve", GREEN), ("main", BLUE)];

pub const fn rank(process: u32) -> TrackKey {
    TrackKey::new(process, 0)
}

pub fn call(builder: &mut Builder, track: TrackKey, name: &str, times: Range<Nanos>) {
    let track = builder.track(track);
    let procedure = builder.procedure(name, "");
    builder.interval(track, procedure, TimeRange::new(times.start, times.end), Note::default());
}

pub fn message(builder: &mut Builder, (from, sent): (u32, Nanos), (to, received): (u32, Nanos)) {
    let from = builder.track(rank(from));
    let to = builder.track(rank(to));
    let tag = Some(7);
    let bytes = Some(2048);
    builder.message(Message { from, to, sent, received, tag, bytes, posted: None, send_completed: None });
}

/// On each rank `main` lasts 1,000 ns. It calls `solve` from 200 to 600, and that `MPI_Recv` from 400 to 500.
pub fn nested(ranks: u32) -> Builder {
    let mut builder = Builder::new();
    for process in 0..ranks {
        for (name, times) in [("main", 0..1000), ("solve", 200..600), ("MPI_Recv", 400..500)] {
            call(&mut builder, rank(process), name, times);
        }
    }
    builder
}

pub struct Fixture {
    pub trace: Trace,
    pub viewport: Viewport,
    presentation: Presentation,
    painter: Painter,
}

pub struct Shot {
    pub picture: Picture,
    pixels: Vec<u32>,
}

impl Fixture {
    /// With a screen of 1,000 by 400 pixels, and no bands.
    pub fn new(builder: Builder) -> Self {
        let mut presentation = Presentation::default();
        presentation.colouring.chosen = PROCEDURES.map(|(name, colour)| (name.into(), colour)).into();
        let trace = builder.finish().unwrap();
        let screen = Screen { width: 1000, height: 400, density: 1.0, is_dark: false };
        let mut viewport = Viewport::new(trace.range(), screen);
        viewport.settings.grouping = Grouping::None;
        Self { viewport, trace, presentation, painter: Painter::default() }
    }

    pub fn closed(builder: Builder) -> Self {
        let mut fixture = Self::new(builder);
        fixture.viewport.settings.set_all_open(false);
        fixture
    }

    pub fn paint(&mut self) -> Shot {
        self.paint_with(None)
    }

    pub fn paint_with(&mut self, waiting: Option<Waiting<'_>>) -> Shot {
        let mut pixels = Vec::new();
        Shot {
            picture: self.painter.paint(
                &self.trace,
                &self.presentation,
                &self.viewport,
                Overlays { waiting, path: &[] },
                &mut pixels,
            ),
            pixels,
        }
    }

    pub fn point(&mut self, at: (f32, f32), pick: Pick) -> Option<Hit> {
        let question = PointQuestion { viewport: self.viewport.clone(), at, pick };
        self.painter.hit(&self.trace, &self.presentation, &question)
    }

    pub fn figure(&mut self) -> String {
        self.painter.figure(&self.trace, &self.presentation, &self.viewport, Default::default())
    }
}

impl Shot {
    pub fn at(&self, x: usize, y: usize) -> Rgb {
        let [red, green, blue, _] = self.pixels[y * self.picture.screen.width as usize + x].to_ne_bytes();
        Rgb(red, green, blue)
    }

    /// The mean red, green and blue, from 0 to 1, leaving out the white between rows.
    pub fn shares(&self, xs: Range<usize>, ys: Range<usize>) -> [f64; 3] {
        let all = ys.flat_map(|y| xs.clone().map(move |x| self.at(x, y)));
        let inked: Vec<Rgb> = all.filter(|&colour| colour != WHITE).collect();
        let mean = |part: usize| inked.iter().map(|it| f64::from([it.0, it.1, it.2][part]) / 255.0).sum::<f64>();
        [0, 1, 2].map(|part| mean(part) / inked.len() as f64)
    }

    pub fn row(&self, name: &str) -> &RowHeading {
        self.picture.rows.iter().find(|row| row.name == name).unwrap_or_else(|| panic!("no row is named {name}"))
    }

    /// The device pixels of a row, from top to bottom.
    pub fn heights(&self, row: &RowHeading) -> Range<usize> {
        let [top, bottom] = [row.top, row.top + row.height].map(|y| (y * self.picture.screen.density).round() as usize);
        top..bottom
    }

    pub fn names(&self) -> Vec<&str> {
        self.picture.rows.iter().map(|row| row.name.as_str()).collect()
    }

    /// Of the ruler, or else of the tracks.
    pub fn texts(&self, of_ruler: bool) -> Vec<(&str, f32)> {
        let texts = self.picture.shapes.iter().filter_map(|shape| match shape {
            Shape::Text { text, at, .. } if (at.1 < 0.0) == of_ruler => Some((text.as_str(), at.0)),
            _ => None,
        });
        texts.collect()
    }
}

#[track_caller]
pub fn assert_near(found: [f64; 3], expected: [f64; 3], tolerance: f64) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_near, "found {found:?}, expected {expected:?}");
}
