//! The options of `export --format parquet`, and what it leaves when it fails.
#![cfg(unix)]

use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

const RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/traces/tau-ring-pernode");

/// `limits` are commands of the shell that come first.
fn export(folder: &Path, limits: &str, options: &str) -> Output {
    let script = format!("{limits} exec \"$0\" export {options} \"$1\"");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_rankline"), RUN]).current_dir(folder).output().unwrap()
}

#[test]
fn a_part_says_what_it_wrote() {
    let folder = TempDir::new().unwrap();
    let first = export(folder.path(), "", "--format parquet --out tables --part 0/2 --json");
    let first: Value = serde_json::from_slice(&first.stdout).unwrap();
    assert_eq!((&first["ranks"], &first["message_ends"], &first["complete"]), (&json!(2), &json!(100), &json!(false)));
    let second =
        String::from_utf8(export(folder.path(), "", "--format parquet --out tables --part 1/2").stdout).unwrap();
    let rest = 567 - first["intervals"].as_u64().unwrap();
    assert!(second.starts_with(&format!("Wrote {rest} intervals")) && second.ends_with("is complete.\n"), "{second}");
}

#[test]
fn options_that_do_not_fit_are_wrong_usage() {
    let folder = TempDir::new().unwrap();
    for options in ["--format parquet", "--format parquet --out tables --part 2/2", "--format csv --part 0/2"] {
        assert_eq!(export(folder.path(), "", options).status.code(), Some(2), "{options}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_part_that_runs_out_of_room_or_is_killed_leaves_no_table_and_can_be_run_again() {
    let folder = TempDir::new().unwrap();
    let entries = || Vec::from_iter(folder.path().join("tables").read_dir().unwrap().map(|it| it.unwrap().file_name()));
    let options = "--format parquet --out tables";

    let full = export(folder.path(), "trap '' XFSZ; ulimit -f 2;", options);
    assert_eq!(full.status.code(), Some(1));
    assert!(full.stderr.starts_with(b"rankline: tables: cannot be written to"), "{full:?}");
    assert!(entries().is_empty());

    let killed = export(folder.path(), "ulimit -c 0; ulimit -f 2;", options);
    assert_eq!(killed.status.code(), None);
    assert!(matches!(&entries()[..], [draft] if draft.to_str().unwrap().starts_with(".part-")));

    assert!(export(folder.path(), "", options).status.success());
    let mut names = entries();
    names.sort();
    assert_eq!(names, ["_SUCCESS", "_export.json", "counters", "intervals", "messages"]);
}
