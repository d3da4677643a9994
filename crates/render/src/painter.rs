//! The crate's entry: pictures, points and figures of one trace.

use crate::drawing::Overlays;
use crate::order;
use crate::palette::{Palette, PaletteKey};
use crate::pixels::Pixels;
use crate::scene::Scene;
use rankline_protocol::Presentation;
use rankline_protocol::questions::picture::{CompactFigureQuestion, Hit, Picture, PointQuestion, Viewport};
use rankline_trace::{Nanos, Trace};

/// Draws one trace. It keeps what does not change while the user zooms and pans.
#[derive(Debug, Default)]
pub struct Painter {
    presentation: Presentation,
    palette: Option<(PaletteKey, Palette)>,
    /// The procedure by which tracks are sorted, and each track's time in it.
    times: Option<(String, Vec<Nanos>)>,
}

impl Painter {
    /// Fills `pixels` line by line. The bytes of each in memory are red, green, blue and alpha.
    pub fn paint(
        &mut self,
        trace: &Trace,
        presentation: &Presentation,
        viewport: &Viewport,
        overlays: Overlays<'_>,
        pixels: &mut Vec<u32>,
    ) -> Picture {
        let scene = self.scene(trace, presentation, viewport);
        scene.draw(overlays, &mut Pixels::new(pixels, viewport.screen, scene.theme.background))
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
        overlays: Overlays<'_>,
    ) -> String {
        self.scene(trace, presentation, viewport).figure(overlays)
    }

    /// The figure, with its bars as an image if as vectors they would make it too large.
    pub fn compact_figure(
        &mut self,
        trace: &Trace,
        presentation: &Presentation,
        question: &CompactFigureQuestion,
        overlays: Overlays<'_>,
    ) -> String {
        let scene = self.scene(trace, presentation, &question.viewport);
        let vectors = scene.figure(overlays);
        if vectors.len() <= question.most_bytes { vectors } else { scene.figure_with_image(overlays) }
    }

    fn scene<'a>(&'a mut self, trace: &'a Trace, presentation: &Presentation, viewport: &'a Viewport) -> Scene<'a> {
        if self.presentation != *presentation {
            *self = Self { presentation: presentation.clone(), ..Self::default() };
        }
        let key = PaletteKey::new(viewport);
        self.palette.take_if(|(made_from, _)| *made_from != key);
        let (_, palette) =
            self.palette.get_or_insert_with(|| (key.clone(), Palette::new(trace, &presentation.colouring, &key)));

        let sorted_by = viewport.settings.sorted_by.as_ref();
        self.times.take_if(|(name, _)| Some(&*name) != sorted_by);
        if let Some(name) = sorted_by {
            self.times.get_or_insert_with(|| (name.clone(), order::times_in(trace, name)));
        }
        let times = self.times.as_ref().map(|(_, times)| times.as_slice());
        Scene::new(trace, viewport, palette, order::shown_tracks(trace, viewport, times))
    }
}
