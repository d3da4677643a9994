//! Made-up figures of runs. Times are milliseconds.

use rankline_compare::{Comparison, RunFigures, Scaling};
use rankline_protocol::questions::comparing::{Profile, ProfiledPath, ProfiledProcedure};
use rankline_protocol::questions::path::{PathReport, PathShare};
use rankline_protocol::questions::steps::Step;
use rankline_protocol::questions::waits::Verdict;
use rankline_trace::{Nanos, TimeRange};
use std::sync::Arc;

pub const MS: Nanos = 1_000_000;

/// Every rank spends these times in these procedures, of which the first calls the others.
pub fn run(name: &str, ranks: u32, times: &[(&str, Nanos)]) -> RunFigures {
    let span = times.iter().map(|(_, time)| time * MS).sum();
    let mut profile = Profile { ranks, threads: ranks, ..Profile::default() };
    let mut path = PathReport { length: span, ..PathReport::default() };
    for (place, &(name, time)) in (0..).zip(times) {
        let communicates = name.starts_with("MPI_");
        let calls = u64::from(ranks);
        let exclusive = time * MS * Nanos::from(ranks);
        profile.procedures.push(ProfiledProcedure {
            name: name.into(),
            communicates,
            is_own: !communicates,
            calls,
            exclusive,
        });
        let inclusive = if place == 0 { span * Nanos::from(ranks) } else { exclusive };
        profile.paths.push(ProfiledPath { caller: (place > 0).then_some(0), procedure: place, calls, inclusive });
        path.procedures.push(PathShare { name: Some(name.into()), time: time * MS, mean: time * MS });
    }
    let mut figures = RunFigures::new(name.into(), TimeRange::new(0, span), profile, &path);
    figures.waits.verdict = Verdict::Balanced;
    figures
}

/// A run that is nothing but these steps.
pub fn stepping(durations: impl IntoIterator<Item = Nanos>) -> RunFigures {
    let durations: Vec<Nanos> = durations.into_iter().collect();
    let mut figures = run("run", 4, &[("solve", durations.iter().sum())]);
    let step = |&duration: &Nanos| Step { range: TimeRange::new(0, duration * MS), waiting: 0, is_outlier: false };
    figures.steps.steps = durations.iter().map(step).collect();
    figures
}

pub fn compared<const N: usize>(runs: [RunFigures; N]) -> Comparison {
    Comparison::new(runs.map(Arc::new).into(), Scaling::Strong)
}
