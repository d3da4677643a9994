//! `rankline waits`, `path`, `steps` and `export --format chrome` on the project's recordings.

use serde_json::{Value, json};
use std::process::Command;

fn output(arguments: &str) -> String {
    let traces = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/traces");
    let output = Command::new(env!("CARGO_BIN_EXE_rankline")).current_dir(traces).args(arguments.split(' ')).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json_of(arguments: &str) -> Value {
    serde_json::from_str(&output(arguments)).unwrap()
}

fn waits(arguments: &str) -> Value {
    json_of(&format!("waits --json {arguments}"))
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
fn a_delay_that_builds_up_over_many_steps_is_not_put_down_to_those_that_wait() {
    assert_eq!(waits("--from 0.33 --to 0.98 lam-stencil-16")["findings"][0]["steps"], json!([]));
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
fn the_summary_keeps_the_clocks_of_the_file_unless_asked() {
    let early = |option| json_of(&format!("summary --json {option}--to 0.01 clog-ring"))["procedures"].take();
    assert_ne!(early(""), early("--align-clocks "));
}

#[test]
fn the_path_adds_up_and_a_replay_saves_what_the_slow_step_lost() {
    let path = json_of("path --json --what-if solve --speedup 1 ../cases/slow-step");
    for list in ["procedures", "call_paths", "ranks"] {
        let sum = path[list].as_array().unwrap().iter().map(|part| part["path_s"].as_f64().unwrap()).sum();
        assert_near(&path["length_s"], sum);
    }
    assert_eq!([&path["what_if"]["span_s"], &path["what_if"]["gain_s"]], [&path["length_s"], &json!(0.0)]);
    let twice = json_of("path --json --what-if solve ../cases/slow-step");
    assert_near(&twice["what_if"]["gain_s"], path["procedures"][0]["path_s"].as_f64().unwrap() / 2.0);
    assert_near(&json_of("path --json --from 0.1 --to 0.3 ../cases/slow-step")["length_s"], 0.2);
}

#[test]
fn a_procedure_may_be_named_as_the_page_shows_it() {
    let gain = |name| json_of(&format!("path --json --what-if {name} ../cases/lammps"))["what_if"]["gain_s"].take();
    assert_eq!(gain("Neighbor::build"), gain("LAMMPS_NS::Neighbor::build(int)"));
    assert_eq!(json_of("steps --json --marker MPI_Send tau-ring-pernode")["marker"], "MPI_Send()");
}

#[test]
fn steps_are_listed_with_the_one_that_stands_out() {
    let steps = json_of("steps --json ../cases/slow-step");
    assert_eq!([&steps["steps"][19]["outlier"], &steps["steps"][20]["outlier"]], [false, true]);
    assert_eq!(waits("../cases/slow-step")["findings"][0]["steps"], json!([21]));
    assert!(output("steps --marker solve ../cases/slow-step").contains("21  stands out"));
}

#[test]
fn the_chrome_export_has_every_call_and_message() {
    let trace: Value = serde_json::from_str(&output("export --format chrome lam-stencil-16")).unwrap();
    let count = |phase| trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == phase).count();
    assert_eq!(["X", "s", "f"].map(count), [2368, 960, 960]);
}

#[test]
fn tasks_that_are_no_ranks_go_by_their_names() {
    let sentence = waits("sddf-pvm-ring")["diagnosis"].to_string();
    assert!(sentence.starts_with("\"4 processes (t40003"), "{sentence}");
}
