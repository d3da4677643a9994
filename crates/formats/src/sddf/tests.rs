use crate::testing::{
    Files, assert_warns, awaited, calls, cut_short, details, figures, look, nodes, open, open_in_chunks, recorded,
    runs_in_chunks, spelled, written,
};
use pollster::block_on;
use rankline_trace::{Cell, Operation, Paradigm, Role, TimeRange, Trace};
use rankline_writers::Script;
use rankline_writers::sddf::Value::{Double, Int, Ints, Long, LongLong, Text};
use rankline_writers::sddf::{self, Field, Form, Machine, Records};

const SCRIPT: Script = Script { seed: 4, ranks: 3, steps: 4 };
const FORMS: [Form; 5] = [
    Form::Ascii,
    Form::BINARY,
    Form::Binary(Machine { big_endian: true, header_bytes: 19, long_bytes: 4, long_code: 5, with_nul: true }),
    Form::Binary(Machine { big_endian: false, header_bytes: 20, long_bytes: 4, long_code: 9, with_nul: false }),
    Form::Binary(Machine { big_endian: true, header_bytes: 0, long_bytes: 4, long_code: 4, with_nul: true }),
];

type Record<'a> = (&'a str, &'a [Field<'a>]);

fn bytes(form: Form, records: &[Record<'_>]) -> Vec<u8> {
    let mut out = Records::new(Vec::new(), form).unwrap();
    for (name, fields) in records {
        out.record(name, fields).unwrap();
    }
    out.out
}

fn one(bytes: impl Into<Vec<u8>>) -> Files {
    vec![("run".into(), bytes.into())]
}

fn made(records: &[Record<'_>]) -> Trace {
    open(&one(bytes(Form::BINARY, records))).unwrap()
}

fn instants(trace: &Trace) -> Vec<String> {
    let all = trace.tracks.iter().flat_map(|track| &track.instants);
    all.map(|instant| format!("{}: {}", trace.details.text(instant.name), spelled(trace, instant.details))).collect()
}

fn first_values(files: &Files) -> Vec<String> {
    let mut records = runs_in_chunks(files, 64).unwrap()[0].records(0).unwrap();
    block_on(records.page(0, None, 1)).unwrap().records.remove(0).values
}

#[test]
fn a_written_run_reads_back_in_every_form_wherever_chunks_end() {
    for (form, (seed, chunk)) in FORMS.into_iter().zip([(1, 1), (2, 7), (3, 1 << 20)].into_iter().cycle()) {
        let script = Script { seed, ..SCRIPT };
        let trace = open_in_chunks(&written(|create| sddf::write(&script, form, create)), chunk).unwrap();
        assert_eq!(figures(&trace), script.figures());
        assert_eq!(trace.about.warnings.len(), 1);
        assert_warns(&trace, "read by guessing");
    }
}

#[test]
fn records_are_whole_across_the_edge_of_the_window_and_a_huge_one_is_skipped() {
    let [long, huge] = [700_000, 3_000_000].map(|length| "x".repeat(length));
    let texts = [&long, &long, &huge, &long, &long, &long];
    let fields = texts.map(|text| [("Seconds", Double(1.0)), ("Text", Text(text))]);
    for form in [Form::Ascii, Form::BINARY] {
        let trace =
            open_in_chunks(&one(bytes(form, &fields.each_ref().map(|fields| ("Mark", &fields[..])))), 300_000).unwrap();
        assert_eq!(trace.tracks[0].instants.len(), 5);
        assert_warns(&trace, "bytes are skipped");
    }
}

#[test]
fn the_width_of_an_unknown_integer_is_inferred_from_its_packet() {
    let record: Record<'_> = ("Sizes", &[("Bytes", Long(-7)), ("Offset", LongLong(1 << 40)), ("Cells", Ints(&[1, 2]))]);
    for form in FORMS {
        assert_eq!(first_values(&one(bytes(form, &[record]))), ["-7", "1099511627776", "[1, 2]"]);
    }
}

#[test]
fn foreign_machines_and_dimemas_binaries_are_refused_by_name() {
    for (offset, value, name) in
        [(5, 1, "Dimemas"), (7, 1, "two's complement"), (9, 3, "Cray"), (11, 1, "EBCDIC"), (14, 3, "sizes")]
    {
        let mut header = bytes(Form::BINARY, &[]);
        header[offset] = value;
        assert!(open(&one(header)).unwrap_err().cause.contains(name), "{name}");
    }
    assert_warns(&open(&one(bytes(Form::BINARY, &[]))).unwrap(), "holds no events");
    assert!(open(&one("/* C */\n#include \"a.h\"\nint main() {}")).unwrap_err().cause.contains("not a trace"));
}

#[test]
fn a_cut_file_keeps_its_whole_records() {
    for form in [Form::Ascii, Form::BINARY] {
        let mut files = written(|create| sddf::write(&SCRIPT, form, create));
        let length = files[0].1.len();
        files[0].1.truncate(length - 10);
        let trace = open(&files).unwrap();
        assert_warns(&trace, "run.sddf: cut short");
        assert_eq!((trace.interval_count(), trace.tracks.iter().map(|track| track.unfinished().len()).sum()), (120, 1));
    }
}

#[test]
fn ascii_goes_on_after_damage_and_takes_every_spelling_of_a_value() {
    let text = r#"SDDFA;;
        #1: // "about" "marks"
        "Mark" { // free text
            double "Seconds"; char "C"; char "D"; char "T"[]; unsigned long long "Big"; char "Names" [] [];
        };;
        "Mark" { 1e0, 'a', b, "bare", 18446744073709551615, [2] [3] { "ab", "c" } };;
        "Mark" { 2.0, oops };;
        "Other" { 1 };;
        "Mark" {3,
           'x', 7, [8] { "a" };; " }, 0, [0] [0] { } };;"#;
    let trace = open(&one(text)).unwrap();
    let wanted = [
        "Mark: C: a; D: b; T: bare; Big: 18446744073709551615; Names: [ab, c]",
        "Mark: C: x; D: 7; T: a\" };; ; Big: 0; Names: []",
    ];
    assert_eq!(instants(&trace), wanted);
    assert_warns(&trace, &format!("a damaged record at byte {}", text.find("\"Mark\" { 2").unwrap()));
    assert_warns(&trace, "a record with no descriptor");
}

#[test]
fn endless_damage_is_given_up() {
    let trace = open(&one(format!("SDDFA\n{}", "/*;;\n".repeat(30_000)))).unwrap();
    assert_warns(&trace, "too much damage");
}

#[test]
fn line_ends_a_byte_order_mark_and_blanks_change_nothing() {
    for (case, line_end) in [("sddf-pvm-farm", " \r\n\r\n"), ("sddf-pvm-farm", "\r"), ("sddf-tau-ring", " \r\n\r\n")] {
        let text = String::from_utf8(recorded(case).remove(0).1).unwrap();
        let clean = open(&one(text.clone())).unwrap();
        let varied = open(&one(format!("\u{feff}\r\n{}", text.replace('\n', line_end)))).unwrap();
        assert_eq!(
            (figures(&varied), instants(&varied), &varied.counters),
            (figures(&clean), instants(&clean), &clean.counters)
        );
        assert_eq!(varied.about.warnings, [""; 0]);
    }
}

#[test]
fn hdf_calls_have_their_objects_and_malloc_its_bytes() {
    for case in ["sddf-hdf5-x86-64-synthetic", "sddf-hdf5-ppc32-synthetic"] {
        let trace = open(&recorded(case)).unwrap();
        assert!(details(&trace, 0, "H5Fcreate")[0].ends_with("; Object: field.h5"));
        assert!(details(&trace, 1, "malloc").iter().all(|list| list.starts_with("Size: ")));
        assert_eq!((instants(&trace).len(), &trace.about.warnings), (trace.tracks.len(), &Vec::new()));
    }
    let mut files = recorded("sddf-hdf5-ppc32-synthetic");
    let length = files[1].1.len();
    files[1].1.truncate(length - 40);
    let unclosed = open(&files).unwrap();
    assert_warns(&unclosed, "hdf.nd1: has no closing time stamp");
    assert_eq!(cut_short(&unclosed), [false, true]);
}

#[test]
fn hdf_summaries_are_summed_with_their_io() {
    let summary = |node, bytes: &'static [i32]| {
        [
            ("Inclusive Duration", Double(0.5)),
            ("Exclusive Duration", Double(0.25)),
            ("HDF ID", Long(3)),
            ("N Calls", Int(2)),
            ("Times Array", Ints(&[0, 0, 0, 0, 0, 0, 0, 1])),
            ("Counts Array", Ints(&[0, 0, 0, 0, 0, 0, 0, 4])),
            ("Bytes Array", Ints(bytes)),
            ("Write Histogram", Ints(&[1, 3, 0, 0])),
            ("Processor Number", Int(node)),
        ]
    };
    let name = "HDF H5Dwrite Procedure Summary Trace";
    let object: Record<'_> = ("HDF Name Identifier Record", &[("HDF ID", Int(3)), ("HDF Name", Text("grid"))]);
    let trace = made(&[(name, &summary(0, &[0, 0, 100])), (name, &summary(1, &[0, 0, 20])), object]);
    let total = trace.stored_totals[0];
    assert_eq!((total.calls, total.inclusive, total.exclusive, trace.tracks.len()), (4, 1_000_000_000, 500_000_000, 2));
    let [io, sizes, objects] = &trace.about.tables[..] else { panic!("three tables") };
    assert_eq!(
        io.rows[0][1..],
        [Cell::Text("write".into()), Cell::Count(8), Cell::Duration(2_000_000_000), Cell::Bytes(120)]
    );
    assert_eq!(sizes.rows[0][2..], [2, 6, 0, 0].map(Cell::Count));
    assert_eq!(objects.rows[1][1..3], [Cell::Text("grid".into()), Cell::Count(1)]);
    let overflowed = made(&[(name, &summary(0, &[0, 0, -5])), (name, &summary(1, &[0, 0, 20]))]);
    assert_eq!(overflowed.about.tables[0].rows[0][4], Cell::Empty);
}

#[test]
fn the_files_of_a_runs_processes_are_one_run_and_two_runs_are_two() {
    let named = |case: &str, names: &[&str]| -> Files {
        recorded(case).into_iter().zip(names).map(|((_, bytes), &name)| (name.into(), bytes)).collect()
    };
    let sizes = |files: Files| -> Vec<usize> {
        runs_in_chunks(&files, 999).unwrap().iter().map(|run| run.files().len()).collect()
    };
    let three = "sddf-hdf5-x86-64-synthetic";
    let two = "sddf-hdf5-ppc32-synthetic";
    assert_eq!(sizes(named(three, &["first", "SECOND (1)", "третий"])), [3]);
    assert_eq!(
        sizes([named(three, &["r1.nd0", "r1.nd1", "r1.nd2"]), named(two, &["r2.nd0", "r2.nd1"])].concat()),
        [3, 2]
    );
    assert_eq!(sizes([named(three, &["run.1"]), named(two, &["run.2"])].concat()), [1, 1]);
    assert_eq!(sizes([named("sddf-pvm-ring", &["t.0"]), named("sddf-pvm-farm", &["t.1"])].concat()), [1, 1]);
    let mut files = recorded(three);
    files.remove(1);
    let trace = open(&files).unwrap();
    assert_warns(&trace, "there is no file for process 1");
    assert_eq!(trace.about.missing_ranks, 1);
}

#[test]
fn pvm_has_tasks_roles_details_and_unescaped_output() {
    let trace = open(&recorded("sddf-pvm-farm")).unwrap();
    assert_eq!(
        (trace.tracks[1].label().as_str(), trace.messages.count(), trace.messages.bytes()),
        ("t40003 app", 18, Some(1800))
    );
    assert!(instants(&trace).contains(&r#"output: Output String: say "done", {ok};; C:\dir\"#.into()));
    assert!(details(&trace, 1, "mcast")[0].ends_with("Task ID List: t40004, t40005, t40006; Condition Code: 0"));
    let mixed = open(&recorded("sddf-pvm-mixed")).unwrap();
    let roles =
        ["psend", "precv", "nrecv", "mytid"].map(|name| mixed.procedure(mixed.find_procedure(name).unwrap()).role);
    let operations = [Operation::Send, Operation::Receive, Operation::Test, Operation::Other];
    assert_eq!(roles, operations.map(|operation| Role::new(Paradigm::Messages, operation)));
}

#[test]
fn pvm_3_3_has_other_names_and_a_hosts_offset_is_added() {
    let one = 0x40001;
    let other = 0x80001;
    let at = |microseconds, task| [("sec", Int(9)), ("usec", Int(microseconds)), ("tid", Int(task))];
    let trace = made(&[
        ("host_sync", &[&at(0, 0x80000)[..], &[("HDS", Int(0)), ("HDU", Int(100))]].concat()),
        ("send0", &[&at(1, one)[..], &[("dst", Int(other)), ("code", Int(7))]].concat()),
        ("send1", &at(2, one)),
        ("recv0", &at(0, other)),
        ("recv1", &[&at(5, other)[..], &[("src", Int(one)), ("code", Int(7)), ("nbytes", Int(12))]].concat()),
    ]);
    assert_eq!((trace.interval_count(), trace.messages.bytes(), trace.span), (2, Some(12), 104_000));
}

#[test]
fn tau_has_counters_of_three_records_messages_and_metadata() {
    let trace = open(&recorded("sddf-tau-ring")).unwrap();
    assert_eq!((trace.interval_count(), trace.messages.count(), trace.messages.bytes()), (567, 100, Some(4_163_840)));
    let depth =
        trace.tracks[0].series.iter().find(|series| trace.counters[series.counter.index()].name == "Queue depth");
    assert_eq!((depth.unwrap().samples().len(), trace.counters.len()), (25, 7));
    assert!(
        trace
            .about
            .properties
            .iter()
            .any(|found| (found.process, &*found.name, &*found.value) == (None, "TAU_TRACE", "on"))
    );
}

#[test]
fn other_records_are_read_by_guesses_that_are_reported() {
    let event = |seconds, id| [("SECONDS", Double(seconds)), ("node", Int(2)), ("Event Identifier", Int(id))];
    let trace = made(&[
        ("HDF Procedure Entry Trace", &event(1.0, 17)),
        ("Read Trace", &[("Seconds", Double(1.5)), ("node", Int(2)), ("Duration", Double(0.25))]),
        ("HDF Procedure Exit Trace", &event(3.0, 18)),
        ("Mark", &event(4.0, 5)),
        ("Mark", &event(f64::NAN, 5)),
        ("Statistics", &[("Calls", Int(3))]),
    ]);
    let procedures = figures(&trace).procedures;
    assert_eq!(
        (procedures["HDF Procedure 17"], procedures["Read"].1),
        ((1, 2_000_000_000, 1_750_000_000), 250_000_000)
    );
    assert_eq!((instants(&trace), trace.tracks[0].key.process), (vec!["Mark: Event Identifier: 5".into()], 2));
    let wanted = ["Read Trace", "interval of “Duration” from the time", "“Seconds”", "“node”"];
    assert_eq!(trace.about.tables[0].rows[3], wanted.map(|text| Cell::Text(text.into())));
    assert_warns(&trace, "makes no sense, skipped: 1");
}

#[test]
fn sandias_intervals_are_stamped_at_their_end() {
    let fields =
        |time, label, last| [("timestamp", Double(time)), ("id", Int(1)), ("pid", Int(0)), ("data", Text(label)), last];
    let trace = made(&[
        ("interval", &fields(0.0, "init", ("duration", Double(0.0)))),
        ("interval", &fields(5.0, "write", ("duration", Double(2.0)))),
        ("count", &fields(6.0, "queue", ("count", Long(4)))),
    ]);
    assert_eq!(trace.tracks[0].calls.get(0).unwrap().range, TimeRange::new(0, 2_000_000_000));
    assert_eq!(
        (trace.counters[0].name.as_str(), trace.tracks[0].series[0].samples()),
        ("queue", &[(3_000_000_000, 4.0)][..])
    );
}

#[test]
fn pages_hold_every_record_once() {
    for case in ["sddf-pvm-mixed", "sddf-hdf5-summary-synthetic"] {
        let mut records = runs_in_chunks(&recorded(case), 500).unwrap()[0].records(0).unwrap();
        let types = block_on(records.types()).unwrap();
        let whole = block_on(records.page(0, None, 9999)).unwrap();
        assert_eq!((types.iter().map(|kind| kind.count).sum::<u64>(), whole.next), (whole.records.len() as u64, None));
        for only in [None, Some(2)] {
            let mut paged = Vec::new();
            let mut next = Some(0);
            while let Some(from) = next {
                let page = block_on(records.page(from, only, 3)).unwrap();
                paged.extend(page.records);
                next = page.next;
            }
            assert!(paged.iter().eq(whole.records.iter().filter(|record| only.is_none_or(|only| only == record.kind))));
        }
    }
    assert!(!open(&recorded("lam-ring")).unwrap().about.has_records);
}

#[test]
fn a_page_is_read_with_the_descriptor_that_held_at_its_place() {
    let [first, second] = [Int(1), Text("two")].map(|value| bytes(Form::BINARY, &[("Row", &[("Cell", value)][..]); 2]));
    let mut records = runs_in_chunks(&one([&first[..], &second[20..]].concat()), 9).unwrap()[0].records(0).unwrap();
    let from = block_on(records.page(0, None, 1)).unwrap().next.unwrap();
    let page = block_on(records.page(from, None, 2)).unwrap();
    assert_eq!(
        page.records.iter().map(|record| (record.kind, record.values[0].as_str())).collect::<Vec<_>>(),
        [(0, "1"), (1, "two")]
    );
}

/// The file of a process that makes one call of half a second.
fn file_of_process(process: i32, start_s: f64) -> (String, Vec<u8>) {
    let at = |seconds| [("Seconds", Double(seconds)), ("Processor Number", Int(process))];
    let records = [("work Entry", &at(start_s)[..]), ("work Exit", &at(start_s + 0.5))];
    (format!("hdf.nd{process}"), bytes(Form::BINARY, &records))
}

#[test]
fn the_last_files_of_an_earlier_and_larger_run_are_left_out_and_named() {
    let today = 1e9;
    let starts = [today, today, today - 300.0, today - 300.0];
    let trace = open(&(0..).zip(starts).map(|(process, start)| file_of_process(process, start)).collect()).unwrap();
    assert_eq!((trace.tracks.len(), trace.span), (2, 500_000_000));
    assert_warns(&trace, "hdf.nd2, hdf.nd3: left out, as from an earlier run");
}

#[test]
fn files_that_lie_apart_in_time_are_kept_and_named_if_clocks_may_be_the_cause() {
    let today = 1e9;
    let undated = [900.0, 900.0, 600.0];
    let a_little_earlier = [today, today, today - 5.0];
    let later = [today, today, today + 300.0];
    for starts in [undated, a_little_earlier, later] {
        let trace = open(&(0..).zip(starts).map(|(process, start)| file_of_process(process, start)).collect()).unwrap();
        assert_eq!(trace.tracks.len(), 3);
        assert_warns(&trace, "hdf.nd2: the times lie");
    }
}

#[test]
fn a_killed_pvm_task_has_its_host_and_awaits_the_source_of_its_receive() {
    let trace = open(&recorded("sddf-pvm-killed")).unwrap();
    let receiver = trace.tracks.iter().position(|track| track.key.process == 0x40004).unwrap();
    assert_eq!(awaited(&trace, receiver), [0x40003]);
    assert!(cut_short(&trace)[receiver]);
    assert_eq!(nodes(&trace)[receiver], Some("localhost"));

    let finished = open(&recorded("sddf-pvm-farm")).unwrap();
    assert!(!cut_short(&finished).contains(&true));
    assert!((0..finished.tracks.len()).all(|track| awaited(&finished, track).is_empty()));
}

#[test]
fn taus_states_are_mpis_by_exact_names_and_empty_metadata_is_no_counter() {
    let event = |microseconds, kind, value| {
        [("Timestamp", Int(microseconds)), ("Processor Number", Int(0)), ("Thread Id", Int(0)), (kind, Int(value))]
    };
    let trace = made(&[
        ("MPI_Heat", &event(0, "EntryExit", 1)),
        ("Comment | ", &event(1, "TriggerValue", 0)),
        // A call of no length is written with its exit first.
        ("MPI_Wait()", &event(2, "EntryExit", -1)),
        ("MPI_Wait()", &event(2, "EntryExit", 1)),
        ("MPI_Heat", &event(9, "EntryExit", -1)),
    ]);
    assert_eq!(calls(&trace, 0), [("MPI_Heat", 0, 9), ("MPI_Wait()", 2, 2)]);
    assert_eq!(look(&trace, "MPI_Heat"), ("", Role::WORK, None));
    assert_eq!(look(&trace, "MPI_Wait()"), ("MPI", Role::mpi(Operation::Wait), None));
    assert_eq!((trace.counters.len(), trace.about.warnings.len()), (0, 0));
}
