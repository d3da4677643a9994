//! From a trace and a viewport to pixels, labels and arrows; what lies under a point; and the same as a figure.
//!
//! A picture costs by its pixels. Each row sums the time of its calls into [columns](shares), which become a
//! [lane](surface::Lane) of stacked colours on a [surface](surface::Surface): the screen's pixels, or an SVG document.

mod arrows;
mod axis;
mod calls;
mod counters;
mod figure;
mod headings;
mod hit;
mod layout;
mod marks;
mod names;
mod order;
mod palette;
mod pixels;
mod ruler;
mod scene;
mod shares;
mod surface;
mod svg;
mod text;
mod theme;

pub use order::costliest;

use palette::{Palette, Recipe};
use rankline_protocol::Presentation;
use rankline_protocol::questions::picture::{Hit, Picture, PointQuestion, Viewport};
use rankline_trace::{Nanos, TimeRange, Trace, TrackId};
use scene::Scene;

/// Visits the stretches of a track that touch a range, each with the time spent waiting in it.
/// Stretches that together are shorter than the given grain may come as one.
pub type Waiting<'a> = &'a dyn Fn(TrackId, TimeRange, Nanos, &mut dyn FnMut(TimeRange, Nanos));

/// Draws one trace. It keeps what does not change while the user zooms and pans.
#[derive(Debug, Default)]
pub struct Painter {
    presentation: Presentation,
    palette: Option<(Recipe, Palette)>,
    /// A procedure, and each track's time in it.
    times: Option<(String, Vec<Nanos>)>,
}

impl Painter {
    /// Fills `pixels` line by line; the bytes of each, least first, are red, green, blue and alpha.
    pub fn paint(
        &mut self,
        trace: &Trace,
        presentation: &Presentation,
        viewport: &Viewport,
        waiting: Option<Waiting<'_>>,
        pixels: &mut Vec<u32>,
    ) -> Picture {
        let scene = self.scene(trace, presentation, viewport);
        scene.draw(waiting, &mut pixels::Pixels::new(pixels, viewport.screen, scene.theme.background))
    }

    pub fn hit(&mut self, trace: &Trace, presentation: &Presentation, point: &PointQuestion) -> Option<Hit> {
        self.scene(trace, presentation, &point.viewport).hit(point.at, point.pick)
    }

    /// The picture as an SVG document, with the names of the rows and a legend.
    pub fn figure(
        &mut self,
        trace: &Trace,
        presentation: &Presentation,
        viewport: &Viewport,
        waiting: Option<Waiting<'_>>,
    ) -> String {
        self.scene(trace, presentation, viewport).figure(waiting)
    }

    fn scene<'a>(&'a mut self, trace: &'a Trace, presentation: &Presentation, viewport: &'a Viewport) -> Scene<'a> {
        if self.presentation != *presentation {
            *self = Self { presentation: presentation.clone(), ..Self::default() };
        }
        let recipe = Recipe::new(viewport);
        self.palette.take_if(|(made_from, _)| *made_from != recipe);
        let (_, palette) =
            self.palette.get_or_insert_with(|| (recipe.clone(), Palette::new(trace, &presentation.colouring, &recipe)));

        let sorted_by = viewport.settings.sorted_by.as_ref();
        self.times.take_if(|(name, _)| Some(&*name) != sorted_by);
        let times =
            sorted_by.map(|name| &*self.times.get_or_insert_with(|| (name.clone(), order::times_in(trace, name))).1);
        Scene::new(trace, viewport, palette, order::shown_tracks(trace, viewport, times))
    }
}
