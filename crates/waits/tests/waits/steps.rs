use crate::run::{Run, report, waits};
use crate::schedule::{Exchange, Schedule, Work, Workers};
use pollster::block_on;
use rankline_protocol::questions::steps::{Period, StepsReport};
use rankline_trace::{Nanos, Pace, TimeRange, Trace};

fn steps(trace: &Trace, range: TimeRange, marker: Option<&str>) -> StepsReport {
    block_on(waits(trace).steps(trace, range, marker, &Pace::default()))
}

fn with_region(extra: impl Fn(Work) -> Nanos) -> Trace {
    let schedule = Schedule { ranks: 2, workers: Workers::Threads(1), exchange: Exchange::Allreduce, steps: 30 };
    schedule.simulate(&|work| 100_000 + if work.procedure == "solve" { extra(work) } else { 0 }).trace()
}

#[test]
fn a_region_that_covers_the_run_marks_the_steps_and_a_finding_names_the_slow_one() {
    let trace = with_region(|work| if (work.step, work.rank) == (20, 1) { 900_000 } else { 0 });
    let found = steps(&trace, TimeRange::ALL, None);
    let (number, slowest) = found.slowest().unwrap();
    assert_eq!((found.marker.as_deref(), found.steps.len(), number), (Some("timestep"), 30, 21));
    assert_eq!((slowest.waiting, slowest.is_outlier, found.period, found.trend), (450_000, true, None, None));
    assert!(report(&trace, TimeRange::ALL).diagnosis().contains(" in step 21: "));
}

#[test]
fn steps_in_a_range_keep_their_numbers_and_another_marker_can_be_named() {
    let trace = with_region(|_| 0);
    let later = steps(&trace, TimeRange::new(trace.span / 2 - 10_000, trace.span), Some("solve"));
    assert_eq!((later.marker.as_deref(), later.first_number, later.steps.len()), (Some("solve"), 16, 15));
}

#[test]
fn steps_that_grow_are_a_trend() {
    let trend = steps(&with_region(|work| 10_000 * Nanos::from(work.step)), TimeRange::ALL, None).trend.unwrap();
    assert!((trend - 0.83).abs() < 0.01, "{trend}");
}

#[test]
fn steps_with_no_region_are_found_from_their_calls_and_so_is_a_period() {
    let mut run = Run::default();
    let mut time = 0;
    for step in 1..=100 {
        let rebuild = (step % 20 == 0).then_some(("rebuild", 9000));
        for (name, length) in [("forces", 1000), ("MPI_Send", 10), ("MPI_Send", 10)].into_iter().chain(rebuild) {
            run.call(0, name, time, time + length);
            time += length + 1;
        }
    }
    let found = steps(&run.trace(), TimeRange::ALL, None);
    assert_eq!((found.marker.as_deref(), found.steps.len()), (Some("forces"), 100));
    assert_eq!(found.period, Some(Period { length: 20, first: 20 }));
    assert!(found.steps[99].is_outlier, "the last step includes its rebuild");
    assert!(found.sentence().contains("Every 20th step is slow"), "{}", found.sentence());
}

#[test]
fn a_call_that_comes_in_bursts_marks_one_step_for_each() {
    let mut run = Run::default();
    for start in (0..12).flat_map(|step| [0, 20, 40].map(|offset| 1000 * step + offset)) {
        run.call(0, "MPI_Send", start, start + 10);
    }
    assert_eq!(steps(&run.trace(), TimeRange::ALL, None).steps.len(), 12);
}

#[test]
fn a_run_that_repeats_nothing_has_no_steps() {
    let found = steps(&Run::default().call(0, "main", 0, 100).trace(), TimeRange::ALL, None);
    assert_eq!((found.steps.len(), found.sentence().as_str()), (0, "No steps were found."));
}
