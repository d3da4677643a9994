//! Per-node files among those of other runs.

use super::made::{MAIN, Record, Thread, WORK, bytes, call, files, init};
use crate::testing::{Files, assert_warns, figures, open, recorded};
use rankline_trace::Trace;
use rankline_writers::tau::{CLOSE, Layout, SEND, START, definitions, packed};

const SECOND: u64 = 1_000_000;
/// When the run that a test is about begins.
const NOW: u64 = 1000 * SECOND;

/// The trace file of a thread that works for a millisecond, and then has some further records.
fn thread_file(thread: Thread, start: u64, further: &[Record]) -> Files {
    let end = start + 1000;
    let records = [&[init(thread, start)], &call(1, thread, start, end)[..], further, &[(CLOSE, thread, 0, end)]];
    vec![(format!("tautrace.{}.0.{}.trc", thread.0, thread.1), bytes(Layout::USUAL, &records.concat()))]
}

/// The files of a node with one thread.
fn node_files(node: u16, host: Option<&str>, start: u64, further: &[Record]) -> Files {
    let metadata = host.map_or(String::new(), |host| format!("2 TAUEVENT 0 \"Hostname | {host}\" TriggerValue"));
    let mut files = thread_file((node, 0), start, further);
    files.push((format!("events.{node}.edf"), definitions(&[WORK, &metadata]).into()));
    files
}

fn within(folder: &str, files: &[(String, Vec<u8>)]) -> Files {
    files.iter().map(|(path, bytes)| (format!("{folder}{path}"), bytes.clone())).collect()
}

fn procedure_names(trace: &Trace) -> Vec<String> {
    figures(trace).procedures.into_keys().collect()
}

#[test]
fn a_rank_that_ended_before_the_run_began_is_left_out_unless_its_clock_may_be_behind() {
    let message = [(SEND, MAIN, packed(1, 0, 8), NOW + 1000)];
    // Each case has rank 1's machine, the seconds by which it is early, rank 0's messages, and whether rank 1 is kept.
    let cases: [(Option<&str>, u64, &[Record], bool); 7] = [
        (Some("north"), 5, &[], false),
        (Some("north"), 5, &message, false),
        (Some("south"), 5, &[], true),
        (Some("south"), 500, &[], false),
        (Some("south"), 500, &message, true),
        (None, 5, &[], false),
        (None, 5, &message, true),
    ];
    for (host, seconds, messages, is_kept) in cases {
        let this_run = node_files(0, Some("north"), NOW, messages);
        let trace = open(&[this_run, node_files(1, host, NOW - seconds * SECOND, &[])].concat()).unwrap();
        if is_kept {
            assert_eq!(figures(&trace).procedures["work"].0, 2, "{host:?} {seconds}");
            assert_warns(&trace, "The times of rank 1 do not overlap those of rank 0");
        } else {
            assert_eq!(trace.span, 1_000_000, "{host:?} {seconds}");
            assert_warns(&trace, "tautrace.1.0.0.trc: left out, as left over from an earlier run");
            assert_eq!(trace.about.warnings.len(), 1 + messages.len(), "only a rank with messages is missed");
        }
    }
}

#[test]
fn the_further_threads_of_an_earlier_run_are_left_out() {
    let threads = [(1, NOW + 10), (2, NOW - SECOND), (3, NOW - SECOND)];
    let threads = threads.map(|(thread, start)| thread_file((0, thread), start, &[]));
    let trace = open(&[node_files(0, None, NOW, &[]), threads.concat()].concat()).unwrap();
    assert_eq!(trace.tracks.len(), 2);
    assert_warns(&trace, "tautrace.0.0.2.trc and 1 more: left out");
}

#[test]
fn a_rank_that_is_added_outside_the_folder_joins_its_run() {
    let ring = recorded("tau-ring-pernode");
    for added in [&["tautrace.3.0.0.trc"][..], &["tautrace.3.0.0.trc", "events.3.edf", "events.1.edf"]] {
        let (loose, others): (Files, Files) = ring.iter().cloned().partition(|(path, _)| added.contains(&&**path));
        let trace = open(&[within("run/", &others), loose].concat()).unwrap();
        assert_eq!(figures(&trace), figures(&open(&ring).unwrap()));
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn another_runs_definitions_never_displace_the_right_ones() {
    let pairs = [("tau-ring-pernode", "tau-threads-flush"), ("tau-ring-merged", "tau-ring-multimerge")];
    for (case, other_case) in pairs {
        let is_edf = |(path, _): &(String, Vec<u8>)| path.ends_with(".edf");
        let (right, traces): (Files, Files) = recorded(case).into_iter().partition(is_edf);
        let wrong: Files = recorded(other_case).into_iter().filter(is_edf).collect();
        let arrangements = [
            [right.clone(), wrong.clone()],
            [wrong.clone(), right.clone()],
            [right.clone(), within("later/", &wrong)],
            [wrong.clone(), within("later/", &right)],
        ];
        for definitions in arrangements {
            let trace = open(&[traces.clone(), definitions.concat()].concat()).unwrap();
            assert_eq!(figures(&trace), figures(&open(&recorded(case)).unwrap()), "{case}");
            assert_eq!(trace.about.warnings, [""; 0]);
            assert!(trace.about.remarks.iter().any(|remark| remark.contains("which fits its records better")));
        }
    }
}

#[test]
fn of_definitions_with_the_same_ids_those_with_the_runs_starting_time_are_used() {
    let edf = |name: &str, start: u64| {
        let procedure = format!("1 TAU_USER 0 \"{name}\" EntryExit");
        definitions(&[&procedure, &format!("2 TAUEVENT 0 \"Starting Timestamp | {start}\" TriggerValue")])
    };
    let mut files = files(edf("wrong", START - 30 * SECOND), &call(1, MAIN, 1, 2));
    files.push(("saved.edf".into(), edf("right", START + 300).into()));
    let trace = open(&files).unwrap();
    assert_eq!(procedure_names(&trace), ["right"]);
    let own: Vec<&str> = trace.about.files.iter().map(|(path, _)| path.as_str()).collect();
    assert_eq!(own, ["saved.edf", "tau.trc"], "the fingerprint in a link is of these");
}

#[test]
fn definitions_that_fit_equally_well_are_chosen_by_name_with_a_warning() {
    let mut files = files(definitions(&[WORK]), &call(1, MAIN, 1, 2));
    files.push(("other.edf".into(), definitions(&["1 TAU_USER 0 \"other\" EntryExit"]).into()));
    let trace = open(&files).unwrap();
    assert_eq!(procedure_names(&trace), ["work"]);
    assert_warns(&trace, "other.edf: not used; tau.trc goes by tau.edf. Both fit its records");
}
