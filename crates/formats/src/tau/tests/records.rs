//! Layouts, calls, and files that are cut or damaged.

use super::made::{MAIN, Record, WORK, bytes, files, init, layouts, made};
use crate::testing::{assert_warns, figures, open, open_in_chunks, recorded, written};
use rankline_trace::TimeRange;
use rankline_writers::Script;
use rankline_writers::tau::{self, CLOSE, ENTRY, EXIT, Layout, definitions};

#[test]
fn a_written_run_reads_back_in_every_layout_across_a_wrap_of_the_clock() {
    for (seed, layout) in (0..).zip(layouts()) {
        for (merged, chunk) in [(false, 1), (true, 7), (false, 1 << 20)] {
            let script = Script { seed, ranks: 5, steps: 4 };
            let trace =
                open_in_chunks(&written(|create| tau::write_as(&script, layout, merged, create)), chunk).unwrap();
            assert_eq!(figures(&trace), script.figures(), "{layout:?}");
            assert_eq!(trace.span, script.events().last().unwrap().microseconds as i64 * 1000);
            assert_eq!(trace.about.warnings, [""; 0]);
            assert_eq!(trace.about.origin.since_1970, layout.size != 16);
            assert!(trace.about.variant.starts_with(&layout.size.to_string()));
            assert_eq!(trace.about.variant.ends_with("merged"), merged);
            assert!(trace.tracks.iter().all(|track| track.instants.is_empty() && !track.is_cut_short));
        }
    }
}

#[test]
fn merging_changes_no_figure() {
    let [per_node, merged] = ["tau-ring-pernode", "tau-ring-merged"].map(|case| open(&recorded(case)).unwrap());
    assert_eq!(figures(&per_node), figures(&merged));
    assert_eq!(per_node.about.properties, merged.about.properties);
}

#[test]
fn an_exit_closes_what_was_entered_since_and_one_without_an_entry_is_ignored() {
    let records =
        [(2, MAIN, EXIT, 5), (1, MAIN, ENTRY, 10), (2, MAIN, ENTRY, 20), (1, MAIN, EXIT, 50), (1, MAIN, 7, 60)];
    let trace = made(&[WORK, "2 TAU_USER 0 \"inner\" EntryExit"], &records);
    assert_eq!(figures(&trace).procedures["work"], (1, 40_000, 10_000));
    assert_warns(&trace, "no start in the trace, ignored: 1");
    assert_warns(&trace, "neither an entry nor an exit skipped: 1");
}

#[test]
fn a_killed_run_has_unfinished_calls_and_an_unknown_end() {
    let trace = open(&recorded("tau-killed")).unwrap();
    assert_eq!(trace.tracks.iter().map(|track| track.unfinished().len()).sum::<usize>(), 12);
    assert_warns(&trace, "no closing record for ranks 0-1");
    assert!(trace.tracks.iter().all(|track| track.is_cut_short));
    let shorter = trace.tracks.iter().min_by_key(|track| track.extent.end).unwrap();
    assert_eq!(shorter.gaps[0].range, TimeRange::new(shorter.extent.end, trace.span));
}

#[test]
fn a_cut_or_damaged_file_keeps_the_rest() {
    let calls: Vec<Record> = (0..8).map(|step| (1, MAIN, 1 - 2 * (step % 2), 10 * step as u64)).collect();
    let mut files = files(definitions(&[WORK]), &calls);
    files[0].1[72..96].fill(0);
    files[0].1[96..120].fill(0xab);
    files[0].1.truncate(8 * 24 + 5);
    let trace = open(&files).unwrap();
    assert_eq!(trace.tracks.len(), 1);
    assert_eq!(trace.span, 60_000);
    assert_eq!(trace.interval_count(), 3);
    assert_warns(&trace, "tau.trc: damaged records skipped: 2, the first at byte 72");
    assert_warns(&trace, "tau.trc: cut short at byte 192");
}

#[test]
fn a_clock_that_stood_still_is_pointed_out() {
    let records = [init(MAIN, 0), (1, MAIN, ENTRY, 0), (1, MAIN, EXIT, 0), (CLOSE, MAIN, 0, 0)];
    let files = vec![("tau.trc".into(), bytes(Layout { size: 16, big_endian: true }, &records))];
    assert_warns(&open(&files).unwrap(), "all times are equal");
}

#[test]
fn too_deep_a_nesting_is_refused_by_name() {
    let error = open(&files(definitions(&[WORK]), &vec![(1, MAIN, ENTRY, 1); 10_001])).unwrap_err();
    assert!(error.to_string().starts_with("tau.trc: it has more than 10000 calls open"), "{error}");
}
