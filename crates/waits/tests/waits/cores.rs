//! The analyses on several threads.

use crate::schedule::{Exchange, Schedule, Work, Workers};
use pollster::block_on;
use rankline_protocol::questions::path::Change;
use rankline_protocol::{Scope, TrackFilter};
use rankline_trace::{Nanos, Pace, TimeRange, Trace};
use rankline_waits::Waits;
use std::cell::Cell;
use std::rc::Rc;

fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn with_a_slow_rank(schedule: Schedule) -> Trace {
    let duration = |work: Work| Nanos::from(if work.rank == 3 { 900_000 } else { 500_000 } + work.step * work.rank);
    schedule.simulate(&duration).trace()
}

#[test]
fn every_dependency_and_answer_is_the_same_with_any_number_of_threads() {
    let kinds = [
        (Workers::Threads(1), Exchange::Halo),
        (Workers::Threads(3), Exchange::Iallreduce),
        (Workers::Device, Exchange::Allreduce),
    ];
    for (workers, exchange) in kinds {
        let trace = with_a_slow_rank(Schedule { ranks: 9, workers, exchange, steps: 20 });
        let answers = || {
            let pace = &Pace::default();
            let waits = block_on(Waits::find(&trace, pace));
            let scope = Scope { range: TimeRange::ALL, tracks: TrackFilter::default() };
            let report = block_on(waits.report(&trace, &scope, pace));
            assert!(report.findings[0].gain > 0);
            let saved = block_on(waits.time_saved(&trace, TimeRange::ALL, &Change::FreeNetwork, pace));
            format!("{waits:?} {report:?} {saved}")
        };
        let alone = with_threads(1, answers);
        assert!([2, 7].into_iter().all(|threads| with_threads(threads, answers) == alone), "{workers:?}");
    }
}

#[test]
fn a_job_that_is_spread_over_threads_still_pauses() {
    // A replay of this run is less than one slice of work, so its pause is that after the batch.
    let trace =
        with_a_slow_rank(Schedule { ranks: 4, workers: Workers::Threads(1), exchange: Exchange::Halo, steps: 3 });
    let waits = block_on(Waits::find(&trace, &Pace::default()));
    let pauses = || {
        let count = Rc::new(Cell::new(0));
        let counter = count.clone();
        let pace = Pace::new(move |_| {
            counter.set(counter.get() + 1);
            Box::pin(async {})
        });
        block_on(waits.time_saved(&trace, TimeRange::ALL, &Change::FreeNetwork, &pace));
        count.get()
    };
    assert_eq!([with_threads(1, pauses), with_threads(2, pauses)], [0, 1]);
}
