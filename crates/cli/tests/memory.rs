//! Runs the program under a limit on its memory, as a batch system may set one.
#![cfg(target_os = "linux")]

use rankline_writers::tau::{self, CLOSE, INIT, Layout, START};
use std::fs;
use std::process::{Command, Output};
use tempfile::TempDir;

/// This is enough for the program and a small trace, and too little for 60,000 tracks.
const DATA_LIMIT_KIB: u32 = 8 << 10;

/// Runs a command on a merged TAU trace in which each of so many ranks makes one call.
fn run_under_the_limit(command: &str, ranks: u16) -> Output {
    let mut trc = Vec::new();
    for (id, parameter, microsecond) in [(INIT, 3, 0), (1, 1, 1), (1, -1, 2), (CLOSE, 0, 3)] {
        for rank in 0..ranks {
            Layout::USUAL.put(&mut trc, id, (rank, 0), parameter, START + microsecond).unwrap();
        }
    }
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("wide.trc"), trc).unwrap();
    fs::write(folder.path().join("wide.edf"), tau::definitions(&["1 USER 0 \"work\" EntryExit"])).unwrap();
    let script = format!("ulimit -d {DATA_LIMIT_KIB} && exec \"$0\" {command} --threads 2 wide.trc wide.edf");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_rankline")]).current_dir(&folder).output().unwrap()
}

#[test]
fn out_of_memory_the_program_exits_with_1_and_names_the_file_and_a_remedy() {
    for command in ["summary", "waits", "export --format chrome"] {
        let small = run_under_the_limit(command, 4);
        assert!(small.status.success(), "{small:?}");

        let large = run_under_the_limit(command, 60_000);
        let message = String::from_utf8_lossy(&large.stderr);
        assert_eq!(large.status.code(), Some(1), "{message}");
        assert!(message.starts_with("rankline: wide.trc and 1 more: out of memory. Raise the limit"), "{message}");
    }
}
