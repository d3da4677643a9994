//! The program's iterations. `docs/gains.md` says how they are found.

use crate::units;
use rankline_trace::{Nanos, TimeRange};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The steps that begin within a range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepsQuestion {
    pub range: TimeRange,
    /// The procedure whose calls begin the steps; `None` for the one that fits best.
    pub marker: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StepsReport {
    pub marker: Option<String>,
    /// The procedures that could mark the steps.
    pub markers: Vec<String>,
    /// The number that the first of these steps has in the whole run, whose steps count from 1.
    pub first_number: u32,
    pub steps: Vec<Step>,
    pub median: Nanos,
    pub period: Option<Period>,
    /// By what fraction the last third of the steps is slower than the first, if they change steadily.
    pub trend: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub range: TimeRange,
    /// The mean over all threads.
    pub waiting: Nanos,
    pub is_outlier: bool,
}

/// Every so many steps, one is an outlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub length: u32,
    /// The number of the first such step.
    pub first: u32,
}

impl Step {
    /// The threads' mean time that is not waiting.
    pub fn work(&self) -> Nanos {
        self.range.length() - self.waiting
    }
}

impl StepsReport {
    /// The numbers and starts of no more than about `most` of the steps in a range: all, or those with round numbers.
    pub fn marks(&self, range: TimeRange, most: usize) -> Vec<(u32, Nanos)> {
        let first = self.steps.partition_point(|step| step.range.start < range.start);
        let end = self.steps.partition_point(|step| step.range.start <= range.end);
        let mut strides = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        let stride = strides.find(|stride| end.saturating_sub(first) / stride <= most).unwrap_or(usize::MAX);
        let offset = self.first_number as usize;
        let numbers = ((first + offset).next_multiple_of(stride)..end + offset).step_by(stride);
        numbers.map(|number| (number as u32, self.steps[number - offset].range.start)).collect()
    }

    /// The steps with their numbers.
    pub fn numbered(&self) -> impl Iterator<Item = (u32, &Step)> {
        (self.first_number..).zip(&self.steps)
    }

    pub fn slowest(&self) -> Option<(u32, &Step)> {
        self.numbered().min_by_key(|(_, step)| Reverse(step.range.length()))
    }

    /// What is remarkable about the steps.
    pub fn sentence(&self) -> String {
        let (Some(marker), Some((number, slowest))) = (&self.marker, self.slowest()) else {
            return "No steps were found.".into();
        };
        let count = units::counted(self.steps.len() as u64, "step");
        let usual = units::duration(self.median);
        let mut sentences = vec![format!("{count} of about {usual}, each from a call of {}", units::shortened(marker))];
        let outliers = self.steps.iter().filter(|step| step.is_outlier).count();
        match self.period {
            Some(Period { length, first }) => {
                sentences.push(format!("Every {} step is slow, from step {first} on", ordinal(length)));
            }
            None if outliers > 1 => sentences.push(format!("{} stand out", units::counted(outliers as u64, "step"))),
            None => {}
        }
        if let Some(trend) = self.trend {
            let direction = if trend > 0.0 { "longer" } else { "less time" };
            sentences.push(format!("The last third take {} {direction} than the first", units::percent(trend.abs())));
        }
        sentences.push(format!("The slowest is step {number}, at {}", units::duration(slowest.range.length())));
        (sentences.join(". ") + ".").replace("….", "…")
    }
}

fn ordinal(number: u32) -> String {
    let ending = match number % 10 {
        _ if (11..=13).contains(&(number % 100)) => "th",
        1 => "st",
        2 => "nd",
        3 => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}
