use super::time::nanos;
use crate::testing::{
    assert_remarks, assert_warns, bytes_of, calls, cut_short, details, figures, gzip, instants, labels, look, messages,
    nodes, open_bytes, open_in_chunks, recording, written,
};
use rankline_trace::{Operation, Paradigm, Rgb, Role, Trace};
use rankline_writers::{Script, paje};

/// The id, the kind and the fields of each record.
const RECORDS: [&str; 14] = [
    "type DefineContainerType Alias Name",
    "value DefineEntityValue Alias EntityType Name Color",
    "create CreateContainer Time Alias Type Container Name",
    "destroy DestroyContainer Time Name",
    "set SetState Time Container Type Value",
    "task SetState Time Container Type Value Size Tag",
    "push PushState Time Container Type Value",
    "pop PopState Time Container Type",
    "reset ResetState Time Container Type",
    "assign SetVariable Time Container Type Value",
    "add AddVariable Time Container Type Value",
    "event NewEvent Time Container Type Value",
    "start StartLink Time Container Type Value SourceContainer Key",
    "end EndLink Time Container Type Value DestContainer Key",
];

/// Records are parted by `;`.
fn made(records: &str) -> Trace {
    let mut text = String::new();
    for record in RECORDS {
        let words: Vec<&str> = record.split(' ').collect();
        text += &format!("%EventDef Paje{} {}\n", words[1], words[0]);
        text.extend(words[2..].iter().map(|field| format!("%\t{field}\tstring\n")));
        text += "%EndEventDef\n";
    }
    open_bytes(text + &records.replace(';', "\n") + "\n").unwrap()
}

/// One container `a` of an unknown writer, with the type `S`.
fn with_container(records: &str) -> Trace {
    made(&format!("type C C; type S State; create 0 a C 0 first; {records}"))
}

#[test]
fn a_written_run_reads_back_in_chunks_of_any_size() {
    let script = Script { seed: 3, ranks: 3, steps: 20 };
    let files = written(|create| paje::write(&script, create));
    for chunk in [1, 61, 1 << 20] {
        let trace = open_in_chunks(&files, chunk).unwrap();
        assert_eq!(figures(&trace), script.figures());
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn times_are_exact_decimals_in_the_writers_unit() {
    assert_eq!(nanos(b"1700000000.123456789", 9), Some(1_700_000_000_123_456_789));
    assert_eq!(nanos(b"1.0000015", 6), Some(1_000_002));
    assert_eq!(nanos(b"1.5766000000000e-02", 6), Some(15_766));
    assert_eq!(nanos(b"-2", 6), Some(-2_000_000));
    for word in ["", ".", "1,5", "1.2.3", "nan", "1e99", "99999999999.5"] {
        assert_eq!(nanos(word.as_bytes(), 9), None, "{word}");
    }
    assert_warns(&with_container("set 1 a S x"), "seconds are assumed");
}

#[test]
fn simgrid_gives_ranks_nodes_roles_tags_and_sizes() {
    let grouped = recording("paje-smpi-grouped-internals");
    assert_eq!(labels(&grouped), ["rank 0", "rank 1", "rank 2", "rank 3"]);
    assert_eq!(nodes(&grouped)[1], Some("node1"));

    let halo = recording("paje-smpi-slow-rank");
    assert_eq!(look(&halo, "PMPI_Isend"), ("MPI", Role::mpi(Operation::StartSend), Some(Rgb(133, 133, 255))));
    assert_eq!(look(&halo, "computing").1, Role::WORK);
    let to_last_rank = messages(&halo).into_iter().find(|message| message.to.index() == 7).unwrap();
    assert_eq!((to_last_rank.tag, to_last_rank.bytes), (Some(1), Some(2048)));
    assert_eq!(
        [details(&halo, 0, "PMPI_Init"), details(&halo, 0, "PMPI_Isend")].map(|all| all[0].clone()),
        ["", "Size: 256"]
    );
    assert_eq!(halo.about.warnings, [""; 0]);
    assert_eq!(cut_short(&halo), [false; 8]);

    assert_eq!(labels(&recording("paje-smpi-platform"))[2..5], ["rank 2", "node0", "l0"]);
    assert_warns(&recording("paje-smpi-ring"), "links that have no partner, left out: 8");
}

#[test]
fn ranks_that_simgrid_ends_in_a_deadlock_are_cut_short() {
    let trace = recording("paje-smpi-deadlock");
    assert_eq!(cut_short(&trace), [true; 4]);
    assert!(trace.tracks.iter().all(|track| track.unfinished().len() == 1));
}

#[test]
fn set_closes_all_and_only_pushed_states_are_unfinished() {
    let trace = with_container(
        "set 1e-6 a S x; push 2e-6 a S y; set 3e-6 first State z; reset 4e-6 a S; pop 4e-6 a S; \
        set 5e-6 a S x; push 6e-6 a S y; create 9e-6 b C 0 second",
    );
    assert_eq!(calls(&trace, 0), [("x", 1, 3), ("y", 2, 3), ("z", 3, 4), ("x", 5, 9), ("y", 6, 9)]);
    assert_eq!(trace.tracks[0].unfinished().len(), 1);
    assert_remarks(&trace, "where none is open: 1");
}

#[test]
fn destroying_a_container_ends_the_states_within_it() {
    let trace = with_container("create 0 b C a inner; push 1e-6 b S x; destroy 2e-6 a; create 9e-6 c C 0 late");
    assert_eq!(calls(&trace, 0), [("x", 1, 2)]);
    assert!(trace.tracks[0].unfinished().is_empty());
}

#[test]
fn variables_add_up_in_time_order() {
    let trace = with_container("add 3 a S 2; assign 2 a S 10; add 1 a S 1");
    let values: Vec<f64> = trace.tracks[0].series[0].samples().iter().map(|&(_, value)| value).collect();
    assert_eq!(values, [1.0, 10.0, 12.0]);
    assert!(trace.tracks[0].is_meter());
}

#[test]
fn links_pair_in_order_whichever_half_comes_first() {
    let trace = with_container(
        "create 0 b C 0 b; create 0 c C 0 c; end 2 0 S 8 b k; start 1 0 S 8 a k; start 3 0 S 16 a k; \
        start 4 0 S 32 a k; end 5 0 S 0 b k; end 6 0 S 0 b k; start 1 0 S 1 a j; end 1 0 S 1 c j; set 7 a S x; set 7 b S x",
    );
    let seconds = |time: i64| time / 1_000_000_000;
    let found: Vec<_> = messages(&trace).iter().map(|it| (seconds(it.sent), seconds(it.received), it.bytes)).collect();
    assert_eq!(found, [(1, 2, Some(8)), (3, 5, Some(16)), (4, 6, Some(32))]);
}

#[test]
fn starpu_has_a_process_for_each_rank_and_sets_tasks_twice() {
    let trace = made(
        "type MPIP MPI; type P Program; type T Thread; type W Worker; type S Thread; type WS Worker; type E Push; \
        value Sl S Sleeping \".9 .1 .0\"; create 0 root MPIP 0 root; create 0 1_p P root program; \
        create 0 1_t T 1_p T0; create 0 1_w W 1_t CPU0; event 0.5 1_p E 7; set 1 1_w WS gemm; \
        task 1 1_w WS gemm 4096 00e1; set 2 1_t S Sl; set 3 1_w WS gemm; destroy 4 root",
    );
    assert_eq!(labels(&trace), ["rank 1, CPU0 runtime", "rank 1, CPU0"]);
    assert_eq!(calls(&trace, 1), [("gemm", 1000, 3000), ("gemm", 3000, 4000)]);
    assert_eq!(details(&trace, 1, "gemm"), ["Size: 4096; Tag: 00e1", ""]);
    assert_eq!(instants(&trace, 0), [("Push", "Value: 7".into())]);
    assert!(look(&trace, "Sleeping").1.communicates() && !look(&trace, "gemm").1.communicates());
}

#[test]
fn eztrace_names_mpi_calls_by_their_alias() {
    let trace = made(
        "type CT_Program Program; type S State; value STV_MPI_Send S Sending \"1 0 0\"; value STV_Working S Working x; \
        create 0 p 0 0 \"P#3\"; create 0 t 0 p P#3_T#77 # a thread; set 0 t S STV_Working; \
        push 1.0e-03 t S STV_MPI_Send; start 1e-3 0 S \"src=3, dest=3, len=800, tag=5\" t \"a key\"; pop 0.002 t S; \
        end 0.002 0 S x t \"a key\"",
    );
    assert_eq!(labels(&trace), ["rank 3"]);
    assert_eq!(calls(&trace, 0), [("Working", 0, 2), ("MPI_Send", 1, 2)]);
    assert_eq!(look(&trace, "Working").1.paradigm, Paradigm::Tracer);
    assert_eq!((messages(&trace)[0].bytes, messages(&trace)[0].tag), (Some(800), Some(5)));
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn damaged_lines_are_skipped_and_counted() {
    let trace = with_container("push 0 a S x; push 1 nobody S y; push soon a S y; push 1 a S \"y; 99 1; pop 2e-6 a S");
    assert_eq!(calls(&trace, 0), [("x", 0, 2)]);
    assert_warns(
        &trace,
        "made: lines that cannot be read or that name something undefined, skipped: 4, the first in line 90",
    );
}

#[test]
fn a_cut_file_says_so_wherever_the_cut_is() {
    let whole = bytes_of("paje-smpi-interleaved");
    for length in (4000..whole.len() - 2).rev().step_by(211) {
        assert_warns(&open_bytes(&whole[..length]).unwrap(), "ranks whose records stop before their end");
    }
}

#[test]
fn files_as_users_save_them_give_the_same_trace() {
    let clean = String::from_utf8(bytes_of("paje-smpi-wait")).unwrap();
    let variants = [
        format!("\u{feff}\r\n{}", clean.replace('\n', "\t\r\n\r\n")).into_bytes(),
        clean.trim_end().replace('\n', "\r").into_bytes(),
        clean.replacen('\n', &format!("\n#{}\n", "x".repeat(100_000)), 1).into_bytes(),
        gzip(clean.as_bytes()),
    ];
    let expected = figures(&open_bytes(clean).unwrap());
    for bytes in variants {
        let trace = open_bytes(bytes).unwrap();
        assert_eq!(figures(&trace), expected);
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}
