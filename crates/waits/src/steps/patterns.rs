//! What is remarkable in a series of durations.

use rankline_protocol::questions::steps::Period;
use rankline_trace::Nanos;

const LONGEST_PERIOD: usize = 1000;

/// The lower median; 0 if there are no durations.
pub fn median(durations: &[Nanos]) -> Nanos {
    match durations.len() {
        0 => 0,
        count => *durations.to_vec().select_nth_unstable((count - 1) / 2).1,
    }
}

/// Flags the steps that are a fifth longer than the median, and further from it than five times the median deviation.
pub fn outliers(durations: &[Nanos]) -> Vec<bool> {
    let usual = median(durations);
    let deviations: Vec<Nanos> = durations.iter().map(|duration| (duration - usual).abs()).collect();
    let limit = usual + (usual / 5).max(median(&deviations).saturating_mul(5));
    durations.iter().map(|&duration| duration > limit).collect()
}

/// The shortest period at which three quarters of the steps, and at least three, are outliers.
pub fn period(is_outlier: &[bool]) -> Option<Period> {
    let places: Vec<usize> = (0..is_outlier.len()).filter(|&index| is_outlier[index]).collect();
    (2..=LONGEST_PERIOD.min(is_outlier.len() / 3)).find_map(|length| {
        let mut counts = vec![0; length];
        for place in &places {
            counts[place % length] += 1;
        }
        let (phase, count) = counts.into_iter().enumerate().max_by_key(|&(_, count)| count)?;
        let turns = (is_outlier.len() - phase).div_ceil(length);
        let is_periodic = count >= 3 && 4 * count >= 3 * turns && 4 * count >= places.len();
        is_periodic.then_some(Period { length: length as u32, first: phase as u32 + 1 })
    })
}

/// By what fraction the last third is slower than the first, if that is 15% or more either way and the middle lies
/// between them.
pub fn trend(durations: &[Nanos]) -> Option<f64> {
    let third = durations.len() / 3;
    let early = median(&durations[..third]);
    let middle = median(&durations[third..durations.len() - third]);
    let late = median(&durations[durations.len() - third..]);
    let change = late as f64 / early.max(1) as f64 - 1.0;
    let is_steady = (early.min(late)..=early.max(late)).contains(&middle);
    (third >= 3 && change.abs() >= 0.15 && is_steady).then_some(change)
}
