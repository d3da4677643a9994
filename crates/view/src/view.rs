use crate::{Panel, PanelSettings};
use rankline_protocol::questions::Preview;
use rankline_protocol::questions::picture::{Screen, Viewport};
use rankline_protocol::table::{PROCEDURES, Target};
use rankline_protocol::{Focus, NARROWEST, Presentation, Scope, Search, TimelineSettings, TrackFilter};
use rankline_trace::{Nanos, TimeRange};
use serde::{Deserialize, Serialize};

/// All that a link must restore. Procedures are named by name and tracks by key, never by a trace's ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The visible range; `None` for the whole run.
    pub range: Option<TimeRange>,
    pub selection: Option<TimeRange>,
    pub cursor: Option<Nanos>,
    pub focus: Option<Focus>,
    #[serde(rename = "lens", with = "crate::lens")]
    pub presentation: Presentation,
    pub tracks: TrackFilter,
    pub search: Search,
    pub timeline: TimelineSettings,
    pub panel: Panel,
    pub panels: PanelSettings,
}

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
    pub fn set_clock_offsets(&mut self, offsets: rankline_trace::Clocks) {
        (self.presentation.clocks, self.focus, self.range, self.selection) = (offsets, None, None, None);
    }

    /// Another aspect has other tracks and procedures, so what named those is let go.
    pub fn choose_aspect(&mut self, aspect: Option<String>) {
        self.presentation.aspect = aspect;
        (self.focus, self.tracks) = Default::default();
        self.timeline.forget_tracks();
    }

    /// The picture of this view on a screen.
    pub fn viewport(&self, span: Nanos, screen: Screen) -> Viewport {
        Viewport {
            screen,
            range: self.visible(span),
            selection: self.selection,
            focus: self.focus.clone(),
            tracks: self.tracks.clone(),
            search: self.search.clone(),
            settings: self.timeline.clone(),
            causes: Vec::new(),
        }
    }

    /// A second click on a procedure or a pair undoes the first.
    pub fn follow(&mut self, target: Target, span: Nanos) {
        let is_followed = self.has_followed(&target);
        match target {
            Target::Focus(focus) => self.reveal(focus, span),
            Target::Scene(focus, range) => {
                if self.presentation.aspect.is_some() {
                    self.choose_aspect(None);
                }
                self.show_around(range, span);
                self.focus = Some(focus);
            }
            Target::Time(time) => {
                self.cursor = Some(time);
                if !self.visible(span).contains(time) {
                    self.centre(time, span);
                }
            }
            Target::Arrows(from, to) => self.timeline.arrows_between = (!is_followed).then_some((from, to)),
            Target::Procedure(name) => self.panels.procedure = (!is_followed).then_some(name),
            Target::Group(name) => {
                self.panels.by_group = false;
                self.panels.tables.entry(PROCEDURES.into()).or_default().filter = name;
            }
        }
    }

    pub fn has_followed(&self, target: &Target) -> bool {
        match target {
            Target::Focus(focus) | Target::Scene(focus, _) => self.focus.as_ref() == Some(focus),
            Target::Time(time) => self.cursor == Some(*time),
            Target::Arrows(from, to) => self.timeline.arrows_between == Some((*from, *to)),
            Target::Procedure(name) => self.panels.procedure.as_ref() == Some(name),
            Target::Group(_) => false,
        }
    }

    /// Shows the frame at a time. Without frames to choose from it centres the time, zooming in if all is visible.
    pub fn go_to(&mut self, preview: &Preview, time: Nanos) {
        let span = preview.run.end;
        if let Some(frame) = preview.frame_at(time).filter(|_| preview.frames.len() > 1) {
            return self.show(preview.run.clip(preview.frames[frame]), span);
        }
        if self.visible(span) == preview.run {
            self.zoom(0.1, 0.5, span);
        }
        self.centre(time, span);
    }
}
