//! What the timeline's parts share.

use crate::answer::{Asker, use_asker};
use crate::open_trace::{OpenTrace, use_trace};
use leptos::html;
use leptos::prelude::*;
use rankline_protocol::QueryError;
use rankline_protocol::questions::picture::{
    Extent, Pick, Picture, PointQuestion, RULER_HEIGHT, RowHeading, RowKind, Viewport,
};
use rankline_trace::{Nanos, TrackKey};
use rankline_view::Action;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

/// With more steps in sight, the ruler marks only those with round numbers.
const MOST_STEP_MARKS: usize = 40;
/// The factors of one step with a key or a button.
pub const ZOOM_IN: f64 = 0.5;
pub const ZOOM_OUT: f64 = 2.0;
pub const TALLER: f32 = 1.5;
pub const SHORTER: f32 = 1.0 / TALLER;

/// CSS pixels from the top left corner of the tracks. The names lie at negative `x`, and the ruler at negative `y`.
#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// Tells a row from all others, from one picture to the next. The rows of counters have none.
#[derive(Clone, Copy, PartialEq)]
pub struct RowId {
    track: TrackKey,
    /// A process or a group is named by the same track as its first member.
    kind: Discriminant<RowKind>,
}

impl RowId {
    pub fn of(row: &RowHeading) -> Option<Self> {
        (row.kind != RowKind::Counter).then_some(Self { track: row.track, kind: discriminant(&row.kind) })
    }
}

#[derive(Clone, Copy)]
pub struct TimelineState {
    pub trace: OpenTrace,
    /// The element that holds the ruler and the tracks.
    pub plot: NodeRef<html::Div>,
    /// What should be on the screen.
    pub viewport: Memo<Option<Viewport>>,
    /// The latest picture that has come.
    pub picture: RwSignal<Option<Arc<Picture>>>,
    /// Why the latest picture could not be painted.
    pub failure: RwSignal<Option<QueryError>>,
    pub rows: Memo<Vec<RowHeading>>,
    pub extent: Memo<Extent>,
    /// Where a pointer rests on the plot.
    pub pointer: RwSignal<Option<Point>>,
    /// The row that keys act on.
    pub current: RwSignal<Option<RowId>>,
    /// Asks what lies under a click.
    pub chooser: Asker,
}

pub fn use_timeline_state() -> TimelineState {
    let trace = use_trace();
    let picture = RwSignal::new(None::<Arc<Picture>>);
    let causes = trace.watch_state(|state| state.marked_causes());
    let steps = trace.watch_state(|state| match state.view.aspect {
        Some(_) => Vec::new(),
        None => state.steps.marks(state.view.visible(state.outline.span), MOST_STEP_MARKS),
    });
    let viewport = Memo::new(move |_| {
        let viewport = trace.view.read().viewport(trace.outline.read().span, trace.screen.get()?);
        Some(Viewport { causes: causes.get(), steps: steps.get(), ..viewport })
    });
    TimelineState {
        trace,
        plot: NodeRef::new(),
        viewport,
        picture,
        failure: RwSignal::new(None),
        rows: Memo::new(move |_| picture.get().map(|picture| picture.rows.clone()).unwrap_or_default()),
        extent: Memo::new(move |_| picture.get().map(|picture| picture.extent).unwrap_or_default()),
        pointer: RwSignal::new(None),
        current: RwSignal::new(None),
        chooser: use_asker(),
    }
}

impl TimelineState {
    /// The width of the tracks, in CSS pixels.
    pub fn width(self) -> f32 {
        self.trace.screen.get_untracked().map_or(1.0, |screen| screen.width as f32 / screen.density)
    }

    pub fn height(self) -> f32 {
        self.trace.screen.get_untracked().map_or(1.0, |screen| screen.height as f32 / screen.density)
    }

    /// A place across the picture, from 0 at its left to 1 at its right.
    pub fn across(self, x: f32) -> f64 {
        f64::from(x / self.width()).clamp(0.0, 1.0)
    }

    pub fn time_at(self, x: f32) -> Nanos {
        let visible = self.trace.visible.get_untracked();
        visible.start + (self.across(x) * visible.length() as f64).round() as Nanos
    }

    pub fn point_of(self, event: &web_sys::MouseEvent) -> Point {
        let bounds = self.plot.get_untracked().map(|plot| plot.get_bounding_client_rect());
        let left = bounds.as_ref().map_or(0.0, |bounds| bounds.left() as f32);
        let top = bounds.as_ref().map_or(0.0, |bounds| bounds.top() as f32);
        Point { x: event.client_x() as f32 - left, y: event.client_y() as f32 - top - RULER_HEIGHT }
    }

    pub fn row_at(self, y: f32) -> Option<RowHeading> {
        self.rows.read_untracked().iter().find(|row| (row.top..row.top + row.height).contains(&y)).cloned()
    }

    pub fn current_row(self) -> Option<RowHeading> {
        let current = self.current.get()?;
        self.rows.read().iter().find(|row| RowId::of(row) == Some(current)).cloned()
    }

    /// Zooms around the pointer, if that is on the timeline.
    pub fn zoom(self, factor: f64) {
        let anchor = self.pointer.get_untracked().map(|pointer| self.across(pointer.x));
        self.trace.act(Action::Zoom { factor, anchor });
    }

    /// Moves on in time by some CSS pixels.
    pub fn pan_by(self, pixels: f32) {
        self.trace.act(Action::Pan((pixels / self.width()).into()));
    }

    pub fn scroll_by(self, down: f32) {
        let most = self.extent.get_untracked().most_scroll;
        if most > 0.0 {
            self.trace.act(Action::ScrollBy { down, most });
        }
    }

    /// Scrolls as little as brings these heights of the latest picture into sight, with `margin` to spare.
    pub fn scroll_into_sight(self, top: f32, bottom: f32, margin: f32) {
        let extent = self.extent.get_untracked();
        let down = if top < extent.pinned {
            top - extent.pinned - margin
        } else if bottom > self.height() {
            (bottom - self.height() + margin).min(top - extent.pinned)
        } else {
            return;
        };
        self.trace.act(Action::ScrollTo((extent.scroll + down).min(extent.most_scroll).round() as u32));
    }

    /// Makes the rows `factor` times as tall, around the height `at` of the picture.
    pub fn stretch(self, factor: f32, at: f32) {
        self.trace.act(Action::StretchRows { factor, at, extent: self.extent.get_untracked() });
    }

    /// Stretches the rows around the chosen thing if that is in sight and scrolls, and else around the pointer.
    pub fn stretch_in_place(self, factor: f32) {
        let scrolling = self.extent.get_untracked().pinned..self.height();
        let focus = self.picture.get_untracked().and_then(|picture| picture.focus.clone());
        let at_focus = focus.map(|(_, top, bottom)| (top + bottom) / 2.0).filter(|middle| scrolling.contains(middle));
        let at_pointer = self.pointer.get_untracked().map(|pointer| pointer.y);
        self.stretch(factor, at_focus.or(at_pointer).unwrap_or(0.0));
    }

    /// Chooses what lies under a point, or nothing if nothing does.
    pub fn choose(self, at: Point, pick: Pick) {
        let Some(viewport) = self.viewport.get_untracked() else { return };
        self.chooser.ask(PointQuestion { viewport, at: (at.x, at.y), pick }, move |hit, _| {
            let hit = hit.unwrap_or_default();
            self.trace.act(hit.counters_at.map_or(Action::Choose(hit.focus), Action::ReadCounters));
        });
    }
}
