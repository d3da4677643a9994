use crate::opening::{Files, assert_warns, details, figures, open, open_in_chunks, recorded, runs_in_chunks, written};
use rankline_trace::{Message, TimeRange, Trace, TrackKey};
use rankline_writers::Script;
use rankline_writers::otf2::Field::{self, Byte, Fixed, Number, Text};
use rankline_writers::otf2::{self, Layout, Records};

const SCRIPT: Script = Script { seed: 5, ranks: 3, steps: 8 };
const SMALL_CHUNKS: Layout = Layout { big_endian: false, chunk_size: 256 };
const ENTER: u8 = 12;
const LEAVE: u8 = 13;
const SOLVE: u64 = 2;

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

fn bytes_of<'a>(files: &'a mut Files, path: &str) -> &'a mut Vec<u8> {
    &mut files.iter_mut().find(|file| file.0 == path).unwrap().1
}

/// Microseconds, type and fields.
type Event<'a> = (u64, u8, &'a [Field<'a>]);

/// Two ranks and a clock that claims 1000 µs, with further definitions and each location's events.
fn made(definitions: &[(u8, &[Field<'_>])], locations: &[(u64, &[Event<'_>])]) -> Trace {
    let mut global = Records::new(Vec::new(), Layout::USUAL);
    global.define_run(2, 1000).unwrap();
    definitions.iter().for_each(|(kind, fields)| global.definition(*kind, fields).unwrap());
    let mut files = vec![("t.otf2".into(), Layout::USUAL.anchor(2)), ("t.def".into(), global.finish().unwrap())];
    for (location, events) in locations {
        let mut records = Records::new(Vec::new(), Layout::USUAL);
        events.iter().for_each(|(ticks, kind, fields)| records.event(*ticks, *kind, fields).unwrap());
        files.push((format!("t/{location}.evt"), records.finish().unwrap()));
    }
    open(&files).unwrap()
}

fn numbers<const N: usize>(values: [u64; N]) -> [Field<'static>; N] {
    values.map(Number)
}

fn sent_by(trace: &Trace, track: usize) -> Vec<Message> {
    trace.messages.sent_by(trace.track_ids().nth(track).unwrap(), TimeRange::ALL).map(|(_, message)| message).collect()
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
fn regions_keep_their_group_and_source_and_tracks_their_names() {
    let trace = open(&archive()).unwrap();
    let look = |name: &str| trace.procedure(trace.find_procedure(name).unwrap());
    assert_eq!((look("solve").group.as_str(), look("solve").source.as_str()), ("Compiler", "solver.c:20"));
    assert_eq!((look("MPI_Send").group.as_str(), look("MPI_Send").source.as_str()), ("MPI", ""));
    assert_eq!(trace.tracks[2].label(), "MPI Rank 2");
}

#[test]
fn an_archive_opens_renamed_or_with_its_paths_lost() {
    let renamings: [fn(&str) -> String; 6] = [
        |path| path.replace("traces.otf2", "my run"),
        |path| path.replace("traces/", ""),
        |path| path.replace("traces/", "").replace('.', " (1)."),
        |path| path.replace("traces/", "events/"),
        |path| format!("Läufe/{}", path.to_uppercase()),
        |path| path.replace("traces", "2024"),
    ];
    for rename in renamings {
        assert_eq!(
            figures(&open(&renamed(archive(), rename)).unwrap()),
            SCRIPT.figures(),
            "{}",
            rename("traces/0.evt")
        );
    }
}

#[test]
fn two_archives_are_two_runs_and_are_never_mixed() {
    let other = written(|create| otf2::write(&Script { seed: 6, ..SCRIPT }, create));
    let both = [renamed(archive(), |path| format!("a/{path}")), renamed(other, |path| format!("a/b/{path}"))].concat();
    let runs = runs_in_chunks(&both, 99).unwrap();
    assert_eq!(
        runs.iter().map(|run| (run.name(), run.files().len())).collect::<Vec<_>>(),
        [("a/b/traces.otf2", 8), ("a/traces.otf2", 8)]
    );
    let flat = renamed(both, |path| path.rsplit('/').next().unwrap().into());
    assert!(runs_in_chunks(&flat, 99).is_err());
}

#[test]
fn part_of_an_archive_says_what_to_add() {
    let cause = |files: Files| open(&files).unwrap_err().cause;
    assert!(
        cause(without(without(archive(), ".def"), ".evt"))
            .contains("drop the whole folder, with traces.def and the folder traces")
    );
    assert!(cause(without(archive(), ".otf2")).contains("the anchor (such as traces.otf2) is missing"));
    assert_warns(&open(&without(archive(), "1.evt")).unwrap(), "1.evt is missing");
    assert_warns(&open(&without(recorded("otf2-mapped-clocks"), "/1.def")).unwrap(), "1.def is missing");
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
fn damage_costs_the_rest_of_its_chunk_and_a_cut_the_rest_of_its_file() {
    let mut files = archive();
    bytes_of(&mut files, "traces/0.evt")[256] = 9;
    bytes_of(&mut files, "traces/1.evt").truncate(600);
    let trace = open(&files).unwrap();
    assert_warns(&trace, "0.evt: damaged at byte 256; the records up to byte 512 are lost");
    assert_warns(&trace, "1.evt: cut short or damaged at byte 600");
    let [damaged, cut] = [0, 1].map(|track| trace.tracks[track].gaps[0].range);
    assert!(damaged.end < trace.span / 2 && cut.end == trace.span);
    assert!(trace.tracks[0].calls.count() > 60 && trace.tracks[2].calls.count() == 80);
}

#[test]
fn one_wild_time_stamp_does_not_stretch_the_run() {
    const START: u64 = 1 << 50;
    let solve = numbers([SOLVE]);
    let calls = [(START, ENTER, &solve[..]), (START + 500, LEAVE, &solve)];
    for wild in [0, u64::MAX, START * 2] {
        let trace = made(&[], &[(0, &[(wild, 99, &[]), calls[0], calls[1]]), (1, &[calls[0], (wild, LEAVE, &solve)])]);
        assert_eq!((trace.span, trace.interval_count()), (500_000, 2));
        assert_warns(&trace, "1.evt: time stamps that lie far outside the run");
    }
    let later = [(START * 2, ENTER, &solve[..]), (START * 2 + 1, LEAVE, &solve)];
    assert!(made(&[], &[(0, &calls), (1, &later)]).span > 1_000_000_000, "real calls are not wild");
}

#[test]
fn metrics_are_scaled_and_bad_ones_do_not_hide_the_states() {
    let member = |id, exponent: i64| {
        [Number(id), Number(20), Number(20), Byte(0), Byte(0x11), Byte(8), Byte(1), Number(exponent as u64), Number(21)]
    };
    let definitions: &[(u8, &[Field<'_>])] = &[
        (10, &[Number(20), Text("power")]),
        (10, &[Number(21), Text("W")]),
        (19, &member(0, -3)),
        (19, &member(1, 1 << 40)),
        (19, &[Number(2)]),
        (20, &[Number(0), Byte(3), Number(0), Number(1), Number(2)]),
        (21, &[Number(1), Number(1), Number(0), Byte(0), Number(0)]),
    ];
    let values =
        |metric| [Number(metric), Byte(3), Byte(8), Number(-2500i64 as u64), Byte(4), Number(1), Byte(4), Number(1)];
    let solve = numbers([SOLVE]);
    let trace =
        made(definitions, &[(0, &[(0, ENTER, &solve), (1, 31, &values(0)), (2, 31, &values(1)), (9, LEAVE, &solve)])]);
    assert_eq!((trace.interval_count(), trace.tracks[0].series[0].samples()), (1, &[(1000, -2.5)][..]));
    assert_eq!((trace.counters[0].unit.as_str(), trace.counters[0].accumulates), ("W", false));
    assert_warns(&trace, "badly defined, skipped: 5");
}

#[test]
fn receives_match_in_the_order_of_posting_even_if_another_thread_completes_them() {
    let thread: &[Field<'_>] = &[Number(7), Number(6), Byte(1), Number(1), Number(1)];
    let sender: &[Event<'_>] =
        &[(0, 15, &numbers([1, 0, 4, 100, 1])), (1, 14, &numbers([1, 0, 4, 200])), (5, 16, &numbers([1]))];
    let receiver: &[Event<'_>] =
        &[(2, 17, &numbers([8])), (3, 17, &numbers([9])), (6, 19, &numbers([0, 0, 4, 200, 9]))];
    let trace = made(&[(14, thread)], &[(0, sender), (1, receiver), (7, &[(8, 19, &numbers([0, 0, 4, 100, 8]))])]);
    let times = |message: &Message| (message.posted, message.received, message.send_completed);
    assert_eq!(
        sent_by(&trace, 0).iter().map(times).collect::<Vec<_>>(),
        [(Some(2000), 8000, Some(5000)), (Some(3000), 6000, None)]
    );
    assert_eq!(
        (trace.tracks[2].key, trace.tracks[2].label().as_str()),
        (TrackKey::new(1, 1), "MPI Rank 1, Master thread (2)")
    );
}

#[test]
fn an_intercommunicator_leads_to_the_other_group() {
    let group = |id, member| [Number(id), Number(0), Byte(0), Number(1), Number(member), Byte(5), Byte(4), Number(0)];
    let definitions: &[(u8, &[Field<'_>])] =
        &[(18, &group(2, 0)), (18, &group(3, 1)), (43, &numbers([1, 7, 2, 3, 0, 0]))];
    let message = numbers([0, 1, 4, 8]);
    let trace = made(definitions, &[(0, &[(0, 14, &message)]), (1, &[(3, 18, &message)])]);
    assert_eq!(sent_by(&trace, 0)[0].to.0, 1);
}

#[test]
fn a_process_is_its_mpi_rank_and_owns_its_accelerator_streams() {
    let definitions: &[(u8, &[Field<'_>])] = &[
        (18, &[Number(0), Number(0), Byte(0), Number(2), Number(1), Number(0), Byte(4), Byte(4), Number(0)]),
        (10, &[Number(20), Text("GPU 0")]),
        (13, &[Number(5), Number(20), Byte(2), Number(0), Number(1)]),
        (14, &[Number(1 << 32), Number(99), Byte(2), Number(1), Number(5)]),
    ];
    let event: &[Event<'_>] = &[(0, 99, &[Fixed(7)])];
    let trace = made(definitions, &[(0, event), (1, event), (1 << 32, event)]);
    let tracks: Vec<(u32, String)> = trace.tracks.iter().map(|track| (track.key.process, track.label())).collect();
    let wanted = [(0, "MPI Rank 1, Master thread"), (0, "MPI Rank 1, GPU 0 stream 1"), (1, "MPI Rank 0")];
    assert_eq!(tracks, wanted.map(|(process, label)| (process, label.to_owned())));
}

#[test]
fn collectives_parameters_and_attributes_are_details_of_their_call() {
    let definitions: &[(u8, &[Field<'_>])] =
        &[(10, &[Number(20), Text("step")]), (23, &numbers([0, 20])), (11, &numbers([0, 8]))];
    let solve = numbers([SOLVE]);
    let events: &[Event<'_>] = &[
        (0, 6, &[Number(1), Number(0), Byte(11), Number(9)]),
        (0, ENTER, &solve),
        (1, 33, &numbers([0, -3i64 as u64])),
        (2, ENTER, &numbers([3])),
        (3, LEAVE, &numbers([3])),
        (4, 23, &[Byte(1), Number(0), Number(1), Number(0), Number(64)]),
        (5, LEAVE, &solve),
    ];
    let trace = made(definitions, &[(0, events)]);
    let wanted = "node: solver.c; step: -3; Communicator: MPI_COMM_WORLD; Root: rank 1; Sent: 0 B; Received: 64 B";
    assert_eq!([details(&trace, 0, "solve"), details(&trace, 0, "smooth")], [[wanted], [""]]);
    let collective = trace.collective(trace.tracks[0].note(1).collective.unwrap());
    assert_eq!(
        (collective.root, &trace.communicators[collective.communicator.index()].members[..]),
        (Some(1), &[0, 1][..])
    );
}

#[test]
fn time_with_the_measurement_off_is_unknown() {
    let trace = made(&[], &[(0, &[(0, 99, &[]), (2, 11, &[Byte(2)]), (7, 11, &[Byte(1)])])]);
    assert_eq!(trace.tracks[0].gaps[0].range, TimeRange::new(2000, 7000));
}

#[test]
fn id_maps_clock_offsets_and_matched_probes_of_recordings_are_followed() {
    let mapped = open_in_chunks(&recorded("otf2-mapped-clocks"), 4099).unwrap();
    assert_eq!((mapped.interval_count(), mapped.messages.count(), mapped.messages.bytes()), (6750, 180, Some(28_350)));
    assert!(mapped.span.abs_diff(2_028_665_833) <= 1);
    let probed = open(&recorded("otf2-v32-matched-probe")).unwrap();
    assert_eq!((probed.interval_count(), probed.messages.count(), probed.messages.bytes()), (20, 6, Some(1815)));
}

#[test]
fn a_nameless_location_is_named_for_its_metric_and_scopes_are_kept_apart() {
    let instance = |id, recorder, group| [Number(id), Number(0), Number(recorder), Byte(1), Number(group)];
    let definitions: &[(u8, &[Field<'_>])] = &[
        (10, &[Number(20), Text("power")]),
        (14, &[Number(9), Number(99), Byte(3), Number(1), Number(0)]),
        (19, &[Number(0), Number(20), Number(20), Byte(0), Byte(1), Byte(4), Byte(1), Number(0), Number(99)]),
        (20, &[Number(0), Byte(1), Number(0)]),
        (21, &instance(1, 9, 0)),
        (21, &instance(2, 0, 0)),
        (21, &instance(3, 0, 1)),
    ];
    let [own, one, other] = [1, 2, 3].map(|metric| [Number(metric), Byte(1), Byte(4), Number(5)]);
    let trace = made(definitions, &[(0, &[(0, 31, &one), (1, 31, &other)]), (9, &[(0, 31, &own)])]);
    assert_eq!(trace.tracks[1].label(), "MPI Rank 0, power");
    let labels: Vec<String> = trace.counters.iter().map(|counter| counter.label()).collect();
    assert_eq!(labels, ["power (MPI Rank 0)", "power (MPI Rank 1)", "power"]);
}
