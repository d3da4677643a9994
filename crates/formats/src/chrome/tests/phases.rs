use crate::testing::{assert_warns, calls, details, instants, labels, messages, open_bytes, recording};
use rankline_trace::{SyncEvent, TimeRange, Trace};

fn trace_of(events: &[&str]) -> Trace {
    open_bytes(format!("[{}]", events.join(","))).unwrap()
}

/// The name of each outermost call of the first track.
fn outermost(trace: &Trace) -> Vec<&str> {
    let calls = trace.tracks[0].calls.intervals(TimeRange::ALL).filter(|call| trace.paths.depth(call.path) == 1);
    calls.map(|call| trace.procedure_at(call.path).name.as_str()).collect()
}

#[test]
fn every_phase_of_the_made_file_is_read() {
    let trace = recording("chrome-phases-synthetic");
    assert_eq!(labels(&trace), ["process 0", "receiver, thread 0", "receiver, io", "process 2"]);
    assert_eq!(calls(&trace, 2), [("first", 199, 299), ("second", 249, 349)]);
    assert_eq!(instants(&trace, 3), [("tick", String::new())]);
    assert_eq!(trace.tracks[1].unfinished().len(), 1);
    let [message] = messages(&trace)[..] else { panic!("there is one message") };
    assert_eq!((message.received - message.sent, message.bytes, message.tag), (29_000, Some(64), Some(3)));
    assert!(trace.about.origin.since_1970);
    assert_warns(&trace, "ends of calls with no start, ignored: 1");
}

#[test]
fn of_two_equal_calls_the_outer_follows_from_the_order_of_the_others() {
    let mut events = [
        r#"{"ph":"X","name":"outer","ts":0,"dur":10}"#,
        r#"{"ph":"X","name":"inner","ts":0,"dur":10}"#,
        r#"{"ph":"X","name":"leaf","ts":2,"dur":1}"#,
    ];
    assert_eq!(outermost(&trace_of(&events)), ["outer"]);
    events.reverse();
    assert_eq!(outermost(&trace_of(&events)), ["outer"]);
}

#[test]
fn the_arguments_of_a_begin_and_its_end_are_details() {
    let trace = trace_of(&[
        r#"{"ph":"E","ts":5,"args":{"big":18446744073709551615,"ok":true}}"#,
        r#"{"ph":"B","name":"a","ts":0,"args":{"n":-3,"rate":0.5,"text":"\u00e9","dims":[1, 2]}}"#,
        r#"{"ph":"X","name":"b","ts":1,"args":null}"#,
    ]);
    assert_eq!(
        details(&trace, 0, "a"),
        ["n: -3; rate: 0.5; text: é; dims: [1, 2]; big: 18446744073709551615; ok: true"]
    );
    assert_eq!(details(&trace, 0, "b"), [""]);
}

#[test]
fn asynchronous_operations_that_overlap_get_rows_of_their_own() {
    let trace = trace_of(&[
        r#"{"ph":"X","name":"main","ts":0,"dur":40}"#,
        r#"{"ph":"b","cat":"net","name":"get","id":1,"ts":0}"#,
        r#"{"ph":"b","cat":"net","name":"put","id2":{"local":2},"ts":5}"#,
        r#"{"ph":"b","cat":"net","name":"parse","id":"1","ts":6}"#,
        r#"{"ph":"n","cat":"net","name":"header","id":1,"ts":7}"#,
        r#"{"ph":"e","cat":"net","id":1,"ts":8}"#,
        r#"{"ph":"e","cat":"net","id":1,"ts":10}"#,
    ]);
    assert_eq!(labels(&trace), ["process 0, thread 0", "process 0, net async 1", "process 0, net async 2"]);
    assert_eq!(calls(&trace, 1), [("get", 0, 10), ("parse", 6, 8)]);
    assert_eq!(calls(&trace, 2), [("put", 5, 40)]);
    assert_eq!(instants(&trace, 1), [("header", String::new())]);
}

#[test]
fn a_flow_that_is_no_message_only_links_and_may_end_in_the_next_call() {
    let trace = trace_of(&[
        r#"{"ph":"X","name":"post","ts":0,"dur":4,"tid":1}"#,
        r#"{"ph":"X","name":"idle","ts":0,"dur":1,"tid":2}"#,
        r#"{"ph":"X","name":"run","ts":9,"dur":4,"tid":2}"#,
        r#"{"ph":"s","cat":"task","id":1,"ts":2,"tid":1}"#,
        r#"{"ph":"f","cat":"task","id":1,"ts":6,"tid":2}"#,
        r#"{"ph":"f","cat":"task","id":2,"ts":99,"tid":3}"#,
    ]);
    assert_eq!((trace.tracks.len(), trace.messages.count(), trace.span), (2, 0, 13_000));
    let SyncEvent::FlowOut { flow } = trace.tracks[0].synchronisation[0].event else { panic!("no flow starts") };
    let end = trace.tracks[1].synchronisation[0];
    assert_eq!((end.time, end.event), (9000, SyncEvent::FlowIn { flow }));
}
