//! Traces as people bring them: renamed, packed, damaged, twice, and among other files.

use crate::Unheard;
use crate::testing::{
    Files, assert_warns, figures, find_in_chunks, gzip, one, open, open_in_chunks, recorded, runs_in_chunks, tar,
    within, written, zip,
};
use rankline_writers::{Script, tau};
use rawzip::CompressionMethod;
use std::path::Path;

fn recordings() -> impl Iterator<Item = (String, Files)> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/traces").read_dir().unwrap();
    let folders = folders.map(|entry| entry.unwrap()).filter(|entry| entry.path().is_dir());
    let cases = folders.map(|entry| entry.file_name().into_string().unwrap());
    cases.map(|case| (case.clone(), recorded(&case)))
}

fn renamed(files: &Files, rename: impl Fn(&str) -> String) -> Files {
    files.iter().map(|(path, bytes)| (rename(path), bytes.clone())).collect()
}

/// As a browser names a second download.
fn downloaded_again(path: &str) -> String {
    path.rsplit_once('.').map_or(format!("{path} (1)"), |(stem, extension)| format!("{stem} (1).{extension}"))
}

fn unrelated() -> Files {
    let numbers: Vec<u8> = (1..500_u32).flat_map(u32::to_le_bytes).collect();
    let files: [(&str, &[u8]); 8] = [
        (".DS_Store", b"\0\0\0\x01Bud1\0\0"),
        ("._tautrace.0.0.0.trc", b"\0\x05\x16\x07\0\x02\0\0Mac OS X"),
        ("a.out", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3e\0"),
        ("slurm-1.out", b"4\n0 rank 0 ready\nstep 1 done\n"),
        ("slurm-1.err", b""),
        ("profile.0.0.0", b"12 templated_functions_MULTI_TIME\n"),
        ("mesh.bin", &numbers),
        ("input.gz", &gzip(b"1 2 3\n")),
    ];
    files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect()
}

fn names(files: &Files) -> Vec<String> {
    runs_in_chunks(files, 1 << 20).unwrap().iter().map(|run| run.name().into()).collect()
}

#[test]
fn every_recording_gives_the_same_figures_however_it_is_brought() {
    for (case, files) in recordings() {
        let clean = open(&files).unwrap();
        let mut ways = vec![
            ("in a folder", within("трасса 1/データ", &[files.clone(), unrelated()].concat())),
            ("in upper case", renamed(&files, str::to_uppercase)),
            ("downloaded again", renamed(&files, downloaded_again)),
            ("given twice", [files.clone(), files.clone()].concat()),
            ("as a .tgz", one("run.tgz", gzip(&tar(&within("run", &files))))),
            ("as a .zip", one("run.zip", zip(&files, CompressionMethod::DEFLATE))),
        ];
        if let [(_, bytes)] = &files[..] {
            ways.push(("with no telling name", one("attachment.dat", bytes.as_slice())));
        }
        for ((way, files), chunk) in ways.iter().zip([13, 4097].into_iter().cycle()) {
            let trace = open_in_chunks(files, chunk).unwrap_or_else(|error| panic!("{case} {way}: {error}"));
            assert_eq!(figures(&trace), figures(&clean), "{case} {way}");
            assert_eq!((trace.span, trace.tracks.len()), (clean.span, clean.tracks.len()), "{case} {way}");
            assert_eq!(
                trace.about.warnings.len(),
                clean.about.warnings.len(),
                "{case} {way}: {:?}",
                trace.about.warnings
            );
        }
    }
}

#[test]
fn damage_gives_a_trace_or_a_message_that_names_a_file() {
    let mut random = fastrand::Rng::with_seed(3);
    let ring = recorded("tau-1998-ppc64");
    let packed =
        [tar(&ring), gzip(&tar(&ring)), zip(&ring, CompressionMethod::DEFLATE), zip(&ring, CompressionMethod::STORE)];
    let cases = ["tau-1998-i386-wrap", "tau-pcxx-static-synthetic", "tau-killed", "tau-1998-ppc64"].map(recorded);
    for files in cases.into_iter().chain(packed.map(|bytes| one("packed", bytes))) {
        for _ in 0..40 {
            let mut files = within("run", &files);
            let (_, bytes) = random.choice(files.iter_mut()).unwrap();
            let length = bytes.len();
            for _ in 0..random.usize(1..30) {
                let place = [random.usize(..length), random.usize(..length.min(600)), length - 1 - random.usize(..200)];
                bytes[place[random.usize(..3)]] = [0, 0xff, random.u8(..)][random.usize(..3)];
            }
            bytes.truncate(random.usize(..2 * length));
            let read = |runs: Vec<_>| {
                runs.iter().try_for_each(|run: &crate::Run| pollster::block_on(run.read(&Unheard)).map(drop))
            };
            if let Err(error) = runs_in_chunks(&files, 1000).and_then(read) {
                assert!(error.file.starts_with("run"), "{error}");
            }
        }
    }
}

#[test]
fn a_merged_pair_needs_no_names() {
    let files = recorded("tau-ring-multimerge");
    let trace = open(&renamed(&files, |path| if path.ends_with("trc") { "one.bin" } else { "other" }.into())).unwrap();
    assert_eq!(figures(&trace), figures(&open(&files).unwrap()));
}

#[test]
fn per_node_definitions_whose_names_say_nothing_are_not_guessed() {
    let trace = open(&renamed(&recorded("tau-ring-pernode"), |path| path.replace("events.", "names-"))).unwrap();
    assert_warns(&trace, "names-0.edf: not used");
    assert_warns(&trace, "Add events.0.edf");
}

#[test]
fn a_per_node_set_beside_its_merged_copy_counts_once() {
    let both = [recorded("tau-ring-pernode"), recorded("tau-ring-merged")].concat();
    for (lacking, variant) in [("nothing", "per node"), ("events.1.edf", "merged"), ("tautrace.3.0.0.trc", "merged")] {
        let trace = open(&both.iter().filter(|(path, _)| path != lacking).cloned().collect()).unwrap();
        assert_eq!(figures(&trace), figures(&open(&recorded("tau-ring-merged")).unwrap()));
        assert!(trace.about.variant.ends_with(variant), "without {lacking}");
        assert_warns(&trace, "left out, as the same run as");
    }
}

#[test]
fn a_copy_counts_once() {
    let ring = recorded("tau-ring-pernode");
    for copy in [renamed(&ring, downloaded_again), one("backup.tar", tar(&ring))] {
        let trace = open(&[ring.clone(), copy].concat()).unwrap();
        assert_eq!(figures(&trace), figures(&open(&ring).unwrap()));
        assert_warns(&trace, "left out, as a copy of");
    }
}

#[test]
fn different_runs_are_told_apart() {
    let [ring, killed, merged] = ["tau-ring-pernode", "tau-killed", "tau-ring-multimerge"].map(recorded);
    assert_eq!(names(&[within("a", &ring), within("b", &killed)].concat()), ["a", "b"]);
    assert_eq!(names(&[ring.clone(), merged].concat()), ["tau.trc", "tautrace.0.0.0.trc"]);
    for (second, in_order) in
        [(renamed(&killed, downloaded_again), [&killed, &ring]), (killed.clone(), [&ring, &killed])]
    {
        let runs = runs_in_chunks(&[ring.clone(), second].concat(), 1 << 20).unwrap();
        let found: Vec<_> = runs.iter().map(|run| figures(&pollster::block_on(run.read(&Unheard)).unwrap())).collect();
        assert_eq!(found, in_order.map(|files| figures(&open(files).unwrap())));
    }
}

#[test]
fn a_file_that_differs_only_at_its_end_is_no_copy() {
    let log = |last: u32| format!("-3 0 0 1 0 0\n{}1 0 0 0 0 {last}\n", "# a remark\n".repeat(10_000));
    assert_eq!(names(&[one("a", log(5)), one("b", log(6))].concat()), ["a", "b"]);
    assert_eq!(names(&[one("a", log(5)), one("b", log(5))].concat()), ["a"]);
}

#[test]
fn a_file_that_differs_only_in_its_middle_is_no_copy() {
    let remarks = "# a remark\n".repeat(10_000);
    let log = |time: u32| format!("-3 0 0 1 0 0\n{remarks}1 0 0 0 0 {time}\n{remarks}");
    assert_eq!(names(&[one("a", log(5)), one("b", log(6)), one("c", log(6))].concat()), ["a", "b"]);
    assert_eq!(names(&[one("a", log(5)), one("a", log(6))].concat()), ["a", "a (2)"]);
}

#[test]
fn runs_come_in_natural_order_and_know_the_files_that_were_given_for_them() {
    let log = |time: u32| format!("-3 0 0 1 0 0\n1 0 0 0 0 {time}\n");
    let packed = tar(&one("log", log(2)));
    let files = [one("run10", log(1)), one("run9.tar", packed), one("same", log(1)), one("run10", log(1))].concat();
    let found = find_in_chunks(&files, 1 << 20).unwrap();
    let runs: Vec<_> = found.runs.iter().map(|run| (run.name(), run.given())).collect();
    assert_eq!(runs, [("run9.tar/log", &[1][..]), ("run10", &[0, 2, 3])]);
    assert_eq!(found.position("same"), Some(1));
}

#[test]
fn damage_to_the_archive_of_one_run_is_no_warning_on_another() {
    let mut cut = tar(&recorded("tau-ring-pernode"));
    cut.truncate(cut.len() - 1024);
    let found = find_in_chunks(&[one("a.tar", cut), one("b.tar", tar(&recorded("alog-ring")))].concat(), 999).unwrap();
    let warnings = |run: usize| pollster::block_on(found.runs[run].read(&Unheard)).unwrap().about.warnings.len();
    assert_eq!([warnings(0), warnings(1), found.unreadable.len()], [1, 0, 0]);
}

#[test]
fn a_run_may_have_a_folder_for_each_node() {
    let ring = recorded("tau-ring-pernode");
    let spread = renamed(&ring, |path| format!("job/host{}/{path}", path.split('.').nth(1).unwrap()));
    assert_eq!(names(&spread), ["job"]);
    assert_eq!(figures(&open(&spread).unwrap()), figures(&open(&ring).unwrap()));
}

#[test]
fn files_left_over_from_an_earlier_run_are_left_out() {
    let older = recorded("tau-ring-pernode").into_iter().filter(|(path, _)| path.contains(".3."));
    let trace = open(&recorded("tau-onesided").into_iter().chain(older).collect()).unwrap();
    assert_warns(&trace, "tautrace.3.0.0.trc: left out, as left over from an earlier run");
    assert_eq!(figures(&trace), figures(&open(&recorded("tau-onesided")).unwrap()));
}

#[test]
fn definitions_alone_ask_for_their_trace_and_then_complete_it() {
    let ring = recorded("tau-ring-pernode");
    let (definitions, traces): (Files, Files) = ring.iter().cloned().partition(|(path, _)| path.ends_with(".edf"));
    let error = open(&definitions).unwrap_err();
    assert!(error.is_companion && error.cause.contains("add the run's .trc files"), "{error}");
    assert_eq!(
        figures(&open(&[within("run", &traces), definitions].concat()).unwrap()),
        figures(&open(&ring).unwrap())
    );
}

#[test]
fn a_missing_rank_is_asked_for() {
    let all = written(|create| tau::write(&Script { seed: 1, ranks: 6, steps: 1 }, create));
    let without = |words: &[&str]| {
        all.iter().filter(|(path, _)| !words.iter().any(|word| path.contains(word))).cloned().collect()
    };
    assert_warns(&open(&without(&[".5."])).unwrap(), "No events of rank 5: add tautrace.5.0.0.trc");
    assert_warns(&open(&without(&[".1.", ".2.", "trace.4."])).unwrap(), "No events of ranks 1-2, 4: add");
    let missing = |words| open(&without(words)).unwrap().about.missing_ranks;
    assert_eq!((missing(&[]), missing(&[".1.", ".2.", "trace.4."])), (0, 3));
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let cases: [(&str, &[u8], &str); 9] = [
        ("run.otf", b"1:1\n2:2\n", "OTF 1"),
        ("run.1.events.z", b"x\x9c", "OTF 1"),
        ("x", b"#ParaverCFG\nConfigFile.Version: 3.4\n", "saved view of Paraver"),
        ("profile.0.0.0", b"12 templated_functions_MULTI_TIME\n", "TAU profile"),
        ("run.dim", b"#DIMEMAS:\"run\":1,0\n", "Dimemas"),
        ("run.7z", b"7z\xbc\xaf\x27\x1c", "7-Zip"),
        ("run.trc", b"", "holds no events"),
        ("font.otf", b"OTTO\0\x0a", "is not a trace"),
        ("tau.trc", b"<html>Not found</html>", "does not start like one"),
    ];
    for (name, bytes, words) in cases {
        let error = open(&one(name, bytes)).unwrap_err();
        assert!(error.file == name && error.cause.contains(words) && !error.is_companion, "{error}");
    }
}

#[test]
fn a_trace_that_is_left_out_is_named() {
    let files = [recorded("tau-ring-merged"), one("run.dim", "#DIMEMAS:\"run\":1,0")].concat();
    let [dimemas] = &find_in_chunks(&files, 1 << 20).unwrap().unreadable[..] else { panic!("not one is listed") };
    assert!(dimemas.error.to_string().starts_with("run.dim: is a Dimemas trace"));
    assert_eq!(dimemas.given, [2]);
    assert_eq!(open(&files).unwrap().about.warnings, [""; 0]);
}

#[test]
fn an_empty_trace_says_so() {
    let files = written(|create| tau::write(&Script { seed: 1, ranks: 2, steps: 0 }, create));
    assert_warns(&open(&files).unwrap(), "holds no events");
}
