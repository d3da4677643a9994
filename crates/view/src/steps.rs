//! Moving along the steps of a run and along its critical path.

use crate::action::Direction;
use crate::view::View;
use rankline_protocol::questions::path::PathLeg;
use rankline_protocol::questions::steps::StepsReport;
use rankline_trace::{Nanos, TimeRange};

/// A step is hard to see if the visible range is more than this many times as long.
const LEGIBLE_RATIO: Nanos = 300;

impl View {
    /// Selects a step, so that every panel describes it, and brings it into sight.
    pub(crate) fn select_step(&mut self, step: TimeRange, span: Nanos) {
        let visible = self.visible(span);
        if step.length() > visible.length() || step.length() < visible.length() / LEGIBLE_RATIO {
            self.show_around(step, span);
        } else if !visible.encloses(step) {
            self.centre(step.start + step.length() / 2, span);
        }
        self.selection = Some(step);
    }

    /// Goes to the step after the selection or the cursor, or before it. With neither, it starts from what is in sight.
    pub(crate) fn go_to_step(&mut self, steps: &StepsReport, direction: Direction, span: Nanos) {
        let visible = self.visible(span);
        let here = self.selection.map(|selection| selection.start).or(self.cursor);
        let starting_before = |time: Nanos| steps.steps.partition_point(|step| step.range.start < time);
        let index = match direction {
            Direction::Forward => Some(starting_before(here.map_or(visible.start, |here| here + 1))),
            Direction::Back => starting_before(here.unwrap_or(visible.end)).checked_sub(1),
        };
        if let Some(step) = index.and_then(|index| steps.steps.get(index)) {
            self.select_step(step.range, span);
        }
    }

    /// Puts the cursor at the start of a leg of the critical path, and chooses its longest call.
    pub(crate) fn follow_leg(&mut self, leg: PathLeg, span: Nanos) {
        if self.aspect.is_some() {
            self.choose_aspect(None);
        }
        let visible = self.visible(span);
        if leg.range.length() < visible.length() / LEGIBLE_RATIO {
            self.show_around(leg.range, span);
        } else if !visible.contains(leg.range.start) || !visible.contains(leg.range.end) {
            self.centre(leg.range.start + leg.range.length().min(visible.length() / 2) / 2, span);
        }
        self.timeline.shows_path = true;
        self.cursor = Some(leg.range.start);
        self.focus = leg.call;
    }
}
