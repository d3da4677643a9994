//! How much two runs of an unchanged program would differ, judged by how much their steps vary.

use rankline_protocol::questions::steps::StepsReport;
use rankline_trace::Nanos;

/// Fewer steps say too little about their spread.
const FEWEST_STEPS: usize = 8;
/// With normal noise, the median distance between two steps is this many standard deviations.
const MEDIAN_DISTANCE: f64 = 0.954;
/// A difference of up to this many standard errors is noise.
const STANDARD_ERRORS: f64 = 2.0;

/// The largest difference in run time that the steps' spread explains. There is none unless both runs have the same
/// number of steps, since otherwise they do different work.
pub fn noise(one: &StepsReport, other: &StepsReport) -> Option<Nanos> {
    let count = one.steps.len();
    if count < FEWEST_STEPS || other.steps.len() != count {
        return None;
    }
    let standard_error = (count as f64).sqrt() * spread(one).hypot(spread(other));
    Some((STANDARD_ERRORS * standard_error).round() as Nanos)
}

/// The standard deviation of a step. It is taken from the median distance between neighbours, so that neither a few
/// slow steps nor a trend pass for noise, and between next neighbours, so that steps of two alternating kinds do not.
fn spread(report: &StepsReport) -> f64 {
    let durations: Vec<Nanos> = report.steps.iter().map(|step| step.range.length()).collect();
    let median_distance = |apart: usize| {
        let pairs = durations.iter().zip(&durations[apart..]);
        let mut distances: Vec<u64> = pairs.map(|(earlier, later)| earlier.abs_diff(*later)).collect();
        let middle = distances.len() / 2;
        *distances.select_nth_unstable(middle).1
    };
    median_distance(1).min(median_distance(2)) as f64 / MEDIAN_DISTANCE
}
