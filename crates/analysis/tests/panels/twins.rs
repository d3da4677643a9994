//! Random runs, large enough to fill the index's upper nodes, against one pass over their events.

use crate::made::*;
use pollster::block_on;
use rankline_protocol::questions::{Preview, PreviewQuestion, Subject};
use rankline_protocol::{Colouring, TrackFilter};
use rankline_trace::{Builder, Cell, Nanos, Pace, PreviewSet, StoredPreview, TimeRange, Trace, TrackKey};
use rankline_writers::{Kind, PROCEDURES, Script};
use std::collections::BTreeMap;

/// The trace, and every stretch for which a procedure is the innermost on a rank.
fn run(script: Script) -> (Trace, Vec<(u32, &'static str, TimeRange)>) {
    let mut builder = Builder::new();
    let mut stretches = Vec::new();
    let mut ranks = vec![(0, Vec::new()); script.ranks as usize];
    for event in script.events() {
        let track = builder.track(TrackKey::new(event.rank, 0));
        let time = event.microseconds as Nanos * 1000;
        let (since, open) = &mut ranks[event.rank as usize];
        stretches.extend(open.last().map(|&name| (event.rank, name, TimeRange::new(*since, time))));
        *since = time;
        match event.kind {
            Kind::Enter(procedure) => {
                open.push(PROCEDURES[procedure]);
                let procedure = builder.procedure(PROCEDURES[procedure], "");
                builder.enter(track, procedure, time);
            }
            Kind::Leave { .. } => {
                open.pop();
                builder.leave_innermost(track, time);
            }
            _ => {}
        }
    }
    (builder.finish().unwrap(), stretches)
}

fn preview(trace: &Trace, computed: bool) -> Preview {
    let question = PreviewQuestion { tracks: TrackFilter::default(), computed };
    block_on(rankline_analysis::preview(trace, &question, &Colouring::default(), &Pace::default()))
}

#[test]
fn every_table_gives_the_exclusive_time_of_a_slow_count() {
    let (trace, stretches) = run(Script { seed: 1, ranks: 3, steps: 400 });
    for (start, end) in [(0, 1000), (137, 802), (500, 503)] {
        let scope = within(trace.span * start / 1000, trace.span * end / 1000, "1-2");
        let mut expected = BTreeMap::new();
        for &(_, name, range) in stretches.iter().filter(|stretch| stretch.0 >= 1) {
            *expected.entry(name.to_string()).or_insert(0) += scope.range.clip(range).length();
        }
        for subject in
            [Subject::Procedures, Subject::CallTree, Subject::Callers, |scope| Subject::RankTimes(scope, None)]
        {
            let subject = subject(scope.clone());
            let table = match subject {
                Subject::CallTree(_) => {
                    block_on(rankline_analysis::full_listing(&trace, &subject, &filtered(""), &Pace::default()))
                }
                _ => listing(&trace, subject, &filtered("")),
            };
            let column = |title| table.columns().iter().position(|column| column.title == title).unwrap();
            let mut sums: BTreeMap<String, Nanos> = expected.keys().map(|name| (name.clone(), 0)).collect();
            for cells in table.cells(&trace) {
                if let (Cell::Text(name), Cell::Duration(time)) =
                    (&cells[column("Procedure")], &cells[column("Exclusive")])
                {
                    *sums.entry(name.clone()).or_default() += time;
                }
            }
            sums.remove("(in no call)");
            assert_eq!(sums, expected);
        }
    }
}

#[test]
fn the_computed_preview_has_the_bins_of_a_slow_count() {
    let (trace, stretches) = run(Script { seed: 2, ranks: 2, steps: 4000 });
    let width = trace.span as f64 / 512.0;
    let mut expected = BTreeMap::new();
    for (_, name, range) in stretches {
        let start = range.start as f64 / width;
        let end = range.end as f64 / width;
        for bin in start as usize..(end.ceil() as usize).min(512) {
            *expected.entry((name, bin)).or_insert(0.0) += end.min(bin as f64 + 1.0) - start.max(bin as f64);
        }
    }
    let preview = preview(&trace, false);
    assert_eq!((preview.is_stored, preview.layers.len(), preview.bins()), (false, PROCEDURES.len(), 512));
    for layer in &preview.layers {
        for (bin, value) in layer.values.iter().enumerate() {
            let slow = expected.get(&(layer.label.as_str(), bin)).unwrap_or(&0.0);
            assert!((value - slow).abs() < 1e-6, "{} in bin {bin}: {value}, not {slow}", layer.label);
        }
    }
}

#[test]
fn a_stored_preview_keeps_its_bins_and_moves_to_the_traces_clock() {
    let mut builder = calls(&[(0, "MPI_Send", 2_000_000_000, 6_000_000_000)]);
    let set = |label: &str, bins: [f64; 2]| PreviewSet { label: label.into(), colour: None, bins: bins.into() };
    let sets = vec![set("unused", [0.0, 0.0]), set("MPI_Send", [0.5, f64::NAN])];
    builder.stored_preview = Some(StoredPreview { start_s: 3.0, end_s: 6.0, sets });
    builder.about.frames = vec![(2.0, 4.0), (4.0, 6.0)];
    let trace = builder.finish().unwrap();
    let stored = preview(&trace, false);
    assert_eq!((stored.is_stored, stored.binned), (true, TimeRange::new(1_000_000_000, 4_000_000_000)));
    assert_eq!((stored.layers.len(), &stored.layers[0].values[..]), (1, &[0.5, 0.0][..]));
    assert_eq!([0, 1_999_999_999, 2_000_000_000, trace.span].map(|time| stored.frame_at(time)), [0, 0, 1, 1].map(Some));
    let computed = preview(&trace, true);
    assert_eq!((computed.is_stored, computed.layers[0].colour), (false, stored.layers[0].colour));
}
