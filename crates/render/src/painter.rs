//! The crate's entry: pictures, points and figures of one trace.

use crate::drawing::Overlays;
use crate::layout::Layout;
use crate::order::Order;
use crate::palette::{Palette, PaletteKey};
use crate::pixels::Pixels;
use crate::row_sums::RowSums;
use crate::scene::Scene;
use crate::{behaviour, sorting};
use rankline_protocol::questions::picture::{CompactFigureQuestion, Hit, Picture, PointQuestion, Viewport};
use rankline_protocol::{Grouping, Presentation, TrackFigure};
use rankline_trace::{Trace, TrackId};

/// Bands are the first view if each track would get fewer CSS pixels than this.
const THINNEST_READABLE_ROW: f32 = 3.0;

/// Draws one trace. It keeps what does not change while the user zooms and pans.
#[derive(Debug, Default)]
pub struct Painter {
    presentation: Presentation,
    palette: Option<(PaletteKey, Palette)>,
    sorting: Option<Sorting>,
    /// For each track, the first that behaves like it.
    first_alike: Option<Vec<TrackId>>,
    sums: RowSums,
}

/// What the tracks are sorted by, and each track's figure.
#[derive(Debug)]
struct Sorting {
    figure: TrackFigure,
    procedure: Option<String>,
    figures: Vec<i64>,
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
        self.keep_to(presentation);
        let mut sums = std::mem::take(&mut self.sums);
        let scene = self.scene(trace, presentation, viewport);
        let mut surface = Pixels::new(pixels, viewport.screen, scene.theme.background);
        let picture = scene.draw(overlays, Some(&mut sums), &mut surface);
        self.sums = sums;
        picture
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

    /// Forgets all that was worked out for another presentation.
    fn keep_to(&mut self, presentation: &Presentation) {
        if self.presentation != *presentation {
            *self = Self { presentation: presentation.clone(), ..Self::default() };
        }
    }

    fn scene<'a>(&'a mut self, trace: &'a Trace, presentation: &Presentation, viewport: &'a Viewport) -> Scene<'a> {
        self.keep_to(presentation);
        let key = PaletteKey::new(viewport);
        self.palette.take_if(|(made_from, _)| *made_from != key);
        let kept = self.palette.take();
        let (key, palette) = kept.unwrap_or_else(|| (key.clone(), Palette::new(trace, &presentation.colouring, &key)));

        let mut layout = Layout::new(trace, viewport, self.order(trace, viewport, false), palette.deepest);
        if !layout.shows_featured_well(trace, viewport) {
            layout = Layout::new(trace, viewport, self.order(trace, viewport, true), palette.deepest);
        }
        let (_, palette) = self.palette.insert((key, palette));
        Scene::new(trace, viewport, palette, layout)
    }

    fn order(&mut self, trace: &Trace, viewport: &Viewport, lifts_featured: bool) -> Order {
        let settings = &viewport.settings;
        self.sorting.take_if(|kept| kept.figure != settings.sort_figure || kept.procedure != settings.sorted_by);
        if settings.is_sorted() && self.sorting.is_none() {
            let figures = sorting::figures(trace, settings.sort_figure, settings.sorted_by.as_deref());
            self.sorting =
                Some(Sorting { figure: settings.sort_figure, procedure: settings.sorted_by.clone(), figures });
        }
        let mut order = Order::new(trace, viewport, self.sorting.as_ref().map(|kept| kept.figures.as_slice()));
        if lifts_featured {
            order.lift_featured(trace, viewport);
        }

        let (_, room) = viewport.screen.size();
        let are_too_thin = order.tracks.len() as f32 * THINNEST_READABLE_ROW > room;
        let is_arranged = settings.is_sorted() || settings.groups_threads || settings.all_open == Some(true);
        match settings.grouping {
            Grouping::None => {}
            Grouping::Automatic if is_arranged || !are_too_thin => {}
            Grouping::Automatic | Grouping::Alike => order.gather_bands(
                trace,
                viewport,
                self.first_alike.get_or_insert_with(|| behaviour::first_alike(trace)),
            ),
            Grouping::Node => order.gather_nodes(trace, viewport),
        }
        order
    }
}
