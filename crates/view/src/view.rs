use crate::{Colouring, Focus, Panel, PanelSettings, Scope, Search, TimelineSettings, TrackFilter};
use rankline_trace::{Nanos, TimeRange};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// All that a link must restore. Procedures are named by name and tracks by key, never by a trace's ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The visible range; `None` for the whole run.
    pub range: Option<TimeRange>,
    pub selection: Option<TimeRange>,
    pub cursor: Option<Nanos>,
    pub focus: Option<Focus>,
    pub lens: Lens,
    pub tracks: TrackFilter,
    pub search: Search,
    pub timeline: TimelineSettings,
    pub panel: Panel,
    pub panels: PanelSettings,
}

/// What changes every answer of the worker, and so goes with every question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lens {
    /// See [`Aspect`](rankline_trace::Aspect).
    pub aspect: Option<String>,
    /// Added to the clocks of processes. They apply to the trace itself and not to its aspects.
    pub clock_offsets: BTreeMap<u32, Nanos>,
    pub colouring: Colouring,
}

/// The narrowest range that can be shown.
pub const NARROWEST: Nanos = 10;

impl View {
    pub fn visible(&self, span: Nanos) -> TimeRange {
        self.range.unwrap_or(TimeRange::new(0, span))
    }

    /// What the panels report on: the selected range, else the visible one, on the tracks that are shown.
    pub fn scope(&self, span: Nanos) -> Scope {
        Scope { range: self.selection.unwrap_or(self.visible(span)), tracks: self.tracks.clone() }
    }

    /// Shows a range, moved or narrowed as far as it must be to lie within the run.
    pub fn show(&mut self, range: TimeRange, span: Nanos) {
        let length = range.length().max(NARROWEST);
        self.range = (length < span).then(|| {
            let start = range.start.clamp(0, span - length);
            TimeRange::new(start, start + length)
        });
    }

    /// Shows a range with some room on either side.
    pub fn show_around(&mut self, range: TimeRange, span: Nanos) {
        let margin = (range.length() / 2).max(500);
        self.show(TimeRange::new(range.start.saturating_sub(margin), range.end.saturating_add(margin)), span);
    }

    /// Puts a time in the middle, keeping the zoom.
    pub fn centre(&mut self, time: Nanos, span: Nanos) {
        let visible = self.visible(span);
        self.show(visible.shifted(time - visible.start - visible.length() / 2), span);
    }

    /// Makes the visible range `factor` times as long. The time at `anchor` (0 left, 1 right) stays in place.
    pub fn zoom(&mut self, factor: f64, anchor: f64, span: Nanos) {
        let visible = self.visible(span);
        let scaled = visible.length() as f64 * factor;
        let length = (if factor > 1.0 { scaled.ceil() } else { scaled } as Nanos).max(NARROWEST).min(span);
        let start = visible.start + ((visible.length() - length) as f64 * anchor).round() as Nanos;
        self.show(TimeRange::new(start, start + length), span);
    }

    /// Moves on by a fraction of the visible range; back if it is negative.
    pub fn pan(&mut self, fraction: f64, span: Nanos) {
        let visible = self.visible(span);
        self.show(visible.shifted((visible.length() as f64 * fraction).round() as Nanos), span);
    }

    /// Picks a call, message or instant and brings it into view, keeping the zoom if that shows it well.
    pub fn reveal(&mut self, focus: Focus, span: Nanos) {
        let (visible, range) = (self.visible(span), focus.range());
        let is_legible = range.length() == 0 || range.length() >= visible.length() / 100;
        if !is_legible || range.length() > visible.length() {
            self.show_around(range, span);
        } else if !visible.encloses(range) {
            let start = range.start - (visible.length() - range.length()) / 2;
            self.show(TimeRange::new(start, start + visible.length()), span);
        }
        self.focus = Some(focus);
    }

    /// Events move with their clocks, so what named one by its time is let go.
    pub fn set_clock_offsets(&mut self, offsets: BTreeMap<u32, Nanos>) {
        (self.lens.clock_offsets, self.focus, self.range, self.selection) = (offsets, None, None, None);
    }

    /// Another aspect has other tracks and procedures, so what named those is let go.
    pub fn choose_aspect(&mut self, aspect: Option<String>) {
        self.lens.aspect = aspect;
        (self.focus, self.tracks) = Default::default();
        self.timeline.forget_tracks();
    }
}
