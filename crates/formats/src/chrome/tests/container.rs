use crate::chrome::decimal::nanoseconds;
use crate::testing::{assert_warns, calls, figures, open, open_bytes, open_in_chunks, written};
use rankline_writers::{Script, chrome};

const FIRST: &str = r#"{"ph":"X","name":"first","ts":0,"dur":10}"#;
const LAST: &str = r#"{"ph":"X","name":"last","ts":20,"dur":10}"#;
const BOTH: [(&str, i64, i64); 2] = [("first", 0, 10), ("last", 20, 30)];

#[test]
fn a_written_run_reads_back_wherever_chunks_end() {
    let script = Script { seed: 3, ranks: 3, steps: 4 };
    let files = written(|create| chrome::write(&script, create));
    for chunk in [1, 7, 300, 1 << 20] {
        let trace = open_in_chunks(&files, chunk).unwrap();
        assert_eq!(figures(&trace), script.figures(), "in chunks of {chunk}");
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn every_usual_container_is_read_without_a_warning() {
    let texts = [
        format!("[{FIRST},{LAST}]"),
        format!("\u{feff} [\r\n{{}},{FIRST},\r\n{LAST},\r\n"),
        format!(r#"{{"other":{{"a":[1]}},"traceEvents" : [{FIRST},{LAST},{{}}],"after":[{{"ph":"X"}}]}}"#),
        format!("{{\"traceEvents\":[{FIRST},{LAST}]}}\n\0\0\0"),
    ];
    for text in texts {
        let trace = open_bytes(text.clone()).unwrap();
        assert_eq!(calls(&trace, 0), BOTH, "{text}");
        assert_eq!(trace.about.warnings, [""; 0], "{text}");
    }
}

#[test]
fn a_file_cut_anywhere_keeps_its_whole_events_and_warns() {
    let text = format!(r#"{{"traceEvents":[{FIRST},{LAST}]}}"#);
    let first_end = text.find(LAST).unwrap() - 1;
    for length in first_end..text.len() - "}]}".len() {
        let trace = open_bytes(&text[..length]).unwrap();
        assert_eq!(calls(&trace, 0), BOTH[..1], "{length} bytes");
        assert_warns(&trace, "made: is cut short");
    }
}

#[test]
fn a_damaged_event_costs_only_itself_and_is_counted_with_its_place() {
    let damaged: [&[u8]; 7] = [
        br#"{"ph":"X","name":"say "no"","ts":12,"args":{"grid":[1,2],"in":{"a":1}}}"#,
        br#"{"ph":"X","name":"C:\Users","ts":12}"#,
        br#"{"ph":"X","name":"open","ts":12"#,
        b"{\"ph\":\"X\",\"name\":\"\xff\",\"ts\":12}",
        br#"{"ph":"X","ts":12,"args":{"loss":NaN}}"#,
        b"junk",
        b"]",
    ];
    for event in damaged {
        let start = format!("{{\"traceEvents\":[{FIRST},\n");
        let end = format!(",\n{LAST}],\"distributedInfo\":{{\"rank\":5}}}}");
        let files = vec![("made".into(), [start.as_bytes(), event, end.as_bytes()].concat())];
        for chunk in [3, 1 << 20] {
            let trace = open_in_chunks(&files, chunk).unwrap();
            assert_eq!(calls(&trace, 0), BOTH, "{}", event.escape_ascii());
            assert_eq!(trace.tracks[0].key.process, 5);
            let warning =
                format!("made: events that are not valid JSON, skipped: 1, the first at byte {}", start.len());
            assert_eq!(trace.about.warnings, [warning]);
        }
    }
}

#[test]
fn an_event_with_no_readable_time_is_counted() {
    let trace = open_bytes(format!(r#"[{FIRST},{{"ph":"X","ts":"soon"}},{{"name":"a","ts":1}},{LAST}]"#)).unwrap();
    assert_eq!(calls(&trace, 0), BOTH);
    assert_warns(&trace, "no phase or no readable time, skipped: 2, the first at byte 43");
}

#[test]
fn a_second_trace_in_one_file_is_not_passed_over_in_silence() {
    let trace = open_bytes(format!(r#"{{"traceEvents":[{FIRST}]}}{{"traceEvents":[{LAST}]}}"#)).unwrap();
    assert_warns(&trace, "a second trace follows");
}

#[test]
fn values_may_nest_to_any_depth_but_an_event_has_a_limit() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let trace = open_bytes(format!(r#"[{{"ph":"X","name":"a","ts":0,"args":{{"deep":{deep}}}}}]"#)).unwrap();
    assert_eq!(trace.interval_count(), 1);

    let endless = format!(r#"[{FIRST},{{"name":"{}"#, "a".repeat(130 << 20));
    assert!(open_bytes(endless).unwrap_err().to_string().contains("more than 64 MiB"));
}

#[test]
fn other_json_is_passed_over_and_utf_16_is_refused_by_name() {
    let files = vec![
        ("config.json".into(), br#"{"note":"has no \"traceEvents\": here","schemaVersion":1}"#.to_vec()),
        ("losses.json".into(), br#"[{"step":1,"kind":"ph"}]"#.to_vec()),
        ("trace.json".into(), format!("[{FIRST}]").into_bytes()),
    ];
    assert_eq!(open(&files).unwrap().about.warnings, [""; 0]);

    let wide: Vec<u8> = format!("\u{feff}[{FIRST}]").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(open_bytes(wide).unwrap_err().to_string().contains("UTF-16"));
}

#[test]
fn times_are_exact_decimals() {
    let cases = [
        ("1700000000000000.001", Some(1_700_000_000_000_000_001)),
        ("1.7000000000003e15", Some(1_700_000_000_000_300_000)),
        ("-2.5", Some(-2500)),
        ("0.0005", Some(1)),
        ("0.00049", Some(0)),
        ("1e-06", Some(0)),
        ("12E+1", Some(120_000)),
        ("1e30", None),
        ("9223372036854775807", None),
        ("1.2.3", None),
        ("", None),
    ];
    for (text, time) in cases {
        assert_eq!(nanoseconds(text), time, "{text}");
    }
}
