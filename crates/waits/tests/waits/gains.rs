use crate::run::{Run, findings, report, waits};
use pollster::block_on;
use rankline_protocol::questions::path::{Change, CommunicationSplit};
use rankline_trace::{Pace, TimeRange, TrackId};

/// Rank 0 solves and then sends to rank 1, which goes on to write. The message takes 10.
fn relay() -> Run {
    let mut run = Run::default();
    run.call(0, "solve", 0, 100)
        .call(1, "solve", 0, 40)
        .transfer([0, 1], [100, 101], [40, 110])
        .call(1, "write", 110, 200);
    run
}

#[test]
fn the_path_follows_the_wait_and_adds_up_in_any_range() {
    let trace = relay().trace();
    let path = |range| {
        let report = block_on(waits(&trace).path_report(&trace, range, &Pace::default()));
        let shares = report.procedures.iter().map(|share| (share.name.clone().unwrap(), share.time, share.mean));
        (shares.collect::<Vec<_>>(), report.ranks)
    };
    let whole = [("solve".into(), 100, 70), ("write".into(), 90, 45), ("MPI_Recv".into(), 10, 35)];
    assert_eq!(path(TimeRange::ALL), (whole.into(), vec![(0, 100), (1, 100)]));
    assert_eq!(path(TimeRange::new(90, 130)).1, [(1, 30), (0, 10)]);
    let legs = [(TrackId(0), TimeRange::new(0, 100)), (TrackId(1), TimeRange::new(100, 200))];
    assert_eq!(waits(&trace).path_legs(trace.range(), 0), legs);
}

#[test]
fn keys_step_from_leg_to_leg() {
    let trace = relay().trace();
    let leg = |time, is_backwards| waits(&trace).next_leg(&trace, time, is_backwards).map(|leg| leg.range.start);
    assert_eq!([leg(-1, false), leg(0, false), leg(100, false), leg(100, true)], [Some(0), Some(100), None, Some(0)]);
}

#[test]
fn work_that_is_only_moved_is_not_promised_the_gain_of_removing_it() {
    let report = |ranks: u32| {
        let mut run = Run::default();
        for rank in 0..ranks {
            let end = if rank == 0 { 120 } else { 40 };
            run.call(rank, "solve", 0, end).call(rank, "MPI_Barrier", end, 120);
        }
        run.report()
    };
    let gains = |ranks| report(ranks).findings.first().map(|finding| (finding.gain, finding.gain_if_moved));
    assert_eq!([gains(4), gains(40)], [Some((80, Some(60))), Some((80, None))]);
    assert!(
        report(4).diagnosis().ends_with("(67%), or at most 60 ns if the work is only moved."),
        "{}",
        report(4).diagnosis()
    );
}

#[test]
fn a_fix_that_only_moves_the_wait_gains_nothing() {
    let mut run = Run::default();
    run.calls("solve", &[[0, 100], [0, 20], [0, 20]]).call(2, "write", 20, 99);
    let report = run.calls("MPI_Barrier", &[[100, 101], [20, 101], [99, 101]]).report();
    assert_eq!((findings(&report), report.findings[0].gain), (vec![("solve", vec![0], vec![0])], 1));
}

#[test]
fn findings_are_ordered_by_gain() {
    let mut run = Run::default();
    // All wait long for `wide`, but `write` is nearly as late. Only one waits for `narrow`, and it ends the run.
    run.call(0, "wide", 0, 1000).call(1, "write", 0, 990);
    run.calls("MPI_Barrier", &[[1000, 1001], [990, 1001], [0, 1001], [0, 1001]]);
    let report = run.call(0, "narrow", 1001, 1500).transfer([0, 1], [1500, 1501], [1001, 1502]).report();
    let order: Vec<_> =
        report.findings.iter().map(|finding| (finding.procedure.as_deref().unwrap(), finding.gain)).collect();
    assert_eq!(order, [("narrow", 499), ("wide", 10)]);
}

#[test]
fn a_free_network_splits_the_communication_efficiency() {
    let trace = relay().trace();
    let saved = block_on(waits(&trace).time_saved(&trace, trace.range(), &Change::FreeNetwork, &Pace::default()));
    let communication = report(&trace, TimeRange::ALL).efficiencies.unwrap().whole.communication;
    let split = CommunicationSplit::new(communication, trace.range(), saved);
    assert_eq!((saved, split.transfer), (10, 190.0 / 200.0));
    assert!((split.serialisation - 130.0 / 190.0).abs() < 1e-12);
}

#[test]
fn a_change_counts_only_within_its_range() {
    let trace = relay().trace();
    let change = Change::Faster { procedure: "write".into(), percent: 200 };
    assert_eq!(block_on(waits(&trace).time_saved(&trace, TimeRange::new(0, 150), &change, &Pace::default())), 20);
}
