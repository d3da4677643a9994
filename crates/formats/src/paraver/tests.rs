use crate::testing::{
    Files, assert_remarks, assert_warns, calls, collectives, cut_short, details, figures, find_in_chunks, gzip,
    instants, labels, look, members, messages, nodes, one, open, open_in_chunks, recorded, recording, tar, within,
    written,
};
use rankline_trace::{Operation, Paradigm, Rgb, Role, SyncEvent, TimeRange, Trace, TrackKind};
use rankline_writers::{Script, paraver};

const HYBRID: &str = "paraver-hybrid-synthetic";
const FUNCTIONS: &str = "EVENT_TYPE\n0 60000019 User function\nVALUES\n0 End\n1 outer\n2 inner\n3 MPI_Test\n";

/// A run of two tasks of two threads that lasts 100 microseconds.
fn files(labels: &str, records: &str) -> Files {
    let header = "#Paraver (01/01/2020 at 10:00):100:1(4):1:2(2:1,2:1),0";
    [one("run.prv", format!("{header}\n{records}")), one("run.pcf", labels)].concat()
}

fn made(labels: &str, records: &str) -> Trace {
    open(&files(labels, records)).unwrap()
}

#[test]
fn a_written_run_reads_back_in_chunks_of_any_size() {
    let script = Script { seed: 3, ranks: 3, steps: 20 };
    let files = written(|create| paraver::write(&script, create));
    for chunk in [1, 61, 1 << 20] {
        let trace = open_in_chunks(&files, chunk).unwrap();
        assert_eq!(figures(&trace), script.figures());
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn extrae_gives_nodes_communicators_roots_and_postings() {
    let trace = recording(HYBRID);
    assert_eq!(nodes(&trace)[3..5], [Some("node0"), Some("node1")]);
    assert_eq!(members(&trace), [&[0, 1, 2, 3][..], &[0, 2], &[1, 3]]);
    assert_eq!(collectives(&trace, 2)[4..], [&[0, 1, 2, 3][..], &[1, 3]]);
    let roots = |track: usize| -> Vec<u32> {
        let track = &trace.tracks[track];
        let ids = track.calls.intervals(TimeRange::ALL).filter_map(|call| track.note(call.index).collective);
        ids.filter_map(|id| trace.collective(id).root).collect()
    };
    assert_eq!([roots(0), roots(6)], [vec![], vec![3]]);
    assert_eq!(details(&trace, 6, "MPI_Bcast"), ["Sent: 64 B; Received: 0 B"]);
    let first = messages(&trace)[0];
    assert_eq!((first.tag, first.bytes, first.posted), (Some(7), Some(4096), Some(11_008_000)));
    assert_eq!(look(&trace, "OpenMP barrier").1, Role::new(Paradigm::OpenMp, Operation::ThreadBarrier));
    assert_eq!(trace.about.warnings, [""; 0]);
    assert!(!cut_short(&trace).contains(&true));
}

#[test]
fn states_are_an_aspect_with_the_messages() {
    let trace = recording(HYBRID);
    let states = trace.aspect(Some("States"));
    assert_eq!(calls(states, 0)[..2], [("Running", 0, 1), ("Others", 1, 1000)]);
    assert_eq!(look(states, "Group Communication").2, Some(Rgb(255, 144, 26)));
    assert_eq!(messages(states), messages(&trace));
}

#[test]
fn states_stand_in_for_calls_only_where_there_are_none() {
    let states = "1:1:1:1:1:0:10:2\n1:1:1:1:1:10:40:1\n1:1:1:1:1:40:90:14\n1:1:1:1:1:90:100:0\n";
    let alone = made("STATES\n1 Running\n", states);
    assert_eq!(calls(&alone, 0), [("Running", 10, 40), ("State 14", 40, 90)]);
    assert!(alone.aspects.is_empty() && alone.span == 100_000);

    let with_call = made(FUNCTIONS, &format!("{states}2:1:1:1:1:10:60000019:1\n2:1:1:1:1:20:60000019:0\n"));
    assert_eq!(calls(&with_call, 0), [("outer", 10, 20)]);
    assert_eq!(with_call.tracks[0].gaps[0].range, TimeRange::new(40_000, 90_000));
}

#[test]
fn functions_nest_and_mpi_calls_replace_one_another() {
    let records = "2:1:1:1:1:0:60000019:1\n2:1:1:1:1:10:60000019:3:50000001:1\n2:1:1:1:1:20:50000001:999\n\
        2:1:1:1:1:30:50000001:0\n2:1:1:1:1:40:60000019:0\n2:1:1:1:1:100:60000019:0:60000019:0\n";
    let trace = made(FUNCTIONS, records);
    let expected = [("outer", 0, 100), ("MPI_Send", 10, 20), ("MPI_Test", 10, 40), ("Type 50000001 999", 20, 30)];
    assert_eq!(calls(&trace, 0), expected);
    assert_eq!(look(&trace, "MPI_Test").1, Role::WORK);
    assert_eq!(look(&trace, "Type 50000001 999").1, Role::mpi(Operation::Other));
    assert_remarks(&trace, "where none is open: 1");
}

#[test]
fn a_programs_own_types_are_calls_if_they_have_ends_and_else_instants() {
    let labels =
        "EVENT_TYPE\n0 1000 Phase\n0 1001 NVTX ranges\nVALUES\n0 End\n1 a\n2 b\nEVENT_TYPE\n0 2000 Iteration\n";
    let records = "2:1:1:1:1:0:1000:1:2000:7\n2:1:1:1:1:10:1000:2\n2:1:1:1:1:20:1000:0\n\
        2:1:1:1:2:0:1001:1\n2:1:1:1:2:10:1001:2\n2:1:1:1:2:20:1001:0\n2:1:1:1:2:100:1001:0\n";
    let trace = made(labels, records);
    assert_eq!(calls(&trace, 0), [("a", 0, 10), ("b", 10, 20)]);
    assert_eq!(calls(&trace, 1), [("a", 0, 100), ("b", 10, 20)]);
    assert_eq!(instants(&trace, 0), [("Iteration", "Value: 7".into())]);
}

#[test]
fn the_runtime_of_compss_is_not_the_programs_work() {
    let labels = "EVENT_TYPE\n0 8000001 Runtime\nVALUES\n0 End\n3 Stop\n11 Task Running\n";
    let trace = made(labels, "2:1:1:1:1:0:8000001:11\n2:1:1:1:1:10:8000001:3\n2:1:1:1:1:100:8000001:0\n");
    assert_eq!(look(&trace, "Stop").1.operation, Operation::Other);
    assert_eq!(look(&trace, "Task Running").1, Role::WORK);
}

#[test]
fn events_out_of_order_are_taken_by_time() {
    let records = "2:1:1:1:1:10:60000019:2:42000050:5\n2:1:1:1:1:20:60000019:0\n\
        2:1:1:1:1:0:60000019:1:42000050:1\n2:1:1:1:1:100:60000019:0:42000050:7\n";
    let trace = made(FUNCTIONS, records);
    assert_eq!(figures(&trace).procedures["outer"], (1, 100_000, 90_000));
    assert_eq!(trace.tracks[0].series[0].samples(), [(0, 1.0), (10_000, 6.0), (100_000, 13.0)]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_threads_part_in_a_region_lasts_until_its_last_end() {
    let records = "2:1:1:1:1:0:60000001:3\n2:1:1:1:1:10:60000018:1\n2:1:1:1:1:20:60000018:0\n\
        2:1:1:1:1:90:60000018:0\n2:1:1:1:1:100:60000001:0\n";
    let trace = made(FUNCTIONS, records);
    let found: Vec<_> = trace.tracks[0].synchronisation.iter().map(|it| (it.time / 1000, it.event)).collect();
    let begin = SyncEvent::TeamBegin { team: None };
    assert_eq!(found, [(0, SyncEvent::Fork), (10, begin), (90, SyncEvent::TeamEnd), (100, SyncEvent::Join)]);
}

#[test]
fn locks_and_joins_are_recorded_though_they_are_no_calls() {
    let steps = [(0, "16:1"), (10, "07:3"), (40, "07:6"), (50, "07:5"), (51, "07:0"), (90, "16:0"), (95, "16:2")];
    let records = steps.map(|(time, event)| format!("2:1:1:1:1:{time}:600000{event}\n")).concat();
    let trace = made(FUNCTIONS, &(records + "2:1:1:1:1:100:60000016:0\n"));
    let found: Vec<_> = trace.tracks[0].synchronisation.iter().map(|it| (it.time, it.event)).collect();
    let wanted = [(0, Operation::ThreadBarrier, 90), (10, Operation::AcquireLock, 30), (50, Operation::ReleaseLock, 1)];
    let record = |(time, operation, length): (i64, Operation, i64)| {
        (1000 * time, SyncEvent::Uncalled { operation, length: 1000 * length })
    };
    assert_eq!(found, wanted.map(record));
}

#[test]
fn the_header_gives_the_unit_and_numbers_further_applications() {
    for (duration, span) in [("5_ns", 5), ("5", 5000), ("0005_us", 5000), ("5_ms", 5_000_000)] {
        let text = format!("#paraver (x):{duration}:0:2:2:(1:0,1:0),1(1:0)\n1:0:1:2:1:0:5:1\n1:0:2:1:1:0:5:1\n");
        let trace = open(&one("run.prv", text)).unwrap();
        assert_eq!(trace.span, span);
        assert_eq!(labels(&trace), ["rank 1", "application 2, task 1"]);
        assert_eq!(trace.tracks[1].key.process, 2);
        assert_warns(&trace, "add run.pcf");
    }
    assert!(open(&one("run.prv", "#Paraver (x):soon:1\n")).unwrap_err().cause.contains("unit of time"));
}

#[test]
fn rows_name_threads_and_streams() {
    let rows = one("run.row", "LEVEL THREAD SIZE 4\nTHREAD 1.1.1\nCUDA-D1.S1\nmain\nhelper\n");
    let records = "1:1:1:1:1:0:100:1\n1:1:1:1:2:0:100:1\n1:1:1:2:1:0:100:1\n1:1:1:2:2:0:100:1\n";
    let trace = open(&[files(FUNCTIONS, records), rows].concat()).unwrap();
    assert_eq!(labels(&trace), ["rank 0, thread 0", "rank 0, CUDA-D1.S1", "rank 1, main", "rank 1, helper"]);
    assert_eq!(trace.tracks[1].kind, TrackKind::Stream);
}

#[test]
fn of_ovnis_views_and_types_only_those_that_nest_are_read() {
    let labels = "EVENT_TYPE\n0 25 MPI\n0 7 Subsystem\nVALUES\n0 End\n1 MPI_Barrier\n";
    let view =
        |end| format!("#Paraver (19/01/38 at 03:14):9_ns:0:1:1(1:1)\n2:0:1:1:1:0:25:1:7:1\n2:0:1:1:1:{end}:25:0\n");
    let files = [one("thread.prv", view(9)), one("thread.pcf", labels), one("cpu.prv", view(8))].concat();
    let trace = open(&files).unwrap();
    assert_eq!(figures(&trace).procedures, [("MPI_Barrier".into(), (1, 9, 9))].into());
    assert_warns(&trace, "cpu.prv: left out");
}

#[test]
fn damaged_lines_are_skipped_and_counted() {
    let records = "2:1:1:1:1:0:60000019:1\n2:1:1:1:1:5:60000019\n2:1:1:0:1:5:60000019:2\n1:1:1:1:1:9:8:1\n\
        2:1:1:1:1:-5:60000019:2\n2:1:1:1:1:5x:1:1\nc:1:1:2:1\n2:1:1:1:1:100:60000019:0\n";
    let trace = made(FUNCTIONS, records);
    assert_eq!(calls(&trace, 0), [("outer", 0, 100)]);
    let expected = [
        "run.prv: lines that cannot be read, skipped: 5, the first in line 3",
        "run.prv: states that end before they begin, skipped: 1, the first in line 5",
    ];
    assert_eq!(trace.about.warnings, expected);
}

#[test]
fn a_cut_file_says_so_wherever_the_cut_is() {
    let whole = recorded(HYBRID);
    let records = whole.iter().position(|(path, _)| path.ends_with(".prv")).unwrap();
    for length in (500..whole[records].1.len() - 2).rev().step_by(397) {
        let mut files = whole.clone();
        files[records].1.truncate(length);
        let trace = open(&files).unwrap();
        assert_warns(&trace, "jacobi.prv: threads whose records stop before their end");
        assert!(cut_short(&trace).contains(&true));
    }
}

/// Gives a file another path and other contents.
type Change = fn(&str, &str) -> (String, Vec<u8>);

#[test]
fn files_as_users_save_them_give_the_same_trace() {
    let clean = recorded(HYBRID);
    let changed = |change: Change| -> Files {
        clean.iter().map(|(path, bytes)| change(path, str::from_utf8(bytes).unwrap())).collect()
    };
    let variants = [
        changed(|path, text| (path.into(), format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n")).into())),
        changed(|path, text| (path.to_uppercase(), text.trim_end().into())),
        changed(|path, text| (path.replace('.', " (1)."), text.replace('\n', "\r").into())),
        changed(|path, text| (format!("{path}.gz"), gzip(text.as_bytes()))),
        changed(|path, text| (format!("{}/{path}", &path[7..]), text.into())),
        one("run.tgz", gzip(&tar(&within("results", &clean)))),
    ];
    let expected = open(&clean).unwrap();
    for files in variants {
        let trace = open(&files).unwrap();
        assert_eq!(figures(&trace), figures(&expected), "{}", files[0].0);
        assert_eq!(nodes(&trace), nodes(&expected));
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn labels_of_another_name_are_used_only_if_nothing_else_fits() {
    let mut renamed = files(FUNCTIONS, "2:1:1:1:1:0:60000019:1\n2:1:1:1:1:100:60000019:0\n");
    renamed[1].0 = "other.pcf".into();
    let trace = open(&renamed).unwrap();
    assert_eq!(calls(&trace, 0), [("outer", 0, 100)]);
    assert_warns(&trace, "other.pcf: taken to belong to run.prv");

    renamed.extend(one("second.prv", "#Paraver (x):1:1:1:1(1:1)\n"));
    let found = find_in_chunks(&renamed, 1 << 20).unwrap();
    assert!(found.runs.len() == 2 && found.runs.iter().all(|run| run.files().len() == 1));
    assert!(found.unreadable[0].error.cause.ends_with("add other.prv"));
}
