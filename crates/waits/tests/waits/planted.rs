//! Random schedules with a planted fault, or with none.

use crate::run::{corrected, findings, report, waits};
use crate::schedule::{Exchange, Schedule, Work, Workers};
use pollster::block_on;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankline_protocol::questions::path::Change;
use rankline_protocol::questions::waits::Verdict;
use rankline_trace::{ClockCorrection, Clocks, Nanos, Pace, TimeRange};

#[derive(Clone, Copy, Debug)]
enum Fault {
    None,
    OneWorker { rank: u32, worker: u32 },
    OddRanks,
    FirstRanks,
    OneThreadOfEveryRank { worker: u32 },
    AnotherRankEachStep,
}

fn schedules() -> impl Strategy<Value = Schedule> {
    let workers = prop_oneof![Just(Workers::Threads(1)), (2..5_u32).prop_map(Workers::Threads), Just(Workers::Device)];
    let exchange =
        prop::sample::select(&[Exchange::Allreduce, Exchange::Iallreduce, Exchange::Fence, Exchange::Halo][..]);
    (4..10_u32, workers, exchange, 20..40_u32).prop_map(|(ranks, workers, exchange, steps)| Schedule {
        ranks,
        workers,
        exchange,
        steps,
    })
}

fn faults() -> impl Strategy<Value = Fault> {
    prop_oneof![
        Just(Fault::None),
        (0..4_u32, 0..4_u32).prop_map(|(rank, worker)| Fault::OneWorker { rank, worker }),
        Just(Fault::OddRanks),
        Just(Fault::FirstRanks),
        (0..4_u32).prop_map(|worker| Fault::OneThreadOfEveryRank { worker }),
        Just(Fault::AnotherRankEachStep),
    ]
}

/// The numbers of the tracks that do a rank's work.
fn workers(schedule: Schedule) -> Vec<u32> {
    match schedule.workers {
        Workers::Threads(count) => (0..count).collect(),
        Workers::Device => vec![1],
    }
}

impl Fault {
    fn slows(self, schedule: Schedule, work: Work) -> bool {
        let workers = workers(schedule);
        let is_worker = |worker: u32| work.thread == workers[worker as usize % workers.len()];
        work.procedure == "solve"
            && match self {
                Self::None => false,
                Self::OneWorker { rank, worker } => work.rank == rank && is_worker(worker),
                Self::OddRanks => work.rank % 2 == 1,
                Self::FirstRanks => work.rank < 3,
                Self::OneThreadOfEveryRank { worker } => workers.len() > 1 && is_worker(worker),
                Self::AnotherRankEachStep => work.rank == work.step * 3 / 2 % schedule.ranks,
            }
    }
}

/// An even number of nanoseconds, with up to 2% of jitter either way.
fn usual_duration(work: Work, seed: u64) -> Nanos {
    let place = u64::from(work.step << 16 | work.rank << 8 | work.thread << 1) + work.procedure.len() as u64 % 2;
    let mean = if work.procedure == "solve" { 1e6 } else { 3e5 };
    (mean * (0.98 + 0.04 * fastrand::Rng::with_seed(seed ^ place << 20).f64())) as Nanos / 2 * 2
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(15), failure_persistence: None, cases: 96, ..Default::default() })]

    #[test]
    fn the_fault_is_found_and_its_gain_is_that_of_a_run_without_it(
        schedule in schedules(),
        fault in faults(),
        excess in 150_000..600_000_i64,
        seed: u64,
    ) {
        let duration = |work| usual_duration(work, seed) + if fault.slows(schedule, work) { 2 * excess } else { 0 };
        let trace = schedule.simulate(&duration).trace();
        let report = report(&trace, TimeRange::ALL);
        let everyone = (0..schedule.ranks).flat_map(|rank| workers(schedule).into_iter().map(move |thread| (rank, thread)));
        let is_slow = |&(rank, thread): &(u32, u32)| {
            (0..schedule.steps).any(|step| fault.slows(schedule, Work { procedure: "solve", step, rank, thread }))
        };
        let (mut ranks, mut threads): (Vec<u32>, Vec<u32>) = everyone.filter(is_slow).unzip();
        if ranks.is_empty() {
            prop_assert_eq!(report.verdict, Verdict::Balanced, "{}", report.diagnosis());
            return Ok(());
        }
        ranks.dedup();
        threads.sort_unstable();
        threads.dedup();
        let found = findings(&report);
        prop_assert_eq!(found.iter().map(|finding| finding.0).collect::<Vec<_>>(), ["solve"]);
        if !matches!(fault, Fault::AnotherRankEachStep) {
            prop_assert_eq!((&found[0].1, &found[0].2), (&ranks, &threads));
        }
        let true_gain = trace.span - schedule.simulate(&|work| usual_duration(work, seed)).trace().span;
        // Between neighbours, a passing delay is often hidden behind another. It then delays nobody, and is not cut.
        let is_partly_hidden = matches!((fault, schedule.exchange), (Fault::AnotherRankEachStep, Exchange::Halo));
        let least = if is_partly_hidden { 1 } else { true_gain * 5 / 6 };
        let gain = report.findings[0].gain;
        prop_assert!((least..=true_gain * 7 / 6).contains(&gain), "{gain} for {true_gain}");
    }

    #[test]
    fn the_path_is_as_long_as_the_run_and_a_replay_equals_a_fresh_simulation(
        schedule in schedules(),
        faster in prop::sample::select(&["solve", "pack"][..]),
        seed: u64,
    ) {
        // Durations that vary this much make the critical path take another way once they change.
        let duration = |work| usual_duration(work, seed) * (1 + usual_duration(work, !seed) / 2 % 5);
        let trace = schedule.simulate(&duration).trace();
        let waits = waits(&trace);
        let path = block_on(waits.path_report(&trace, TimeRange::ALL, &Pace::default()));
        prop_assert_eq!([path.length, path.procedures.iter().map(|share| share.time).sum()], [trace.span; 2]);
        let saved = |percent| {
            let change = Change::Faster { procedure: faster.into(), percent };
            block_on(waits.time_saved(&trace, TimeRange::ALL, &change, &Pace::default()))
        };
        prop_assert_eq!(saved(100), 0);
        for (percent, halves) in [(200, 1), (50, 4)] {
            let changed = |work: Work| if work.procedure == faster { duration(work) / 2 * halves } else { duration(work) };
            prop_assert_eq!(trace.span - saved(percent), schedule.simulate(&changed).trace().span);
        }
    }

    #[test]
    fn wrong_clocks_are_corrected_and_change_no_finding(
        ranks in 4..10_u32,
        errors in prop::collection::vec((-3_000_000..3_000_000_i64, -2_000_000_000..2_000_000_000_i64), 3),
        seed: u64,
    ) {
        let schedule = Schedule { ranks, workers: Workers::Threads(1), exchange: Exchange::Allreduce, steps: 30 };
        let fault = Fault::OneWorker { rank: 1, worker: 0 };
        let trace = schedule.simulate(&|work| usual_duration(work, seed) + 300_000 * Nanos::from(fault.slows(schedule, work))).trace();
        let clocks = Clocks((0..).zip(errors).map(|(rank, (offset, drift))| (rank, ClockCorrection { offset, drift })).collect());
        let skewed = block_on(trace.with_clocks(&clocks, &Pace::default()));
        let truth = report(&trace, TimeRange::ALL);
        let found = report(&corrected(&skewed), TimeRange::ALL);
        prop_assert_eq!((findings(&found), found.is_reliable()), (findings(&truth), true));
        prop_assert!((found.findings[0].caused - truth.findings[0].caused).abs() < truth.findings[0].caused / 20);
    }
}
