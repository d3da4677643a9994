use crate::run::{findings, report, waits};
use crate::schedule::{Exchange, Schedule, Work, Workers};
use pollster::block_on;
use rankline_protocol::questions::waits::{Verdict, WaitKind};
use rankline_trace::{Pace, TimeRange, Trace};

fn offloading(slow_rank: u32) -> Trace {
    let schedule = Schedule { ranks: 3, workers: Workers::Device, exchange: Exchange::Allreduce, steps: 10 };
    let is_slow = |work: Work| work.rank == slow_rank && work.procedure == "pack";
    schedule
        .simulate(&|work| {
            if is_slow(work) {
                200_000
            } else if work.procedure == "pack" {
                100_000
            } else {
                500_000
            }
        })
        .trace()
}

#[test]
fn a_host_that_waits_for_its_device_is_not_delayed_by_it() {
    let report = report(&offloading(9), TimeRange::ALL);
    assert_eq!((report.verdict, report.time.of(WaitKind::Device)), (Verdict::Balanced, 30 * 600_220));
    assert!(report.diagnosis().contains("mostly of the host for its device"), "{}", report.diagnosis());
    assert!(report.efficiencies.unwrap().whole.parallel() > 0.9, "{:?}", report.efficiencies);
}

#[test]
fn the_blame_passes_to_the_kernel_that_is_slow_and_not_to_the_longest() {
    let report = report(&offloading(2), TimeRange::ALL);
    assert_eq!(findings(&report), [("pack", vec![2], vec![1])]);
    assert!(report.diagnosis().starts_with("The device of rank 2 makes"), "{}", report.diagnosis());
}

#[test]
fn the_critical_path_runs_over_the_stream() {
    let trace = offloading(2);
    let path = block_on(waits(&trace).path_report(&trace, TimeRange::ALL, &Pace::default()));
    let times: Vec<_> = path.procedures[..2].iter().map(|share| (share.name.as_deref(), share.time)).collect();
    assert_eq!(times, [(Some("solve"), 5_000_000), (Some("pack"), 2_000_000)]);
}
