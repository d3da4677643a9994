//! What holds for all the formats of MPE.

use crate::testing::{Files, figures, open, open_in_chunks, recorded, recording, runs_in_chunks, written};
use crate::{Result, Unheard};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankline_trace::Trace;
use rankline_writers::{Script, Writer, mpe};

const RECORDINGS: [&str; 8] = [
    "alog-ring",
    "clog-ring",
    "clog2-communicators",
    "clog2-crashed-local-files",
    "slog1-threads-pieces",
    "slog1-v07-threads",
    "slog2-communicators",
    "slog2-ring-deep-tree",
];

/// Each with small blocks, frames or nodes.
const WRITERS: [Writer; 9] = [
    mpe::alog::write,
    mpe::clog::write,
    |script, create| mpe::clog::write_as(script, 1024, false, create("run")?),
    mpe::clog2::write,
    mpe::slog1::write,
    |script, create| mpe::slog1::write_as(script, &slog1_layout(9, script.ranks), create("run")?),
    |script, create| mpe::slog1::write_as(script, &slog1_layout(7, script.ranks), create("run")?),
    mpe::slog2::write,
    |script, create| mpe::slog2::write_as(script, 7, create("run")?),
];

fn slog1_layout(minor_version: u32, ranks: u32) -> mpe::slog1::Layout {
    mpe::slog1::Layout { minor_version, ranks, records_a_frame: 4 }
}

/// Damage may split a run, or leave none.
fn open_all(files: &Files) -> Vec<Result<Trace>> {
    match runs_in_chunks(files, 4096) {
        Ok(runs) => runs.iter().map(|run| pollster::block_on(run.read(&Unheard))).collect(),
        Err(error) => vec![Err(error)],
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_written_run_reads_back_in_every_format(seed: u64, ranks in 1..6_u32, steps in 1..8_u32) {
        let script = Script { seed, ranks, steps };
        for write in WRITERS {
            let trace = open(&written(|create| write(&script, create))).unwrap();
            let mut expected = script.figures();
            if trace.about.format == "slog1" {
                expected.message_bytes = 0;
            }
            prop_assert_eq!(figures(&trace), expected, "{}", trace.about.format);
            prop_assert_eq!(trace.about.warnings, [""; 0]);
            prop_assert!(trace.aspects.is_empty());
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_corrupted_file_gives_a_trace_or_a_message_that_names_it(
        case in prop::sample::select(&RECORDINGS[..]),
        changes in prop::collection::vec((0..3, any::<usize>(), prop::sample::select(&[0, 1, 0x7f, 0x80, 0xff][..]), 1..9_usize), 1..12),
    ) {
        let mut files = recorded(case);
        let bytes = &mut files[0].1;
        for (region, place, value, width) in changes {
            // Headers and tables lie at the two ends.
            let place = [place % 1300, place % bytes.len(), bytes.len() - 1 - place % 2000][region as usize];
            let end = bytes.len().min(place + width);
            bytes[place..end].fill(value);
        }
        for result in open_all(&files) {
            match result {
                Ok(trace) => prop_assert!(trace.interval_count() < 5000),
                Err(error) => prop_assert!(files.iter().any(|(path, _)| *path == error.file)),
            }
        }
    }
}

#[test]
fn where_chunks_end_does_not_matter() {
    for case in RECORDINGS {
        let whole = recording(case);
        for chunk in [1, 7] {
            let trace = open_in_chunks(&recorded(case), chunk).unwrap();
            assert_eq!((figures(&trace), &trace.about), (figures(&whole), &whole.about), "{case}");
        }
    }
}

#[test]
fn a_cut_that_loses_calls_is_never_silent() {
    for case in RECORDINGS {
        let whole = recording(case);
        let mut shown = 0;
        let mut files = recorded(case);
        for length in (0..files[0].1.len()).rev().step_by(files[0].1.len() / 41) {
            files[0].1.truncate(length);
            for trace in open_all(&files).into_iter().flatten() {
                assert!(trace.interval_count() <= whole.interval_count(), "{case} at {length}");
                let is_told = trace.about.warnings.iter().any(|warning| !whole.about.warnings.contains(warning));
                assert!(is_told || figures(&trace) == figures(&whole), "{case} at {length}");
                shown += 1;
            }
        }
        assert!(shown > 20, "{case} opened only {shown} times");
    }
}
