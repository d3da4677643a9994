//! `rankline waits` and `rankline steps` on runs of the PyTorch profiler, and the export read back.

use rankline_writers::Script;
use rankline_writers::pytorch::{Training, write_as};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const STEPS: u32 = 12;

fn output(arguments: &[&str], path: &Path) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_rankline")).args(arguments).arg(path).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn ask(command: &str, path: &Path) -> Value {
    serde_json::from_slice(&output(&[command, "--json"], path)).unwrap()
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A folder with the files of four ranks.
fn run_of(training: Training) -> TempDir {
    let folder = TempDir::new().unwrap();
    let script = Script { seed: 0, ranks: 4, steps: STEPS };
    write_as(&script, training, &mut |name| Ok(Box::new(File::create(folder.path().join(name))?))).unwrap();
    folder
}

fn edit(folder: &TempDir, rank: u32, change: impl FnOnce(String) -> String) {
    let path = folder.path().join(format!("rank{rank}.pt.trace.json"));
    fs::write(&path, change(fs::read_to_string(&path).unwrap())).unwrap();
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() <= 0.01 * expected, "{figure} is not about {expected}");
}

#[track_caller]
fn assert_blames(waits: &Value, rank: u32, procedure: &str) {
    assert_eq!(waits["findings"].as_array().unwrap().len(), 1, "{}", waits["diagnosis"]);
    assert_eq!(waits["findings"][0]["ranks"], json!([rank]));
    assert_eq!(waits["findings"][0]["procedure"], procedure);
}

#[test]
fn a_slow_loader_on_the_host_is_found_behind_the_wait_on_a_stream() {
    let run = run_of(Training { slow_rank: 2, extra_load: 1000, ..Training::default() });
    let waits = ask("waits", run.path());
    assert_blames(&waits, 2, "load_batch");
    assert_near(&waits["collective_s"], 3.0 * 0.001 * f64::from(STEPS));
    assert_near(&waits["findings"][0]["gain_s"], 0.001 * f64::from(STEPS));
    // The hosts are blocked while their devices wait in the all-reduce, which counts once.
    assert_near(&waits["device_s"], 4.0 * 0.00333 * f64::from(STEPS));
    let steps = ask("steps", run.path());
    assert_eq!([&steps["marker"], &steps["count"]], [&json!("ProfilerStep"), &json!(STEPS)]);
}

#[test]
fn a_slow_kernel_is_found_although_the_clocks_of_two_nodes_differ() {
    let run = run_of(Training { slow_rank: 1, extra_kernel: 1000, clock_lead: 200_000, ..Training::default() });
    let waits = ask("waits", run.path());
    assert_blames(&waits, 1, "attention_kernel");
    assert_near(&waits["collective_s"], 3.0 * 0.001 * f64::from(STEPS));
    assert_eq!(waits["clock_offsets_s"].as_object().unwrap().len(), 2);
    assert_eq!(waits["reliable"], true);
}

#[test]
fn ranks_that_are_late_in_turn_are_no_stragglers_but_the_cost_is_told() {
    let waits = ask("waits", run_of(Training { extra_load: 1000, moves: true, ..Training::default() }).path());
    assert_eq!([&waits["verdict"], &waits["findings"]], [&json!("balanced"), &json!([])]);
    let sentence = waits["diagnosis"].as_str().unwrap();
    assert!(sentence.starts_with("No rank is a straggler.") && sentence.contains("load_batch"), "{sentence}");
}

#[test]
fn a_run_that_lacks_its_straggler_is_not_called_balanced() {
    let run = run_of(Training { slow_rank: 2, extra_load: 1000, ..Training::default() });
    fs::remove_file(run.path().join("rank2.pt.trace.json")).unwrap();
    let waits = ask("waits", run.path());
    assert_eq!(waits["verdict"], "unknown");
    assert!(waits["diagnosis"].as_str().unwrap().contains("it lacks 1 rank"));
}

#[test]
fn numbered_collectives_are_paired_although_one_rank_lacks_the_first() {
    let run = run_of(Training { slow_rank: 2, extra_load: 1000, ..Training::default() });
    for rank in 0..4 {
        edit(&run, rank, |mut text| {
            if rank == 0 {
                text = text.replacen("ncclDevKernel_", "lost_", 1);
            }
            let number = |text: String, step| {
                text.replacen("\"allreduce\", \"Pro", &format!("\"allreduce\", \"Seq\": {step}, \"Pro"), 1)
            };
            (0..STEPS).fold(text, number)
        });
    }
    assert_near(&ask("waits", run.path())["collective_s"], 3.0 * 0.001 * f64::from(STEPS - 1));
}

#[test]
fn the_waits_of_two_buckets_on_two_threads_count_once() {
    let waits = ask("waits", &in_project("public/samples/pytorch-ddp.tar.gz"));
    assert_blames(&waits, 2, "load_batch");
    assert_near(&waits["collective_s"], 2.374_591);
}

#[test]
fn a_rank_that_only_passes_a_delay_on_between_groups_is_not_blamed() {
    let waits = ask("waits", &in_project("tests/traces/chrome-nccl-groups-synthetic"));
    assert_blames(&waits, 1, "gemm_kernel");
    assert_near(&waits["collective_s"], 0.05418);
    // Rank 1 computes for 5 and 1 ms in each of six steps.
    assert_near(&waits["devices"]["1"]["compute_s"], 0.036);
    assert_near(&waits["devices"]["1"]["non_compute_s"], 6.0 * 0.00071);
}

#[test]
fn the_export_reads_back_with_the_same_procedures_and_messages() {
    let folder = TempDir::new().unwrap();
    let exported = folder.path().join("exported.json");
    for case in ["lam-stencil-16", "tau-ring-pernode", "clog2-ring", "slog1-threads-pieces", "chrome-gloo-kinds"] {
        let case = in_project("tests/traces").join(case);
        fs::write(&exported, output(&["export", "--format", "chrome"], &case)).unwrap();
        let original = ask("summary", &case);
        let read_back = ask("summary", &exported);
        for key in ["procedures", "intervals", "messages", "message_bytes", "tracks"] {
            assert_eq!(read_back[key], original[key], "{key} of {}", case.display());
        }
    }
}

#[test]
fn a_rank_whose_recording_begins_late_is_named_and_no_procedure_is_blamed() {
    let run = TempDir::new().unwrap();
    let one_step = Script { seed: 0, ranks: 4, steps: 1 };
    let training = Training { slow_rank: 2, extra_load: 1000, ..Training::default() };
    write_as(&one_step, training, &mut |name| Ok(Box::new(File::create(run.path().join(name))?))).unwrap();
    // The millisecond that rank 2 loses is moved out of its step, to before the recording.
    edit(&run, 2, |text| {
        let late =
            text.replace("7000000000000.250", "7000000001000.250").replace("\"dur\": 3000.000", "\"dur\": 2000.000");
        late.replace("\"dur\": 6500.000", "\"dur\": 5500.000")
    });
    let waits = ask("waits", run.path());
    assert_eq!(waits["findings"], json!([]));
    let sentence = waits["diagnosis"].as_str().unwrap();
    assert!(
        sentence.starts_with("Rank 2 begins its first recorded step late, which costs about 3.000 ms"),
        "{sentence}"
    );
}

#[test]
fn threads_that_nothing_connects_are_not_blamed() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("threads.json");
    let call = |tid, name, length| json!({"ph": "X", "name": name, "tid": tid, "ts": 0, "dur": length});
    let calls = [call(1, "run", 1000), call(1, "sleep", 100), call(2, "run", 1000), call(2, "sleep", 990)];
    fs::write(&path, json!(calls).to_string()).unwrap();
    assert_eq!(ask("waits", &path)["verdict"], "unknown");
}
