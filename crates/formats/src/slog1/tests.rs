use crate::Listener;
use crate::testing::{
    assert_remarks, assert_warns, bytes_of, calls, details, figures, labels, look, messages, nodes, open_bytes,
    recorded, recording, runs_in_chunks,
};
use rankline_trace::{Operation, Rgb, Role, StoredPreview, Trace};
use rankline_writers::Script;
use rankline_writers::mpe::slog1::{BACKWARD_ARROW, FIRST, LAST, Layout, MIDDLE, Record, Span, WHOLE, write_as};
use std::cell::RefCell;

const SOLVE: u16 = 2;
const SMOOTH: u16 = 3;

fn layout(minor_version: u32, ranks: u32) -> Layout {
    Layout { minor_version, ranks, records_a_frame: 4 }
}

fn state(interval_type: u16, piece: u8, start: u32, end: u32) -> Record {
    Record::state(interval_type, piece, Span { start: f64::from(start) / 1e6, end: f64::from(end) / 1e6 })
}

fn bytes(records: &[Record]) -> Vec<u8> {
    let mut bytes = Vec::new();
    layout(9, 2).write(&mut bytes, || records.iter().copied()).unwrap();
    bytes
}

fn made(records: &[Record]) -> Trace {
    open_bytes(bytes(records)).unwrap()
}

/// The number of eight bytes at an offset.
fn offset_at(bytes: &[u8], at: usize) -> usize {
    u64::from_be_bytes(*bytes[at..].first_chunk().unwrap()) as usize
}

fn frame_offset(bytes: &[u8], frame: usize) -> usize {
    offset_at(bytes, offset_at(bytes, 66) + 20 + 24 * frame)
}

#[test]
fn the_stored_preview_is_announced_with_its_frames() {
    struct Heard(RefCell<Vec<(StoredPreview, usize)>>);
    impl Listener for Heard {
        fn preview(&self, preview: &StoredPreview, frames: &[(f64, f64)]) {
            self.0.borrow_mut().push((preview.clone(), frames.len()));
        }
    }
    let heard = Heard(RefCell::default());
    let trace = pollster::block_on(runs_in_chunks(&recorded("slog1-nested"), 4096).unwrap()[0].read(&heard)).unwrap();
    let preview = trace.stored_preview.unwrap();
    let arrows = preview.sets.iter().find(|set| set.label.to_lowercase() == "forward arrow").unwrap();
    assert_eq!(arrows.colour, Some(Rgb(255, 255, 255)));
    assert_eq!(heard.0.take(), [(preview, 8)]);
}

#[test]
fn stored_bins_add_up_to_the_inclusive_times() {
    let mut written = Vec::new();
    write_as(&Script { seed: 1, ranks: 3, steps: 4 }, &layout(9, 3), &mut written).unwrap();
    for trace in [recording("slog1-mpe-ring"), open_bytes(written).unwrap()] {
        let preview = trace.stored_preview.as_ref().unwrap();
        for (name, (_, inclusive, _)) in figures(&trace).procedures {
            let bins = &preview.sets.iter().find(|set| set.label == name).unwrap().bins;
            let stored = bins.iter().sum::<f64>() * (preview.end_s - preview.start_s) / bins.len() as f64;
            assert!((stored * 1e9 - inclusive as f64).abs() < 500.0, "{name}");
        }
    }
}

#[test]
fn file_time_less_the_origin_is_trace_time() {
    let trace = recording("slog1-start-order");
    let origin = trace.about.origin.seconds;
    let last_frame = trace.about.frames[14];
    assert!((250.0..251.0).contains(&origin));
    assert!((last_frame.1 - origin - rankline_trace::seconds(trace.span)).abs() < 2e-9);
    assert_eq!((trace.stored_preview, trace.about.warnings), (None, vec![]));
}

#[test]
fn ranks_come_from_the_thread_table_and_not_from_the_nodes() {
    let trace = recording("slog1-threads-pieces");
    assert_eq!(
        labels(&trace)[..4],
        ["rank 0, thread 0", "rank 0, thread 1", "rank 1, thread 2", "rank 1, thread 70000"]
    );
    let node = trace.about.properties.iter().find(|property| property.process == Some(0)).unwrap();
    assert_eq!((node.name.as_str(), node.value.as_str()), ("Node", "5"));
    assert_eq!(nodes(&trace)[0], Some("node 5"));
    assert_eq!(nodes(&recording("slog1-mpe-ring"))[0], None);
}

#[test]
fn a_thread_that_the_table_lacks_is_shown_under_its_node() {
    let trace = made(&[state(SOLVE, WHOLE, 0, 1), Record { node: 7, ..state(SOLVE, WHOLE, 0, 2) }]);
    assert_eq!(labels(&trace), ["rank 0", "node 7"]);
    assert_warns(&trace, "no rank in the thread table");
}

#[test]
fn arguments_of_all_pieces_and_record_kinds_get_their_labels() {
    let trace = recording("slog1-threads-pieces");
    let sends: Vec<String> = (0..8).flat_map(|track| details(&trace, track, "MPI_Send")).collect();
    assert_eq!(sends.len(), 48);
    for send in sends {
        assert!(send.starts_with("tag: 7; size: 4096; peer: -1; Called from: 0x10000680"), "{send}");
    }
}

#[test]
fn the_first_mpes_names_are_mpi_calls_in_x11_colours() {
    let trace = recording("slog1-mpe-ring");
    assert_eq!(look(&trace, "RECV"), ("MPI", Role::mpi(Operation::Receive), Some(Rgb(0, 255, 0))));
    assert_eq!(look(&trace, "refine"), ("", Role::WORK, Some(Rgb(153, 50, 204))));
    assert!(trace.aspects.is_empty());
}

#[test]
fn pieces_join_across_their_gaps_and_stay_apart_in_the_other_views() {
    let moved = Record { cpu: 1, ..state(SOLVE, LAST, 50, 60) };
    let trace = made(&[state(SOLVE, FIRST, 0, 10), state(SMOOTH, WHOLE, 10, 20), state(SOLVE, MIDDLE, 20, 30), moved]);
    assert_eq!(calls(&trace, 0), [("solve", 0, 60), ("smooth", 10, 20)]);
    assert_eq!(details(&trace, 0, "solve"), ["Pieces: 3; Time in pieces: 30000 ns"]);
    let pieces = [("solve", 0, 10), ("smooth", 10, 20), ("solve", 20, 30), ("solve", 50, 60)];
    assert_eq!(calls(trace.aspect(Some("Piece by piece")), 0), pieces);
    let by_cpu = trace.aspect(Some("By node and CPU"));
    assert_eq!(labels(by_cpu), ["node 0, CPU 0", "node 0, CPU 1"]);
    assert_eq!([calls(by_cpu, 0), calls(by_cpu, 1)], [&pieces[..3], &pieces[3..]]);
}

#[test]
fn the_other_views_keep_the_arrows() {
    let trace = recording("slog1-threads-pieces");
    assert_eq!(trace.aspects.iter().map(|aspect| aspect.trace.messages.count()).collect::<Vec<_>>(), [48, 48]);
}

#[test]
fn pieces_nest_within_their_own_type_and_may_lack_a_start_or_an_end() {
    let codes = [MIDDLE, FIRST, LAST, LAST, FIRST, MIDDLE];
    let pieces: Vec<Record> = (0..).zip(codes).map(|(at, code)| state(SOLVE, code, 10 * at, 10 * at + 5)).collect();
    let trace = made(&pieces);
    assert_eq!(calls(&trace, 0), [("solve", 0, 35), ("solve", 10, 25), ("solve", 40, 55)]);
    assert_eq!(trace.tracks[0].unfinished().iter().map(|call| call.range.start).collect::<Vec<_>>(), [40_000]);
}

#[test]
fn a_backward_arrow_is_sent_at_its_end() {
    let trace = made(&[Record { other_node: Some(1), ..state(BACKWARD_ARROW, WHOLE, 0, 5) }]);
    let [message] = messages(&trace)[..] else { panic!() };
    assert_eq!((message.from.0, message.sent, message.to.0, message.received, message.bytes), (1, 5000, 0, 0, None));
}

#[test]
fn a_cut_file_keeps_the_records_that_reach_beyond_its_last_whole_frame() {
    let mut records: Vec<Record> = (1..12).map(|at| state(SMOOTH, WHOLE, 10 * at, 10 * at + 5)).collect();
    records.push(state(SOLVE, WHOLE, 0, 200));
    let whole = bytes(&records);
    let trace = open_bytes(&whole[..frame_offset(&whole, 2) + 40]).unwrap();
    assert_eq!((calls(&trace, 0)[0], trace.interval_count()), (("solve", 0, 200), 9));
    assert_warns(&trace, "2 of 3 frames are whole");
    assert_eq!(open_bytes(&whole[..frame_offset(&whole, 0) + 32 + 2 * 34 + 5]).unwrap().interval_count(), 2);
}

#[test]
fn damage_costs_only_its_own_frame() {
    let mut bytes = bytes(&(0..12).map(|at| state(SMOOTH, WHOLE, 10 * at, 10 * at + 5)).collect::<Vec<_>>());
    let frame = frame_offset(&bytes, 1);
    bytes[frame + 32 + 34 + 1] = 0;
    let trace = open_bytes(bytes).unwrap();
    assert_eq!(trace.interval_count(), 9);
    assert_warns(&trace, &format!("at byte {frame}"));
}

#[test]
fn files_that_their_writer_did_not_finish_say_so() {
    assert_warns(&recording("slog1-unfinished"), "did not close it");
    assert_remarks(&recording("slog1-no-statistics"), "failed to add the preview statistics");
    let mut empty = bytes(&[]);
    empty[66..74].fill(0);
    assert_warns(&open_bytes(empty).unwrap(), "before it had written a frame");
}

#[test]
fn other_versions_and_record_layouts_are_refused_by_name() {
    let mut other = bytes_of("slog1-mpe-ring");
    other[7] = 8;
    assert!(open_bytes(other).unwrap_err().cause.contains("version 0.8"));

    // The one record loses its address field.
    let mut other = bytes(&[state(SOLVE, WHOLE, 0, 1)]);
    let frame = frame_offset(&other, 0);
    other[frame + 3] = 30;
    other[frame + 33] = 30;
    assert!(open_bytes(other).unwrap_err().cause.contains("other CPU or address fields"));
}

#[test]
fn statistics_of_too_many_sets_are_not_used() {
    let with_sets = |count: u32| {
        let mut bytes = Vec::new();
        write_as(&Script { seed: 1, ranks: 2, steps: 1 }, &layout(9, 2), &mut bytes).unwrap();
        bytes.truncate(u64::from_be_bytes(bytes[26..34].try_into().unwrap()) as usize);
        let set = [&[0; 6][..], &1_u32.to_be_bytes(), &1_f64.to_be_bytes()].concat();
        let head = [&count.to_be_bytes()[..], &1_u32.to_be_bytes(), &[0; 8], &1_f64.to_be_bytes()].concat();
        open_bytes([bytes, head, set.repeat(count as usize)].concat()).unwrap()
    };
    assert_eq!(with_sets(2000).stored_preview.unwrap().sets.len(), 2000);
    assert_remarks(&with_sets(2001), "too large; the preview is computed");
}

#[test]
fn a_common_word_is_an_mpi_call_only_under_the_wrappers_number() {
    // The file keeps MPE's numbers: SEND is type 81, and `refine` is the program's own.
    let mut bytes = bytes_of("slog1-mpe-ring");
    let at = bytes.windows(7).position(|window| window == b"refine\0").unwrap();
    bytes[at..][..6].copy_from_slice(b"GATHER");
    let trace = open_bytes(bytes).unwrap();
    assert_eq!((look(&trace, "GATHER").1, look(&trace, "SEND").1), (Role::WORK, Role::mpi(Operation::Send)));
}
