use crate::run::{Run, causes, figures, findings, report, waits};
use pollster::block_on;
use rankline_protocol::questions::waits::Verdict;
use rankline_protocol::{Scope, TrackFilter};
use rankline_trace::{Nanos, Operation, Pace, Paradigm, Role, TimeRange, TrackId, TrackKey};

/// Each rank solves, passes a token on to the next, and then joins a barrier. Rank 0 solves for longer.
fn pipeline(ranks: u32, latency: Nanos) -> Run {
    let (mut run, mut sent) = (Run::default(), 1000);
    run.call(0, "setup", 0, 90).call(0, "solve", 90, 1000);
    for rank in 1..ranks {
        run.call(rank, "setup", 0, 80).call(rank, "solve", 80, 200);
        run.transfer([rank - 1, rank], [sent, sent], [200, sent + latency]);
        sent += latency;
    }
    for rank in 0..ranks {
        run.call(rank, "MPI_Barrier", 1000 + latency * Nanos::from(rank), sent + 1);
    }
    run
}

#[test]
fn the_last_to_arrive_is_not_blamed_for_having_waited() {
    let report = pipeline(4, 10).report();
    assert_eq!(figures(&report), [800 + 810 + 820, 0, 30 + 20 + 10, 0]);
    assert_eq!((report.causes[0].process, report.causes[0].procedure.as_deref()), (0, Some("solve")));
    assert_eq!(report.standing_out().count(), 1);
    assert!(report.causes[0].caused >= 3 * 800);
    let last = &report.worst[0];
    assert_eq!((last.waited_for.as_str(), last.held_up_by.as_deref()), ("rank 2", Some("rank 0")));
    assert_eq!(findings(&report), [("solve", vec![0], vec![0])]);
}

#[test]
fn a_chain_whose_waits_all_end_on_one_tick_is_followed() {
    assert_eq!(causes(&pipeline(6, 0).report()), [(0, 5 * 800)]);
}

#[test]
fn a_partner_that_waited_and_was_slow_shares_the_blame() {
    let mut run = Run::default();
    run.transfer([0, 1], [40, 40], [0, 40]).call(1, "solve", 40, 100).transfer([1, 2], [100, 100], [0, 100]);
    assert_eq!(causes(&run.report()), [(0, 40 + 40), (1, 60)]);
}

#[test]
fn waiting_before_the_two_last_met_explains_nothing() {
    let mut run = Run::default();
    run.calls("MPI_Barrier", &[[500, 501], [0, 501], [499, 501]]).transfer([1, 2], [600, 600], [501, 600]);
    assert_eq!(causes(&run.report()), [(0, 501), (1, 99)]);
}

#[test]
fn a_range_clips_waits_and_finds_causes_that_lie_before_it() {
    let mut run = Run::default();
    run.call(0, "solve", 0, 100);
    run.transfer([0, 1], [100, 100], [0, 100]).transfer([1, 2], [200, 200], [100, 200]);
    let report = report(&run.trace(), TimeRange::new(150, 180));
    assert_eq!((figures(&report), causes(&report)), ([30, 0, 0, 0], vec![(0, 30)]));
}

#[test]
fn only_the_tracks_shown_wait_but_any_may_be_the_cause() {
    let trace = pipeline(4, 0).trace();
    let scope = Scope { range: trace.range(), tracks: TrackFilter { text: "3".into(), ..TrackFilter::default() } };
    assert_eq!(causes(&block_on(waits(&trace).report(&trace, &scope, &Pace::default()))), [(0, 800)]);
}

#[test]
fn time_outside_any_procedure_is_named_as_such() {
    let report = Run::default().calls("MPI_Barrier", &[[10, 101], [100, 101], [10, 101]]).report();
    assert_eq!(report.causes[0].procedure, None);
    assert!(report.diagnosis().starts_with("Rank 1 makes the others wait 180 ns"), "{}", report.diagnosis());
}

#[test]
fn a_rank_that_is_late_for_being_in_a_call_is_no_finding() {
    let report = Run::default().call(0, "MPI_Probe", 0, 100).transfer([0, 1], [100, 101], [0, 102]).report();
    assert_eq!(report.causes[0].procedure.as_deref(), Some("MPI_Probe"));
    assert!(report.diagnosis().starts_with("This trace cannot tell"), "{}", report.diagnosis());
}

/// Steps of about 1000 between barriers, in which one rank at a time is late.
fn steps(count: Nanos, lateness: Nanos, late_rank: impl Fn(Nanos) -> Nanos) -> Run {
    let mut run = Run::default();
    for (step, rank) in (0..count).flat_map(|step| (0..4).map(move |rank| (step, rank))) {
        let (start, end) = (step * (1001 + lateness), (step + 1) * (1001 + lateness));
        let entry = start + 1000 + if rank == late_rank(step) { lateness } else { 0 };
        run.call(rank as u32, "solve", start, entry).call(rank as u32, "MPI_Barrier", entry, end);
    }
    run
}

#[test]
fn ranks_that_take_turns_to_be_late_are_one_finding() {
    let report = steps(40, 500, |step| step % 4).report();
    assert_eq!((findings(&report), report.standing_out().count()), (vec![("solve", vec![0, 1, 2, 3], vec![0])], 0));
    assert!(report.diagnosis().contains("a different one spends longer in solve each time"), "{}", report.diagnosis());
}

#[test]
fn a_slight_delay_stands_out_only_if_it_keeps_coming() {
    assert_eq!(steps(3, 40, |_| 2).report().verdict, Verdict::Balanced);
    let lasting = steps(5000, 40, |_| 2).report();
    assert_eq!((findings(&lasting), lasting.standing_out().count()), (vec![("solve", vec![2], vec![0])], 1));
    assert!(lasting.notes.iter().any(|note| note.contains("estimated from a sample")), "{:?}", lasting.notes);
    assert!((lasting.findings[0].caused - 4999 * 3 * 40).abs() < 100);
}

#[test]
fn efficiencies_compare_the_times_outside_mpi() {
    let efficiency = steps(3, 999, |_| 0).report().efficiencies.unwrap().whole;
    assert_eq!(efficiency.load_balance, (1999.0 + 3.0 * 1000.0) / 4.0 / 1999.0);
    assert_eq!(efficiency.communication, 1999.0 / 2000.0);
}

#[test]
fn start_up_counts_in_the_totals_but_is_no_finding() {
    let mut run = Run::default();
    run.call(0, "read input", 0, 400).calls("MPI_Init", &[[400, 410], [0, 410]]);
    let report = run.calls("solve", &[[410, 900], [410, 900]]).calls("MPI_Barrier", &[[900, 901], [900, 901]]).report();
    assert_eq!((findings(&report), report.startup.map(|startup| startup.end)), (vec![], Some(410)));

    let mut run = Run::default();
    run.call(0, "read input", 0, 400).calls("MPI_Barrier", &[[400, 410], [0, 410]]);
    let report = run.calls("solve", &[[410, 900], [410, 900]]).calls("MPI_Barrier", &[[900, 901], [900, 901]]).report();
    assert_eq!((findings(&report), figures(&report)), (vec![], [0, 0, 400, 0]));
    assert_eq!(report.startup.map(|startup| startup.waiting), Some(400));
}

#[test]
fn a_rank_that_leaves_start_up_late_is_not_blamed_for_its_first_work() {
    let mut run = Run::default();
    run.calls("MPI_Init", &[[0, 300], [0, 10]]).calls("setup", &[[300, 600], [10, 310]]);
    assert_eq!(findings(&run.calls("MPI_Barrier", &[[600, 601], [310, 601]]).report()), []);
}

#[test]
fn the_rank_that_begins_its_steps_late_is_marked_and_not_a_lesser_finding() {
    let mut run = Run::default();
    let step = run.0.procedure("step", "");
    run.0.role(step, Role::new(Paradigm::Program, Operation::Step));
    run.calls("step", &[[0, 1000], [0, 1000], [500, 1000]]).calls("MPI_Barrier", &[[10, 511], [10, 511], [510, 511]]);
    run.calls("load", &[[511, 700], [511, 600], [511, 600]])
        .calls("MPI_Barrier", &[[700, 701], [600, 701], [600, 701]]);
    let report = run.report();
    assert_eq!(findings(&report), [("load", vec![0], vec![0])]);
    assert!(report.diagnosis().starts_with("Rank 2 begins"), "{}", report.diagnosis());
    assert_eq!(report.blamed_tracks(), [TrackKey::new(2, 0)]);
}

#[test]
fn the_ranks_of_a_node_are_named_by_it() {
    let mut run = Run::default();
    for rank in 0..6 {
        run.0.name_node(rank, if rank < 2 { "n07" } else { "n08" });
        let end = if rank < 2 { 200 - Nanos::from(rank) } else { 100 };
        run.call(rank, "solve", 0, end).call(rank, "MPI_Barrier", end, 201);
    }
    let diagnosis = run.report().diagnosis();
    assert!(diagnosis.starts_with("All ranks of node n07 make the others wait"), "{diagnosis}");
}

#[test]
fn a_master_that_waits_for_equal_workers_is_not_delayed_by_them() {
    let farm = |slowest: Nanos| {
        let mut run = Run::default();
        for (worker, end) in [(1, 1000), (2, 1001), (3, 1002), (4, slowest)] {
            let posted = if worker == 1 { 0 } else { 999 + Nanos::from(worker) };
            run.call(worker, "task", 0, end).transfer([worker, 0], [end, end], [posted, end + 1]);
        }
        run.report()
    };
    assert_eq!(findings(&farm(1003)), []);
    assert_eq!(findings(&farm(2000)), [("task", vec![4], vec![0])]);
}

#[test]
fn a_call_says_whom_it_waited_for() {
    let trace = pipeline(3, 10).trace();
    let worst = report(&trace, TimeRange::ALL).worst.remove(0);
    assert_eq!(waits(&trace).of_call(&trace, worst.call.as_ref().unwrap()), [worst]);
}

#[test]
fn a_coarse_overlay_has_few_spans_and_all_the_waiting() {
    let trace = steps(1000, 100, |_| 0).trace();
    let spans = |grain| {
        let (mut count, mut waited) = (0, 0);
        waits(&trace).spans(TrackId(1), trace.range(), grain, |_, time| (count, waited) = (count + 1, waited + time));
        (count, waited)
    };
    assert_eq!([spans(0), spans(trace.span)], [(1000, 100_000), (32, 100_000)]);
}
