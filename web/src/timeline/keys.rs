//! The timeline's keys. Those that move through time, and Escape, work anywhere on the page; the rest need it to have the focus.

use super::stacked::Stacked;
use super::state::{Point, RowId, SHORTER, TALLER, TimelineState, ZOOM_IN, ZOOM_OUT};
use crate::chart::part_of;
use crate::controls::on_shortcut;
use leptos::prelude::*;
use rankline_protocol::questions::picture::{Pick, RowHeading};
use rankline_view::{Action, Direction};
use web_sys::KeyboardEvent;

/// The part of the visible range by which a key pans.
const PAN: f64 = 0.25;
/// The parts of the height by which a key scrolls: by a page, and past the rows of counters.
const PAGE: f32 = 0.9;
const PAST_COUNTERS: f32 = 0.25;

/// Of several timelines, one listens at a time.
pub fn listen_anywhere(state: TimelineState) {
    let Some(stacked) = use_context::<Stacked>() else { return bind_keys(state) };
    Effect::new(move || {
        if stacked.has_keys.get() {
            bind_keys(state);
        }
    });
}

fn bind_keys(state: TimelineState) {
    let bind = |keys: &[&'static str], act: fn(TimelineState)| {
        for key in keys {
            on_shortcut(key, move || act(state));
        }
    };
    bind(&["w"], |state| state.zoom(ZOOM_IN));
    bind(&["s"], |state| state.zoom(ZOOM_OUT));
    bind(&["a"], |state| state.trace.act(Action::Pan(-PAN)));
    bind(&["d"], |state| state.trace.act(Action::Pan(PAN)));
    bind(&["z"], |state| state.trace.act(Action::ZoomToSelection));
    bind(&["+", "="], |state| state.stretch_in_place(TALLER));
    bind(&["-", "_"], |state| state.stretch_in_place(SHORTER));
    bind(&["0"], |state| state.trace.act(Action::Fit));
    bind(&["Escape"], |state| state.trace.act(Action::LetGo));
}

pub fn on_key(state: TimelineState, event: &KeyboardEvent) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() || event.target() != event.current_target() {
        return;
    }
    let trace = state.trace;
    let selects = event.shift_key();
    let row = untrack(|| state.current_row().or_else(|| state.row_at(state.pointer.get()?.y)));
    match (event.key().to_lowercase().as_str(), row) {
        ("arrowup", _) => untrack(|| step_row(state, Direction::Back)),
        ("arrowdown", _) => untrack(|| step_row(state, Direction::Forward)),
        ("arrowleft", _) => trace.act(Action::StepCursor { direction: Direction::Back, selects }),
        ("arrowright", _) => trace.act(Action::StepCursor { direction: Direction::Forward, selects }),
        ("pageup", _) => state.scroll_by(-PAGE * state.height()),
        ("pagedown", _) => state.scroll_by(PAGE * state.height()),
        (" ", Some(row)) => trace.act(Action::ToggleRow(row)),
        ("p", Some(row)) => trace.act(Action::TogglePin(row)),
        ("h", Some(row)) => trace.act(Action::HideRow(row)),
        ("enter", Some(row)) => state.choose(point_at_cursor(state, &row), Pick::Call),
        ("i", Some(row)) => state.choose(point_at_cursor(state, &row), Pick::Instant),
        _ => return,
    }
    event.prevent_default();
}

/// Without a cursor in sight, this is the middle of the row.
fn point_at_cursor(state: TimelineState, row: &RowHeading) -> Point {
    let visible = state.trace.visible.get_untracked();
    let cursor = state.trace.view.read_untracked().cursor.filter(|&time| visible.contains(time));
    let across = cursor.map_or(0.5, |time| part_of(visible, time) as f32);
    Point { x: across * state.width(), y: row.top + row.height / 2.0 }
}

fn step_row(state: TimelineState, direction: Direction) {
    let rows: Vec<RowHeading> = state.rows.get().into_iter().filter(|row| RowId::of(row).is_some()).collect();
    let next = match rows.iter().position(|row| RowId::of(row) == state.current.get()) {
        None => row_to_start_at(state, &rows),
        Some(place) if direction == Direction::Forward => rows.get(place + 1),
        Some(place) => rows.get(place.saturating_sub(1)),
    };
    let Some(next) = next else {
        // Only counters follow within sight.
        return state.scroll_by(PAST_COUNTERS * state.height());
    };
    state.current.set(RowId::of(next));
    if !next.is_pinned || state.extent.get().pinned == 0.0 {
        state.scroll_into_sight(next.top, next.top + next.height, 0.0);
    }
}

/// The row of the focus, else the first that is in sight.
fn row_to_start_at(state: TimelineState, rows: &[RowHeading]) -> Option<&RowHeading> {
    let focused_track = state.trace.view.read().focus.as_ref().map(|focus| focus.track());
    let focused = rows.iter().find(|row| Some(row.track) == focused_track);
    focused.or_else(|| rows.iter().find(|row| row.top >= 0.0)).or(rows.first())
}
