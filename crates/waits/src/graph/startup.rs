use rankline_trace::{Nanos, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;

/// When start-up ends. All times are 0 if the trace shows none.
#[derive(Debug, Default)]
pub struct StartupEnds {
    /// By process.
    ends: FxHashMap<u32, Nanos>,
    last: Nanos,
}

impl StartupEnds {
    pub fn new(ends: impl Iterator<Item = (u32, Nanos)>) -> Self {
        let ends: FxHashMap<u32, Nanos> = ends.collect();
        Self { last: ends.values().copied().max().unwrap_or(0), ends }
    }

    /// When the process of a track is done with it.
    pub fn of(&self, trace: &Trace, track: TrackId) -> Nanos {
        self.ends.get(&trace.track(track).place.process).copied().unwrap_or(0)
    }

    /// The part of a range in which all processes are done with it.
    pub fn after(&self, range: TimeRange) -> TimeRange {
        range.clip(TimeRange::new(self.last, Nanos::MAX))
    }
}
