use crate::testing::{
    assert_remarks, assert_warns, bytes_of, calls, collectives, cut_short, details, figures, instants, labels, look,
    members, messages, nodes, open, open_bytes, recorded, recording, runs_in_chunks,
};
use rankline_trace::{Operation, Paradigm, Pattern, Rgb, Role, Trace};
use rankline_writers::mpe::clog2::{Joined, Layout, Log, Member, UNSET};
use std::io;

// The events that start some of MPE's own states.
const BARRIER: i32 = 10;
const CANCEL: i32 = 124;
const FLUSH: i32 = 560;
const SMALL: Layout = Layout { merged: true, block_bytes: 512, ranks: 2, table: 0 };

fn bytes(layout: Layout, add: impl FnOnce(&mut Log<&mut Vec<u8>>) -> io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut log = Log::new(&mut bytes, layout).unwrap();
    add(&mut log).unwrap();
    log.finish().unwrap();
    bytes
}

fn made(add: impl FnOnce(&mut Log<&mut Vec<u8>>) -> io::Result<()>) -> Trace {
    open_bytes(bytes(SMALL, add)).unwrap()
}

/// The file of one rank of a crashed run, which `run` tells from others.
fn local(run: u8, rank: i32, add: impl FnOnce(&mut Log<&mut Vec<u8>>) -> io::Result<()>) -> (String, Vec<u8>) {
    let bytes = bytes(Layout { merged: false, ..SMALL }, |log| {
        log.by(0, rank, 0).join(Joined::World, Member::of(0, rank), run)?;
        add(log)
    });
    (format!("{rank}-of-{run}"), bytes)
}

fn call(log: &mut Log<&mut Vec<u8>>, event: i32, start: u64, end: u64) -> io::Result<()> {
    log.at(start).event(event)?;
    log.at(end).event(event + 1)
}

#[test]
fn a_recording_has_its_cargo_colours_and_instants() {
    let trace = recording("clog2-ring");
    assert_eq!(details(&trace, 1, "time step")[2], "step: 2; dt: 0.5");
    assert_eq!(look(&trace, "time step"), ("", Role::WORK, Some(Rgb(70, 130, 180))));
    assert_eq!(
        look(&trace, "MPI_Allreduce"),
        ("MPI", Role::mpi(Operation::Collective(Pattern::All)), Some(Rgb(160, 32, 240)))
    );
    let instants = instants(&trace, 0);
    assert_eq!(instants[0].0, "MPE_Comm_init");
    assert!(instants[1].0 == "checkpoint" && instants[1].1.starts_with("file: "), "{instants:?}");
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn ranks_in_communicators_become_world_ranks() {
    let trace = recording("clog2-communicators");
    assert_eq!(members(&trace)[..3], [&[0, 1, 2, 3][..], &[3, 1], &[2, 0]]);
    // The first is the MPI_Comm_split that makes the others.
    assert_eq!(collectives(&trace, 1)[0], [0, 1, 2, 3]);
    assert_eq!(collectives(&trace, 1)[1..6], [[3, 1]; 5]);
    let mut pairs: Vec<_> =
        messages(&trace).iter().map(|message| (message.from.0, message.to.0, message.tag.unwrap())).collect();
    pairs.dedup();
    assert_eq!(pairs, [(1, 0, 4), (2, 0, 3), (3, 1, 3), (3, 2, 4)]);
}

#[test]
fn a_message_ends_on_the_thread_that_logged_it_even_if_received_before_it_was_sent() {
    let trace = made(|log| {
        log.by(0, 1, 2).at(0).receive(Member::of(0, 0), 5, 0)?;
        call(log.by(0, 1, 0), 600, 1, 2)?;
        log.by(0, 0, 0).at(3).send(Member::of(0, 1), 5, 64)
    });
    assert_eq!(labels(&trace), ["rank 0", "rank 1, thread 0", "rank 1, thread 2"]);
    let [message] = messages(&trace)[..] else { panic!() };
    assert_eq!((message.to.0, message.sent, message.received, message.bytes), (2, 3000, 0, Some(64)));
}

#[test]
fn messages_on_different_communicators_do_not_match() {
    let trace = made(|log| {
        (0..2).try_for_each(|rank| log.by(0, rank, 0).join(Joined::Intracommunicator, Member::of(4, rank), 1))?;
        log.by(4, 0, 0).at(0).send(Member::of(4, 1), 5, 10)?;
        log.by(0, 0, 0).at(1).send(Member::of(0, 1), 5, 20)?;
        log.by(0, 1, 0).at(2).receive(Member::of(0, 0), 5, 20)
    });
    assert_eq!((trace.messages.count(), trace.messages.bytes()), (1, Some(20)));
}

#[test]
fn undefined_events_are_named_by_their_numbers() {
    let trace = made(|log| {
        call(log, 160, 0, 1)?;
        call(log, 602, 2, 3)?;
        [-10, 608, 5000].into_iter().try_for_each(|event| log.event(event))
    });
    assert_eq!(calls(&trace, 0), [("MPI_Send", 0, 1), ("state 301", 2, 3)]);
    let names: Vec<&str> = instants(&trace, 0).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["MPE_Comm_init", "event 608", "event 5000"]);
    assert_remarks(&trace, "or else by number: 2");
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn the_last_definition_holds_even_in_the_middle_of_a_long_log() {
    let trace = made(|log| {
        log.state(600, "red", "early", "")?;
        for at in 0..12_000 {
            call(log, 600, 2 * at, 2 * at + 1)?;
            if at == 6000 {
                log.state(600, "blue", "late", "")?;
            }
        }
        Ok(())
    });
    assert_eq!(
        figures(&trace).procedures.into_iter().collect::<Vec<_>>(),
        [("late".into(), (12_000, 12_000_000, 12_000_000))]
    );
    assert_eq!((look(&trace, "late").2, trace.find_procedure("early")), (Some(Rgb(0, 0, 255)), None));
}

#[test]
fn cargo_of_every_type_is_shown_and_that_of_the_end_wins() {
    let trace = made(|log| {
        log.state(600, "", "numbers", "h=%h, l: %l x=%x X=%X e=%e s=%s")?;
        log.state(602, "", "sentence", "took %d of 100% steps")?;
        log.state(604, "", "plain", "")?;
        let numbers =
            [&[255, 254][..], &7_i64.to_be_bytes(), &[0, 0, 1, 0], &[1; 8], &1.5_f32.to_be_bytes(), b"\0\x02ab"];
        log.cargo_event(600, &numbers.concat())?;
        log.cargo_event(602, &[0, 0, 0, 1])?;
        log.cargo_event(604, b"stale")?;
        log.event(605)?;
        log.cargo_event(603, &[0, 0, 0, 2])?;
        log.event(601)
    });
    assert_eq!(details(&trace, 0, "numbers"), ["h: -2; l: 7; x: 0x100; X: 0x101010101010101; e: 1.5; s: ab"]);
    assert_eq!(details(&trace, 0, "sentence"), ["Info: took 2 of 100% steps"]);
    assert_eq!(details(&trace, 0, "plain"), [""]);
}

#[test]
fn the_files_of_a_crashed_run_pool_their_definitions() {
    let trace = recording("clog2-crashed-local-files");
    assert_eq!(details(&trace, 1, "time step")[1], "step: 1; dt: 0.25");
    assert_eq!((trace.messages.count(), collectives(&trace, 1)[0]), (68, &[0, 1][..]));
    assert_warns(&trace, "not aligned");
    let half = open(&recorded("clog2-crashed-local-files")[1..].to_vec()).unwrap();
    assert_warns(&half, "only 1 of the run's 2 ranks");
    assert_eq!((trace.about.missing_ranks, half.about.missing_ranks), (0, 1));
}

#[test]
fn crashed_runs_are_told_apart_by_content_and_a_copy_counts_once() {
    let mut files: Vec<_> = [(1, 0), (2, 0), (1, 1), (2, 1)].map(|(run, rank)| local(run, rank, |_| Ok(()))).into();
    files.push(("copy".into(), files[0].1.clone()));
    let runs = runs_in_chunks(&files, 4096).unwrap();
    let paths: Vec<Vec<&str>> = runs.iter().map(|run| run.files().iter().map(|file| file.path()).collect()).collect();
    assert_eq!(paths, [["0-of-1", "1-of-1"], ["0-of-2", "1-of-2"]]);
}

#[test]
fn a_crashed_runs_communicators_are_matched_by_their_global_ids() {
    let sender = local(1, 0, |log| {
        log.join(Joined::Intracommunicator, Member::of(2, 1), 50)?;
        log.by(2, 1, 0).send(Member::of(UNSET, 0), 0, 8)?;
        call(log, BARRIER, 1, 2)
    });
    let receiver = local(1, 1, |log| {
        log.time_shift(1e-5)?;
        log.join(Joined::Intracommunicator, Member::of(2, 0), 60)?;
        log.join(Joined::Intracommunicator, Member::of(3, 0), 50)?;
        log.by(3, 0, 0).at(1).receive(Member::of(UNSET, 1), 0, 8)
    });
    let trace = open(&vec![sender, receiver]).unwrap();
    let [message] = messages(&trace)[..] else { panic!() };
    assert_eq!((message.from.0, message.to.0, message.received), (0, 1, 11_000));
    assert_eq!(collectives(&trace, 0), [[1, 0]]);
    assert_eq!(trace.tracks[0].gaps[0].range, rankline_trace::TimeRange::new(2000, 11_000));
}

#[test]
fn a_crashed_runs_messages_cross_an_intercommunicator() {
    let files = [0, 1].map(|rank| {
        local(1, rank, |log| {
            log.join(Joined::Intercommunicator, Member::of(4, 0), 70 + rank as u8)?;
            log.join(Joined::LocalGroup, Member::of(5, 0), 80 + rank as u8)?;
            log.join(Joined::RemoteGroup, Member::of(6, -1), 81 - rank as u8)?;
            let peer = Member::of(UNSET, 0);
            let log = log.by(4, 0, 0);
            if rank == 0 { log.send(peer, 0, 8) } else { log.receive(peer, 0, 8) }
        })
    });
    let [message] = messages(&open(&files.into()).unwrap())[..] else { panic!() };
    assert_eq!((message.from.0, message.to.0), (0, 1));
}

#[test]
fn a_cut_file_keeps_its_whole_records_and_the_names_of_mpi_calls() {
    let trace = open_bytes(&bytes_of("clog2-communicators")[..14_200]).unwrap();
    assert_eq!(
        figures(&trace).procedures["MPI_Bcast"],
        figures(&recording("clog2-communicators")).procedures["MPI_Bcast"]
    );
    assert_warns(&trace, "cut short at byte 14");
}

#[test]
fn an_unknown_record_or_a_stretch_of_zeros_costs_only_its_block() {
    for filler in [0, 0x55] {
        // Fifteen events fill a block.
        let mut bytes = bytes(SMALL, |log| (0..45).try_for_each(|at| log.at(at).event(5000)));
        bytes[1024 + 512 + 5 * 32..][..32].fill(filler);
        let trace = open_bytes(bytes).unwrap();
        assert_eq!(trace.tracks[0].instants.len(), 35);
        assert_warns(&trace, "at byte 1696");
    }
}

#[test]
fn other_versions_are_refused_by_name() {
    let mut bytes = bytes_of("clog2-ring");
    bytes[8] = b'3';
    assert!(open_bytes(bytes).unwrap_err().cause.contains("CLOG-02.34"));
}

#[test]
fn each_rank_has_its_host_and_only_a_crashed_run_is_cut_short() {
    let trace = recording("clog2-ring");
    let host = trace.about.properties.iter().find(|property| property.name == "Host").unwrap();
    assert_eq!(nodes(&trace), [Some(host.value.as_str()); 4]);
    assert_eq!(cut_short(&trace), [false; 4]);
    assert_eq!(cut_short(&recording("clog2-crashed-local-files")), [true; 2]);
}

#[test]
fn a_programs_own_states_are_not_mpis_and_the_flush_is_the_tracers() {
    let names = ["TEST", "mpi_heat", "MPI_Heat", "GATHER"];
    let trace = made(|log| {
        for (start, name) in (600..).step_by(2).zip(names) {
            log.state(start, "red", name, "")?;
            call(log, start, 0, 1)?;
        }
        call(log, FLUSH, 2, 3)
    });
    for name in names {
        assert_eq!((look(&trace, name).0, look(&trace, name).1), ("", Role::WORK), "{name}");
    }
    assert_eq!(look(&trace, "CLOG_Buffer_write2disk").1, Role::new(Paradigm::Tracer, Operation::Local));
}

#[test]
fn both_sides_of_an_intercommunicator_share_it_and_a_second_is_another() {
    let trace = recording("clog2-communicators");
    let joined: Vec<_> =
        trace.communicators.iter().filter(|communicator| communicator.first_group == Some(2)).collect();
    assert_eq!((joined.len(), joined[0].members.as_slice()), (1, &[3, 1, 2, 0][..]));

    let trace = made(|log| {
        for rank in 0..2 {
            for id in [10 + rank, 20 + rank] {
                log.by(0, rank, 0).join(Joined::Intercommunicator, Member::of(id, 0), 0)?;
                log.join(Joined::LocalGroup, Member::of(2 + rank, 0), 0)?;
                log.join(Joined::RemoteGroup, Member::of(3 - rank, -1), 0)?;
                call(log.by(id, 0, 0), BARRIER, id as u64, id as u64 + 1)?;
            }
        }
        Ok(())
    });
    let barriers = |track: usize| [0, 1].map(|call| trace.tracks[track].note(call).collective.unwrap());
    assert_eq!(barriers(0), barriers(1));
    assert_ne!(barriers(0)[0], barriers(0)[1]);
    assert_eq!(collectives(&trace, 1), [[0, 1]; 2]);
}

#[test]
fn a_file_of_an_earlier_crash_does_not_stand_in_for_a_missing_rank() {
    let files = vec![local(2, 0, |log| call(log, BARRIER, 0, 1)), local(1, 1, |log| call(log, BARRIER, 0, 900))];
    assert_eq!(runs_in_chunks(&files, 4096).unwrap().iter().map(|run| run.files().len()).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_send_that_may_have_been_cancelled_takes_no_receive() {
    let trace = made(|log| {
        log.send(Member::of(0, 1), 5, 8)?;
        call(log, CANCEL, 1, 2)?;
        log.send(Member::of(0, 1), 5, 8)?;
        log.by(0, 1, 0).receive(Member::of(0, 0), 5, 8)
    });
    assert_warns(&trace, "which send MPI_Cancel withdrew: 1");
    assert_eq!(trace.messages.count(), 0);
}
