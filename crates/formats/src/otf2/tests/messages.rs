//! The fields of a message's event are its peer, communicator, tag and size, and then its request if it has one.

use super::made::{Made, THREAD, WORLD, assert_only_remarks, synchronisation};
use crate::testing::{messages, recording};
use rankline_trace::{Side, SyncEvent, TrackKey};
use rankline_writers::otf2::event;

const TAG: u64 = 4;

#[test]
fn receives_match_in_the_order_of_posting_even_if_another_thread_completes_them() {
    let mut made = Made::new();
    made.define_location(7, THREAD, 1);
    made.numbers(0, event::ISEND, &[1, WORLD, TAG, 100, 1]).numbers(1, event::SEND, &[1, WORLD, TAG, 200]);
    made.numbers(5, event::ISEND_COMPLETE, &[1]);
    made.on(1).numbers(2, event::IRECV_REQUEST, &[8]).numbers(3, event::IRECV_REQUEST, &[9]);
    made.numbers(6, event::IRECV, &[0, WORLD, TAG, 200, 9]);
    made.on(7).numbers(8, event::IRECV, &[0, WORLD, TAG, 100, 8]);
    let trace = made.open();
    let times: Vec<_> = messages(&trace).iter().map(|it| (it.posted, it.received, it.send_completed)).collect();
    assert_eq!(times, [(Some(2000), 8000, Some(5000)), (Some(3000), 6000, None)]);
    assert_eq!(synchronisation(&trace, 1), []);
    assert_eq!(trace.tracks[2].key, TrackKey::new(1, 1));
    assert_eq!(trace.tracks[2].label(), "MPI Rank 1, Master thread (2)");
}

#[test]
fn a_cancelled_send_takes_no_receive() {
    for cancelling_location in [0, 7] {
        let mut made = Made::new();
        made.define_location(7, THREAD, 0);
        made.numbers(0, event::ISEND, &[1, WORLD, TAG, 4, 1]);
        made.on(cancelling_location).numbers(1, event::REQUEST_CANCELLED, &[1]);
        made.on(0).numbers(5, event::SEND, &[1, WORLD, TAG, 800]);
        made.on(1).numbers(6, event::RECEIVE, &[0, WORLD, TAG, 800]);
        let trace = made.open();
        let found: Vec<_> = messages(&trace).iter().map(|message| (message.sent, message.bytes)).collect();
        assert_eq!(found, [(5000, Some(800))]);
        assert_eq!(trace.messages.unmatched(Side::Send), 0);
        assert!(trace.about.remarks.iter().any(|remark| remark.contains("cancelled")));
    }
}

#[test]
fn the_matched_probes_of_a_recording_are_followed() {
    let trace = recording("otf2-v32-matched-probe");
    assert_eq!(trace.interval_count(), 20);
    assert_eq!(trace.messages.count(), 6);
    assert_eq!(trace.messages.bytes(), Some(1815));
    assert!(trace.tracks.iter().all(|track| track.synchronisation.is_empty()));
}

#[test]
fn a_receive_that_the_file_does_not_describe_is_noted_once() {
    let mut made = Made::new();
    // As in EZTrace's files, these two share their request and never complete.
    made.enter(0, "MPI_Irecv").numbers(1, event::IRECV_REQUEST, &[8]).leave(2, "MPI_Irecv");
    made.enter(3, "MPI_Irecv").numbers(4, event::IRECV_REQUEST, &[8]).leave(5, "MPI_Irecv");
    made.call(6, 7, "MPI_Mrecv").call(8, 9, "MPI_Sendrecv");
    made.enter(10, "MPI_Recv").numbers(11, event::RECEIVE, &[1, WORLD, TAG, 8]).leave(12, "MPI_Recv");
    made.numbers(13, event::IRECV_REQUEST, &[9]).numbers(14, event::REQUEST_CANCELLED, &[9]);
    assert_eq!(synchronisation(&made.open(), 0), [1, 4, 6, 8].map(|time| (time, SyncEvent::UnrecordedReceive)));
}

#[test]
fn a_send_that_never_ends_awaits_its_destination() {
    let mut made = Made::new();
    made.enter(0, "MPI_Ssend").numbers(1, event::SEND, &[1, WORLD, TAG, 8]);
    made.on(1).enter(0, "MPI_Send").numbers(1, event::SEND, &[0, WORLD, TAG, 8]).leave(2, "MPI_Send");
    let trace = made.open();
    assert_eq!(synchronisation(&trace, 0), [(1, SyncEvent::Awaits { process: 1 })]);
    assert_eq!(synchronisation(&trace, 1), []);
}

#[test]
fn a_one_sided_transfer_is_counted_in_a_remark() {
    const PUT: u8 = 46;
    let mut made = Made::new();
    made.enter(0, "MPI_Put").numbers(1, PUT, &[0, 1, 8, 1]).leave(2, "MPI_Put");
    assert_only_remarks(&made.open(), "Events that are not shown, such as one-sided transfers and file access: 1");
}
