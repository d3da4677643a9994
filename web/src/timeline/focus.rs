//! Scrolls to what has just been chosen.

use super::state::TimelineState;
use leptos::prelude::*;

/// The part of the scrolling rows' height that is left beyond something that is scrolled to.
const MARGIN: f32 = 1.0 / 3.0;

/// Only the worker knows where a track lies, so this waits for the first picture that has the new focus.
pub fn scroll_to_new_focus(state: TimelineState) {
    let focus = state.trace.watch(|view| view.focus.clone());
    let is_sought = StoredValue::new(false);
    Effect::watch(move || focus.read().is_some(), move |&has_focus, _, _| is_sought.set_value(has_focus), false);
    Effect::new(move || {
        let Some((shown, top, bottom)) = state.picture.get().and_then(|picture| picture.focus.clone()) else { return };
        if !is_sought.get_value() || focus.read_untracked().as_ref() != Some(&shown) {
            return;
        }
        is_sought.set_value(false);
        let pinned_height = state.extent.get_untracked().pinned;
        let is_pinned = state.rows.read_untracked().iter().any(|row| row.is_pinned && row.track == shown.track())
            && pinned_height > 0.0;
        let is_out_of_sight = bottom <= pinned_height || top >= state.height();
        if is_out_of_sight && !is_pinned {
            state.scroll_into_sight(top, bottom, (state.height() - pinned_height) * MARGIN);
        }
    });
}
