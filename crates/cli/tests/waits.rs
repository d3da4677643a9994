//! `rankline waits` and `rankline export --format chrome` on the project's recordings.

use serde_json::{Value, json};
use std::process::Command;

fn output(arguments: &str) -> String {
    let traces = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/traces");
    let output = Command::new(env!("CARGO_BIN_EXE_rankline")).current_dir(traces).args(arguments.split(' ')).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn waits(arguments: &str) -> Value {
    serde_json::from_str(&output(&format!("waits --json {arguments}"))).unwrap()
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < 0.005, "{figure} is not about {expected}");
}

#[test]
fn sleeps_before_sends_and_receives_are_found() {
    let found = waits("lam-late-sender");
    assert_near(&found["late_sender_s"], 0.6);
    assert_near(&found["late_receiver_s"], 0.25);
    assert_near(&waits("--from 0.3 --to 0.5 lam-late-sender")["late_sender_s"], 0.2);
}

#[test]
fn the_slow_rank_of_a_stencil_is_the_only_cause() {
    let causes = waits("lam-stencil-16")["causes"].take();
    assert_eq!(causes, json!([{"rank": 5, "procedure": null, "caused_s": causes[0]["caused_s"]}]));
    // It loses 30 ms in each of nine steps, and so do the fifteen others.
    assert!((causes[0]["caused_s"].as_f64().unwrap() - 0.03 * 9.0 * 15.0).abs() < 0.1);
    assert!(output("waits lam-stencil-16").starts_with("Rank 5 makes the others wait 4.0"));
}

#[test]
fn a_token_ring_has_no_cause() {
    assert_eq!(waits("lam-ring")["causes"], json!([]));
}

#[test]
fn a_clock_that_runs_behind_is_found_and_no_longer_blames_the_next_rank() {
    let (skewed, aligned) = (waits("--file-clocks clog-ring"), waits("clog-ring"));
    assert_eq!(aligned, waits("--align-clocks clog-ring"));
    assert_eq!([&skewed["reliable"], &aligned["reliable"]], [false, true]);
    assert_eq!([&skewed["backward_messages"], &aligned["backward_messages"]], [46, 0]);
    assert_eq!(aligned["clock_offsets_s"], json!({"2": 0.0004}));
    assert_eq!(aligned["causes"], json!([]));
}

#[test]
fn the_chrome_export_has_every_call_and_message() {
    let trace: Value = serde_json::from_str(&output("export --format chrome lam-stencil-16")).unwrap();
    let count = |phase| trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == phase).count();
    assert_eq!(["X", "s", "f"].map(count), [2368, 960, 960]);
}
