//! What the user is looking at, and the ways of moving through time.

use crate::frame::Frame;
use crate::panels::{Panel, PanelSettings, TableId};
use rankline_protocol::questions::picture::{Screen, Viewport};
use rankline_protocol::table::Target;
use rankline_protocol::{Colouring, Focus, NARROWEST, Scope, Search, TimelineSettings, TrackFilter};
use rankline_trace::{Clocks, Nanos, TimeRange};

/// The least room that is left on either side of something that is zoomed to.
const LEAST_MARGIN: Nanos = 500;
/// A call is hard to see if the visible range is more than this many times as long.
const LEGIBLE_RATIO: Nanos = 100;
/// The part of the run that a click in the preview shows, if all of it was visible.
const FIRST_ZOOM: f64 = 0.1;
/// One step of the cursor is the visible range divided by this.
const CURSOR_STEPS: Nanos = 50;
/// The part of the visible range by which the view follows a cursor that leaves it.
const CURSOR_PAN: f64 = 0.25;

/// All that a link must restore. Procedures are named by name and tracks by key, never by a trace's ids.
///
/// Wherever a method takes `span`, that is the length of the whole run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// The visible range, or `None` for the whole run.
    pub range: Option<TimeRange>,
    /// In a comparison, the range moves through this and not through the run. The comparison's link restores it.
    pub frame: Option<Frame>,
    pub selection: Option<TimeRange>,
    pub cursor: Option<Nanos>,
    pub focus: Option<Focus>,
    /// The name of the [`Aspect`](rankline_trace::Aspect) that is shown in place of the trace itself.
    pub aspect: Option<String>,
    pub clocks: ClockChoice,
    pub colouring: Colouring,
    pub tracks: TrackFilter,
    pub search: Search,
    pub timeline: TimelineSettings,
    pub panel: Panel,
    pub panels: PanelSettings,
}

/// The clocks on which a trace is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ClockChoice {
    /// The corrections that the engine estimates are applied.
    #[default]
    Automatic,
    /// Times are as the files give them.
    File,
    Given(Clocks),
}

impl View {
    pub fn visible(&self, span: Nanos) -> TimeRange {
        self.range.unwrap_or(self.bounds(span))
    }

    /// All that can be shown.
    fn bounds(&self, span: Nanos) -> TimeRange {
        self.frame.map_or(TimeRange::new(0, span), |frame| frame.bounds)
    }

    /// The range as the runs of a comparison share it, counted from the frame's anchor.
    pub fn range_from_anchor(&self) -> Option<TimeRange> {
        Some(self.range?.shifted(-self.frame?.anchor))
    }

    /// `range` is counted from the frame's anchor. Without one, all of the frame is shown.
    pub(crate) fn show_in_frame(&mut self, frame: Frame, range: Option<TimeRange>, span: Nanos) {
        self.frame = Some(frame);
        self.show(range.map_or(frame.bounds, |range| range.shifted(frame.anchor)), span);
    }

    /// What the panels report on: the selected range, else the visible one, on the tracks that are shown.
    pub fn scope(&self, span: Nanos) -> Scope {
        Scope { range: self.selection.unwrap_or(self.visible(span)), tracks: self.tracks.clone() }
    }

    /// The picture of this view on a screen.
    pub fn viewport(&self, span: Nanos, screen: Screen) -> Viewport {
        Viewport {
            screen,
            range: self.visible(span),
            selection: self.selection,
            cursor: None,
            focus: self.focus.clone(),
            tracks: self.tracks.clone(),
            search: self.search.clone(),
            settings: self.timeline.clone(),
            causes: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Whether the view shows what a click on a row with this target leads to.
    pub fn has_followed(&self, target: &Target) -> bool {
        match target {
            Target::Focus(focus) | Target::Scene(focus, _) | Target::Delay { call: focus, .. } => {
                self.focus.as_ref() == Some(focus)
            }
            Target::Time(time) => self.cursor == Some(*time),
            Target::Step(range) => self.selection == Some(*range),
            Target::Arrows(from, to) => self.timeline.arrows_between == Some((*from, *to)),
            Target::Procedure(name) => self.panels.procedure.as_ref() == Some(name),
            Target::Group(_) => false,
        }
    }

    /// Shows a range, moved or narrowed as far as it must be to lie within the run.
    pub(crate) fn show(&mut self, range: TimeRange, span: Nanos) {
        let length = range.length().max(NARROWEST);
        let bounds = self.bounds(span);
        self.range = (length < bounds.length()).then(|| {
            let start = range.start.clamp(bounds.start, bounds.end - length);
            TimeRange::new(start, start + length)
        });
    }

    /// Shows a range with some room on either side.
    pub(crate) fn show_around(&mut self, range: TimeRange, span: Nanos) {
        let margin = (range.length() / 2).max(LEAST_MARGIN);
        self.show(TimeRange::new(range.start.saturating_sub(margin), range.end.saturating_add(margin)), span);
    }

    /// Puts a time in the middle, keeping the zoom.
    pub(crate) fn centre(&mut self, time: Nanos, span: Nanos) {
        let visible = self.visible(span);
        self.show(visible.shifted(time - visible.start - visible.length() / 2), span);
    }

    /// Puts a time in the middle, and zooms in if the whole run is visible.
    pub(crate) fn go_to(&mut self, time: Nanos, span: Nanos) {
        if self.range.is_none() {
            self.zoom(FIRST_ZOOM, Some(0.5), span);
        }
        self.centre(time, span);
    }

    /// Makes the visible range `factor` times as long. The time at `anchor` (0 left, 1 right) stays in place.
    /// Without an anchor the cursor does if it is in sight, and else the middle.
    pub(crate) fn zoom(&mut self, factor: f64, anchor: Option<f64>, span: Nanos) {
        let visible = self.visible(span);
        let cursor = self.cursor.filter(|&time| visible.start < time && time < visible.end);
        let at_cursor = cursor.map(|time| (time - visible.start) as f64 / visible.length() as f64);
        let anchor = anchor.or(at_cursor).unwrap_or(0.5);

        let scaled = visible.length() as f64 * factor;
        // Rounding up lets small steps leave the deepest zoom again.
        let scaled = if factor > 1.0 { scaled.ceil() } else { scaled };
        let length = (scaled as Nanos).max(NARROWEST).min(self.bounds(span).length());
        let start = visible.start + ((visible.length() - length) as f64 * anchor).round() as Nanos;
        self.show(TimeRange::new(start, start + length), span);
    }

    /// Moves on by a fraction of the visible range, or back if that is negative.
    pub(crate) fn pan(&mut self, fraction: f64, span: Nanos) {
        let visible = self.visible(span);
        self.show(visible.shifted((visible.length() as f64 * fraction).round() as Nanos), span);
    }

    pub(crate) fn fit(&mut self) {
        self.range = None;
        self.timeline.row_height = None;
        self.timeline.scroll = 0;
    }

    pub(crate) fn zoom_to_selection(&mut self, span: Nanos) {
        match self.selection.take() {
            Some(selection) => self.show(selection, span),
            None => self.zoom_to_focus(span),
        }
    }

    pub(crate) fn zoom_to_focus(&mut self, span: Nanos) {
        if let Some(focus) = self.focus.clone() {
            self.show_around(focus.range(), span);
            self.lead_to(focus);
        }
    }

    /// Moves the cursor one step, back if `sign` is -1. With `selects`, the end of the selection goes with it.
    pub(crate) fn step_cursor(&mut self, sign: Nanos, selects: bool, span: Nanos) {
        let visible = self.visible(span);
        let in_sight = self.cursor.filter(|&time| visible.contains(time));
        let before = in_sight.unwrap_or(visible.start + visible.length() / 2);
        // A cursor that was out of sight first appears in the middle.
        let step = if in_sight.is_some() || selects { (visible.length() / CURSOR_STEPS).max(1) } else { 0 };
        let after = (before + sign * step).clamp(0, span);
        if selects {
            let fixed_end = match self.selection {
                Some(range) if range.end == before => range.start,
                Some(range) if range.start == before => range.end,
                _ => before,
            };
            self.selection = (fixed_end != after).then(|| TimeRange::between(fixed_end, after));
        }
        if !visible.contains(after) {
            self.pan(sign as f64 * CURSOR_PAN, span);
        }
        self.cursor = Some(after);
    }

    /// Lets go of one thing: the selection, else the focus, else the cursor.
    pub(crate) fn let_go(&mut self) {
        if self.selection.is_some() {
            self.selection = None;
        } else if self.focus.is_some() {
            self.focus = None;
        } else {
            self.cursor = None;
        }
    }

    /// Picks a call, message or instant and brings it into view, keeping the zoom if that shows it well.
    pub(crate) fn reveal(&mut self, focus: Focus, span: Nanos) {
        let visible = self.visible(span);
        let range = focus.range();
        let is_legible = range.length() == 0 || range.length() >= visible.length() / LEGIBLE_RATIO;
        if !is_legible || range.length() > visible.length() {
            self.show_around(range, span);
        } else if !visible.encloses(range) {
            let start = range.start - (visible.length() - range.length()) / 2;
            self.show(TimeRange::new(start, start + visible.length()), span);
        }
        self.lead_to(focus);
    }

    /// Goes to the other end of the focus's message, and keeps this end in view if both can be read together.
    pub(crate) fn reveal_other_end(&mut self, far_end: Focus, span: Nanos) {
        let near_end = self.focus.clone();
        self.reveal(far_end.clone(), span);
        let Some(near_end @ Focus::Call { .. }) = near_end else { return };
        self.show_beside(near_end.range(), far_end.range(), span);
        self.feature(&[near_end.track(), far_end.track()]);
        self.timeline.counterpart = Some(near_end);
    }

    /// Brings another call into sight, unless the call of `main` would then be hard to see.
    fn show_beside(&mut self, other: TimeRange, main: TimeRange, span: Nanos) {
        let both = main.union(other);
        if !self.visible(span).encloses(other) && both.length() <= main.length().saturating_mul(LEGIBLE_RATIO / 4) {
            self.show_around(both, span);
        }
    }

    /// Shows a call of the trace itself, whichever aspect was shown.
    fn show_scene(&mut self, call: Focus, scene: TimeRange, span: Nanos) {
        if self.aspect.is_some() {
            self.choose_aspect(None);
        }
        self.show_around(scene, span);
        self.lead_to(call);
    }

    /// Goes where a click on a row leads. A second click on a procedure or a pair undoes the first.
    pub(crate) fn follow(&mut self, target: Target, span: Nanos) {
        let is_followed = self.has_followed(&target);
        match target {
            Target::Focus(focus) => self.reveal(focus, span),
            Target::Scene(call, scene) => self.show_scene(call, scene, span),
            Target::Delay { call, scene, tracks, slow_call } => {
                self.show_scene(call, scene, span);
                if let Some(slow_call) = &slow_call {
                    self.show_beside(slow_call.range(), scene, span);
                }
                self.feature(&tracks);
                self.timeline.counterpart = slow_call;
            }
            Target::Time(time) => {
                self.cursor = Some(time);
                if !self.visible(span).contains(time) {
                    self.centre(time, span);
                }
            }
            Target::Step(range) => self.select_step(range, span),
            Target::Arrows(from, to) => self.timeline.arrows_between = (!is_followed).then_some((from, to)),
            Target::Procedure(name) => self.panels.procedure = (!is_followed).then_some(name),
            Target::Group(name) => {
                self.panels.by_group = false;
                self.panels.arrange(TableId::PROCEDURES, |table| table.filter = name);
            }
        }
    }

    /// Events move with their clocks, so what named one by its time is let go.
    pub(crate) fn choose_clocks(&mut self, clocks: ClockChoice) {
        self.clocks = clocks;
        self.focus = None;
        self.range = None;
        self.selection = None;
    }

    /// Another aspect has other tracks and procedures, so what named those is let go.
    pub(crate) fn choose_aspect(&mut self, aspect: Option<String>) {
        self.aspect = aspect;
        self.focus = None;
        self.tracks = TrackFilter::default();
        self.timeline.forget_tracks();
    }
}
