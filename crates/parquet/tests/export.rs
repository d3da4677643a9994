//! Reads exports back, and holds them against the traces of the same runs.

use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;
use pollster::block_on;
use rankline_formats::{File, MemoryStore, Run, Share, Unheard, find_runs};
use rankline_parquet::{Error, Export, Exported};
use rankline_trace::{TimeRange, Totals, Trace};
use rankline_writers::otf2::{Field::Number, Layout, Records, event};
use rankline_writers::{Script, WRITERS};
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

type Row = BTreeMap<String, Field>;
/// A message's sender and receiver, and its two times.
type Pair = [i64; 4];

fn recordings() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/traces")
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> =
        entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

fn run_in(folder: &Path) -> Run {
    let file = |path: &PathBuf| File::in_memory(path.to_str().unwrap(), fs::read(path).unwrap());
    block_on(find_runs(files_in(folder).iter().map(file).collect(), &MemoryStore, None)).unwrap().runs.remove(0)
}

fn written(format: &str, script: Script) -> TempDir {
    let folder = TempDir::new().unwrap();
    let (_, write) = WRITERS.iter().find(|(name, _)| *name == format).unwrap();
    let mut create = |name: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        Ok(Box::new(BufWriter::new(fs::File::create(path)?)) as Box<dyn Write>)
    };
    write(&script, &mut create).unwrap();
    folder
}

fn part(folder: &Path, index: u32, count: u32) -> Export<'_> {
    // Events are passed on at every chance, as those of a long run are.
    Export { most_held: 0, ..Export::new(folder, Share::new(index, count).unwrap()) }
}

fn exported(run: &Run, count: u32) -> (TempDir, Vec<Exported>) {
    let folder = TempDir::new().unwrap();
    let parts = (0..count).map(|index| part(folder.path(), index, count).run(run).unwrap()).collect();
    (folder, parts)
}

fn rows(folder: &Path, table: &str) -> Vec<Row> {
    let readers = files_in(&folder.join(table)).into_iter().map(|path| SerializedFileReader::try_from(path.as_path()));
    readers.flat_map(Result::unwrap).map(|row| row.unwrap().into_columns().into_iter().collect()).collect()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

fn number(row: &Row, column: &str) -> i64 {
    let Field::Long(number) = row[column] else { panic!("{column} is {}", row[column]) };
    number
}

fn text(row: &Row, column: &str) -> String {
    let Field::Str(text) = &row[column] else { panic!("{column} is {}", row[column]) };
    text.clone()
}

fn joined(folder: &Path) -> Vec<Pair> {
    let mut by_key: BTreeMap<[i64; 5], BTreeMap<String, (i64, i64)>> = BTreeMap::new();
    for row in rows(folder, "messages").iter().filter(|row| row["sequence"] != Field::Null) {
        let key = ["sender", "receiver", "tag", "context", "sequence"].map(|column| number(row, column));
        let earlier =
            by_key.entry(key).or_default().insert(text(row, "side"), (number(row, "rank"), number(row, "time_ns")));
        assert_eq!(earlier, None, "{key:?} is not unique");
    }
    let both = by_key.values().filter_map(|ends| ends.get("send").zip(ends.get("receive")));
    sorted(both.map(|(send, receive)| [send.0, receive.0, send.1, receive.1]))
}

/// `zero` is the export's time of the trace's first event.
fn pairs(trace: &Trace, zero: i64) -> Vec<Pair> {
    let rank = |track| i64::from(trace.track(track).place.process);
    let messages = trace.track_ids().flat_map(|track| trace.messages.sent_by(track, TimeRange::ALL));
    sorted(messages.map(|(_, it)| [rank(it.from), rank(it.to), it.sent + zero, it.received + zero]))
}

/// Returns the export's time of the trace's first event.
#[track_caller]
fn assert_same_calls(name: &str, folder: &Path, trace: &Trace) -> i64 {
    let mut wanted = Vec::new();
    for (index, track) in trace.tracks.iter().enumerate() {
        let rank = track.place.process;
        let thread = trace.tracks[..index].iter().filter(|earlier| earlier.place.process == rank).count();
        for call in track.calls.intervals(TimeRange::ALL) {
            let depth = i64::from(trace.paths.depth(call.path)) - 1;
            let numbers = [rank.into(), thread as i64, call.range.length(), depth];
            let name = trace.procedure_at(call.path).name.clone();
            wanted.push((call.range.start, numbers, name, track.note(call.index).unfinished));
        }
    }
    let rows = rows(folder, "intervals");
    let first_start = rows.iter().map(|row| number(row, "start_ns")).min();
    let zero = first_start.zip(wanted.iter().map(|call| call.0).min()).map_or(0, |(found, wanted)| found - wanted);
    let found = rows.iter().map(|row| {
        let numbers = ["rank", "thread", "duration_ns", "depth"].map(|column| number(row, column));
        (number(row, "start_ns") - zero, numbers, text(row, "procedure"), row["unfinished"] == Field::Bool(true))
    });
    assert!(sorted(found) == sorted(wanted), "{name}: the calls differ");
    assert_same_exclusive_times(name, &rows, trace, TimeRange::ALL);
    zero
}

#[track_caller]
fn assert_same_exclusive_times(name: &str, rows: &[Row], trace: &Trace, range: TimeRange) {
    let mut found: BTreeMap<String, i64> = BTreeMap::new();
    for row in rows {
        *found.entry(text(row, "procedure")).or_default() += number(row, "exclusive_ns");
    }
    found.values_mut().for_each(|time| *time = 0.max(*time));
    let mut totals = Totals::default();
    trace.tracks.iter().for_each(|track| track.calls.add_totals(range, &mut totals));
    let wanted = totals.by_procedure(&trace.paths).into_iter();
    assert_eq!(found, wanted.map(|it| (trace.procedure(it.procedure).name.clone(), it.exclusive)).collect(), "{name}");
}

/// Returns what the parts said.
#[track_caller]
fn assert_parts_hold_the_trace(name: &str, run: &Run) -> Vec<Exported> {
    let trace = block_on(run.read(&Unheard)).unwrap();
    let (folder, parts) = exported(run, 3);
    let folder = folder.path();
    let zero = assert_same_calls(name, folder, &trace);
    let starts_early = parts[0].notes.iter().any(|note| note.contains("before the first event"));
    assert!(if starts_early { zero >= 0 } else { zero == 0 }, "{name}: the first event is at {zero}");

    let (found, wanted) = (joined(folder), pairs(&trace, zero));
    if parts.iter().flat_map(|part| &part.warnings).any(|warning| warning.contains("no sequence")) {
        assert!(found.iter().all(|pair| wanted.binary_search(pair).is_ok()), "{name} has a false pair");
    } else {
        assert_eq!(found, wanted, "{name}");
    }

    let series = trace.tracks.iter().flat_map(|track| &track.series);
    let wanted = series.flat_map(|series| {
        let counter = &trace.counters[series.counter.index()].name;
        series.samples().iter().map(|&(time, value)| (counter.clone(), time + zero, Field::Double(value).to_string()))
    });
    let sample = |row: &Row| (text(row, "counter"), number(row, "time_ns"), row["value"].to_string());
    assert_eq!(sorted(rows(folder, "counters").iter().map(sample)), sorted(wanted), "{name}");
    parts
}

#[test]
fn the_parts_of_each_recording_hold_its_calls_messages_and_samples() {
    let names = sorted(recordings().read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
    assert!(names.len() > 50);
    for name in names.iter().map(|name| name.to_str().unwrap()) {
        assert_parts_hold_the_trace(name, &run_in(&recordings().join(name)));
    }
}

#[test]
fn the_union_of_the_parts_is_the_whole_export() {
    for name in ["tau-threads-flush", "tau-onesided", "otf2-eztrace-split", "chrome-gloo-kinds", "clog2-ring"] {
        let run = run_in(&recordings().join(name));
        let whole = TempDir::new().unwrap();
        Export::new(whole.path(), Share::ALL).run(&run).unwrap();
        // Some of so many parts are empty.
        let (parts, _) = exported(&run, 7);
        for table in ["intervals", "messages", "counters"] {
            let spelled = |folder: &TempDir| sorted(rows(folder.path(), table).iter().map(|row| format!("{row:?}")));
            assert!(spelled(&parts) == spelled(&whole), "{name}: {table}");
        }
    }
}

#[test]
fn a_part_is_blind_to_damage_in_the_other_ranks_files() {
    for (format, last_rank) in [("tau", "tautrace.3.0.0.trc"), ("otf2", "traces/3.evt")] {
        let files = written(format, Script { seed: 1, ranks: 4, steps: 40 });
        let (sound, _) = exported(&run_in(files.path()), 2);
        let path = files.path().join(last_rank);
        let bytes = fs::read(&path).unwrap();
        fs::write(path, &bytes[..bytes.len() / 2 + 1]).unwrap();

        let (damaged, parts) = exported(&run_in(files.path()), 2);
        assert_eq!(parts[0].warnings, [""; 0]);
        assert!(parts[1].warnings.iter().any(|it| it.starts_with("rank 3: ") && it.contains("cut short")), "{parts:?}");
        let first_part = |folder: &TempDir| fs::read(&files_in(&folder.path().join("intervals"))[0]).unwrap();
        assert!(first_part(&damaged) == first_part(&sound));
    }
}

#[test]
fn a_rank_without_files_is_missed() {
    for (format, file, warning) in
        [("tau", "tautrace.3.0.0.trc", "No events of rank 3"), ("otf2", "traces/3.evt", "3.evt is missing")]
    {
        let files = written(format, Script { seed: 1, ranks: 4, steps: 2 });
        fs::remove_file(files.path().join(file)).unwrap();
        let (_, parts) = exported(&run_in(files.path()), 2);
        assert!(parts[1].warnings.iter().any(|it| it.contains(warning)), "{parts:?}");
    }
}

/// Two ranks of OTF2 in small chunks. Rank 1 is given, for each tick from 1000 on, a kind of event and its fields.
fn with_events(events: &[(u8, &[u64])], last_tick: u64) -> Run {
    let layout = Layout { big_endian: false, chunk_size: 256 << 10 };
    let location = |events: &mut dyn Iterator<Item = (u64, (u8, &[u64]))>| {
        let mut records = Records::new(Vec::new(), layout);
        for (tick, (kind, fields)) in events {
            records.event(tick, kind, &Vec::from_iter(fields.iter().copied().map(Number))).unwrap();
        }
        records.finish().unwrap()
    };
    let first: [(u8, &[u64]); 4] =
        [(event::ENTER, &[0]), (event::RECEIVE, &[1, 0, 7, 8]), (event::SEND, &[1, 0, 7, 8]), (event::LEAVE, &[0])];
    let ticks = (1000..999 + events.len() as u64).chain([last_tick]);
    let mut definitions = Records::new(Vec::new(), layout);
    definitions.define_run(2, 1_000_000).unwrap();
    let files = vec![
        File::in_memory("traces.otf2", layout.anchor(2, 0)),
        File::in_memory("traces.def", definitions.finish().unwrap()),
        File::in_memory("traces/0.evt", location(&mut (2000..).zip(first))),
        File::in_memory("traces/1.evt", location(&mut ticks.zip(events.iter().copied()))),
    ];
    block_on(find_runs(files, &MemoryStore, None)).unwrap().runs.remove(0)
}

/// The same, with a whole chunk of plain calls between the early events and the late ones.
fn with_late_events(early: &[(u8, &[u64])], late: &[(u8, &[u64])], last_tick: u64) -> Run {
    let call: [(u8, &[u64]); 2] = [(event::ENTER, &[2]), (event::LEAVE, &[2])];
    with_events(&[early, &call.repeat(12_000), late].concat(), last_tick)
}

#[test]
fn late_events_that_change_early_ones_make_the_part_begin_again() {
    use event::{ENTER, ISEND, LEAVE, REQUEST_CANCELLED, SEND};
    let crossing = with_late_events(&[(ENTER, &[0]), (ENTER, &[1])], &[(LEAVE, &[0]), (LEAVE, &[1])], 50_000);
    let cancelled =
        with_late_events(&[(ISEND, &[0, 0, 7, 8, 5])], &[(REQUEST_CANCELLED, &[5]), (SEND, &[0, 0, 7, 8])], 50_000);
    let wild = with_late_events(&[(ENTER, &[0])], &[(LEAVE, &[0])], 1 << 50);
    for (name, run) in [("crossing", crossing), ("cancelled", cancelled), ("wild", wild)] {
        let parts = assert_parts_hold_the_trace(name, &run);
        assert!(parts[1].notes.iter().any(|note| note.contains("begun again")), "{name}: {parts:?}");
    }
}

#[test]
fn a_receive_counts_from_its_posting_however_late_it_completes() {
    use event::{IRECV, IRECV_REQUEST, RECEIVE};
    let run =
        with_late_events(&[(IRECV_REQUEST, &[5]), (RECEIVE, &[0, 0, 7, 8])], &[(IRECV, &[0, 0, 7, 8, 5])], 50_000);
    let parts = assert_parts_hold_the_trace("posted", &run);
    assert_eq!(parts[1].notes, [""; 0]);
    assert_eq!(joined(exported(&run, 2).0.path()), [[0, 1, 1_002_000, 49_000_000]]);
}

#[test]
fn more_ends_than_are_sorted_in_memory_are_numbered_on_their_channels() {
    let sends: [(u8, &[u64]); 2] = [(event::SEND, &[0, 0, 7, 8]), (event::SEND, &[0, 0, 6, 8])];
    let (folder, _) = exported(&with_events(&sends.repeat(35_000), 70_999), 2);
    let sent = rows(folder.path(), "messages").into_iter().filter(|row| number(row, "rank") == 1);
    let found = sent.map(|row| (number(&row, "time_ns") / 1000, number(&row, "sequence")));
    assert!(sorted(found) == Vec::from_iter((0..70_000).map(|tick| (tick, tick / 2))));
}

#[test]
fn a_range_clips_the_calls_and_keeps_the_keys_of_messages() {
    for name in ["tau-ring-pernode", "chrome-gloo-kinds", "lam-ring"] {
        let run = run_in(&recordings().join(name));
        let trace = block_on(run.read(&Unheard)).unwrap();
        let all = pairs(&trace, 0);
        let middle = sorted(all.iter().map(|pair| pair[2]))[all.len() / 2];
        let range = TimeRange::new(middle, trace.span - 1);
        let folder = TempDir::new().unwrap();
        for index in 0..2 {
            Export { range, ..part(folder.path(), index, 2) }.run(&run).unwrap();
        }
        assert_same_exclusive_times(name, &rows(folder.path(), "intervals"), &trace, range);
        let within = Vec::from_iter(all.into_iter().filter(|pair| range.contains(pair[2]) && range.contains(pair[3])));
        assert!(!within.is_empty());
        assert_eq!(joined(folder.path()), within, "{name}");
    }
}

#[test]
fn the_export_is_marked_once_all_parts_are_there_and_a_part_may_be_run_again() {
    let run = run_in(&recordings().join("tau-ring-pernode"));
    let folder = TempDir::new().unwrap();
    let killed = folder.path().join(".part-00001-of-00002.killed");
    fs::create_dir(&killed).unwrap();
    for (index, is_complete) in [(1, false), (1, false), (0, true), (1, true)] {
        assert_eq!(part(folder.path(), index, 2).run(&run).unwrap().complete, is_complete);
        assert_eq!(folder.path().join("_SUCCESS").exists(), is_complete);
    }
    assert_eq!(rows(folder.path(), "intervals").len(), 567);
    assert!(!killed.exists());
}

#[test]
fn an_export_that_has_lost_a_part_loses_its_mark() {
    let run = run_in(&recordings().join("tau-ring-pernode"));
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    assert_eq!([0, 1].map(|index| part(folder, index, 2).run(&run).unwrap().complete), [false, true]);
    fs::remove_file(folder.join("intervals/part-00001-of-00002.parquet")).unwrap();
    assert!(!part(folder, 0, 2).run(&run).unwrap().complete);
    assert!(!folder.join("_SUCCESS").exists());
}

#[test]
fn tries_at_one_part_at_once_leave_it_whole() {
    let recording = recordings().join("tau-ring-pernode");
    for _ in 0..10 {
        let folder = TempDir::new().unwrap();
        let folder = folder.path();
        std::thread::scope(|scope| {
            for _ in 0..3 {
                // The first to finish clears away the others' drafts, so those may fail.
                scope.spawn(|| part(folder, 0, 1).run(&run_in(&recording)).is_ok());
            }
        });
        assert!(folder.join("_SUCCESS").exists());
        assert_eq!(rows(folder, "intervals").len(), 567);
    }
}

#[test]
fn a_folder_takes_the_parts_of_one_export_alone() {
    let run = run_in(&recordings().join("tau-ring-pernode"));
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    part(folder, 0, 2).run(&run).unwrap();
    let before = files_in(folder);
    let refusal = |export: Export<'_>, run: &Run| match export.run(run) {
        Err(Error::Occupied { what, .. }) => what,
        other => panic!("{other:?}"),
    };
    assert_eq!(refusal(part(folder, 1, 3), &run), "an export in 2 parts");
    assert_eq!(refusal(part(folder, 1, 2), &run_in(&recordings().join("tau-killed"))), "the export of another run");
    assert!(refusal(Export { range: TimeRange::new(0, 9), ..part(folder, 1, 2) }, &run).contains("--from"));
    assert_eq!(files_in(folder), before);
    fs::remove_file(folder.join("_export.json")).unwrap();
    assert_eq!(refusal(part(folder, 1, 2), &run), "tables of unknown origin");
}

#[test]
fn a_part_whose_last_file_cannot_be_placed_takes_back_the_others() {
    let run = run_in(&recordings().join("tau-ring-pernode"));
    let folder = TempDir::new().unwrap();
    let obstacle = folder.path().join("intervals");
    fs::write(&obstacle, "").unwrap();
    assert!(matches!(part(folder.path(), 0, 1).run(&run), Err(Error::Unwritten { .. })));
    assert_eq!(files_in(folder.path()), [folder.path().join("_export.json"), obstacle.clone()]);
    fs::remove_file(obstacle).unwrap();
    assert!(part(folder.path(), 0, 1).run(&run).unwrap().complete);
}
