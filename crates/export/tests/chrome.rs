//! The Chrome Trace Event JSON of a small run, read back.

use rankline_protocol::{Scope, TrackFilter};
use rankline_trace::{Builder, Channel, Counter, Message, Note, Pace, TimeRange, Trace, TrackKey, Value};
use serde_json::{Value as Json, json};

const AWKWARD_NAME: &str = "operator\"\"<\\>\n";

fn run() -> Trace {
    let mut builder = Builder::new();
    let [sender, receiver] = [0, 7].map(|rank| builder.track(TrackKey::new(rank, 0)));
    let details = builder.details([("count", Value::Integer(3)), ("count", Value::Text("\"all\""))]);
    let calls = [
        (sender, "main", 0, 9000, Note { unfinished: true, ..Note::default() }),
        (sender, AWKWARD_NAME, 0, 1005, Note { details, ..Note::default() }),
        (receiver, "MPI_Recv", 1000, 8000, Note::default()),
    ];
    for (track, name, start, end, note) in calls {
        let procedure = builder.procedure(name, "");
        builder.interval(track, procedure, TimeRange::new(start, end), note);
    }
    let tag = Some(4);
    let bytes = Some(64);
    let posted = None;
    let send_completed = None;
    builder.message(Message {
        from: sender,
        to: receiver,
        sent: 5000,
        received: 7000,
        tag,
        bytes,
        posted,
        send_completed,
    });
    builder.send(sender, 8000, Channel { to: 7, ..Channel::default() }, None);
    builder.instant(receiver, 8500, "done", None);
    let depth = builder.counter(Counter {
        name: "Queue".into(),
        unit: "jobs".into(),
        accumulates: false,
        scope: Default::default(),
    });
    for (time, value) in [(1000, 1.0), (2000, 2.5), (6000, f64::NAN), (8000, 4.0)] {
        builder.sample(receiver, depth, time, value);
    }
    builder.finish().unwrap()
}

/// Some fields of the events whose phase is one of `phases`.
fn exported(trace: &Trace, scope: &Scope, phases: &str, fields: &[&str]) -> Json {
    let mut text = Vec::new();
    pollster::block_on(rankline_export::write_chrome(&mut text, trace, scope, &Pace::default())).unwrap();
    let json: Json = serde_json::from_slice(&text).unwrap();
    let events = json["traceEvents"].as_array().unwrap().iter();
    let chosen = events.filter(|event| phases.contains(event["ph"].as_str().unwrap()));
    chosen.map(|event| fields.iter().map(|&field| event[field].clone()).collect::<Json>()).collect()
}

#[test]
fn calls_keep_their_names_times_and_details_and_follow_their_callers() {
    let trace = run();
    let expected = json!([
        ["main", 0, 9, {"unfinished": true}],
        [AWKWARD_NAME, 0, 1.005, {"count": 3, "count (2)": "\"all\""}],
        ["MPI_Recv", 1, 7, null],
    ]);
    assert_eq!(exported(&trace, &Scope::whole(&trace), "X", &["name", "ts", "dur", "args"]), expected);
}

#[test]
fn a_flow_joins_an_instant_at_the_send_to_one_at_the_arrival() {
    let trace = run();
    let envelope = json!({"from": 0, "to": 7, "tag": 4, "bytes": 64});
    let expected = json!([
        ["i", "send", 3, 5, null, envelope],
        ["s", "message", 3, 5, 1, null],
        ["i", "receive", 4, 7, null, envelope],
        ["f", "message", 4, 7, 1, null],
        ["i", "send", 3, 8, null, {"from": 0, "to": 7}],
        ["i", "done", 4, 8.5, null, null],
    ]);
    assert_eq!(exported(&trace, &Scope::whole(&trace), "isf", &["ph", "name", "tid", "ts", "id", "args"]), expected);
}

#[test]
fn a_range_clips_calls_keeps_counters_and_leaves_no_half_flow() {
    let trace = run();
    let scope = Scope { range: TimeRange::new(6000, 7500), ..Scope::whole(&trace) };
    let expected = json!([["main", 6, 1.5], ["MPI_Recv", 6, 1.5], ["receive", 7, null]]);
    assert_eq!(exported(&trace, &scope, "Xisf", &["name", "ts", "dur"]), expected);
    assert_eq!(exported(&trace, &scope, "C", &["name", "ts", "args"]), json!([["Queue", 6, {"jobs": 2.5}]]));
}

#[test]
fn tracks_that_are_filtered_out_are_left_out() {
    let trace = run();
    let only =
        |text: &str| Scope { tracks: TrackFilter { text: text.into(), ..Default::default() }, range: trace.range() };
    assert_eq!(exported(&trace, &only("7"), "Xisf", &["name"]), json!([["MPI_Recv"], ["done"], ["receive"]]));
    assert_eq!(exported(&trace, &only("7"), "M", &["args"])[0], json!([{"name": "rank 7"}]));
    assert_eq!(exported(&trace, &only("99"), "MXisfC", &["name"]), json!([]));
}

#[test]
fn no_string_ends_in_an_escaped_backslash_which_perfetto_would_refuse() {
    const PATH: &str = r"C:\out\";
    let mut builder = Builder::new();
    let track = builder.track(TrackKey::new(0, 0));
    let procedure = builder.procedure(PATH, PATH);
    let details = builder.details([(PATH, Value::Text(PATH))]);
    let counter = builder.counter(Counter {
        name: PATH.into(),
        unit: PATH.into(),
        accumulates: false,
        scope: Default::default(),
    });
    builder.name_process(0, PATH);
    builder.interval(track, procedure, TimeRange::new(0, 10), Note { details, ..Note::default() });
    builder.instant(track, 5, PATH, details);
    builder.sample(track, counter, 5, 1.0);
    let trace = builder.finish().unwrap();

    let mut text = Vec::new();
    pollster::block_on(rankline_export::write_chrome(&mut text, &trace, &Scope::whole(&trace), &Pace::default()))
        .unwrap();
    assert!(!String::from_utf8(text).unwrap().contains(r"\\"));
    let expected = json!([[PATH, {PATH: PATH}], [PATH, {PATH: PATH}]]);
    assert_eq!(exported(&trace, &Scope::whole(&trace), "Xi", &["name", "args"]), expected);
}
