//! The timeline. The worker paints it; here it is put on the screen, and the user's hand is turned into actions.

mod canvas;
mod drawing;
mod figure;
mod gestures;
mod headings;
mod keys;
mod overlays;
mod pictures;
mod rows;
mod status;
mod toolbar;
mod tooltip;

pub use figure::FigureItems;

use crate::app::{App, use_app};
use canvas::TimelineCanvas;
use gestures::Gestures;
use headings::Headings;
use leptos::html;
use leptos::prelude::*;
use overlays::{Overlays, Scrollbar};
use rankline_protocol::questions::picture::{Extent, Picture, RULER_HEIGHT, RowHeading, RowKind, Screen, Viewport};
use rankline_trace::{Nanos, TrackKey, seconds};
use std::sync::Arc;
use toolbar::Toolbar;
use tooltip::Tooltip;

/// What the timeline's parts share.
#[derive(Clone, Copy)]
struct State {
    app: App,
    /// The element that holds the ruler and the tracks.
    plot: NodeRef<html::Div>,
    screen: RwSignal<Option<Screen>>,
    /// What should be on the screen.
    viewport: Memo<Option<Viewport>>,
    /// The latest that has come.
    picture: RwSignal<Option<Arc<Picture>>>,
    rows: Memo<Vec<RowHeading>>,
    extent: Memo<Extent>,
    /// Where a pointer rests on the plot, in the picture's coordinates.
    pointer: RwSignal<Option<(f32, f32)>>,
    /// The row that keys act on: a track, and whether it is the row of its whole process.
    current: RwSignal<Option<(TrackKey, bool)>>,
}

impl State {
    fn new(app: App) -> Self {
        let (screen, picture) = (RwSignal::new(None), RwSignal::new(None::<Arc<Picture>>));
        Self {
            app,
            plot: NodeRef::new(),
            screen,
            viewport: Memo::new(move |_| {
                let viewport = app.view.read().viewport(app.outline.read().span, screen.get()?);
                // An aspect's rows need not be the trace's processes.
                Some(if app.presentation.read().aspect.is_some() {
                    viewport
                } else {
                    Viewport { causes: app.causes.get(), ..viewport }
                })
            }),
            picture,
            rows: Memo::new(move |_| picture.get().map(|picture| picture.rows.clone()).unwrap_or_default()),
            extent: Memo::new(move |_| picture.get().map(|picture| picture.extent).unwrap_or_default()),
            pointer: RwSignal::new(None),
            current: RwSignal::new(None),
        }
    }

    /// The width and height of the tracks, in CSS pixels.
    fn size(self) -> (f32, f32) {
        self.screen.get_untracked().map_or((1.0, 1.0), Screen::size)
    }

    /// A place across the picture, from 0 at its left to 1 at its right.
    fn across(self, x: f32) -> f64 {
        f64::from(x / self.size().0).clamp(0.0, 1.0)
    }

    fn time_at(self, x: f32) -> Nanos {
        let visible = self.app.visible.get_untracked();
        visible.start + (self.across(x) * visible.length() as f64).round() as Nanos
    }

    /// The picture's coordinates of a pointer.
    fn place_of(self, event: &web_sys::MouseEvent) -> (f32, f32) {
        let corner = self.plot.get_untracked().map(|plot| plot.get_bounding_client_rect());
        let (left, top) = corner.map_or((0.0, 0.0), |corner| (corner.left() as f32, corner.top() as f32));
        (event.client_x() as f32 - left, event.client_y() as f32 - top - RULER_HEIGHT)
    }
}

/// Tells a row from all others but counters; see [`State::current`].
fn identity(row: &RowHeading) -> Option<(TrackKey, bool)> {
    (row.kind != RowKind::Counter).then_some((row.track, matches!(row.kind, RowKind::Process { .. })))
}

#[component]
pub fn Timeline() -> impl IntoView {
    let app = use_app();
    let state = State::new(app);
    let gestures = Gestures::new(state);
    keys::listen_anywhere(state);
    rows::follow_focus(state);
    view! {
        <section class="timeline" aria-label="Timeline">
            <Toolbar state />
            <div
                class="timeline-body"
                data-testid="timeline"
                role="application"
                aria-label="Tracks over time. Press ? for the keys."
                tabindex="0"
                style=("--ruler", format!("{RULER_HEIGHT}px"))
                data-start-s=move || seconds(app.visible.get().start)
                data-end-s=move || seconds(app.visible.get().end)
                data-intervals=move || app.outline.read().intervals
                on:keydown=move |event| keys::on_key(gestures, &event)
                on:wheel=move |event| gestures.on_wheel(&event)
            >
                <Headings state />
                <div
                    class="timeline-plot"
                    node_ref=state.plot
                    on:pointerdown=move |event| gestures.on_down(&event)
                    on:pointermove=move |event| gestures.on_move(&event)
                    on:pointerup=move |event| gestures.on_up(&event)
                    on:pointercancel=move |_| gestures.on_cancel()
                    on:pointerleave=move |_| state.pointer.set(None)
                >
                    <TimelineCanvas state />
                    <Overlays state />
                </div>
                <Scrollbar state />
                <status::Blank state />
            </div>
            <Tooltip state />
        </section>
    }
}
