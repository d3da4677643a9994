//! The timeline as SVG or PNG.

use crate::failure::Failure;
use crate::opened::Opened;
use crate::terminal;
use clap::{Args, value_parser};
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::questions::picture::{FigureQuestion, Screen, Viewport};
use rankline_protocol::questions::waits::FindWaitsQuestion;
use rankline_trace::TimeRange;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Family, Query};
use resvg::usvg::{Options, Tree};
use std::io;

/// The steps of the SVG's grid, and the pixels of the PNG, to a CSS pixel.
const DENSITY: u32 = 2;
/// Fonts that are tried in turn where the system has none of those that the figure names.
const SANS_SERIF: [&str; 4] = ["Liberation Sans", "DejaVu Sans", "Noto Sans", "Cantarell"];

#[derive(Args)]
pub struct Timeline {
    /// For a picture, the width of the tracks
    #[arg(long, value_name = "PIXELS", default_value_t = 1200, value_parser = value_parser!(u32).range(100..=4000))]
    width: u32,
    /// For a picture, the most height that the tracks take
    #[arg(long, value_name = "PIXELS", default_value_t = 600, value_parser = value_parser!(u32).range(40..=4000))]
    height: u32,
    /// For a picture, draw the waiting over the calls
    #[arg(long)]
    waits: bool,
}

impl Timeline {
    pub fn svg(&self, trace: &Opened, range: TimeRange) -> Result<String, Failure> {
        let range = TimeRange::new(0, trace.ask(OutlineQuestion)?.span).clip(range);
        let screen = Screen {
            width: self.width * DENSITY,
            height: self.height * DENSITY,
            density: DENSITY as f32,
            is_dark: false,
        };
        let mut viewport = Viewport::new(range, screen);
        if self.waits {
            trace.ask(FindWaitsQuestion)?;
            viewport.settings.shows_waits = true;
        }
        trace.ask(FigureQuestion(viewport))
    }
}

pub fn as_png(svg: &str) -> io::Result<Vec<u8>> {
    let mut options = Options::default();
    load_fonts(options.fontdb_mut());
    let tree = Tree::from_str(svg, &options).map_err(io::Error::other)?;
    let size = tree.size().to_int_size();
    let mut pixels = Pixmap::new(size.width() * DENSITY, size.height() * DENSITY).ok_or(io::ErrorKind::InvalidInput)?;
    resvg::render(&tree, Transform::from_scale(DENSITY as f32, DENSITY as f32), &mut pixels.as_mut());
    pixels.encode_png().map_err(io::Error::other)
}

fn load_fonts(fonts: &mut Database) {
    fonts.load_system_fonts();
    let is_there = |name: &&str| fonts.query(&Query { families: &[Family::Name(name)], ..Query::default() }).is_some();
    let any = || fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
    match SANS_SERIF.into_iter().find(is_there).map(String::from).or_else(any) {
        Some(family) => fonts.set_sans_serif_family(family),
        None => terminal::report("warning: this machine has no fonts, so the PNG has no text; --format svg needs none"),
    }
}
