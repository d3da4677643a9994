use crate::run::{Run, findings};
use rankline_protocol::questions::waits::{Doubt, Verdict};
use rankline_trace::{Channel, Nanos, Operation, Paradigm, Role};

/// Four ranks meet in each step in a way that is not recorded, and in a barrier at the start and the end.
fn unrecorded_meetings(duration: impl Fn(Nanos, u32) -> Nanos) -> Run {
    let mut run = Run::default();
    run.calls("MPI_Barrier", &[[0, 10]; 4]).calls("MPI_Barrier", &[[4010, 4020]; 4]);
    for step in 0..20 {
        let start = 10 + 200 * step;
        for rank in 0..4 {
            run.call(rank, "step", start, start + 200).call(rank, "update", start + 1, start + duration(step, rank));
        }
    }
    run
}

#[test]
fn a_cause_whose_waits_are_not_recorded_is_inferred_and_said_to_be() {
    let report = unrecorded_meetings(|_, rank| if rank == 1 { 199 } else { 100 }).report();
    assert_eq!((findings(&report), report.efficiencies), (vec![("update", vec![1], vec![0])], None));
    assert!(report.diagnosis().contains("inferred from the imbalance"), "{}", report.diagnosis());
}

#[test]
fn waiting_that_could_hide_in_the_programs_own_time_gives_no_all_clear() {
    let report = unrecorded_meetings(|step, rank| if step % 4 == Nanos::from(rank) { 199 } else { 100 }).report();
    assert_eq!(report.verdict, Verdict::Unknown(Doubt::RareSynchronisation));
    assert!(report.diagnosis().contains("Record all calls that communicate"), "{}", report.diagnosis());
}

#[test]
fn ranks_that_work_all_the_time_are_balanced_though_they_rarely_meet() {
    assert_eq!(unrecorded_meetings(|_, _| 199).report().verdict, Verdict::Balanced);
}

#[test]
fn threads_with_no_recorded_synchronisation_give_no_all_clear() {
    let mut run = unrecorded_meetings(|_, _| 199);
    for rank in 0..4 {
        run.on((rank, 1), "update", 10, 2000).on((rank, 1), "update", 2000, 3970);
    }
    assert_eq!(run.report().verdict, Verdict::Unknown(Doubt::ThreadsApart));
}

#[test]
fn much_time_in_calls_with_no_rule_gives_no_all_clear() {
    let mut run = Run::default();
    run.calls("MPI_Win_flush", &[[0, 500], [0, 500]]).calls("MPI_Barrier", &[[500, 501], [500, 501]]);
    assert_eq!(run.report().verdict, Verdict::Unknown(Doubt::Unclassified(1000)));
}

#[test]
fn a_procedure_in_which_messages_arrive_is_not_inferred_to_be_slow() {
    let mut run = Run::default();
    run.calls("get work", &[[0, 1000], [0, 10]]).call(1, "report", 999, 1000).message([1, 0], [990, 995]);
    assert_eq!(run.report().verdict, Verdict::Unknown(Doubt::MessagesOutsideCalls));
}

/// These ranks work equally long, and then meet.
fn even_work(ranks: &[u32]) -> Run {
    let mut run = Run::default();
    for &rank in ranks {
        run.call(rank, "solve", 0, 990).call(rank, "MPI_Barrier", 990, 1000);
    }
    run
}

#[test]
fn a_rank_that_took_part_and_has_no_calls_gives_no_all_clear() {
    let untraced = |count| Verdict::Unknown(Doubt::UntracedRanks(count));
    assert_eq!(even_work(&[0, 1, 2]).report().verdict, Verdict::Balanced);
    assert_eq!(even_work(&[0, 3, 4]).report().verdict, untraced(2));

    let mut listed = even_work(&[0, 1]);
    listed.communicator(&[0, 1, 2]);
    listed.track(2);
    let sentence = "This trace cannot tell who waits for whom: it has no calls of 1 rank of the run. Record all ranks.";
    assert_eq!(listed.report().diagnosis(), sentence);

    let sending_to = |to| {
        let mut run = even_work(&[0, 1]);
        let track = run.track(0);
        run.0.send(track, 5, Channel { from: 0, to, tag: None, context: 0 }, None);
        run.report().verdict
    };
    assert_eq!([2, 1, u32::MAX].map(sending_to), [untraced(1), Verdict::Balanced, Verdict::Balanced]);
}

#[test]
fn a_missing_file_is_asked_for_before_a_new_recording() {
    let mut run = even_work(&[0, 2]);
    run.0.about.missing_ranks = 1;
    assert_eq!(run.report().verdict, Verdict::Unknown(Doubt::MissingRanks(1)));
}

#[test]
fn the_idle_workers_of_a_runtime_get_no_advice_on_mpi() {
    let mut run = Run::default();
    run.on((0, 0), "task", 0, 450).on((0, 0), "Sleeping", 450, 900);
    run.on((0, 1), "Sleeping", 0, 450).on((0, 1), "task", 450, 900);
    let sleeping = run.0.procedure("Sleeping", "");
    run.0.role(sleeping, Role::new(Paradigm::Pthread, Operation::Other));
    assert_eq!(run.report().verdict, Verdict::Unknown(Doubt::IdleThreads));
}
