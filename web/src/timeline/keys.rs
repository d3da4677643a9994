//! The timeline's keys. Those that move through time work anywhere on the page; the rest need it to have the focus.

use super::gestures::Gestures;
use super::{State, identity};
use crate::controls::on_shortcut;
use leptos::prelude::*;
use rankline_protocol::questions::picture::{Pick, RowHeading};
use rankline_trace::{Nanos, TimeRange};
use web_sys::KeyboardEvent;

/// Parts of the visible range.
const PAN: f64 = 0.25;
const CURSOR_STEPS: Nanos = 50;
pub const STRETCH: f32 = 1.5;

impl State {
    /// Around the pointer if it is on the timeline, else around the cursor, else around the middle.
    pub fn zoom(self, factor: f64) {
        let pointer = self.pointer.get_untracked().map(|(x, _)| self.across(x));
        self.app.act(|view, span| {
            let visible = view.visible(span);
            let cursor = view.cursor.filter(|&time| visible.start < time && time < visible.end);
            let cursor = cursor.map(|time| (time - visible.start) as f64 / visible.length() as f64);
            view.zoom(factor, pointer.or(cursor).unwrap_or(0.5), span);
        });
    }

    pub fn fit(self) {
        self.app.act(|view, _| (view.range, view.timeline.row_height, view.timeline.scroll) = (None, None, 0));
    }

    pub fn zoom_to_selection(self) {
        self.app.act(|view, span| match (view.selection.take(), &view.focus) {
            (Some(selection), _) => view.show(selection, span),
            (None, Some(focus)) => view.show_around(focus.range(), span),
            (None, None) => {}
        });
    }

    fn step_row(self, is_down: bool) {
        let rows: Vec<RowHeading> = self.rows.get().into_iter().filter(|row| identity(row).is_some()).collect();
        let place = rows.iter().position(|row| identity(row) == self.current.get());
        let next = match place {
            None => {
                let chosen = self.app.view.read().focus.as_ref().map(|focus| focus.track());
                rows.iter()
                    .find(|row| Some(row.track) == chosen)
                    .or(rows.iter().find(|row| row.top >= 0.0))
                    .or(rows.first())
            }
            Some(place) => rows.get(if is_down { place + 1 } else { place.saturating_sub(1) }),
        };
        if let Some(next) = next {
            self.current.set(identity(next));
            if !next.is_pinned || self.extent.get().pinned == 0.0 {
                self.scroll_to(next.top, next.top + next.height, 0.0);
            }
        } else {
            // Only counters follow within sight.
            self.scroll_by(self.size().1 / 4.0);
        }
    }

    /// With `selects`, the end of the selection goes with the cursor.
    fn step_cursor(self, direction: Nanos, selects: bool) {
        self.app.act(|view, span| {
            let visible = view.visible(span);
            let known = view.cursor.filter(|&time| visible.contains(time));
            let before = known.unwrap_or(visible.start + visible.length() / 2);
            let step = if known.is_some() || selects { (visible.length() / CURSOR_STEPS).max(1) } else { 0 };
            let after = (before + direction * step).clamp(0, span);
            if selects {
                let anchor = match view.selection {
                    Some(range) if range.end == before => range.start,
                    Some(range) if range.start == before => range.end,
                    _ => before,
                };
                view.selection = (anchor != after).then(|| TimeRange::between(anchor, after));
            }
            if !visible.contains(after) {
                view.pan(direction as f64 * PAN, span);
            }
            view.cursor = Some(after);
        });
    }
}

pub fn listen_anywhere(state: State) {
    type Action = fn(State);
    let actions: [([&str; 2], Action); 7] = [
        (["w", "W"], |state| state.zoom(0.5)),
        (["s", "S"], |state| state.zoom(2.0)),
        (["a", "A"], |state| state.app.act(|view, span| view.pan(-PAN, span))),
        (["d", "D"], |state| state.app.act(|view, span| view.pan(PAN, span))),
        (["z", "Z"], State::zoom_to_selection),
        (["+", "="], |state| state.stretch(STRETCH, 0.0)),
        (["-", "_"], |state| state.stretch(1.0 / STRETCH, 0.0)),
    ];
    for (keys, action) in actions {
        keys.into_iter().for_each(|key| on_shortcut(key, move || action(state)));
    }
    on_shortcut("0", move || state.fit());
}

pub fn on_key(gestures: Gestures, event: &KeyboardEvent) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() || event.target() != event.current_target() {
        return;
    }
    let (state, app) = (gestures.state, gestures.state.app);
    let row = untrack(|| state.current_row().or_else(|| state.row_at(state.pointer.get()?.1)));
    match (event.key().to_lowercase().as_str(), row) {
        ("arrowup", _) => untrack(|| state.step_row(false)),
        ("arrowdown", _) => untrack(|| state.step_row(true)),
        ("arrowleft", _) => state.step_cursor(-1, event.shift_key()),
        ("arrowright", _) => state.step_cursor(1, event.shift_key()),
        ("pageup", _) => state.scroll_by(-0.9 * state.size().1),
        ("pagedown", _) => state.scroll_by(0.9 * state.size().1),
        ("escape", _) => app.act(|view, _| {
            if view.selection.take().is_none() && view.focus.take().is_none() {
                view.cursor = None;
            }
        }),
        (" ", Some(row)) => state.toggle(&row),
        ("p", Some(row)) => state.toggle_pin(&row),
        ("h", Some(row)) => state.hide(&row),
        (key @ ("enter" | "i"), Some(row)) => {
            let pick = if key == "i" { Pick::Instant } else { Pick::Call };
            let (visible, cursor) = (app.visible.get_untracked(), app.view.read_untracked().cursor);
            let cursor = cursor.filter(|&time| visible.contains(time));
            let across = cursor.map_or(0.5, |time| (time - visible.start) as f32 / visible.length().max(1) as f32);
            gestures.choose((across * state.size().0, row.top + row.height / 2.0), pick);
        }
        _ => return,
    }
    event.prevent_default();
}
