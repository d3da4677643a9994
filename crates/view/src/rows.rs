//! What can be done to the timeline's rows.

use crate::view::View;
use rankline_protocol::Outline;
use rankline_protocol::questions::picture::{RowHeading, RowKind};
use rankline_trace::TrackKey;

impl View {
    /// Opens a row that is closed, and closes one that is open.
    pub(crate) fn toggle_row(&mut self, row: &RowHeading) {
        match row.kind {
            RowKind::Track { is_open } if row.can_open => self.timeline.set_open(row.track, !is_open),
            RowKind::Process { is_open: true } => _ = self.timeline.unfolded.remove(&row.track.process),
            RowKind::Process { is_open: false } => _ = self.timeline.unfolded.insert(row.track.process),
            RowKind::Track { .. } | RowKind::Counter => {}
        }
    }

    pub(crate) fn toggle_pin(&mut self, row: &RowHeading, outline: &Outline) {
        for track in tracks_of(row, outline) {
            if row.is_pinned {
                self.timeline.pinned.remove(&track);
            } else {
                self.timeline.pinned.insert(track);
            }
        }
    }

    pub(crate) fn hide_row(&mut self, row: &RowHeading, outline: &Outline) {
        self.tracks.hidden.extend(tracks_of(row, outline));
    }

    /// Scrolls down by some CSS pixels, but no further than to `most`.
    pub(crate) fn scroll_by(&mut self, down: f32, most: f32) {
        // The stored position may lie past the end, if the window has grown since.
        let present = (self.timeline.scroll as f32).min(most);
        self.timeline.scroll = (present + down).min(most).round() as u32;
    }

    /// Shows the track of the focus, if it is hidden or filtered out.
    pub(crate) fn show_focused_track(&mut self, outline: &Outline) {
        let Some(key) = self.focus.as_ref().map(|focus| focus.track()) else { return };
        let label = || outline.track(key).map(|track| track.label.clone()).unwrap_or_default();
        self.tracks.hidden.remove(&key);
        if !self.tracks.shows(key, label) {
            self.tracks.text += &format!(", {}", key.process);
        }
    }
}

/// The row of a process stands for all of its tracks.
fn tracks_of(row: &RowHeading, outline: &Outline) -> Vec<TrackKey> {
    let RowKind::Process { .. } = row.kind else { return vec![row.track] };
    outline.tracks.iter().map(|track| track.key).filter(|key| key.process == row.track.process).collect()
}
