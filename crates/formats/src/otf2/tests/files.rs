//! Archives that are whole, renamed, incomplete, damaged, or mixed with other files.

use super::made::{Made, THREAD, UNKNOWN_EVENT};
use crate::testing::{Files, assert_warns, calls, figures, open, open_in_chunks, recorded, runs_in_chunks, written};
use rankline_trace::TimeRange;
use rankline_writers::Script;
use rankline_writers::otf2::Field::{Byte, Number};
use rankline_writers::otf2::{self, Layout, definition, event, string};

const SCRIPT: Script = Script { seed: 5, ranks: 3, steps: 8 };
const SMALL_CHUNKS: Layout = Layout { big_endian: false, chunk_size: 256 };

fn archive() -> Files {
    written(|create| otf2::write_as(&SCRIPT, SMALL_CHUNKS, create))
}

fn renamed(files: Files, rename: impl Fn(&str) -> String) -> Files {
    files.into_iter().map(|(path, bytes)| (rename(&path), bytes)).collect()
}

fn without(mut files: Files, ending: &str) -> Files {
    files.retain(|(path, _)| !path.ends_with(ending));
    files
}

fn bytes_of<'a>(files: &'a mut Files, wanted: &str) -> &'a mut Vec<u8> {
    files.iter_mut().find(|(path, _)| path == wanted).map(|(_, bytes)| bytes).unwrap()
}

#[test]
fn a_written_run_reads_back_in_either_byte_order_wherever_chunks_end() {
    for (seed, big_endian, chunk_size, piece) in [(1, false, 256, 1), (2, true, 300, 7), (3, false, 1 << 20, 1 << 20)] {
        let script = Script { seed, ranks: seed as u32, steps: 9 };
        let files = written(|create| otf2::write_as(&script, Layout { big_endian, chunk_size }, create));
        let trace = open_in_chunks(&files, piece).unwrap();
        assert_eq!(figures(&trace), script.figures());
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn an_archive_opens_renamed_or_with_its_paths_lost() {
    let renamings: [fn(&str) -> String; 7] = [
        |path| path.replace("traces.otf2", "my run"),
        |path| path.replace("traces/", ""),
        |path| path.replace("traces/", "").replace('.', " (1)."),
        |path| path.replace("traces/", "events/"),
        |path| format!("Läufe/{}", path.to_uppercase()),
        |path| path.replace("traces", "2024"),
        |path| format!("run/{path}").replace("run/traces/1.", "1."),
    ];
    for rename in renamings {
        let trace = open(&renamed(archive(), rename)).unwrap();
        assert_eq!(figures(&trace), SCRIPT.figures(), "{}", rename("traces/1.evt"));
    }
}

#[test]
fn two_archives_are_two_runs_and_are_never_mixed() {
    let other = written(|create| otf2::write(&Script { seed: 6, ..SCRIPT }, create));
    let both = [renamed(archive(), |path| format!("a/{path}")), renamed(other, |path| format!("a/b/{path}"))].concat();
    let runs = runs_in_chunks(&both, 99).unwrap();
    let found: Vec<_> = runs.iter().map(|run| (run.name(), run.files().len())).collect();
    assert_eq!(found, [("a/b/traces.otf2", 8), ("a/traces.otf2", 8)]);
    let flat = renamed(both, |path| path.rsplit('/').next().unwrap().into());
    assert!(runs_in_chunks(&flat, 99).is_err());
}

#[test]
fn part_of_an_archive_says_what_to_add() {
    let assert_refused = |files: Files, words: &str| {
        let cause = open(&files).unwrap_err().cause;
        assert!(cause.contains(words), "{cause}");
    };
    let only_anchor = without(without(archive(), ".def"), ".evt");
    assert_refused(only_anchor, "drop the whole folder, with traces.def and the folder traces");
    assert_refused(without(archive(), ".evt"), "there is no .evt file in a folder traces");
    assert_refused(without(archive(), "traces.def"), "add traces.def");
    assert_refused(without(archive(), ".otf2"), "the anchor (such as traces.otf2) is missing");
    assert_warns(&open(&without(archive(), "1.evt")).unwrap(), "1.evt is missing");
    assert_warns(&open(&without(recorded("otf2-mapped-clocks"), "/1.def")).unwrap(), "1.def is missing");
}

#[test]
fn ranks_without_their_events_are_counted_as_missing() {
    let missing = |files| open(&files).unwrap().about.missing_ranks;
    assert_eq!(missing(archive()), 0);
    assert_eq!(missing(without(archive(), "/1.def")), 0);
    assert_eq!(missing(without(without(archive(), "0.evt"), "2.evt")), 2);
}

#[test]
fn a_rank_is_missed_though_the_writer_counts_no_events() {
    let mut made = Made::new();
    for rank in 0..2 {
        made.define(
            definition::LOCATION,
            &[Number(rank), Number(string::THREAD), Byte(THREAD), Number(0), Number(rank)],
        );
        made.on(rank).call(0, 10, "solve");
    }
    let files = made.files();
    assert_eq!(open(&files).unwrap().about.missing_ranks, 0);
    let half = open(&without(files, "1.evt")).unwrap();
    assert_warns(&half, "1.evt is missing");
    assert_eq!(half.about.missing_ranks, 1);
}

#[test]
fn sionlib_and_compressed_archives_are_refused_by_name() {
    for (offset, name) in [(28, "SIONlib"), (29, "compressed")] {
        let mut files = archive();
        bytes_of(&mut files, "traces.otf2")[offset] = 2;
        assert!(open(&files).unwrap_err().cause.contains(name));
    }
}

#[test]
fn event_files_of_an_earlier_and_larger_run_are_left_out() {
    let earlier = written(|create| otf2::write_as(&Script { ranks: 9, steps: 40, ..SCRIPT }, SMALL_CHUNKS, create));
    let mut files = archive();
    let not_overwritten = earlier.into_iter().filter(|(path, _)| files.iter().all(|(own, _)| own != path));
    files.extend(not_overwritten.collect::<Files>());
    let trace = open(&files).unwrap();
    assert_eq!(figures(&trace), SCRIPT.figures());
    assert_eq!(trace.tracks.len(), 3);
    assert_warns(&trace, "3.evt, 4.evt, 5.evt, 6.evt and 2 more: left out");
}

#[test]
fn the_file_of_a_location_without_events_is_left_out_only_if_it_lies_outside_the_run() {
    for (start, track_count) in [(5000, 1), (500, 2)] {
        let mut made = Made::new();
        made.define(definition::LOCATION, &[Number(7), Number(string::THREAD), Byte(THREAD), Number(0), Number(0)]);
        made.call(0, 10, "main");
        made.on(7).call(start, start + 1, "worker");
        let trace = made.open();
        assert_eq!(trace.tracks.len(), track_count);
        assert_eq!(trace.about.warnings.iter().any(|warning| warning.starts_with("7.evt: left out")), track_count == 1);
    }
}

#[test]
fn locations_whose_definitions_were_lost_are_still_shown() {
    let mut made = Made::new();
    made.define(definition::LOCATION, &[Number(7)]);
    made.on(7).call(0, 1, "worker");
    let trace = open(&made.files()).unwrap();
    assert_eq!(calls(&trace, 0), [("worker", 0, 1)]);
    assert_warns(&trace, "definitions that are damaged, skipped: 1");
}

#[test]
fn a_line_end_after_the_end_mark_loses_nothing() {
    for ending in ["\n", "\r\n", "\n\n\0\0"] {
        // With one of these sizes, some file's last chunk is full or nearly so.
        for chunk_size in 256..300 {
            let mut files = written(|create| otf2::write_as(&SCRIPT, Layout { chunk_size, ..SMALL_CHUNKS }, create));
            for (_, bytes) in &mut files {
                bytes.extend(ending.bytes());
            }
            let trace = open(&files).unwrap();
            assert_eq!(figures(&trace), SCRIPT.figures());
            assert_eq!(trace.about.warnings, [""; 0], "chunks of {chunk_size}");
        }
    }
}

#[test]
fn damage_costs_the_rest_of_its_chunk_and_a_cut_the_rest_of_its_file() {
    let mut files = archive();
    bytes_of(&mut files, "traces/0.evt")[256] = 9;
    bytes_of(&mut files, "traces/1.evt").truncate(600);
    let trace = open(&files).unwrap();
    assert_warns(&trace, "0.evt: damaged at byte 256; the records up to byte 512 are lost");
    assert_warns(&trace, "1.evt: cut short or damaged at byte 600");
    assert!(trace.tracks[0].gaps[0].range.end < trace.span / 2);
    assert_eq!(trace.tracks[1].gaps[0].range.end, trace.span);
    assert_eq!(trace.tracks.iter().map(|track| track.is_cut_short).collect::<Vec<_>>(), [false, true, false]);
    assert!(trace.tracks[0].calls.count() > 60);
    assert_eq!(trace.tracks[2].calls.count(), 80);
}

#[test]
fn one_wild_time_stamp_does_not_stretch_the_run() {
    const START: u64 = 1 << 50;
    for wild in [0, u64::MAX, START * 2] {
        let mut made = Made::new();
        made.event(wild, UNKNOWN_EVENT, &[]).call(START, START + 500, "solve");
        made.on(1).call(START, wild, "solve");
        let trace = made.open();
        assert_eq!(trace.span, 500_000);
        assert_eq!(trace.interval_count(), 2);
        assert_warns(&trace, "1.evt: time stamps that lie far outside the run");
    }
    let mut made = Made::new();
    made.call(START, START + 500, "solve");
    made.on(1).call(START * 2, START * 2 + 1, "solve");
    assert!(made.open().span > 1_000_000_000, "real calls are not wild");
}

#[test]
fn time_with_the_measurement_off_is_unknown() {
    const ON: u8 = 1;
    const OFF: u8 = 2;
    let mut made = Made::new();
    made.event(0, UNKNOWN_EVENT, &[]);
    made.event(2, event::MEASUREMENT_SWITCH, &[Byte(OFF)]).event(7, event::MEASUREMENT_SWITCH, &[Byte(ON)]);
    assert_eq!(made.open().tracks[0].gaps[0].range, TimeRange::new(2000, 7000));
}

#[test]
fn the_id_maps_and_clock_offsets_of_a_recording_are_followed() {
    let trace = open_in_chunks(&recorded("otf2-mapped-clocks"), 4099).unwrap();
    assert_eq!(trace.interval_count(), 6750);
    assert_eq!(trace.messages.count(), 180);
    assert_eq!(trace.messages.bytes(), Some(28_350));
    assert!(trace.span.abs_diff(2_028_665_833) <= 1);
}
