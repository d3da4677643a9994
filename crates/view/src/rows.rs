//! What can be done to the timeline's rows.

use crate::view::View;
use rankline_protocol::questions::picture::{RowHeading, RowKind};
use rankline_protocol::{Focus, Grouping, Outline, TrackFigure};
use rankline_trace::TrackKey;

impl View {
    /// Opens a row that is closed, and closes one that is open.
    pub(crate) fn toggle_row(&mut self, row: &RowHeading) {
        match row.kind {
            RowKind::Track { is_open } if row.can_open => self.timeline.set_open(row.track, !is_open),
            RowKind::Process { is_open: true } => _ = self.timeline.unfolded.remove(&row.track.process),
            RowKind::Process { is_open: false } => _ = self.timeline.unfolded.insert(row.track.process),
            RowKind::Group { is_open: true } => _ = self.timeline.unfolded_groups.remove(&row.track),
            RowKind::Group { is_open: false } => _ = self.timeline.unfolded_groups.insert(row.track),
            RowKind::Track { .. } | RowKind::Counter => {}
        }
    }

    pub(crate) fn toggle_pin(&mut self, row: &RowHeading, outline: &Outline) {
        for track in tracks_of(row, outline) {
            if row.is_pinned {
                self.timeline.pinned.remove(&track);
                self.timeline.featured.retain(|&other| other != track);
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

    /// Chooses something that the user is led to, and features its tracks unless they are featured already.
    pub(crate) fn lead_to(&mut self, focus: Focus) {
        let mut tracks = match focus {
            Focus::Message { from, to, .. } => vec![from, to],
            _ => vec![focus.track()],
        };
        if tracks.iter().all(|track| self.timeline.featured.contains(track)) {
            tracks = self.timeline.featured.clone();
        } else {
            self.timeline.counterpart = None;
        }
        self.feature(&tracks);
        self.focus = Some(focus);
    }

    pub(crate) fn feature(&mut self, tracks: &[TrackKey]) {
        self.timeline.featured = tracks.to_vec();
        self.timeline.featured.dedup();
        self.timeline.closed.retain(|track| !tracks.contains(track));
        self.timeline.scroll = 0;
    }

    /// Shows the focus and its counterpart, if their tracks or procedures are hidden or filtered out.
    pub(crate) fn uncover_focus(&mut self, outline: &Outline) {
        for key in self.focus.iter().map(Focus::track).chain(self.timeline.featured.iter().copied()) {
            let label = || outline.track(key).map(|track| track.label.clone()).unwrap_or_default();
            self.tracks.hidden.remove(&key);
            if !self.tracks.shows(key, label) {
                self.tracks.text += &format!(", {}", key.process);
            }
        }
        for call in self.focus.iter().chain(&self.timeline.counterpart) {
            if let Focus::Call { procedure, .. } = call {
                self.timeline.hidden_procedures.remove(procedure);
            }
        }
    }

    /// Sorts the tracks by a figure of a procedure or, without one, by one of their own.
    pub(crate) fn sort_tracks(&mut self, procedure: Option<String>, figure: TrackFigure) {
        self.timeline.sorted_by = procedure.filter(|_| figure.is_of_procedure());
        self.timeline.sort_figure = figure;
        self.timeline.scroll = 0;
    }

    pub(crate) fn group_tracks(&mut self, grouping: Grouping) {
        self.timeline.grouping = grouping;
        self.timeline.unfolded_groups.clear();
        self.timeline.scroll = 0;
    }
}

/// The row of a process stands for all of its tracks. Only the engine knows the members of a band or a node.
fn tracks_of(row: &RowHeading, outline: &Outline) -> Vec<TrackKey> {
    let all = outline.tracks.iter().map(|track| track.key);
    match row.kind {
        RowKind::Process { .. } => all.filter(|key| key.process == row.track.process).collect(),
        RowKind::Group { .. } => Vec::new(),
        RowKind::Track { .. } | RowKind::Counter => vec![row.track],
    }
}
