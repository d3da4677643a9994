//! The stretch of time through which the timelines of compared runs move together.

use rankline_trace::{Nanos, TimeRange};

/// One run's frame, on its own clock. The frames of a comparison are equally long and have their anchors at the same
/// place, so a frame may begin before its run and end after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub bounds: TimeRange,
    /// The time at which the run is aligned with the others.
    pub anchor: Nanos,
}

impl Frame {
    /// The frame of a run alone.
    pub fn of_run(span: Nanos, anchor: Nanos) -> Self {
        Self { bounds: TimeRange::new(0, span), anchor }
    }

    /// This frame, widened to hold all of the others when their anchors lie on its own.
    pub fn shared_with(self, others: &[Self]) -> Self {
        let aligned = others.iter().map(|other| other.bounds.shifted(self.anchor - other.anchor));
        Self { bounds: aligned.fold(self.bounds, TimeRange::union), ..self }
    }
}
