//! What must hold of any trace, however senseless.

use crate::run::{Run, figures, report, waits};
use pollster::block_on;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankline_protocol::questions::path::Change;
use rankline_trace::{Nanos, Pace, TimeRange};

const NAMES: [&str; 20] = [
    "solve",
    "MPI_Send",
    "MPI_Recv",
    "MPI_Isend",
    "MPI_Irecv",
    "MPI_Waitall",
    "MPI_Sendrecv",
    "MPI_Barrier",
    "MPI_Bcast",
    "MPI_Reduce",
    "MPI_Scan",
    "MPI_Probe",
    "MPI_Test",
    "MPI_Iallreduce",
    "MPI_Alltoallv",
    "MPI_Ssend",
    "MPI_Win_wait",
    "MPI_Win_complete",
    "MPI_Finalize",
    "MPI_Iprobe",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn all_waiting_has_a_cause_and_ranges_add_up(
        steps in prop::collection::vec((0..NAMES.len(), [(0..3_i64, 0..9_i64), (0..3, 0..9), (0..3, 0..9)]), 1..120),
        messages in prop::collection::vec((0..3_u32, 0..3_u32, 0..400_i64, -9..20_i64, prop::option::of(0..9_i64)), 0..300),
        cut in 0..400_i64,
    ) {
        let (mut run, mut clocks) = (Run::default(), [0; 3]);
        for (name, times) in steps {
            for ((rank, clock), (pause, length)) in (0..).zip(&mut clocks).zip(times) {
                run.call(rank, NAMES[name], *clock + pause, *clock + pause + length);
                *clock += pause + length;
            }
        }
        for (from, to, sent, flight, lead) in messages {
            let received = (sent + flight).max(0);
            run.request([from, to], [sent, received], lead.map(|lead| (received - lead).max(0)), lead.map(|lead| sent + lead));
        }
        let trace = run.trace();
        let parts = [TimeRange::ALL, TimeRange::new(0, cut), TimeRange::new(cut, Nanos::MAX)].map(|range| report(&trace, range));
        for part in &parts {
            prop_assert!(part.calls.iter().all(|(_, time)| time.all_waiting() + time.unclassified <= time.total));
            let caused: Nanos = part.causes.iter().map(|cause| cause.caused).sum();
            let after_startup = part.time.all_waiting() - part.startup.map_or(0, |startup| startup.waiting);
            prop_assert!((caused - after_startup).abs() <= 2, "{caused} of {after_startup}");
        }
        let waits = waits(&trace);
        let path = block_on(waits.path_report(&trace, TimeRange::ALL, &Pace::default()));
        prop_assert_eq!([path.length, path.procedures.iter().map(|share| share.time).sum()], [trace.span; 2]);
        let unchanged = Change::Faster { procedure: "solve".into(), percent: 100 };
        prop_assert_eq!(block_on(waits.time_saved(&trace, TimeRange::ALL, &unchanged, &Pace::default())), 0);
        let [whole, early, late] = parts.each_ref().map(figures);
        prop_assert_eq!(whole, std::array::from_fn(|kind| early[kind] + late[kind]));
    }
}
