//! Definitions that are saved in odd ways, incomplete or missing.

use super::made::{MAIN, WORK, files, instants, made};
use crate::testing::{assert_warns, figures, open, recorded};
use rankline_writers::tau::{ENTRY, EXIT, definitions};

#[test]
fn definitions_read_the_same_however_they_were_saved() {
    let name = "solve<\"é\", 数>(int) [{a.cpp} {1,2}]";
    let clean = definitions(&[&format!("1 TAU_USER 0 \"{name}  \" EntryExit")]);
    let saved = ["\n", "\r\n", "\r", " \t\n", "\n\n"].map(|end| clean.replace('\n', end));
    for text in saved.into_iter().chain([format!("\u{feff}{clean}"), format!("\n{}", clean.trim_end())]) {
        let trace = open(&files(text, &[(1, MAIN, ENTRY, 10), (1, MAIN, EXIT, 30)])).unwrap();
        assert_eq!(figures(&trace).procedures[name], (1, 20_000, 20_000));
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn a_line_that_defines_nothing_is_named() {
    assert_warns(
        &made(&[WORK, "2 TAU_USER 0 \"cut"], &[(1, MAIN, ENTRY, 1), (1, MAIN, EXIT, 2)]),
        "the first at line 4",
    );
}

#[test]
fn without_definitions_calls_and_messages_are_still_found() {
    let mut files = recorded("tau-ring-pernode");
    let whole = open(&files).unwrap();
    files.retain(|(name, _)| name != "events.2.edf");
    assert_warns(&open(&files).unwrap(), "Add events.2.edf");
    files.retain(|(name, _)| name.ends_with(".trc"));
    let trace = open(&files).unwrap();
    assert_eq!(trace.interval_count(), whole.interval_count());
    assert_eq!(trace.messages.bytes(), whole.messages.bytes());
    assert_eq!(figures(&trace).procedures["event 1"], figures(&whole).procedures[".TAU application"]);
}

#[test]
fn an_id_that_is_not_defined_is_shown_by_number() {
    let trace = made(
        &[WORK],
        &[(9, MAIN, ENTRY, 1), (9, MAIN, EXIT, 2), (8, MAIN, 1, 3), (60302, MAIN, 0, 4), (60199, MAIN, 2, 5)],
    );
    assert_eq!(figures(&trace).procedures["event 9"].0, 1);
    let wanted = ["event 8 (parameter: 1)", "CPU timer 2 started ()", "wall-clock timer cleared (timer: 2)"];
    assert_eq!(instants(&trace), wanted);
    assert_warns(&trace, "ids that tau.edf does not define: 2, the first being 9");
}

#[test]
fn definitions_of_another_merge_give_no_wrong_names() {
    let mut files = recorded("tau-ring-merged");
    files[0] = recorded("tau-ring-multimerge").swap_remove(0);
    let trace = open(&files).unwrap();
    assert_warns(&trace, "tau.edf: not used");
    assert!(figures(&trace).procedures.keys().all(|name| name.starts_with("event ")));
}
