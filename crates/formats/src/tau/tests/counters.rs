//! Counters, and the metadata that TAU stores as counters.

use super::made::{MAIN, Record, WORK, bytes, made};
use crate::testing::{open, recorded};
use rankline_writers::tau::{INIT, Layout, definitions};

#[test]
fn a_triple_is_one_sample_even_around_a_flush_or_at_the_end() {
    let lines = [WORK, "2 TAUEVENT 0 \"depth\" TriggerValue", "60001 TRACER 0 \"FLUSH\" EntryExit"];
    let pattern = [(2, 0), (2, 5), (2, 0), (2, 0), (2, 0), (2, 0), (2, 0), (60001, 1), (60001, -1), (2, 6), (2, 0)];
    let singles = [(2, 0), (1, 1), (2, 0), (2, 8), (1, -1), (2, 9), (2, 0), (2, 7)];
    let steps = [(INIT, 3)].into_iter().chain(pattern).chain(singles).zip(0..);
    let records: Vec<Record> = steps.map(|((id, parameter), time)| (id, MAIN, parameter, time)).collect();
    let files =
        vec![("tau.trc".into(), bytes(Layout::USUAL, &records)), ("tau.edf".into(), definitions(&lines).into())];
    let wanted = [(2, 5), (5, 0), (10, 6), (12, 0), (14, 0), (15, 8), (17, 9), (19, 7)];
    let wanted = wanted.map(|(time, value)| (time * 1000, f64::from(value)));
    assert_eq!(open(&files).unwrap().tracks[0].series[0].samples(), wanted);
}

#[test]
fn an_extra_metric_is_a_running_total() {
    let trace = open(&recorded("tau-threads-flush")).unwrap();
    let accumulates = |name| trace.counters.iter().find(|counter| counter.name == name).unwrap().accumulates;
    assert!(accumulates("CPU_TIME"));
    assert!(!accumulates("Bytes staged"));
}

#[test]
fn metadata_belongs_to_the_run_where_all_ranks_agree() {
    let trace = open(&recorded("tau-ring-pernode")).unwrap();
    let named = |name| trace.about.properties.iter().filter(move |property| property.name == name);
    let stated = |name| named(name).map(|property| (property.process, property.value.as_str())).collect::<Vec<_>>();
    assert_eq!(stated("TAU Version"), [(None, "2.35.2-git")]);
    assert_eq!(stated("TAU_CUDA_BINARY_EXE"), [(None, "")]);
    assert_eq!(named("pid").map(|property| property.process).collect::<Vec<_>>(), [0, 1, 2, 3].map(Some));
    assert!(trace.counters.iter().all(|counter| !counter.name.contains(" | ") && !counter.name.contains("Offset")));
}

#[test]
fn metadata_with_an_empty_value_is_no_counter_even_if_its_name_was_trimmed() {
    let lines = ["1 TAUEVENT 0 \"TAU_A | \" TriggerValue", "2 TAUEVENT 0 \"TAU_B |\" TriggerValue"];
    let trace = made(&lines, [1, 2].map(|id| [0, 1, 0].map(|value| (id, MAIN, value, 5))).as_flattened());
    let properties: Vec<_> = trace.about.properties.iter().map(|it| (it.name.as_str(), it.value.as_str())).collect();
    assert_eq!(properties, [("TAU_A", ""), ("TAU_B", "")]);
    assert!(trace.counters.is_empty());
}

#[test]
fn the_metadata_names_each_nodes_machine() {
    let lines = ["1 TAUEVENT 0 \"Hostname | north\" TriggerValue", "2 TAUEVENT 0 \"Hostname | south\" TriggerValue"];
    let trace = made(&lines, &[(1, MAIN, 1, 5), (2, (1, 0), 1, 5), (1, (2, 0), 1, 5)]);
    let nodes: Vec<_> = trace.tracks.iter().map(|track| track.place.node.as_deref()).collect();
    assert_eq!(nodes, ["north", "south", "north"].map(Some));
}
