//! Offset and drift from collectives in which all need all. Their members leave at nearly the same moment, so how much
//! earlier or later than the others a process seems to leave is what its clock is off by.

use super::evidence::{Corrections, Evidence};
use crate::graph::Moment;
use crate::matchers::{Member, Series};
use crate::steps::median;
use rankline_trace::{ClockCorrection, Nanos, Pace, Pattern};

/// With fewer operations than this, late exits cannot be told from a drift.
const FEWEST_FOR_DRIFT: usize = 9;
/// Groups of processes pull each other along by one communicator in each round.
const ROUNDS: usize = 3;

/// What had to be added to a process's clock at a time.
#[derive(Clone, Copy)]
pub struct Reading {
    pub time: Nanos,
    pub error: Nanos,
}

/// Corrects only the clocks that are off by more than the exits of one operation can be apart anyway.
pub async fn fit_exits(evidence: &Evidence<'_>, pace: &Pace) -> Vec<ClockCorrection> {
    let mut corrections = evidence.no_corrections();
    let mut duration = 0;
    for _ in 0..ROUNDS {
        let (readings, typical_duration) = read_exits(evidence, &corrections, pace).await;
        duration = typical_duration;
        for (correction, mut readings) in corrections.iter_mut().zip(readings) {
            pace.spend(4 * readings.len(), || 0.5).await;
            *correction = fit(&mut readings, duration);
        }
    }
    centre(&mut corrections, evidence.span());
    for correction in &mut corrections {
        let at_the_end = correction.apply(evidence.span()) - evidence.span();
        if correction.offset.abs().max(at_the_end.abs()) <= duration {
            *correction = ClockCorrection::default();
        }
    }
    corrections
}

/// Each process's readings, and the typical time from an operation's last entry to its exits.
async fn read_exits(evidence: &Evidence<'_>, corrections: &Corrections, pace: &Pace) -> (Vec<Vec<Reading>>, Nanos) {
    let mut readings = vec![Vec::new(); corrections.len()];
    let mut durations = Vec::new();
    let mut exits = Vec::new();
    let corrected = |member: &Member, time| evidence.corrected(Moment::new(member.track, time), corrections);
    let read = |series: &Series, operation: &[Member]| {
        let has_ended = operation.iter().all(|member| member.exit != Nanos::MAX);
        if series.pattern != Pattern::All || !series.is_blocking || !has_ended || operation.len() < 2 {
            return;
        }
        exits.clear();
        exits.extend(operation.iter().map(|member| corrected(member, member.exit)));
        let exit = median(&exits);
        // The last to enter spends least time in it, and no clock can falsify that time.
        durations.extend(operation.iter().map(|member| member.exit - member.entry).min());
        for member in operation {
            readings[evidence.place(member.track)].push(Reading { time: member.exit, error: exit - member.exit });
        }
    };
    evidence.each_operation(pace, read).await;
    (readings, median(&durations))
}

/// The line through the medians of the first and the last third, or a constant if those differ by no more than `noise`.
fn fit(readings: &mut [Reading], noise: Nanos) -> ClockCorrection {
    if readings.is_empty() {
        return ClockCorrection::default();
    }
    readings.sort_by_key(|reading| reading.time);
    let third = readings.len().div_ceil(3);
    let early = middle(&readings[..third]);
    let late = middle(&readings[readings.len() - third..]);
    let drifts = readings.len() >= FEWEST_FOR_DRIFT && (late.error - early.error).abs() > noise;
    let drift = if drifts { line_through(early, late).drift } else { 0 };
    let slope = ClockCorrection { offset: 0, drift };
    let offsets: Vec<Nanos> = readings.iter().map(|it| it.error - (slope.apply(it.time) - it.time)).collect();
    ClockCorrection { offset: median(&offsets), drift }
}

fn middle(readings: &[Reading]) -> Reading {
    let errors: Vec<Nanos> = readings.iter().map(|reading| reading.error).collect();
    Reading { time: readings[(readings.len() - 1) / 2].time, error: median(&errors) }
}

pub fn line_through(early: Reading, late: Reading) -> ClockCorrection {
    /// A clock that gains or loses more than a hundredth is broken in some other way.
    const LARGEST_RATE: f64 = 0.01;
    let rate = (late.error - early.error) as f64 / (late.time - early.time).max(1) as f64;
    let rate = if rate.abs() <= LARGEST_RATE { rate } else { 0.0 };
    let offset = early.error - (rate * early.time as f64) as Nanos;
    ClockCorrection { offset, drift: (rate * ClockCorrection::DRIFT_UNIT) as i64 }
}

/// Takes the middle correction from all, so that the clocks that agree with most others are left as they are.
pub fn centre(corrections: &mut Corrections, span: Nanos) {
    let mut sorted = corrections.to_vec();
    sorted.sort_by_key(|correction| correction.apply(span / 2));
    let Some(&usual) = sorted.get(sorted.len().saturating_sub(1) / 2) else { return };
    for correction in corrections {
        correction.offset -= usual.offset;
        correction.drift -= usual.drift;
    }
}
