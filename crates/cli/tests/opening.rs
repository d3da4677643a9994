//! The paths that users give, and what lies beside them.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_rankline");

fn recordings() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/traces")
}

fn summary(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).args(["summary", "--json"]).args(arguments);
    command
}

fn complaint(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

#[track_caller]
fn figures(folder: &Path, arguments: &[&str]) -> Value {
    let output = summary(folder, arguments).output().unwrap();
    assert!(output.status.success(), "{}", complaint(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A folder with the two files of a merged TAU run, under these names.
fn merged_run(trace: &str, definitions: &str, pack: fn(&[u8]) -> Vec<u8>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (original, name) in [("tau.trc", trace), ("tau.edf", definitions)] {
        let bytes = fs::read(recordings().join("tau-ring-merged").join(original)).unwrap();
        fs::write(folder.path().join(name), pack(&bytes)).unwrap();
    }
    folder
}

fn write_otf2(folder: &Path, seed: u64) {
    let script = rankline_writers::Script { seed, ranks: 3, steps: 2 };
    let mut create = |path: &str| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap())?;
        Ok(Box::new(fs::File::create(path)?) as Box<dyn Write>)
    };
    rankline_writers::otf2::write(&script, &mut create).unwrap();
}

#[test]
fn an_anchor_brings_its_archive_and_no_other() {
    let folder = TempDir::new().unwrap();
    let run = folder.path().join("run");
    write_otf2(&run, 1);
    let whole = figures(folder.path(), &["run"]);
    write_otf2(&run.join("older"), 2);
    assert_eq!(figures(folder.path(), &["run/traces.otf2"]), whole);
    assert_eq!(figures(&run, &["traces.otf2"]), whole);
    assert_eq!(figures(&run, &["traces.otf2", "./traces.def", "../run/traces"]), whole);
}

#[test]
fn a_trace_file_brings_its_definitions_however_both_were_saved() {
    let whole = figures(&recordings(), &["tau-ring-merged"]);
    let plain: fn(&[u8]) -> Vec<u8> = <[u8]>::to_vec;
    let ways = [
        ("tau.trc", "tau.edf", plain),
        ("Ring.trc", "Ring.edf", plain),
        ("ring.trc", "tau.edf", plain),
        ("TAU.TRC", "TAU.EDF", plain),
        ("tau (1).trc", "tau (1).edf", plain),
        ("tau.trc.gz", "tau.edf.gz", gzip),
    ];
    for (trace, definitions, pack) in ways {
        assert_eq!(figures(merged_run(trace, definitions, pack).path(), &[trace]), whole, "{trace}");
    }
    let per_node = recordings().join("tau-ring-pernode");
    let ranks = ["tautrace.0.0.0.trc", "tautrace.1.0.0.trc", "tautrace.2.0.0.trc", "tautrace.3.0.0.trc"];
    assert_eq!(figures(&per_node, &ranks), figures(&per_node, &["."]));
}

#[test]
fn definitions_that_are_named_are_not_displaced_by_those_beside_the_trace() {
    let folder = merged_run("tau.trc", "right.edf", <[u8]>::to_vec);
    fs::copy(recordings().join("tau-killed/events.0.edf"), folder.path().join("tau.edf")).unwrap();
    assert_eq!(figures(folder.path(), &["tau.trc", "right.edf"]), figures(&recordings(), &["tau-ring-merged"]));
}

#[cfg(unix)]
#[test]
fn a_missing_temporary_folder_is_named_and_blocks_no_run_that_does_not_need_it() {
    let without_folder = |folder: &TempDir| summary(folder.path(), &["."]).env("TMPDIR", "absent").output().unwrap();
    let refused = without_folder(&merged_run("tau.trc.gz", "tau.edf.gz", gzip));
    assert_eq!(refused.status.code(), Some(1));
    assert!(complaint(&refused).contains("absent does not exist; set TMPDIR"), "{}", complaint(&refused));

    let plain = merged_run("tau.trc", "tau.edf", <[u8]>::to_vec);
    fs::write(plain.path().join("checkpoint.gz"), gzip(&[7; 1 << 20])).unwrap();
    let opened = without_folder(&plain);
    assert_eq!((opened.status.code(), complaint(&opened)), (Some(0), ""));
}

#[test]
fn every_run_can_be_chosen_and_those_that_cannot_be_read_are_listed() {
    let folder = TempDir::new().unwrap();
    for (name, seed) in [("run10", 1), ("run9", 2), ("same", 1), ("run11", 3)] {
        write_otf2(&folder.path().join(name), seed);
    }
    fs::remove_file(folder.path().join("run11/traces.def")).unwrap();
    let listed = summary(folder.path(), &["."]).output().unwrap();
    let list = "\n  run9/traces.otf2  (OTF2)\n  run10/traces.otf2  (OTF2)\n  run11/traces.otf2  (not read: ";
    assert!(complaint(&listed).contains(list), "{}", complaint(&listed));

    let chosen = |name| figures(folder.path(), &["--run", name, "."]);
    assert_eq!(chosen("same/traces.otf2"), chosen("run10/traces.otf2"));
    assert_eq!(chosen("run9/traces.otf2"), figures(folder.path(), &["run9"]));
    let unreadable = summary(folder.path(), &["--run", "run11/traces.otf2", "."]).output().unwrap();
    assert!(complaint(&unreadable).starts_with("rankline: run11/traces.otf2: "), "{}", complaint(&unreadable));
}
