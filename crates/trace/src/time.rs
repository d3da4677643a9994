use serde::{Deserialize, Serialize};

/// Whole nanoseconds. In a finished trace, times count from its start.
pub type Nanos = i64;

pub fn seconds(time: Nanos) -> f64 {
    time as f64 / 1e9
}

/// Rounds to the nearest nanosecond; `None` for NaN and the infinities. Subtract the origin first.
pub fn nanos_from_seconds(seconds: f64) -> Option<Nanos> {
    seconds.is_finite().then(|| (seconds * 1e9).round_ties_even() as Nanos)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TimeRange {
    pub start: Nanos,
    pub end: Nanos,
}

impl TimeRange {
    /// Holds every time of every trace.
    pub const ALL: Self = Self { start: Nanos::MIN / 2, end: Nanos::MAX / 2 };
    /// Holds no time; the start of a running [`union`](Self::union).
    pub const NOTHING: Self = Self { start: Nanos::MAX, end: Nanos::MIN };

    #[inline]
    pub const fn new(start: Nanos, end: Nanos) -> Self {
        Self { start, end }
    }

    /// The range between two times given in either order.
    #[inline]
    pub fn between(one: Nanos, other: Nanos) -> Self {
        Self::new(one.min(other), one.max(other))
    }

    #[inline]
    pub fn length(self) -> Nanos {
        self.end.saturating_sub(self.start)
    }

    /// Both ends belong to the range.
    #[inline]
    pub fn contains(self, time: Nanos) -> bool {
        self.start <= time && time <= self.end
    }

    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The two have at least a point in common.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// Whether an interval counts in this range: it spends time there, or has no length and lies there.
    #[inline]
    pub fn overlaps(self, interval: Self) -> bool {
        self.encloses(interval) || (interval.start < self.end && self.start < interval.end)
    }

    /// The part of `other` inside this range; of no length if there is none.
    pub fn clip(self, other: Self) -> Self {
        Self::new(other.start.max(self.start).min(self.end), other.end.max(self.start).min(self.end))
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn shifted(self, by: Nanos) -> Self {
        Self::new(self.start.saturating_add(by), self.end.saturating_add(by))
    }

    #[inline]
    pub(crate) fn include(&mut self, time: Nanos) {
        *self = self.union(Self::new(time, time));
    }
}
