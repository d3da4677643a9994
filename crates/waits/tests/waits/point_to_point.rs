use crate::run::{Run, causes, figures, report};
use rankline_trace::{Channel, Note, SyncEvent, TimeRange, TrackKey};

#[test]
fn a_receive_waits_until_the_send_starts() {
    let report = Run::default().transfer([0, 1], [70, 75], [10, 90]).report();
    assert_eq!((figures(&report), report.time.transfer()), ([60, 0, 0, 0], 25));
    assert_eq!(causes(&report), [(0, 60)]);
}

#[test]
fn a_send_starts_with_its_call_and_not_with_its_record() {
    let mut run = Run::default();
    run.call(0, "MPI_Send", 70, 80).call(1, "MPI_Recv", 10, 90).message([0, 1], [78, 90]);
    assert_eq!(figures(&run.report()), [60, 0, 0, 0]);
}

#[test]
fn a_send_waits_only_if_it_is_in_progress_when_the_receive_is_posted() {
    assert_eq!(figures(&Run::default().transfer([0, 1], [10, 90], [70, 95]).report()), [0, 60, 0, 0]);
    assert_eq!(figures(&Run::default().transfer([0, 1], [10, 60], [70, 95]).report()), [0; 4]);
}

#[test]
fn a_call_that_completes_several_receives_waits_for_the_latest() {
    let mut run = Run::default();
    run.call(0, "MPI_Waitall", 10, 100).call(1, "MPI_Send", 80, 81).call(2, "MPI_Send", 40, 41);
    let report = run.request([1, 0], [80, 100], Some(0), None).request([2, 0], [40, 100], Some(0), None).report();
    assert_eq!((figures(&report), causes(&report)), ([70, 0, 0, 0], vec![(1, 70)]));
}

#[test]
fn a_wait_for_both_kinds_counts_no_stretch_twice() {
    let mut run = Run::default();
    run.call(0, "MPI_Isend", 0, 1).call(0, "MPI_Waitall", 10, 100);
    run.call(1, "MPI_Send", 40, 41).request([1, 0], [40, 100], Some(2), None);
    run.call(2, "MPI_Irecv", 90, 91).call(2, "MPI_Wait", 95, 99).request([0, 2], [0, 99], Some(90), Some(100));
    let report = run.report();
    assert_eq!((figures(&report), causes(&report)), ([30, 50, 0, 0], vec![(2, 50), (1, 30)]));
}

#[test]
fn an_exchange_waits_once_for_its_partner() {
    let mut run = Run::default();
    run.calls("MPI_Sendrecv", &[[10, 55], [50, 56]]).message([0, 1], [10, 56]).message([1, 0], [50, 55]);
    assert_eq!(figures(&run.report()), [40, 0, 0, 0]);
}

#[test]
fn a_lone_request_is_tied_to_its_calls_without_the_files_help() {
    let mut run = Run::default();
    run.call(0, "MPI_Isend", 0, 1).call(0, "MPI_Wait", 10, 80);
    run.call(1, "MPI_Irecv", 60, 61).call(1, "MPI_Wait", 75, 85).message([0, 1], [0, 85]);
    assert_eq!(figures(&run.report()), [0, 50, 0, 0]);
}

#[test]
fn waits_for_sends_that_cannot_be_told_apart_are_unclassified() {
    let mut run = Run::default();
    run.call(0, "MPI_Isend", 0, 1).call(0, "MPI_Isend", 2, 3).call(0, "MPI_Wait", 10, 70).call(0, "MPI_Wait", 71, 80);
    run.call(1, "MPI_Recv", 60, 65).message([0, 1], [0, 65]).call(2, "MPI_Recv", 75, 79).message([0, 2], [2, 79]);
    let report = run.report();
    assert_eq!(figures(&report), [0, 0, 0, 69]);
    assert!(report.notes[0].contains("completion the trace does not give"), "{:?}", report.notes);
}

#[test]
fn ends_on_the_border_of_two_calls_go_to_their_own() {
    let mut run = Run::default();
    run.transfer([1, 0], [40, 41], [0, 50]).transfer([2, 0], [90, 91], [50, 100]);
    assert_eq!(causes(&run.report()), [(1, 40), (2, 40)]);

    let mut run = Run::default();
    run.transfer([0, 1], [20, 50], [0, 50]).transfer([0, 2], [50, 60], [0, 60]);
    assert_eq!(figures(&run.report()), [70, 0, 0, 0]);

    let mut run = Run::default();
    run.call(0, "MPI_Wait", 0, 100).transfer([1, 0], [90, 91], [100, 100]);
    assert_eq!(figures(&run.report()), [0, 0, 0, 100]);
}

#[test]
fn a_call_of_no_length_between_two_sends_does_not_give_both_messages_to_the_first() {
    let mut run = Run::default();
    run.transfer([0, 1], [10, 10], [20, 20]).call(0, "MPI_Irecv", 10, 10).transfer([0, 2], [10, 60], [60, 60]);
    assert_eq!(causes(&run.report()), [(2, 50)]);
}

#[test]
fn what_a_tool_nests_in_a_call_belongs_to_that_call() {
    let mut run = Run::default();
    run.call(0, "MPI_Wait", 10, 100).call(0, "FLUSH", 20, 30).call(0, "MPE_Irecv_waited", 98, 99);
    let report = run.call(1, "MPI_Isend", 80, 81).message([1, 0], [80, 98]).report();
    assert_eq!((figures(&report), report.time.total), ([70, 0, 0, 0], 91));
}

#[test]
fn a_programs_wrapper_is_not_taken_for_the_call_in_it() {
    let report = Run::default().call(1, "recv", 0, 95).transfer([0, 1], [70, 75], [50, 90]).report();
    assert_eq!((figures(&report), report.time.total), ([20, 0, 0, 0], 45));
}

#[test]
fn calls_without_a_partner_are_unclassified() {
    let mut run = Run::default();
    let sender = run.track(0);
    run.0.send(sender, 5, Channel { to: 1, ..Channel::default() }, None);
    run.call(0, "MPI_Init", 0, 3).call(0, "MPI_Send", 5, 25);
    let trace = run.noted_call(1, "MPI_Recv", [0, 100], Note { unfinished: true, ..Note::default() }).trace();
    assert_eq!(figures(&report(&trace, TimeRange::ALL)), [0, 0, 0, 123]);
    assert_eq!(figures(&report(&trace, TimeRange::new(2, 10))), [0, 0, 0, 1 + 5 + 8]);
}

#[test]
fn a_thread_waits_and_its_partners_process_is_the_cause() {
    let mut run = Run::default();
    let (helper, send) = (run.0.track(TrackKey::new(1, 3)), run.0.procedure("MPI_Send", ""));
    run.0.interval(helper, send, TimeRange::new(70, 75), Note::default());
    let (receiver, channel) = (run.track(0), Channel { from: 1, ..Channel::default() });
    run.0.send(helper, 70, channel, None);
    run.0.receive(receiver, 90, channel, Default::default());
    let report = run.call(0, "MPI_Recv", 10, 90).call(1, "work", 0, 90).report();
    assert_eq!((causes(&report), report.worst[0].waited_for.as_str()), (vec![(1, 60)], "rank 1, thread 3"));
}

#[test]
fn waits_of_hours_are_exact() {
    const HOUR: i64 = 3_600_000_000_000;
    let mut run = Run::default();
    run.transfer([0, 1], [HOUR + 1, HOUR + 2], [0, HOUR + 3]).transfer(
        [0, 1],
        [2 * HOUR, 5 * HOUR],
        [3 * HOUR, 5 * HOUR],
    );
    assert_eq!(figures(&run.report()), [HOUR + 1, HOUR, 0, 0]);
}

#[test]
fn a_probe_waits_for_the_message_that_is_received_next() {
    let probing = |send| {
        let mut run = Run::default();
        run.call(1, "MPI_Probe", 10, 75).call(1, "MPI_Get_count", 76, 77).transfer([0, 1], send, [80, 90]).report()
    };
    let report = probing([70, 72]);
    assert_eq!((figures(&report), causes(&report)), ([60, 0, 0, 0], vec![(0, 60)]));
    assert_eq!((report.worst[0].procedure.as_deref().unwrap(), &report.notes[0][..6]), ("MPI_Probe", "Probes"));
    assert_eq!(figures(&probing([5, 6])), [0; 4]);
    assert_eq!(figures(&probing([85, 86])), [5, 0, 0, 65], "it must have found another message");
}

#[test]
fn a_wait_that_may_be_for_a_non_blocking_collective_is_not_tied_to_a_send() {
    let mut run = Run::default();
    run.call(0, "MPI_Isend", 0, 1).call(0, "MPI_Iallreduce", 2, 5).call(0, "MPI_Wait", 10, 80);
    assert_eq!(figures(&run.call(1, "MPI_Recv", 60, 65).message([0, 1], [0, 65]).report()), [0, 0, 0, 70]);
}

#[test]
fn a_polling_loop_waits_from_its_first_poll() {
    let mut testing = Run::default();
    testing.call(0, "MPI_Test", 10, 11).call(0, "MPI_Test", 40, 41).call(0, "MPI_Test", 80, 82);
    testing.call(1, "MPI_Send", 70, 71).request([1, 0], [70, 81], Some(0), None);
    assert_eq!(figures(&testing.report()), [60, 0, 0, 0]);

    let mut probing = Run::default();
    probing.call(0, "MPI_Iprobe", 10, 11).call(0, "MPI_Wtime", 20, 21).call(0, "MPI_Iprobe", 75, 76);
    assert_eq!(figures(&probing.transfer([1, 0], [70, 71], [77, 80]).report()), [60, 0, 0, 0]);
}

#[test]
fn work_between_two_tests_is_no_waiting() {
    let mut run = Run::default();
    run.call(0, "MPI_Test", 10, 11).call(0, "overlap", 11, 79).call(0, "MPI_Test", 80, 82);
    assert_eq!(figures(&run.call(1, "MPI_Send", 70, 71).request([1, 0], [70, 81], Some(0), None).report()), [0; 4]);
}

#[test]
fn a_polling_loop_that_finds_nothing_is_unclassified() {
    let mut run = Run::default();
    assert_eq!(figures(&run.call(0, "MPI_Iprobe", 10, 11).call(0, "MPI_Iprobe", 50, 51).report()), [0, 0, 0, 41]);
}

#[test]
fn a_receive_that_the_file_never_completes_is_inferred_and_gets_no_arrow() {
    let mut run = Run::default();
    run.call(0, "MPI_Irecv", 0, 1).record((0, 0), 0, SyncEvent::UnrecordedReceive).call(0, "MPI_Wait", 10, 90);
    let sender = run.call(1, "MPI_Send", 70, 71).track(1);
    run.0.send(sender, 70, Channel { from: 1, ..Channel::default() }, None);
    let report = run.report();
    assert_eq!((figures(&report), report.messages), ([60, 0, 0, 0], 0));
    assert!(report.notes.iter().any(|note| note.contains("inferred from the times")), "{:?}", report.notes);
}

#[test]
fn exchanges_that_hold_no_record_are_tied_by_time() {
    assert_eq!(figures(&Run::default().calls("MPI_Sendrecv", &[[10, 55], [50, 56]]).report()), [40, 0, 0, 0]);
}

#[test]
fn a_send_that_ends_when_its_receiver_begins_to_wait_was_held_up_until_then() {
    let mut run = Run::default();
    run.call(0, "MPI_Send", 10, 502).call(1, "MPI_Irecv", 0, 1).call(1, "solve", 1, 500).call(1, "MPI_Wait", 500, 503);
    assert_eq!(figures(&run.request([0, 1], [10, 503], Some(0), None).report()), [0, 490, 0, 0]);
}

#[test]
fn the_row_of_a_call_path_leads_to_the_longest_wait_on_that_path() {
    let mut run = Run::default();
    run.call(1, "setup", 0, 100).transfer([0, 1], [80, 85], [10, 90]);
    run.call(1, "solve", 100, 500).transfer([0, 1], [480, 485], [110, 490]);
    let report = run.report();
    let table = rankline_protocol::WaitList::CallPaths.table(&report, &rankline_trace::Clocks::default());
    let names: Vec<_> = report.call_paths.iter().take(2).map(|(name, _)| name.as_deref().unwrap()).collect();
    assert_eq!(names, ["solve › MPI_Recv", "setup › MPI_Recv"]);
    let targets: Vec<_> = table.rows[..2].iter().map(|row| row.target.clone()).collect();
    assert_eq!(targets, [0, 1].map(|place| Some(report.worst[place].target())));
}
