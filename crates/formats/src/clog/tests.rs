use crate::testing::{assert_warns, bytes_of, figures, instants, look, open_bytes, recording};
use rankline_trace::{Operation, Rgb, Role};
use rankline_writers::Script;
use rankline_writers::mpe::clog::write_as;

const SCRIPT: Script = Script { seed: 1, ranks: 2, steps: 5 };

fn written() -> Vec<u8> {
    let mut bytes = Vec::new();
    write_as(&SCRIPT, 1024, true, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_recording_has_its_colours_and_instants() {
    let trace = recording("clog-ring");
    assert_eq!(look(&trace, "SEND"), ("MPI", Role::mpi(Operation::Send), Some(Rgb(0, 0, 255))));
    let instants = instants(&trace, 0);
    assert!(!instants.is_empty() && instants.iter().all(|(name, _)| *name == "converged"), "{instants:?}");
    assert!(trace.messages.backward() > 0);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn an_mpi_call_is_known_by_its_cut_name() {
    for (name, role) in [
        ("SENDRECV_REPLAC", Role::mpi(Operation::SendReceive)),
        ("COMM_RANK", Role::mpi(Operation::Local)),
        ("SOLVER", Role::WORK),
    ] {
        let mut bytes = written();
        let at = bytes.windows(5).position(|window| window == b"solve").unwrap();
        bytes[at..][..name.len()].copy_from_slice(name.as_bytes());
        assert_eq!(look(&open_bytes(bytes).unwrap(), name).1, role);
    }
}

#[test]
fn a_cut_file_names_its_mpi_calls_by_their_numbers() {
    let trace = open_bytes(&bytes_of("clog-ring")[..100_000]).unwrap();
    assert_eq!(look(&trace, "RECV").1, Role::mpi(Operation::Receive));
    assert!(trace.tracks.iter().flat_map(|track| track.unfinished()).all(|call| call.range.end == trace.span));
    assert_warns(&trace, "cut short at byte 99");
    assert_warns(&trace, "marked unfinished");
}

#[test]
fn reading_goes_on_after_a_damaged_record() {
    // After the source place and the two ranks' communicators comes the first event.
    let mut bytes = written();
    bytes[152..][..56].fill(0x55);
    let trace = open_bytes(bytes).unwrap();
    assert_eq!((trace.interval_count(), figures(&trace).messages), (99, SCRIPT.figures().messages));
    assert_warns(&trace, "at byte 152");
}
