//! Runs the program as a script would.

use rankline_writers::tau::{self, CLOSE, INIT, Layout, START};
use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_rankline");
const HOSTILE: &str = "\u{1b}]0;title\u{7}\u{9b}2J\u{202e}\"<b>";

/// A call of `outer` from 0 to 4 s with one of `inner` from 1 to 2 s, and another of `inner` from 3 s that has no
/// exit of its own. Then `outer` again, from 5 s until the trace ends at 6 s.
fn write_rank(folder: &Path, rank: u16, inner: &str) {
    let mut trc = Vec::new();
    let records = [(INIT, 3, 0), (1, 1, 0), (2, 1, 1), (2, -1, 2), (2, 1, 3), (1, -1, 4), (1, 1, 5), (CLOSE, 0, 6)];
    for (id, parameter, second) in records {
        Layout::USUAL.put(&mut trc, id, (rank, 0), parameter, START + second * 1_000_000).unwrap();
    }
    let edf = tau::definitions(&["1 USER 0 \"outer\" EntryExit", &format!("2 USER 0 \"{inner}\" EntryExit")]);
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(format!("tautrace.{rank}.0.0.trc")), trc).unwrap();
    fs::write(folder.join(format!("events.{rank}.edf")), edf).unwrap();
}

fn with_run() -> TempDir {
    let folder = TempDir::new().unwrap();
    write_rank(&folder.path().join("run"), 0, "inner");
    folder
}

fn summary(folder: &TempDir, arguments: &[&str]) -> Output {
    Command::new(PROGRAM).current_dir(folder).arg("summary").args(arguments).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn parsed(output: &Output) -> Value {
    assert!(output.status.success(), "{}", text(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn json_has_the_promised_keys_and_warnings_go_to_standard_error_too() {
    let output = summary(&with_run(), &["--json", "run"]);
    let warning = text(&output.stderr).trim_end().strip_prefix("warning: ").unwrap();
    let wanted = json!({
        "format": "tau", "tracks": 1, "span_s": 6.0, "intervals": 4, "messages": 0, "message_bytes": 0,
        "procedures": {
            "inner": {"calls": 2, "unfinished": 0, "inclusive_s": 2.0, "inclusive_once_s": 2.0, "exclusive_s": 2.0},
            "outer": {"calls": 2, "unfinished": 1, "inclusive_s": 5.0, "inclusive_once_s": 5.0, "exclusive_s": 3.0},
        },
        "counters": {}, "warnings": [warning],
    });
    assert_eq!(parsed(&output), wanted);
}

#[test]
fn a_range_clips_the_calls_and_leaves_the_span() {
    let folder = with_run();
    let found = parsed(&summary(&folder, &["--json", "--from", "1.5", "--to", "2.5", "run"]));
    assert_eq!((&found["intervals"], &found["span_s"]), (&json!(2), &json!(6.0)));
    assert_eq!(
        found["procedures"]["outer"],
        json!({"calls": 1, "unfinished": 0, "inclusive_s": 1.0, "inclusive_once_s": 1.0, "exclusive_s": 0.5})
    );
    assert_eq!(parsed(&summary(&folder, &["--json", "--from", "1e300", "run"]))["procedures"], json!({}));
}

#[test]
fn the_table_lists_the_costliest_procedure_first() {
    let output = summary(&with_run(), &["run"]);
    let table = "\
        Calls  Unfinished  Inclusive s  Exclusive s  Procedure\n    \
            2           1     5.000000     3.000000  outer\n    \
            2           0     2.000000     2.000000  inner\n";
    assert!(text(&output.stdout).ends_with(table), "{}", text(&output.stdout));
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = with_run();
    for arguments in [&[][..], &["--from", "nan", "run"], &["--from", "2", "--to", "1", "run"], &["--jsno", "run"]] {
        assert_eq!(summary(&folder, arguments).status.code(), Some(2), "{arguments:?}");
    }
}

#[test]
fn no_trace_exits_with_1_and_one_line_that_names_the_file() {
    let folder = with_run();
    fs::write(folder.path().join("notes.txt"), "hello").unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    for path in ["notes.txt", "absent.trc", "empty", "run/events.0.edf"] {
        let output = summary(&folder, &["--json", path]);
        let message = text(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len(), message.lines().count()), (Some(1), 0, 1), "{message}");
        assert!(message.starts_with(&format!("rankline: {path}: ")), "{message}");
    }
}

#[test]
fn several_runs_are_listed_and_one_is_chosen_by_name() {
    let folder = with_run();
    write_rank(&folder.path().join("later/second"), 0, "other");
    for arguments in [&["."][..], &["--run", "third", "."]] {
        let output = summary(&folder, arguments);
        assert_eq!(output.status.code(), Some(1));
        assert!(text(&output.stderr).ends_with("--run NAME:\n  later/second  (TAU)\n  run  (TAU)\n"), "{output:?}");
    }
    for (name, procedure) in [("run", "inner"), ("later/second", "other"), ("second/", "other")] {
        assert_eq!(parsed(&summary(&folder, &["--json", "--run", name, "."]))["procedures"][procedure]["calls"], 2);
    }
}

#[cfg(unix)]
#[test]
fn links_neither_loop_nor_count_twice() {
    let folder = with_run();
    for (target, link) in [("..", "run/up"), ("tautrace.0.0.0.trc", "run/again.trc"), ("nowhere", "run/broken")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let output = summary(&folder, &["--json", "run", "./run/tautrace.0.0.0.trc"]);
    assert_eq!(parsed(&output)["intervals"], 4);
    assert!(text(&output.stderr).contains("run/broken: cannot be read"));
}

#[cfg(unix)]
#[test]
fn a_run_may_have_more_files_than_the_process_may_open() {
    let folder = TempDir::new().unwrap();
    for rank in 0..100 {
        write_rank(folder.path(), rank, "inner");
        let path = folder.path().join(format!("tautrace.{rank}.0.0.trc"));
        let bytes = fs::read(&path).unwrap();
        let mut packed = flate2::write::GzEncoder::new(fs::File::create(path).unwrap(), Default::default());
        packed.write_all(&bytes).unwrap();
    }
    let script = "ulimit -n 16 && exec \"$0\" summary --json .";
    let output = Command::new("sh").args(["-c", script, PROGRAM]).current_dir(&folder).output().unwrap();
    assert_eq!(parsed(&output)["intervals"], 400);
}

#[cfg(unix)]
#[test]
fn a_pipe_may_stand_for_a_file() {
    let folder = with_run();
    let script = "cat run/*.trc | \"$0\" summary --json /dev/stdin run/events.0.edf";
    let output = Command::new("sh").args(["-c", script, PROGRAM]).current_dir(&folder).output().unwrap();
    assert_eq!(parsed(&output)["procedures"]["inner"]["calls"], 2);
}

#[cfg(unix)]
#[test]
fn names_cannot_steer_the_terminal() {
    let folder = TempDir::new().unwrap();
    write_rank(&folder.path().join(HOSTILE), 0, HOSTILE);
    fs::write(folder.path().join(HOSTILE).join("run.dim"), "#DIMEMAS").unwrap();
    let outputs = [&["--json", "."][..], &["."], &["--run", "x", "."]].map(|arguments| summary(&folder, arguments));
    assert_eq!(parsed(&outputs[0])["procedures"][HOSTILE]["calls"], 2);
    for output in outputs {
        let all = [text(&output.stdout), text(&output.stderr)].concat();
        assert!(all.contains("title") && all.chars().all(|it| it == '\n' || (' '..='~').contains(&it)), "{all:?}");
    }
}

#[test]
fn a_reader_that_has_gone_is_no_failure() {
    let folder = with_run();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(PROGRAM);
    command
        .current_dir(&folder)
        .args(["summary", "run"])
        .stdout(writer.try_clone().unwrap())
        .stderr(Stdio::from(writer));
    assert!(command.status().unwrap().success());
}

#[test]
fn the_csv_export_is_the_procedure_table_of_the_range() {
    let arguments = ["export", "--format", "csv", "--to", "4", "run"];
    let output = Command::new(PROGRAM).current_dir(with_run().path()).args(arguments).output().unwrap();
    let rows: Vec<&str> = text(&output.stdout).lines().skip(1).collect();
    assert_eq!(rows, ["outer,USER,1,0,4,2,0.5,4,4,4,4", "inner,USER,2,0,2,2,0.5,1,1,1,2"]);
}

#[test]
fn recursion_counts_at_every_level_in_inclusive_s_and_once_elsewhere() {
    let folder = TempDir::new().unwrap();
    write_rank(&folder.path().join("run"), 0, "outer");
    let figures = &parsed(&summary(&folder, &["--json", "run"]))["procedures"]["outer"];
    assert_eq!((&figures["inclusive_s"], &figures["inclusive_once_s"]), (&json!(9.0), &json!(6.0)));
    assert!(text(&summary(&folder, &["run"]).stdout).contains("6.000000     6.000000  outer"));
}
