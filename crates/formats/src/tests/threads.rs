//! A trace is the same, down to its ids and warnings, however many threads read it.

use crate::testing::{Files, recorded, runs_in_chunks, written};
use crate::{Error, Unheard, parts};
use rankline_trace::Builder;
use rankline_writers::{Script, WRITERS};
use std::path::Path;
use std::sync::Barrier;

fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Every field of every run's trace.
fn dump(files: &Files) -> Vec<String> {
    let runs = runs_in_chunks(files, 1 << 20).unwrap();
    runs.iter().map(|run| format!("{:?}", pollster::block_on(run.read(&Unheard)))).collect()
}

fn assert_same_with_any_threads(name: &str, files: &Files) {
    let alone = with_threads(1, || dump(files));
    for threads in [2, 7] {
        assert!(with_threads(threads, || dump(files)) == alone, "{name} differs with {threads} threads");
    }
}

#[test]
fn each_recording_is_the_same_with_any_number_of_threads() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/traces");
    let names: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(names.len() > 50);
    for name in names.iter().map(|name| name.to_str().unwrap()) {
        assert_same_with_any_threads(name, &recorded(name));
    }
}

#[test]
fn so_is_a_run_of_many_ranks_whose_files_are_cut_short() {
    for (name, write) in WRITERS.iter().filter(|(name, _)| ["otf2", "tau", "pytorch"].contains(name)) {
        let mut files = written(|create| write(&Script { seed: 1, ranks: 21, steps: 12 }, create));
        let of_events = |path: &str| [".evt", ".trc", ".json"].iter().any(|ending| path.ends_with(ending));
        for (_, bytes) in files.iter_mut().filter(|(path, _)| of_events(path)).step_by(3) {
            bytes.truncate(bytes.len() * 2 / 3);
        }
        assert!(dump(&files)[0].contains("cut"), "{name}");
        assert_same_with_any_threads(name, &files);
    }
}

#[test]
fn parts_are_joined_in_order_and_the_first_error_holds_whichever_ends_first() {
    let both = Barrier::new(2);
    // While the first part waits for the last, the other thread reads all that lie between.
    let read = async |&part: &u32, _: &mut Builder| {
        if part == 0 || part == 5 {
            both.wait();
        }
        if part < 3 { Ok(part) } else { Err(Error::new(part.to_string(), "fails")) }
    };
    let mut joined = Vec::new();
    let join = |_: &mut Builder, _, part| {
        joined.push(part);
        Ok(())
    };
    let outcome =
        with_threads(2, || pollster::block_on(parts::read_each(&[0, 1, 2, 3, 4, 5], &mut Builder::new(), read, join)));
    assert_eq!(outcome.unwrap_err().file, "3");
    assert_eq!(joined, [0, 1, 2]);
}

#[test]
fn a_run_is_divided_by_its_bytes() {
    let lengths = |sizes: &[u64]| parts::divide(sizes, |&size| size).iter().map(|part| part.len()).collect::<Vec<_>>();
    assert_eq!(lengths(&[100; 32]), [4; 8]);
    assert_eq!(lengths(&[9000, 1, 1, 1]), [1, 3]);
    assert_eq!(lengths(&[0; 3]), [3]);
    assert_eq!(lengths(&[1 << 30; 1024]), [2; 512]);
}
