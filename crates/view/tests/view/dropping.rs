//! Drops add up, and each opens the run that it belongs to.

use rankline_protocol::messages::{RunChoice, Survey, Unreadable};
use rankline_view::{Decision, DroppedFile, DroppedFiles, decide};

/// Files of one run were all written at the time `run`.
fn files(run: i64, paths: &[&str]) -> Vec<DroppedFile<()>> {
    paths.iter().map(|&path| DroppedFile { path: path.into(), size: 100, modified: run, handle: () }).collect()
}

/// The files after some drops, of which all but the last have been answered.
fn after(drops: &[Vec<DroppedFile<()>>]) -> DroppedFiles<()> {
    let mut dropped = DroppedFiles::default();
    for files in drops {
        dropped.settle();
        dropped.add(files.clone());
    }
    dropped
}

fn paths(dropped: &DroppedFiles<()>) -> Vec<String> {
    dropped.iter().map(|(path, _)| path).collect()
}

/// Each run is given as the places of its files.
fn survey(runs: &[&[u32]], unreadable: &[&[u32]]) -> Survey {
    let run =
        |given: &&[u32]| RunChoice { name: "".into(), format: "".into(), files: 0, bytes: 0, given: given.to_vec() };
    let broken = |given: &&[u32]| Unreadable { name: "".into(), cause: "".into(), given: given.to_vec() };
    Survey { runs: runs.iter().map(run).collect(), unreadable: unreadable.iter().map(broken).collect(), wanted: None }
}

#[test]
fn a_later_drop_lies_beside_the_earlier_ones() {
    let dropped = after(&[files(1, &["0.trc", "0.edf"]), files(1, &["1.trc"])]);
    assert_eq!(paths(&dropped), ["0.trc", "0.edf", "1.trc"]);
    assert_eq!(dropped.newest(), [2]);
}

#[test]
fn a_drop_with_a_namesake_goes_into_a_folder_of_its_own_as_a_whole() {
    let dropped = after(&[files(1, &["0.trc"]), files(2, &["0.trc", "1.trc"]), files(3, &["0.trc"])]);
    assert_eq!(paths(&dropped), ["0.trc", "drop 2/0.trc", "drop 2/1.trc", "drop 3/0.trc"]);
}

#[test]
fn files_that_come_again_are_kept_once_and_count_as_the_newest() {
    let dropped = after(&[files(1, &["0.trc"]), files(2, &["0.trc"]), files(2, &["0.trc", "1.trc"])]);
    assert_eq!(paths(&dropped), ["0.trc", "drop 2/0.trc", "drop 2/1.trc"]);
    assert_eq!(dropped.newest(), [1, 2]);
}

#[test]
fn a_folder_takes_the_place_of_its_own_files_and_of_no_others() {
    let folder = files(1, &["run/traces.otf2", "run/traces.def"]);
    assert_eq!(paths(&after(&[files(1, &["traces.otf2"]), folder.clone()])), ["run/traces.otf2", "run/traces.def"]);
    assert_eq!(after(&[files(2, &["traces.otf2"]), folder]).len(), 3);
}

#[test]
fn a_part_of_an_earlier_folder_points_at_the_files_in_that() {
    let jobs = files(1, &["jobs/a/0.trc", "jobs/b/0.trc"]);
    let dropped = after(&[jobs.clone(), files(1, &["b/0.trc"])]);
    assert_eq!(dropped.len(), 2);
    assert_eq!(dropped.newest(), [1]);
    assert_eq!(after(&[jobs, files(1, &["0.trc"])]).newest(), [2], "it might be either of the two");
}

#[test]
fn a_missing_rank_joins_the_run_that_is_open() {
    let mut dropped = after(&[files(1, &["0.trc"]), files(2, &["0.trc"])]);
    dropped.continue_at(&[1]);
    dropped.add(files(2, &["1.trc"]));
    assert_eq!(paths(&dropped), ["0.trc", "drop 2/0.trc", "drop 2/1.trc"]);
}

#[test]
fn a_second_run_can_come_in_two_drops() {
    let dropped = after(&[files(1, &["0.trc", "0.edf"]), files(2, &["0.edf"]), files(2, &["0.trc"])]);
    assert_eq!(paths(&dropped), ["0.trc", "0.edf", "drop 2/0.edf", "drop 2/0.trc"]);
}

#[test]
fn taking_a_drop_back_leaves_what_was_there_before() {
    let mut dropped = after(&[files(1, &["0.trc"]), files(1, &["0.trc", "1.trc"])]);
    dropped.take_back();
    assert_eq!(paths(&dropped), ["0.trc"]);
    assert!(dropped.newest().is_empty());
}

#[test]
fn a_file_that_was_written_anew_can_take_the_place_of_its_earlier_state() {
    let mut dropped = after(&[files(1, &["run.slog", "notes"])]);
    let anew = files(2, &["run.slog"]);
    dropped.remove(&dropped.namesakes(&anew));
    dropped.add(anew);
    assert_eq!(paths(&dropped), ["notes", "run.slog"]);
}

#[test]
fn only_more_of_the_same_files_complete_a_run() {
    let earlier = files(1, &["0.trc"]);
    assert!(DroppedFiles::completes(&files(1, &["0.trc", "1.trc"]), &earlier));
    assert!(!DroppedFiles::completes(&files(2, &["0.trc", "1.trc"]), &earlier));
    assert!(!DroppedFiles::completes(&earlier, &earlier));
    assert!(!DroppedFiles::completes(&earlier, &[]));
}

#[test]
fn a_drop_opens_the_run_that_it_belongs_to() {
    let survey = survey(&[&[0, 1], &[2], &[3]], &[&[4]]);
    assert_eq!(decide(&survey, &[1]), Decision::Read(0));
    assert_eq!(decide(&survey, &[2, 4, 5]), Decision::Read(1));
    assert_eq!(decide(&survey, &[2, 3]), Decision::Ask);
    assert_eq!(decide(&survey, &[4]), Decision::Unreadable(vec![0]));
    assert_eq!(decide(&survey, &[5]), Decision::Unused);
}

#[test]
fn the_run_that_was_asked_for_comes_first_unless_a_drop_brings_another() {
    let survey = Survey { wanted: Some(1), ..survey(&[&[0], &[1], &[2]], &[]) };
    assert_eq!(decide(&survey, &[]), Decision::Read(1));
    assert_eq!(decide(&survey, &[0, 1]), Decision::Read(1));
    assert_eq!(decide(&survey, &[2]), Decision::Read(2));
}
