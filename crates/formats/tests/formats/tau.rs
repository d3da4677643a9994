use crate::opening::{
    Files, assert_warns, details, figures, messages, open, open_in_chunks, recorded, spelled, written,
};
use rankline_trace::{TimeRange, Trace};
use rankline_writers::Script;
use rankline_writers::tau::{self, CLOSE, INIT, Layout, RECEIVE, SEND, START, definitions, packed};

/// An id, a node and thread, a parameter, and microseconds from the start.
type Record = (u64, (u16, u16), i64, u64);

const MAIN: (u16, u16) = (0, 0);
const WORK: &str = "1 TAU_USER 0 \"work \" EntryExit";

fn layouts() -> impl Iterator<Item = Layout> {
    [16, 24, 32].into_iter().flat_map(|size| [false, true].map(|big_endian| Layout { size, big_endian }))
}

fn bytes(layout: Layout, records: &[Record]) -> Vec<u8> {
    let mut out = Vec::new();
    for &(id, track, parameter, time) in records {
        layout.put(&mut out, id, track, parameter, START + time).unwrap();
    }
    out
}

/// One file, in which each track is started at 0 and closed at 1000 µs.
fn files(edf: String, records: &[Record]) -> Files {
    let tracks: std::collections::BTreeSet<_> = records.iter().map(|record| record.1).collect();
    let at = |id, parameter, time| tracks.iter().map(move |&track| (id, track, parameter, time));
    let all: Vec<Record> = at(INIT, 3, 0).chain(records.iter().copied()).chain(at(CLOSE, 0, 1000)).collect();
    vec![("tau.trc".into(), bytes(Layout::USUAL, &all)), ("tau.edf".into(), edf.into())]
}

fn made(lines: &[&str], records: &[Record]) -> Trace {
    open(&files(definitions(lines), records)).unwrap()
}

fn instants(trace: &Trace) -> Vec<String> {
    let all = trace.tracks[0].instants.iter();
    all.map(|instant| format!("{} ({})", trace.details.text(instant.name), spelled(trace, instant.details))).collect()
}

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
            assert!(trace.tracks.iter().all(|track| track.instants.is_empty()));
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
fn definitions_read_the_same_however_they_were_saved() {
    let name = "solve<\"é\", 数>(int) [{a.cpp} {1,2}]";
    let clean = definitions(&[&format!("1 TAU_USER 0 \"{name}  \" EntryExit")]);
    let saved = ["\n", "\r\n", "\r", " \t\n", "\n\n"].map(|end| clean.replace('\n', end));
    for text in saved.into_iter().chain([format!("\u{feff}{clean}"), format!("\n{}", clean.trim_end())]) {
        let trace = open(&files(text, &[(1, MAIN, 1, 10), (1, MAIN, -1, 30)])).unwrap();
        assert_eq!(figures(&trace).procedures[name], (1, 20_000, 20_000));
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn a_line_that_defines_nothing_is_named() {
    assert_warns(&made(&[WORK, "2 TAU_USER 0 \"cut"], &[(1, MAIN, 1, 1), (1, MAIN, -1, 2)]), "the first at line 4");
}

#[test]
fn an_exit_closes_what_was_entered_since_and_one_without_an_entry_is_ignored() {
    let records = [(2, MAIN, -1, 5), (1, MAIN, 1, 10), (2, MAIN, 1, 20), (1, MAIN, -1, 50), (1, MAIN, 7, 60)];
    let trace = made(&[WORK, "2 TAU_USER 0 \"inner\" EntryExit"], &records);
    assert_eq!(figures(&trace).procedures["work"], (1, 40_000, 10_000));
    assert_warns(&trace, "no start in the trace, ignored: 1");
    assert_warns(&trace, "neither an entry nor an exit skipped: 1");
}

#[test]
fn a_message_has_the_high_bits_of_its_fields_and_the_size_of_its_send() {
    let records = [(SEND, MAIN, packed(300, 40_000, 5_000_000), 20), (RECEIVE, (300, 0), packed(0, 40_000, 9), 10)];
    let trace = made(&[], &records);
    let [message] = messages(&trace)[..] else { panic!() };
    assert_eq!((message.tag, message.bytes, message.received), (Some(40_000), Some(5_000_000), 10_000));
    assert_eq!(trace.track(message.to).key.process, 300);
}

#[test]
fn a_narrow_parameter_is_not_sign_extended_into_a_message() {
    let records = [(INIT, MAIN, 3, 0), (SEND, MAIN, packed(200, 1, 8), 1), (RECEIVE, (200, 0), packed(0, 1, 8), 2)];
    let trace = open(&vec![("tau.trc".into(), bytes(Layout { size: 16, big_endian: false }, &records))]).unwrap();
    assert_eq!(trace.messages.bytes(), Some(8));
}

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
    assert_eq!((accumulates("CPU_TIME"), accumulates("Bytes staged")), (true, false));
}

#[test]
fn without_definitions_calls_and_messages_are_still_found() {
    let mut files = recorded("tau-ring-pernode");
    let whole = open(&files).unwrap();
    files.retain(|(name, _)| name != "events.2.edf");
    assert_warns(&open(&files).unwrap(), "Add events.2.edf");
    files.retain(|(name, _)| name.ends_with(".trc"));
    let trace = open(&files).unwrap();
    assert_eq!((trace.interval_count(), trace.messages.bytes()), (whole.interval_count(), whole.messages.bytes()));
    assert_eq!(figures(&trace).procedures["event 1"], figures(&whole).procedures[".TAU application"]);
}

#[test]
fn an_id_that_is_not_defined_is_shown_by_number() {
    let trace =
        made(&[WORK], &[(9, MAIN, 1, 1), (9, MAIN, -1, 2), (8, MAIN, 1, 3), (60302, MAIN, 0, 4), (60199, MAIN, 2, 5)]);
    assert_eq!(figures(&trace).procedures["event 9"].0, 1);
    let wanted = ["event 8 (parameter: 1)", "CPU timer 2 started ()", "wall-clock timer cleared (timer: 2)"];
    assert_eq!(instants(&trace), wanted);
    assert_warns(&trace, "ids that tau.edf does not define: 2, the first being 9");
}

#[test]
fn definitions_of_another_merge_give_no_wrong_names() {
    let (mut files, other) = (recorded("tau-ring-merged"), recorded("tau-ring-multimerge"));
    files[0] = other[0].clone();
    let trace = open(&files).unwrap();
    assert_warns(&trace, "tau.edf: not used");
    assert!(figures(&trace).procedures.keys().all(|name| name.starts_with("event ")));
}

#[test]
fn a_killed_run_has_unfinished_calls_and_an_unknown_end() {
    let trace = open(&recorded("tau-killed")).unwrap();
    assert_eq!(trace.tracks.iter().map(|track| track.unfinished().len()).sum::<usize>(), 12);
    assert_warns(&trace, "no closing record for ranks 0-1");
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
    assert_eq!((trace.tracks.len(), trace.span, trace.interval_count()), (1, 60_000, 3));
    assert_warns(&trace, "tau.trc: damaged records skipped: 2, the first at byte 72");
    assert_warns(&trace, "tau.trc: cut short at byte 192");
}

#[test]
fn a_clock_that_stood_still_is_pointed_out() {
    let records = [(INIT, MAIN, 3, 0), (1, MAIN, 1, 0), (1, MAIN, -1, 0), (CLOSE, MAIN, 0, 0)];
    let files = vec![("tau.trc".into(), bytes(Layout { size: 16, big_endian: true }, &records))];
    assert_warns(&open(&files).unwrap(), "all times are equal");
}

#[test]
fn pcxx_events_show_their_parameters_but_not_the_bookkeeping() {
    let trace = open(&recorded("tau-pcxx-static-synthetic")).unwrap();
    assert!(details(&trace, 0, "Barrier")[0].starts_with("sequence: "));
    assert_eq!(instants(&trace)[..2], ["TimerClear (timer: 2)", "Timer2Start ()"]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_pcxx_message_runs_from_the_peer_to_the_node_that_records_it() {
    let edf = "3\n1 RUNTIME -7 Fetch-Start\n2 RUNTIME -8 Fetch-End\n3 - 0 Tick\n".into();
    let records = [(3, (1, 0), 0, 1), (1, MAIN, packed(1, 4, 64), 5), (2, MAIN, packed(1, 4, 64), 9)];
    let [message] = messages(&open(&files(edf, &records)).unwrap())[..] else { panic!() };
    assert_eq!((message.from.0, message.to.0, message.bytes), (1, 0, Some(64)));
}

#[test]
fn an_ariadne_record_is_an_instant() {
    let access = 7 << 32 | 3 << 22 | 9 << 12 | 2 << 8 | 5;
    let trace = open(&files("1\n900 - 0 Access packed\n".into(), &[(900, MAIN, access, 5)])).unwrap();
    assert_eq!(instants(&trace), [format!("Access (packed: {access})")]);
}

#[test]
fn the_payload_of_a_long_event_invents_nothing() {
    let payloads: [&[u8]; 4] =
        [b"a message of some length, in three records", b"hi", &[0; 30], &[0, 0, 0, 1, 0, 0, 0, 2]];
    for (layout, payload) in layouts().filter(|layout| layout.size != 24).flat_map(|one| payloads.map(|it| (one, it))) {
        const LATER: u64 = 5_000_000;
        let mut trc =
            bytes(layout, &[(INIT, MAIN, 3, LATER), (1, MAIN, 0, LATER), (7, MAIN, payload.len() as i64, LATER)]);
        for part in payload.chunks(layout.size / 4 * 3) {
            let mut record = bytes(layout, &[(60006, MAIN, 0, LATER)]);
            record[2..2 + layout.size / 4 * 3].fill(0);
            record[2..2 + part.len()].copy_from_slice(part);
            trc.extend(record);
        }
        trc.extend(bytes(layout, &[(7, MAIN, 0, LATER + 5), (2, MAIN, 0, LATER + 9), (CLOSE, MAIN, 0, LATER + 10)]));
        let edf = "3\n1 USER 1 main-Entry\n2 USER -9 main-Exit\n7 - 0 Note\n";
        let trace = open(&vec![("a.0000.trc".into(), trc), ("a.edf".into(), edf.into())]).unwrap();
        assert_eq!((trace.tracks.len(), trace.span, instants(&trace).len()), (1, 10_000, 2), "{layout:?} {payload:?}");
        assert_eq!(figures(&trace).procedures["main"].1, 9000);
        assert_warns(&trace, "long events");
    }
}

#[test]
fn a_gpu_copy_is_a_message_and_no_counter() {
    let names = ["_SEND", "", "_ID_TriggerValueT1", "_ID_TriggerValueT2", "_RECIPROCAL_RECV"];
    let lines = [1, 2, 3, 4, 5].map(|id| format!("{id} TAUEVENT 0 \"ONESIDED_MESSAGE{}\" TriggerValue", names[id - 1]));
    let end =
        |id, thread, size, key, time| [(id, size), (3, 1), (4, key)].map(|(id, value)| (id, (0, thread), value, time));
    let ends =
        [end(2, 0, -1, 7, 10), end(1, 1, 4096, 7, 20), end(1, 0, 64, 8, 30), end(5, 2, 64, 8, 40), end(1, 0, 1, 9, 50)];
    let trace = made(&lines.each_ref().map(String::as_str), ends.as_flattened());
    let found: Vec<_> = messages(&trace).iter().map(|message| (message.from.0, message.to.0, message.bytes)).collect();
    assert_eq!(found, [(0, 2, Some(64)), (1, 0, Some(4096))]);
    assert!(trace.counters.is_empty());
    assert_warns(&trace, "GPU copies whose other end or direction is unknown, not drawn: 1");
}

#[test]
fn a_merged_gpu_copy_goes_to_its_thread_and_has_no_size() {
    let end = |id, thread, peer, time| [(7004, (0, thread), peer, time), (id, (0, thread), packed(0, 0, 77), time)];
    let ends = [end(SEND, 0, 2, 10), end(SEND, 0, 1, 20), end(RECEIVE, 1, 0, 30), end(RECEIVE, 2, 0, 40)];
    let trace = made(&["7004 TAUEVENT 0 \"RemoteMessageThreadID\" TriggerValue"], ends.as_flattened());
    let found: Vec<_> = messages(&trace).iter().map(|message| (message.to.0, message.bytes)).collect();
    assert_eq!(found, [(2, None), (1, None)]);
}

#[test]
fn too_deep_a_nesting_is_refused_by_name() {
    let error = open(&files(definitions(&[WORK]), &vec![(1, MAIN, 1, 1); 10_001])).unwrap_err();
    assert!(error.to_string().starts_with("tau.trc: it has more than 10000 calls open"), "{error}");
}
