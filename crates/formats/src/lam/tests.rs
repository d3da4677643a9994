use crate::testing::{Files, assert_warns, details, figures, messages, open, open_in_chunks, recorded, written};
use rankline_trace::{Message, Rgb, Side, TimeRange, Trace};
use rankline_writers::Script;
use rankline_writers::lam::{self, RUN_LIST, Records, SWITCH_LIST};

const PHASES: Option<&str> = Some("Running, system, blocked");
const INT: i32 = 11;

fn recording(case: &str) -> Trace {
    open(&recorded(&format!("lam-{case}"))).unwrap()
}

/// Three ranks, traced from 0 to 1000 µs.
fn made(add: impl FnOnce(&mut Records<Vec<u8>>) -> std::io::Result<()>) -> Trace {
    let mut records = Records::new(Vec::new(), 3).unwrap();
    for (rank, list) in (0..3).flat_map(|rank| [(rank, SWITCH_LIST), (rank, RUN_LIST)]) {
        records.timed(rank, list, 0, 5, &[0, 0]).unwrap();
        records.timed(rank, list, 1000, 6, &[0, 0]).unwrap();
    }
    (0..3).for_each(|rank| records.communicator(rank, 0, &[0, 1, 2]).unwrap());
    add(&mut records).unwrap();
    open(&vec![("made".into(), records.0)]).unwrap()
}

fn reasons(trace: &Trace, rank: usize) -> Vec<&str> {
    trace.tracks[rank].gaps.iter().map(|gap| gap.reason.as_str()).collect()
}

#[test]
fn a_written_run_reads_back_wherever_chunks_end() {
    for (seed, chunk) in [(1, 1), (2, 7), (3, 1 << 20)] {
        let script = Script { seed, ranks: 1 + seed as u32, steps: 6 };
        let trace = open_in_chunks(&written(|create| lam::write(&script, create)), chunk).unwrap();
        let (found, wanted) = (figures(&trace), script.figures());
        assert_eq!((found.messages, found.message_bytes), (wanted.messages, wanted.message_bytes));
        for name in ["MPI_Send", "MPI_Recv"] {
            assert_eq!(found.procedures[name], wanted.procedures[name]);
        }
        assert_eq!(trace.interval_count(), u64::from(script.ranks * script.steps * Script::INTERVALS_A_STEP));
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn system_and_blocked_time_add_up_to_the_calls_and_running_to_the_rest() {
    for case in ["nonblocking", "sendrecv", "send-modes", "collectives", "segments", "deadlock"] {
        let trace = recording(case);
        let (calls, phases) = (figures(&trace), figures(trace.aspect(PHASES)));
        let in_calls: i64 = calls.procedures.values().map(|&(_, inclusive, _)| inclusive).sum();
        assert_eq!(phases.procedures["System"].1 + phases.procedures["Blocked"].1, in_calls, "{case}");
        let unknown = |track: &rankline_trace::Track| -> i64 {
            track.gaps.iter().map(|gap| track.extent.clip(gap.range).length()).sum()
        };
        let known: i64 = trace.tracks.iter().map(|track| track.extent.length() - unknown(track)).sum();
        assert_eq!(phases.procedures["Running"].1, known - in_calls, "{case}");
        assert_eq!(phases.messages, calls.messages);
    }
}

#[test]
fn a_wait_names_the_receive_that_it_completes() {
    let wanted = "System time: 3000 ns; Blocked time: 8912000 ns; Completes: MPI_Irecv; From: rank 3; Tag: 1; \
                  Communicator: MPI_COMM_WORLD; Buffer count: 8; Datatype: MPI_INT; Buffer size: 32 B";
    assert_eq!(details(&recording("nonblocking"), 0, "MPI_Wait")[0], wanted);
}

#[test]
fn a_startall_is_one_call_with_its_requests() {
    let starts = details(&recording("send-modes"), 0, "MPI_Startall");
    assert_eq!(starts.iter().map(|list| list.matches("Starts: ").count()).collect::<Vec<_>>(), [2, 2, 1, 1]);
}

#[test]
fn a_datatype_is_spelled_out_and_an_assumed_size_is_marked() {
    let sends = details(&recording("datatypes"), 0, "MPI_Send").join("|");
    let tree = "Datatype: contiguous: 4 ×\n  struct: 2 blocks\n    at 0 B: 1 ×\n      MPI_DOUBLE\n    at 8 B: 1 ×\n      MPI_INT;";
    assert!(sends.contains(tree), "{sends}");
    assert!(sends.contains("vector, stride 10: 4 blocks of 2 ×\n  MPI_DOUBLE"));
    for send in sends.split('|') {
        assert!(!send.contains("Datatype: MPI_LONG;") || send.contains("Size assumes: 64-bit Linux"));
        assert!(!send.contains("Datatype: MPI_INT;") || !send.contains("assumes"));
    }
    assert_eq!(recording("unknown-type").messages.bytes(), None);
}

#[test]
fn a_datatype_that_is_too_deep_or_too_large_has_no_size() {
    for tree in [[0, 1].repeat(50_000), [0, i32::MAX].repeat(4), vec![3, i32::MAX]] {
        let trace = made(|records| {
            records.datatype(0, 55, &[tree, vec![INT, 1]].concat())?;
            records.timed(0, RUN_LIST, 1, 2, &[95, 0, 1, 0, 1, 0, 0, 55, 1, 0, 0, 1])?;
            records.timed(1, RUN_LIST, 1, 3, &[85, 0, 1, 5, 0, 0, 0, INT, 1, 0, 0, 1])
        });
        assert_eq!((trace.messages.count(), trace.messages.bytes()), (1, None));
        assert_warns(&trace, "their size is unknown: 1");
    }
}

#[test]
fn members_share_a_communicator_and_a_reused_cid_is_another() {
    let trace = recording("communicators");
    let named = |name: &str| -> Vec<&[u32]> {
        trace.communicators.iter().filter(|found| found.name == name).map(|found| found.members.as_slice()).collect()
    };
    assert_eq!(named("MPI_COMM_WORLD"), [[0, 1, 2, 3, 4, 5]]);
    assert_eq!(named("even"), [[4, 2, 0]]);
    assert_eq!(named("bridge"), [[4, 2, 0, 5, 3, 1]]);
    assert_eq!(named("communicator 6"), [[5, 3, 1, 4, 2, 0]]);
    let sends = details(&trace, 0, "MPI_Send");
    assert!(sends[0].contains("To: rank 4 (0 in the communicator); Tag: 1; Communicator: even; Its ranks: 4, 2, 0"));
    assert!(sends[1].contains("To: rank 5 (0 in the communicator)"));
    assert!(sends[3].contains("To: rank 1; Tag: 4; Communicator: copy of world; Its ranks: 0–5"), "{}", sends[3]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_collective_knows_its_communicator_and_its_root_as_a_world_rank() {
    let trace = made(|records| {
        [0, 2].into_iter().try_for_each(|rank| {
            records.communicator(rank, 2, &[2, 0])?;
            records.timed(rank, RUN_LIST, 5, 4, &[15, 0, 1, 0, 0, 0, 2, INT, 1, 0, 0, 0])
        })
    });
    let [one, other] = [0, 2].map(|rank| trace.collective(trace.tracks[rank].note(0).collective.unwrap()));
    assert_eq!((one, one.root), (other, Some(2)));
    assert_eq!(trace.communicators[one.communicator.index()].members, [2, 0]);
}

#[test]
fn a_message_is_found_though_the_free_of_its_cid_was_not_traced() {
    let trace = made(|records| {
        for members in [[0, 1, 2], [2, 1, 0]] {
            (0..3).try_for_each(|rank| records.communicator(rank, 2, &members))?;
        }
        records.timed(2, RUN_LIST, 1, 2, &[95, 0, 1, 0, 2, 9, 2, INT, 1, 0, 0, 4])?;
        records.timed(0, RUN_LIST, 1, 3, &[85, 0, 1, 5, 0, 9, 2, INT, 1, 0, 9, 4])
    });
    assert_eq!(messages(&trace).iter().map(|message| (message.from.0, message.to.0)).collect::<Vec<_>>(), [(2, 0)]);
    assert_warns(&trace, "a free is missing");
}

#[test]
fn receives_that_complete_in_reverse_keep_their_sizes_and_posting_times() {
    let messages = messages(&recording("nonblocking"));
    let alike: Vec<&Message> = messages.iter().filter(|message| (message.to.0, message.tag) == (0, Some(4))).collect();
    assert_eq!(alike.iter().map(|message| message.bytes.unwrap()).collect::<Vec<_>>(), [100, 200, 300]);
    assert!(alike.is_sorted_by(|one, next| one.posted.unwrap() < next.posted.unwrap() && one.received > next.received));
    let first = messages[0];
    assert_eq!(first.send_completed.unwrap() - first.sent, 9_040_000);
}

#[test]
fn time_that_was_not_recorded_is_unknown() {
    assert_eq!(reasons(&recording("ring"), 0), [""; 0]);
    let segments = recording("segments");
    assert_eq!(reasons(&segments, 0)[..2], ["tracing was off"; 2]);
    assert_eq!([Side::Send, Side::Receive].map(|side| segments.messages.unmatched(side)), [1, 1]);
    let overflow = recording("overflow");
    assert_eq!(reasons(&overflow, 1), ["lost when LAM's trace buffer overflowed"]);
    assert_warns(&overflow, "overflowed, and the earliest calls are lost, on rank 0, 1");
    let deadlock = recording("deadlock");
    let hung =
        deadlock.tracks.iter().filter(|track| track.gaps.last().is_some_and(|gap| gap.range.end == deadlock.span));
    assert_eq!(hung.count(), 3);
    assert_eq!(deadlock.tracks[2].unfinished().len(), 1);
    assert_warns(&deadlock, "The end is unknown on rank 0, 1, 2, 3");
    assert_eq!(recording("deadlock-unflushed").aspect(PHASES).interval_count(), 0);
}

#[test]
fn a_call_too_long_to_time_is_unfinished_and_not_followed_by_running() {
    let trace = made(|records| {
        records.timed(0, RUN_LIST, 100, 4, &[14, 0, 10, -5, -1, 0, 0, 0, 0, 0, 0, 0])?;
        records.timed(0, RUN_LIST, 900, 4, &[14, 0, 10, 0, -1, 0, 0, 0, 0, 0, 0, 0])
    });
    assert_eq!(trace.tracks[0].unfinished().len(), 1);
    assert_eq!(trace.aspect(PHASES).tracks[0].gaps[0].range, TimeRange::new(110_000, 900_000));
    assert_eq!(figures(trace.aspect(PHASES)).procedures["Running"].1, 2_190_000);
}

#[test]
fn buoys_are_instants_and_colours_an_aspect() {
    let trace = recording("buoys-colours");
    let labels: Vec<&str> =
        trace.tracks.iter().flat_map(|track| &track.instants).map(|buoy| trace.details.text(buoy.name)).collect();
    assert_eq!((labels.len(), labels.iter().map(|label| label.len()).max()), (7, Some(32)));
    assert_eq!((trace.aspects.len(), recording("ring").aspects.len()), (2, 1));

    let trace = made(|records| {
        records.timed(0, RUN_LIST, 10, 8, &[255, 0, 0, 0])?;
        records.timed(0, RUN_LIST, 20, 8, &[0, 0, 255, 0])?;
        [50, 100].into_iter().try_for_each(|time| records.timed(0, RUN_LIST, time, 9, &[]))
    });
    let colours = trace.aspect(Some("Program's colours"));
    assert_eq!(figures(colours).procedures["colour #ff0000"].1, 60_000);
    assert_eq!(colours.procedure(colours.find_procedure("colour #0000ff").unwrap()).file_colour, Some(Rgb(0, 0, 255)));
}

#[test]
fn skew_is_applied_and_shown() {
    let trace = recording("clock-skew");
    assert_eq!((trace.messages.count(), trace.messages.backward()), (16, 0));
    assert!(trace.about.properties.iter().any(|found| found.name.starts_with("Clock skew") && found.value == "-2.5 s"));
}

#[test]
fn a_cut_or_damaged_file_keeps_its_whole_records() {
    let (name, bytes) = recorded("lam-ring").remove(0);
    let with = |bytes: &[u8]| -> Files { vec![(name.clone(), bytes.to_vec())] };
    let cut = open(&with(&bytes[..bytes.len() - 50])).unwrap();
    assert_eq!(cut.interval_count(), 43);
    assert_warns(&cut, &format!("ring.lamtr: cut short in the record at byte {}", bytes.len() - 120));
    let damaged = open(&with(&[&bytes[..], &[0x55; 40]].concat())).unwrap();
    assert_eq!(damaged.interval_count(), 44);
    assert_warns(&damaged, &format!("unknown record at byte {}", bytes.len()));
    assert!(open(&with(&bytes[..30])).unwrap_err().cause.contains("cut short inside its list of processes"));
    assert!(open(&with(&bytes[8 + 4 * 16..])).unwrap_err().cause.contains("lamtrace -mpi"));
}

#[test]
fn a_long_list_of_members_is_cut() {
    let trace = made(|records| {
        records.communicator(0, 5, &[0; 100])?;
        records.timed(0, RUN_LIST, 10, 4, &[14, 0, 1, 0, -1, -1, 5, 0, 0, 0, 0, 0])
    });
    assert!(details(&trace, 0, "MPI_Barrier")[0].ends_with(&format!(": 0{} and more, 100 in all", ", 0".repeat(63))));
}
