use crate::run::Run;
use rankline_protocol::questions::waits::{Doubt, Verdict};
use rankline_trace::{Collective, Note, SyncEvent};

const OPEN: Note = Note { details: None, collective: None, unfinished: true };

#[test]
fn a_circle_of_waiting_is_a_deadlock() {
    let mut run = Run::default();
    for rank in 0..4 {
        run.noted_call(rank, "MPI_Recv", [50, 100], OPEN).record(
            (rank, 0),
            50,
            SyncEvent::Awaits { process: (rank + 1) % 4 },
        );
    }
    let report = run.report();
    assert_eq!(report.verdict, Verdict::Unknown(Doubt::Stopped));
    let sentence = "The run is deadlocked: ranks wait for each other in a circle (0 → 1 → 2 → 3 → 0). \
                    Ranks 0–3 have been in MPI_Recv since 50 ns, waiting for the next rank.";
    assert_eq!(report.diagnosis(), sentence);
}

#[test]
fn a_collective_that_never_completes_awaits_those_who_never_came() {
    let mut run = Run::default();
    let communicator = run.communicator(&[0, 1, 2]);
    let in_barrier = Note { collective: Some(run.0.collective(Collective { communicator, root: None })), ..OPEN };
    run.noted_call(0, "MPI_Barrier", [10, 100], in_barrier).noted_call(1, "MPI_Barrier", [20, 100], in_barrier);
    let stopped = run.noted_call(2, "solve", [0, 100], OPEN).report().stopped.unwrap();
    let sentences: Vec<String> = stopped.groups.iter().map(|group| group.sentence()).collect();
    let expected =
        ["Ranks 0–1 have been in MPI_Barrier since 10 ns, waiting for rank 2.", "Rank 2 has been in solve since 0."];
    assert_eq!((sentences, stopped.cycle), (expected.map(String::from).into(), vec![]));
}

#[test]
fn a_track_that_is_cut_short_gives_its_last_call() {
    let mut run = Run::default();
    let track = run.calls("MPI_Barrier", &[[0, 10], [0, 10]]).track(1);
    run.0.cut_short(track);
    assert!(run.report().diagnosis().ends_with("Ranks 0–1 were last seen leaving MPI_Barrier at 10 ns."));
}

#[test]
fn a_tool_that_never_sees_the_end_of_finalize_has_not_seen_a_hang() {
    let mut run = Run::default();
    run.noted_call(0, "MPI_Finalize", [10, 20], OPEN).noted_call(1, "MPI_Finalize", [10, 20], OPEN);
    assert_eq!(run.noted_call(0, "main", [0, 20], OPEN).report().stopped, None);
}

#[test]
fn a_process_that_is_no_rank_goes_by_its_name() {
    let tasks = [0x40002, 0x40003, 0x40004];
    let mut run = Run::default();
    for (place, task) in tasks.into_iter().enumerate() {
        run.0.name_process(task, format!("t{task:x}"));
        let awaits = SyncEvent::Awaits { process: tasks[(place + 1) % 3] };
        run.noted_call(task, "MPI_Recv", [50, 100], OPEN).record((task, 0), 50, awaits);
    }
    let sentence = "The run is deadlocked: processes wait for each other in a circle (t40002 → t40003 → t40004 → t40002). \
                    Process t40002 has been in MPI_Recv since 50 ns, waiting for process t40003. \
                    Process t40003 has been in MPI_Recv since 50 ns, waiting for process t40004. 1 more ended elsewhere.";
    assert_eq!(run.report().diagnosis(), sentence);
}
