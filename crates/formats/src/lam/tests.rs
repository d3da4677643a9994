use crate::testing::{
    Files, assert_warns, awaited, collectives, cut_short, details, figures, messages, nodes, open, open_bytes,
    open_in_chunks, recorded, written,
};
use rankline_trace::{Message, Rgb, Side, TimeRange, Trace};
use rankline_writers::Script;
use rankline_writers::lam::{
    self, ANY, Call, MPI_BARRIER, MPI_BCAST, MPI_INT, MPI_IRECV, MPI_ISEND, MPI_RECV, MPI_SEND, MPI_SENDRECV,
    MPI_WAITALL, MPI_WAITANY, MPI_WAITSOME, Records, Transfer,
};
use std::io;

const PHASES: Option<&str> = Some("Running, system, blocked");
const RANKS: [u32; 3] = [0, 1, 2];

fn recording(case: &str) -> Trace {
    open(&recorded(&format!("lam-{case}"))).unwrap()
}

/// Three ranks, traced from 0 to 1000 µs.
fn made(add: impl FnOnce(&mut Records<Vec<u8>>) -> io::Result<()>) -> Trace {
    hung(|records| {
        add(records)?;
        RANKS.into_iter().try_for_each(|rank| records.switch_off(rank, 1000))
    })
}

/// Three ranks that are traced from time 0, and never finish.
fn hung(add: impl FnOnce(&mut Records<Vec<u8>>) -> io::Result<()>) -> Trace {
    let mut records = Records::new(Vec::new(), 3).unwrap();
    for rank in RANKS {
        records.switch_on(rank, 0).unwrap();
        records.communicator(rank, 0, &RANKS).unwrap();
    }
    add(&mut records).unwrap();
    open_bytes(records.out).unwrap()
}

/// A blocking send of one `MPI_INT`.
fn send(to: i32) -> Call {
    Call { transfer: Transfer::Sent, datatype: MPI_INT, count: 1, sequence: 1, ..Call::of(MPI_SEND, to) }
}

/// The blocking receive of such a send.
fn receive(source: i32) -> Call {
    Call { function: MPI_RECV, transfer: Transfer::Received { source, tag: 0 }, ..send(source) }
}

fn reasons(trace: &Trace, rank: usize) -> Vec<&str> {
    trace.tracks[rank].gaps.iter().map(|gap| gap.reason.as_str()).collect()
}

#[test]
fn a_written_run_reads_back_wherever_chunks_end() {
    for (seed, chunk) in [(1, 1), (2, 7), (3, 1 << 20)] {
        let script = Script { seed, ranks: 1 + seed as u32, steps: 6 };
        let trace = open_in_chunks(&written(|create| lam::write(&script, create)), chunk).unwrap();
        let found = figures(&trace);
        let wanted = script.figures();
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
        let calls = figures(&trace);
        let phases = figures(trace.aspect(PHASES));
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
            records.datatype(0, 55, &[tree, vec![MPI_INT, 1]].concat())?;
            records.call(0, 1, Call { datatype: 55, ..send(1) })?;
            records.call(1, 1, receive(0))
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
        for rank in [0, 2] {
            records.communicator(rank, 2, &[2, 0])?;
            records.call(rank, 5, Call { cid: 2, ..Call::of(MPI_BCAST, 0) })?;
        }
        Ok(())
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
        records.call(2, 1, Call { cid: 2, ..send(2) })?;
        records.call(0, 1, Call { cid: 2, ..receive(0) })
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
        let barrier = Call { system: 10, ..Call::of(MPI_BARRIER, ANY) };
        records.call(0, 100, Call { blocked: -5, ..barrier })?;
        records.call(0, 900, barrier)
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
        records.colour_on(0, 10, [255, 0, 0])?;
        records.colour_on(0, 20, [0, 0, 255])?;
        records.colour_off(0, 50)?;
        records.colour_off(0, 100)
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
        records.call(0, 10, Call { cid: 5, ..Call::of(MPI_BARRIER, ANY) })
    });
    assert!(details(&trace, 0, "MPI_Barrier")[0].ends_with(&format!(": 0{} and more, 100 in all", ", 0".repeat(63))));
}

#[test]
fn the_making_of_a_communicator_is_a_collective_of_its_parent() {
    let trace = recording("communicators");
    let world = [0, 1, 2, 3, 4, 5];
    // The calls are MPI_Comm_split, MPI_Intercomm_create, MPI_Intercomm_merge and MPI_Comm_dup.
    assert_eq!(collectives(&trace, 0), [&world[..], &[4, 2, 0], &[4, 2, 0, 5, 3, 1], &world]);
    let intercommunicators =
        trace.communicators.iter().filter_map(|found| Some((found.name.as_str(), found.first_group?)));
    assert_eq!(intercommunicators.collect::<Vec<_>>(), [("bridge", 3)]);
    assert_eq!(nodes(&trace), [Some("n0"); 6]);
}

#[test]
fn a_hung_waitall_awaits_the_sources_of_its_open_receives() {
    let deadlock = recording("deadlock");
    assert_eq!([0, 1, 2, 3].map(|rank| awaited(&deadlock, rank)), [vec![], vec![], vec![1], vec![]]);

    let trace = hung(|records| {
        records.communicator(0, 2, &[2, 1, 0])?;
        records.call(0, 10, Call { cid: 2, ..Call::of(MPI_IRECV, 0) })?;
        records.call(0, 20, Call::of(MPI_IRECV, 0))?;
        records.call(0, 30, Call::of(MPI_IRECV, 1))?;
        records.call(0, 35, Call::of(MPI_IRECV, ANY))?;
        records.enter(0, 40, MPI_WAITALL)?;
        let transfer = Transfer::Received { source: 0, tag: 0 };
        records.call(0, 50, Call { wrapper: MPI_WAITANY, transfer, ..Call::of(MPI_IRECV, 0) })
    });
    assert_eq!(awaited(&trace, 0), [1, 2]);
}

#[test]
fn a_hung_call_does_not_await_a_receive_that_is_meant_for_another() {
    let trace = hung(|records| {
        for (rank, function) in [(0, MPI_WAITALL), (1, MPI_WAITSOME)] {
            records.call(rank, 10, Call::of(MPI_IRECV, 1))?;
            records.enter(rank, 20, MPI_WAITALL)?;
            records.leave(rank, 30)?;
            records.call(rank, 40, Call::of(MPI_IRECV, 2))?;
            records.enter(rank, 50, function)?;
        }
        records.call(2, 10, Call::of(MPI_IRECV, 1))?;
        records.enter(2, 20, MPI_SENDRECV)?;
        records.call(2, 30, Call::of(MPI_IRECV, 0))
    });
    assert_eq!([0, 1, 2].map(|rank| awaited(&trace, rank)), [vec![2], vec![], vec![0]]);
}

#[test]
fn a_hung_wait_for_a_send_awaits_its_destination() {
    let trace = hung(|records| {
        records.call(0, 10, Call { function: MPI_ISEND, ..send(2) })?;
        records.enter(0, 20, MPI_WAITALL)
    });
    assert_eq!(awaited(&trace, 0), [2]);
}

#[test]
fn a_dump_without_a_flush_gets_the_remedy() {
    let trace = recording("deadlock-unflushed");
    assert_warns(&trace, "the calls of rank 0, 1, 2, 3 were never flushed");
    assert_warns(&trace, "`lamtrace -mpi -f 2 FILE`");
}

#[test]
fn a_send_that_is_never_received_does_not_take_the_receive_of_a_later_one() {
    let trace = made(|records| {
        records.call(0, 10, Call { function: MPI_ISEND, ..send(1) })?;
        records.call(0, 20, Call { sequence: 2, ..send(1) })?;
        records.call(1, 30, Call { sequence: 2, ..receive(0) })
    });
    assert_eq!(messages(&trace).iter().map(|message| message.sent).collect::<Vec<_>>(), [20_000]);
}

#[test]
fn the_records_of_another_run_are_left_out_and_named() {
    let (_, ring) = recorded("lam-ring").remove(0);
    let (_, other) = recorded("lam-deadlock").remove(0);
    let after_the_processes = 8 + 4 * 16;
    let mixed = open_bytes([&ring[..], &other[after_the_processes..]].concat()).unwrap();
    assert_eq!((figures(&mixed), mixed.span), (figures(&recording("ring")), recording("ring").span));
    assert_warns(&mixed, "such as those of another run, left out");
}

#[test]
fn only_a_rank_that_never_switched_tracing_off_is_cut_short() {
    for case in ["deadlock", "deadlock-unflushed", "abort"] {
        assert!(cut_short(&recording(case)).iter().all(|&is_cut| is_cut), "{case}");
    }
    for case in ["ring", "segments", "overflow"] {
        assert!(!cut_short(&recording(case)).contains(&true), "{case}");
    }
}
