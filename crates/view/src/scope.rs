use rankline_trace::{TimeRange, Trace, TrackId, TrackKey};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The part of a trace that a table reports on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub range: TimeRange,
    pub tracks: TrackFilter,
}

impl Scope {
    pub fn whole(trace: &Trace) -> Self {
        Self { range: trace.range(), tracks: TrackFilter::default() }
    }
}

/// Which tracks are shown and counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrackFilter {
    pub hidden: BTreeSet<TrackKey>,
    /// Terms parted by commas, of which one must hold: a process (`5`), a range of them (`0-7`), or part of a label.
    pub text: String,
}

impl TrackFilter {
    pub fn shows(&self, key: TrackKey, label: impl Fn() -> String) -> bool {
        let holds = |term: &str| {
            let (first, last) = term.split_once('-').unwrap_or((term, term));
            match (first.trim().parse(), last.trim().parse()) {
                (Ok(first), Ok(last)) => (first..=last).contains(&key.process),
                _ => label().to_lowercase().contains(&term.to_lowercase()),
            }
        };
        let mut terms = self.text.split(',').map(str::trim).filter(|term| !term.is_empty()).peekable();
        !self.hidden.contains(&key) && (terms.peek().is_none() || terms.any(holds))
    }

    /// The tracks shown, in the trace's order.
    pub fn of(&self, trace: &Trace) -> Vec<TrackId> {
        trace.track_ids().filter(|&id| self.shows(trace.track(id).key, || trace.track(id).label())).collect()
    }
}
