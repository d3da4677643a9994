//! Messages, and copies to and from a GPU.

use super::made::{MAIN, bytes, init, made};
use crate::testing::{assert_warns, messages, open};
use rankline_writers::tau::{Layout, RECEIVE, SEND, packed};

#[test]
fn a_message_has_the_high_bits_of_its_fields_and_the_size_of_its_send() {
    let records = [(SEND, MAIN, packed(300, 40_000, 5_000_000), 20), (RECEIVE, (300, 0), packed(0, 40_000, 9), 10)];
    let trace = made(&[], &records);
    let [message] = messages(&trace)[..] else { panic!() };
    assert_eq!(message.tag, Some(40_000));
    assert_eq!(message.bytes, Some(5_000_000));
    assert_eq!(message.received, 10_000);
    assert_eq!(trace.track(message.to).key.process, 300);
}

#[test]
fn a_narrow_parameter_is_not_sign_extended_into_a_message() {
    let records = [init(MAIN, 0), (SEND, MAIN, packed(200, 1, 8), 1), (RECEIVE, (200, 0), packed(0, 1, 8), 2)];
    let trace = open(&vec![("tau.trc".into(), bytes(Layout { size: 16, big_endian: false }, &records))]).unwrap();
    assert_eq!(trace.messages.bytes(), Some(8));
}

#[test]
fn a_gpu_copy_is_a_message_and_no_counter() {
    let names = ["_SEND", "", "_ID_TriggerValueT1", "_ID_TriggerValueT2", "_RECIPROCAL_RECV"];
    let lines = [1, 2, 3, 4, 5].map(|id| format!("{id} TAUEVENT 0 \"ONESIDED_MESSAGE{}\" TriggerValue", names[id - 1]));
    let end =
        |id, thread, size, key, time| [(id, size), (3, 1), (4, key)].map(|(id, value)| (id, (0, thread), value, time));
    let ends =
        [end(2, 0, -1, 7, 10), end(1, 1, 4096, 7, 20), end(1, 0, 64, 8, 30), end(5, 2, 64, 8, 40), end(1, 0, 1, 9, 50)];
    let trace = made(&lines.each_ref().map(String::as_str), ends.as_flattened());
    let found: Vec<_> = messages(&trace).iter().map(|message| (message.from.0, message.to.0, message.bytes)).collect();
    assert_eq!(found, [(0, 2, Some(64)), (1, 0, Some(4096))]);
    assert!(trace.counters.is_empty());
    assert_warns(&trace, "GPU copies whose other end or direction is unknown, not drawn: 1");
}

#[test]
fn a_merged_gpu_copy_goes_to_its_thread_and_has_no_size() {
    let end = |id, thread, peer, time| [(7004, (0, thread), peer, time), (id, (0, thread), packed(0, 0, 77), time)];
    let ends = [end(SEND, 0, 2, 10), end(SEND, 0, 1, 20), end(RECEIVE, 1, 0, 30), end(RECEIVE, 2, 0, 40)];
    let trace = made(&["7004 TAUEVENT 0 \"RemoteMessageThreadID\" TriggerValue"], ends.as_flattened());
    let found: Vec<_> = messages(&trace).iter().map(|message| (message.to.0, message.bytes)).collect();
    assert_eq!(found, [(2, None), (1, None)]);
}
