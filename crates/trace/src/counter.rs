use crate::{CounterId, Nanos};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub name: String,
    /// What was measured, where one track measures several things under this name. Otherwise it is empty.
    pub scope: String,
    /// It may be empty.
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
    /// The first level holds the extremes of each group of `FAN_OUT` samples, and each further level those of each
    /// group of `FAN_OUT` entries of the level before it.
    levels: Vec<Vec<Extremes>>,
}

const FAN_OUT: usize = 16;

/// The least and the greatest of some heights.
#[derive(Clone, Copy, Debug)]
struct Extremes {
    least: f64,
    greatest: f64,
}

impl Extremes {
    const NONE: Self = Self { least: f64::INFINITY, greatest: f64::NEG_INFINITY };

    /// A height that is NaN changes nothing.
    fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }
}

impl Series {
    /// The samples are in time order.
    pub(crate) fn new(counter: CounterId, mut samples: Vec<(Nanos, f64)>, accumulates: bool) -> Self {
        samples.shrink_to_fit();
        let mut series = Self { counter, samples, accumulates, levels: Vec::new() };
        let mut below = series.samples.len();
        while below > FAN_OUT {
            let depth = series.levels.len();
            let of_group = |group: usize| series.extremes_at(depth, group * FAN_OUT..(group + 1) * FAN_OUT);
            let level = (0..below / FAN_OUT).map(of_group).collect();
            series.levels.push(level);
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

    /// The time and the value of the last sample at or before a time.
    pub fn latest(&self, time: Nanos) -> Option<(Nanos, f64)> {
        self.samples[..self.count_until(time)].last().copied()
    }

    /// What is drawn from a sample until the next: its value or, for a running total, its rise per second.
    /// It is NaN where that is infinite or not known, as a rate is at the last sample and between samples of one time.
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
        let mut found = Extremes::NONE;
        for depth in 0..=self.levels.len() {
            let whole_groups = indices.start.div_ceil(FAN_OUT)..indices.end / FAN_OUT;
            if whole_groups.is_empty() || depth == self.levels.len() {
                found = found.union(self.extremes_at(depth, indices));
                break;
            }
            found = found.union(self.extremes_at(depth, indices.start..whole_groups.start * FAN_OUT));
            found = found.union(self.extremes_at(depth, whole_groups.end * FAN_OUT..indices.end));
            indices = whole_groups;
        }
        (found.least <= found.greatest).then_some((found.least, found.greatest))
    }

    /// Goes through some entries one by one. Depth 0 stands for the samples, and depth 1 for the first level.
    fn extremes_at(&self, depth: usize, indices: Range<usize>) -> Extremes {
        let entry = |index: usize| match depth {
            0 => {
                let height = self.height(index);
                Extremes { least: height, greatest: height }
            }
            _ => self.levels[depth - 1][index],
        };
        indices.map(entry).fold(Extremes::NONE, Extremes::union)
    }
}
