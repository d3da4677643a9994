//! What can be done to the rows, by hand or by key.

use super::{State, identity};
use leptos::prelude::*;
use rankline_protocol::questions::picture::{RowHeading, RowKind};
use rankline_trace::TrackKey;

impl State {
    pub fn row_at(self, y: f32) -> Option<RowHeading> {
        self.rows.read_untracked().iter().find(|row| (row.top..row.top + row.height).contains(&y)).cloned()
    }

    pub fn current_row(self) -> Option<RowHeading> {
        let current = self.current.get()?;
        self.rows.read().iter().find(|row| identity(row) == Some(current)).cloned()
    }

    pub fn scroll_by(self, down: f32) {
        let most = self.extent.get_untracked().most_scroll;
        if most > 0.0 {
            self.app.act(|view, _| {
                view.timeline.scroll = ((view.timeline.scroll as f32).min(most) + down).min(most).round() as u32;
            });
        }
    }

    /// Scrolls as little as brings these heights of the latest picture into sight, with `margin` to spare.
    pub fn scroll_to(self, top: f32, bottom: f32, margin: f32) {
        let (extent, height) = (self.extent.get_untracked(), self.size().1);
        let down = match () {
            () if top < extent.pinned => top - extent.pinned - margin,
            () if bottom > height => (bottom - height + margin).min(top - extent.pinned),
            () => return,
        };
        self.app.act(|view, _| view.timeline.scroll = (extent.scroll + down).min(extent.most_scroll).round() as u32);
    }

    /// Makes the rows `factor` times as tall, around a height of the picture.
    pub fn stretch(self, factor: f32, y: f32) {
        let extent = self.extent.get_untracked();
        let anchor = (y - extent.pinned).max(0.0);
        self.app.act(|view, _| view.timeline.stretch(factor, anchor, extent.row_height, extent.fitting_height));
    }

    pub fn toggle(self, row: &RowHeading) {
        self.app.act(|view, _| match row.kind {
            RowKind::Track { .. } if !row.can_open => {}
            RowKind::Track { is_open } => view.timeline.set_open(row.track, !is_open),
            RowKind::Process { is_open: true } => _ = view.timeline.unfolded.remove(&row.track.process),
            RowKind::Process { is_open: false } => _ = view.timeline.unfolded.insert(row.track.process),
            RowKind::Counter => {}
        });
    }

    pub fn toggle_pin(self, row: &RowHeading) {
        let tracks = self.tracks_of(row);
        self.app.act(|view, _| match row.is_pinned {
            true => view.timeline.pinned.retain(|track| tracks.binary_search(track).is_err()),
            false => view.timeline.pinned.extend(&tracks),
        });
    }

    pub fn hide(self, row: &RowHeading) {
        self.app.act(|view, _| view.tracks.hidden.extend(self.tracks_of(row)));
    }

    fn tracks_of(self, row: &RowHeading) -> Vec<TrackKey> {
        let RowKind::Process { .. } = row.kind else { return vec![row.track] };
        let outline = self.app.outline.read_untracked();
        outline.tracks.iter().map(|track| track.key).filter(|key| key.process == row.track.process).collect()
    }
}

/// When something new is chosen, shows its track if that is hidden, and scrolls to it once its place is known.
pub fn follow_focus(state: State) {
    let (app, is_sought) = (state.app, StoredValue::new(false));
    let focus = app.watch(|view| view.focus.clone());
    let show_track = move |key: TrackKey| {
        let label = || app.outline.read_untracked().track(key).map(|track| track.label.clone()).unwrap_or_default();
        if !app.view.read_untracked().tracks.shows(key, label) {
            app.act(|view, _| {
                view.tracks.hidden.remove(&key);
                if !view.tracks.shows(key, label) {
                    view.tracks.text += &format!(", {}", key.process);
                }
            });
        }
    };
    let on_change = move |focus: &Option<rankline_protocol::Focus>, _: Option<&_>, _| {
        is_sought.set_value(focus.is_some());
        focus.iter().for_each(|focus| show_track(focus.track()));
    };
    Effect::watch(move || focus.get(), on_change, false);
    Effect::new(move || {
        let Some((shown, top, bottom)) = state.picture.get().and_then(|picture| picture.focus.clone()) else { return };
        if is_sought.get_value() && focus.read_untracked().as_ref() == Some(&shown) {
            is_sought.set_value(false);
            let (extent, height) = (state.extent.get_untracked(), state.size().1);
            let is_pinned = extent.pinned > 0.0 && app.view.read_untracked().timeline.pinned.contains(&shown.track());
            if !is_pinned && (bottom <= extent.pinned || top >= height) {
                state.scroll_to(top, bottom, (height - extent.pinned) / 3.0);
            }
        }
    });
}
