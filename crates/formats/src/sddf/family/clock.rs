//! Turns the times of records into nanoseconds.

use rankline_trace::{Nanos, Origin, TimeRange, limits, nanos_from_seconds};
use std::ops::Range;

/// A time of more seconds than this is damaged.
const MOST_SECONDS: u64 = 100_000_000_000;
/// A clock that has run for 19 years is taken to count from 1970.
const DATES: Range<i64> = 600_000_000..5_000_000_000;

/// Counts from the whole second of the first record.
#[derive(Default)]
pub(super) struct Clock {
    origin: Option<i64>,
    /// From the earliest time to the latest, since this was last taken.
    pub extent: Option<TimeRange>,
}

impl Clock {
    /// `None` for what cannot be a time.
    pub fn at(&mut self, seconds: i64, nanos: Nanos) -> Option<Nanos> {
        if seconds.unsigned_abs() >= MOST_SECONDS {
            return None;
        }
        let origin = *self.origin.get_or_insert(seconds);
        let time = (seconds - origin).checked_mul(1_000_000_000)?.checked_add(nanos)?;
        if !(-limits::TIME..=limits::TIME).contains(&time) {
            return None;
        }
        let moment = TimeRange::new(time, time);
        self.extent = Some(self.extent.map_or(moment, |extent| extent.union(moment)));
        Some(time)
    }

    pub fn at_seconds(&mut self, seconds: f64) -> Option<Nanos> {
        let whole = seconds.floor();
        self.at(whole as i64, nanos_from_seconds(seconds - whole)?)
    }

    pub fn origin(&self) -> Origin {
        let seconds = self.origin.unwrap_or(0);
        Origin { seconds: seconds as f64, since_1970: DATES.contains(&seconds) }
    }
}
