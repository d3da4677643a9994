use crate::{CounterId, Nanos};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub name: String,
    /// What was measured, where one track measures several things under this name; else empty.
    pub scope: String,
    /// May be empty.
    pub unit: String,
    /// The values are a running total, so their rate is what is worth drawing.
    pub accumulates: bool,
}

impl Counter {
    pub fn label(&self) -> String {
        match self.scope.as_str() {
            "" => self.name.clone(),
            scope => format!("{} ({scope})", self.name),
        }
    }
}

/// One counter's samples on one track, in time order.
#[derive(Debug)]
pub struct Series {
    pub counter: CounterId,
    pub(crate) samples: Vec<(Nanos, f64)>,
    accumulates: bool,
    /// Level k holds the least and greatest height of each run of `FAN_OUT`^(k+1) samples.
    levels: Vec<Vec<(f64, f64)>>,
}

const FAN_OUT: usize = 16;
const NO_EXTREMES: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

fn widen(one: (f64, f64), other: (f64, f64)) -> (f64, f64) {
    (one.0.min(other.0), one.1.max(other.1))
}

impl Series {
    /// The samples are in time order.
    pub(crate) fn new(counter: CounterId, mut samples: Vec<(Nanos, f64)>, accumulates: bool) -> Self {
        samples.shrink_to_fit();
        let mut series = Self { counter, samples, accumulates, levels: Vec::new() };
        let mut below = series.samples.len();
        while below > FAN_OUT {
            let depth = series.levels.len();
            let runs = (0..below / FAN_OUT).map(|run| series.fold(depth, run * FAN_OUT..(run + 1) * FAN_OUT));
            series.levels.push(runs.collect());
            below /= FAN_OUT;
        }
        series
    }

    pub(crate) fn retimed(&self, corrected: impl Fn(Nanos) -> Nanos) -> Self {
        let samples = self.samples.iter().map(|&(time, value)| (corrected(time), value)).collect();
        Self::new(self.counter, samples, self.accumulates)
    }

    /// Times and values as the file has them.
    pub fn samples(&self) -> &[(Nanos, f64)] {
        &self.samples
    }

    /// The number of samples at or before a time.
    pub fn count_until(&self, time: Nanos) -> usize {
        self.samples.partition_point(|&(at, _)| at <= time)
    }

    /// What is drawn from a sample until the next: its value or, for a running total, its rise per second.
    /// NaN where that is infinite or not known, as a rate is at the last sample and between samples of the same time.
    pub fn height(&self, index: usize) -> f64 {
        let (time, value) = self.samples[index];
        let height = match self.samples.get(index + 1) {
            _ if !self.accumulates => value,
            Some(&(next_time, next)) if next_time > time => (next - value) / crate::seconds(next_time - time),
            _ => f64::NAN,
        };
        if height.is_finite() { height } else { f64::NAN }
    }

    /// The least and greatest known height of some samples, in logarithmic time.
    pub fn extremes(&self, mut indices: Range<usize>) -> Option<(f64, f64)> {
        let mut found = NO_EXTREMES;
        for depth in 0..=self.levels.len() {
            let whole = indices.start.div_ceil(FAN_OUT)..indices.end / FAN_OUT;
            if whole.is_empty() || depth == self.levels.len() {
                found = widen(found, self.fold(depth, indices));
                break;
            }
            found = widen(found, self.fold(depth, indices.start..whole.start * FAN_OUT));
            found = widen(found, self.fold(depth, whole.end * FAN_OUT..indices.end));
            indices = whole;
        }
        (found.0 <= found.1).then_some(found)
    }

    fn fold(&self, depth: usize, indices: Range<usize>) -> (f64, f64) {
        let entry = |index: usize| match depth {
            0 => (self.height(index), self.height(index)),
            _ => self.levels[depth - 1][index],
        };
        indices.map(entry).fold(NO_EXTREMES, widen)
    }
}
