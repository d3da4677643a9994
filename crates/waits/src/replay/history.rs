//! What a pass in causal order has worked out for each dependency of one track so far.

use crate::graph::{Dependency, DependencyList, partition_near};
use rankline_trace::{Nanos, TimeRange};
use std::cell::Cell;

pub struct History<'a, Value> {
    list: &'a DependencyList,
    values: Vec<Value>,
    /// The range of the latest dependency. Most questions are about later times, and need no search.
    latest: TimeRange,
    /// The answer of the last search. The next is usually near it.
    last_found: Cell<usize>,
}

impl<'a, Value: Copy + Default> History<'a, Value> {
    pub fn new(list: &'a DependencyList) -> Self {
        let latest = TimeRange::new(Nanos::MIN, Nanos::MIN);
        Self { list, values: Vec::with_capacity(list.count()), latest, last_found: Cell::new(0) }
    }

    /// The first dependency that has no value.
    #[inline]
    pub fn next(&self) -> Dependency {
        self.list.get(self.values.len())
    }

    /// Gives the [next](Self::next) dependency its value.
    #[inline]
    pub fn push(&mut self, dependency: &Dependency, value: Value) {
        self.values.push(value);
        self.latest = dependency.range;
    }

    /// The value of the latest dependency, and when that ends.
    #[inline]
    pub fn latest(&self) -> (Value, Nanos) {
        (self.values.last().copied().unwrap_or_default(), self.latest.end)
    }

    /// The same for the latest that is [passed](Dependency::is_passed) at a time.
    #[inline]
    pub fn before(&self, time: Nanos) -> (Value, Nanos) {
        if Dependency::is_passed(self.latest, time) {
            return self.latest();
        }
        let is_passed = |index| Dependency::is_passed(self.list.range(index), time);
        let passed = partition_near(self.values.len(), self.last_found.get(), is_passed);
        self.last_found.set(passed);
        let last = passed.checked_sub(1);
        last.map_or((Value::default(), Nanos::MIN), |last| (self.values[last], self.list.range(last).end))
    }
}
