//! What the user is looking at in a comparison, beyond each run's own view.

use rankline_trace::{TimeRange, TrackKey};

/// Each run has a worker and a timeline, and the screen has room for no more.
pub const MOST_COMPARED: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ComparisonView {
    pub alignment: Alignment,
    /// The visible range, counted from the point at which the runs are aligned, or `None` for all of every run.
    pub range: Option<TimeRange>,
    /// The problem grows with the ranks or threads.
    pub is_weak: bool,
    /// `None` until the user chooses one: then a scaling study shows its scaling, and others their procedures.
    pub panel: Option<ComparisonPanel>,
}

/// The moments of the runs that lie one above the other.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Alignment {
    #[default]
    Start,
    EndOfStartup,
    /// The start of the step with this number, counted from 1.
    Step(u32),
    /// The start of the call that follows so many `earlier` calls of a procedure on a track. The name is a joined one.
    Call {
        procedure: String,
        track: TrackKey,
        earlier: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComparisonPanel {
    Procedures,
    CallTree,
    Verdicts,
    Scaling,
}
