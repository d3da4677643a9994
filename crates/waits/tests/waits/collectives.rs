use crate::run::{Run, causes, figures, findings};
use rankline_trace::{Collective, Communicator, Note, SyncEvent};

#[test]
fn all_wait_for_the_last_in_a_barrier() {
    let report = Run::default().calls("MPI_Barrier()", &[[10, 55], [50, 56], [30, 54]]).report();
    assert_eq!((figures(&report), causes(&report)), ([0, 0, 60, 0], vec![(1, 60)]));
    assert!(report.notes[0].starts_with("No communicator is given"), "{:?}", report.notes);
    assert_eq!(report.worst.len(), 1);
    assert_eq!((report.worst[0].waiter.as_str(), report.worst[0].waited_for.as_str()), ("rank 0", "rank 1"));
}

#[test]
fn a_broadcast_waits_for_its_root_only() {
    let mut run = Run::default();
    let world = run.communicator(&[0, 1, 2]);
    let report = run.collective("MPI_Bcast", world, Some(1), &[(0, [10, 45]), (1, [40, 42]), (2, [90, 91])]).report();
    assert_eq!((causes(&report), report.notes), (vec![(1, 30)], vec![]));
}

#[test]
fn the_root_of_a_reduce_waits_and_so_does_a_member_that_is_still_in_it() {
    let mut run = Run::default();
    let world = run.communicator(&[0, 1, 2]);
    let report = run.collective("MPI_Reduce", world, Some(1), &[(0, [10, 95]), (1, [40, 93]), (2, [90, 91])]).report();
    assert_eq!((figures(&report), causes(&report)), ([0, 0, 50 + 80, 0], vec![(2, 130)]));
    let world = run.communicator(&[0, 1, 2]);
    let report = run.collective("MPI_Reduce", world, Some(1), &[(0, [10, 15]), (1, [40, 93]), (2, [90, 91])]).report();
    assert_eq!(figures(&report), [0, 0, 50, 0]);
}

#[test]
fn a_root_that_is_not_given_is_inferred_and_said_to_be() {
    let report = Run::default().calls("BCAST", &[[10, 45], [40, 42], [90, 91]]).report();
    assert_eq!(causes(&report), [(1, 30)]);
    assert!(report.notes.iter().any(|note| note.starts_with("No root is given")), "{:?}", report.notes);
    assert_eq!(causes(&Run::default().calls("REDUCE", &[[10, 12], [40, 93], [90, 91]]).report()), [(2, 50)]);
    assert_eq!(causes(&Run::default().calls("REDUCE", &[[10, 12], [90, 93], [40, 41]]).report()), []);
}

#[test]
fn each_communicator_waits_for_its_own_last() {
    let mut run = Run::default();
    let (even, odd) = (run.communicator(&[0, 2]), run.communicator(&[3, 1]));
    run.collective("MPI_Allreduce", even, None, &[(0, [0, 21]), (2, [20, 21])]);
    run.collective("MPI_Allreduce", odd, None, &[(1, [90, 91]), (3, [10, 91])]);
    assert_eq!(causes(&run.report()), [(1, 80), (2, 20)]);
}

#[test]
fn calls_whose_times_betray_separate_communicators_are_left_out() {
    let mut run = Run::default();
    run.calls("MPI_Allreduce", &[[0, 21], [90, 91], [20, 21], [10, 91]]);
    let report = run.calls("MPI_Bcast", &[[100, 111], [110, 111], [100, 111], [100, 111]]).report();
    assert_eq!(figures(&report), [0, 0, 0, 104 + 34]);
    assert!(report.notes[0].ends_with("MPI_Allreduce (4 calls), MPI_Bcast (4 calls)."), "{:?}", report.notes);
    assert!(report.diagnosis().starts_with("This trace cannot tell"));
}

#[test]
fn calls_whose_counts_differ_are_left_out() {
    let report = Run::default().calls("MPI_Barrier", &[[0, 21], [20, 21]]).call(0, "MPI_Barrier", 30, 40).report();
    assert_eq!(figures(&report), [0, 0, 0, 32]);
    assert!(report.notes[0].contains("the same number of calls"), "{:?}", report.notes);
}

#[test]
fn a_run_that_hangs_keeps_the_operations_that_all_members_reached() {
    let mut run = Run::default();
    let world = run.communicator(&[0, 1]);
    run.collective("MPI_Barrier", world, None, &[(0, [0, 21]), (1, [20, 21]), (0, [30, 100])]);
    assert_eq!(figures(&run.report()), [0, 0, 20, 70]);
}

#[test]
fn an_unfinished_call_waits_no_longer_than_it_is_seen() {
    let mut run = Run::default();
    run.noted_call(0, "MPI_Barrier", [0, 30], Note { unfinished: true, ..Note::default() });
    assert_eq!(figures(&run.call(1, "MPI_Barrier", 50, 60).report()), [0, 0, 30, 0]);
}

#[test]
fn messages_within_a_collective_do_not_count_again() {
    let mut run = Run::default();
    run.calls("BARRIER", &[[10, 60], [50, 60]]).transfer([1, 0], [51, 52], [11, 55]);
    let report = run.report();
    assert_eq!((figures(&report), report.time.total), ([0, 0, 40, 0], 60));
}

#[test]
fn a_barrier_that_is_left_before_it_is_entered_makes_the_figures_unreliable() {
    let mut run = Run::default();
    let world = run.communicator(&[0, 1]);
    let report = run.collective("MPI_Barrier", world, None, &[(0, [0, 30]), (1, [50, 51])]).report();
    assert!(report.diagnosis().starts_with("Clocks disagree"), "{}", report.diagnosis());
}

#[test]
fn a_barrier_among_threads_is_time_outside_mpi() {
    let mut run = Run::default();
    let report = run.call(0, "!$omp barrier", 0, 50).calls("MPI_Barrier", &[[50, 51], [0, 51]]).report();
    assert_eq!((figures(&report), report.mpi_time), ([0, 0, 50, 50], 52));
}

#[test]
fn a_scan_waits_for_the_last_of_the_lower_ranks_only() {
    let report = Run::default().calls("MPI_Scan", &[[20, 22], [10, 23], [50, 52], [5, 53]]).report();
    assert_eq!((figures(&report), causes(&report)), ([0, 0, 10 + 45, 0], vec![(2, 45), (0, 10)]));
}

#[test]
fn a_scan_goes_by_the_ranks_of_its_communicator() {
    let report = Run::default().calls("MPI_Exscan", &[[50, 52], [10, 12]]).report();
    assert!(figures(&report) == [0, 0, 0, 4] && report.notes[0].contains("times of the n-th calls"));
    let mut run = Run::default();
    let reversed = run.communicator(&[1, 0]);
    let report = run.collective("MPI_Scan", reversed, None, &[(0, [50, 52]), (1, [10, 60])]).report();
    assert_eq!(figures(&report), [0; 4]);
}

#[test]
fn an_exchange_that_need_not_synchronise_waits_only_for_those_who_come_in_time() {
    let report = Run::default().calls("MPI_Alltoallv", &[[0, 31], [30, 31], [80, 91], [90, 91]]).report();
    assert_eq!((figures(&report), report.is_reliable()), ([0, 0, 30 + 10, 0], true));
}

#[test]
fn fences_files_new_communicators_and_the_end_are_collective() {
    for name in ["MPI_Win_fence", "MPI_File_write_at_all", "MPI_Comm_dup", "MPI_Neighbor_alltoall", "MPI_Finalize"] {
        let report = Run::default().calls("solve", &[[0, 10], [0, 90]]).calls(name, &[[10, 95], [90, 95]]).report();
        assert_eq!((figures(&report), findings(&report)), ([0, 0, 80, 0], vec![("solve", vec![1], vec![0])]), "{name}");
    }
}

#[test]
fn a_non_blocking_collective_waits_where_it_is_completed() {
    for is_recorded in [true, false] {
        let mut run = Run::default();
        let communicator = run.communicator(&[0, 1]);
        let collective = Some(run.0.collective(Collective { communicator, root: None }));
        run.calls("MPI_Iallreduce", &[[0, 2], [70, 72]])
            .call(0, "overlap", 2, 30)
            .calls("MPI_Wait", &[[30, 75], [72, 75]]);
        for (rank, started) in [(0, 1), (1, 71)].into_iter().filter(|_| is_recorded) {
            run.record((rank, 0), started, SyncEvent::CollectiveStarted { request: 7 });
            run.record((rank, 0), 74, SyncEvent::CollectiveCompleted { request: 7, collective });
        }
        let report = run.report();
        assert_eq!((figures(&report), report.notes.is_empty()), ([0, 0, 40, 0], is_recorded));
    }
}

#[test]
fn a_broadcast_between_two_groups_leaves_the_roots_own_group_alone() {
    let mut run = Run::default();
    let both = run.0.communicator(Communicator { first_group: Some(2), ..Communicator::new("", vec![0, 1, 2, 3]) });
    run.collective("MPI_Bcast", both, Some(0), &[(0, [90, 91]), (1, [10, 95]), (2, [10, 92]), (3, [20, 92])]);
    assert_eq!(figures(&run.report()), [0, 0, 80 + 70, 0]);
}

#[test]
fn a_barrier_that_a_tool_puts_in_a_reduce_makes_all_wait() {
    let mut run = Run::default();
    run.calls("MPI_Reduce()", &[[90, 99], [10, 95], [20, 95]]);
    assert_eq!(figures(&run.calls("MPI Collective Sync", &[[90, 92], [10, 92], [20, 92]]).report()), [0, 0, 150, 0]);
}

#[test]
fn an_exposed_window_waits_for_the_access_to_it_to_end() {
    let mut run = Run::default();
    run.call(0, "MPI_Win_post", 0, 1).call(0, "MPI_Win_wait", 1, 95);
    let report =
        run.call(1, "MPI_Win_start", 5, 5).call(1, "solve", 5, 90).call(1, "MPI_Win_complete", 90, 90).report();
    assert_eq!((figures(&report), findings(&report)), ([89, 0, 0, 0], vec![("solve", vec![1], vec![0])]));
}
