use crate::made::*;
use pollster::block_on;
use rankline_protocol::Scope;
use rankline_protocol::questions::{Matrix, Subject, Traffic};
use rankline_trace::{Builder, Channel, Pace, Receipt, Trace, TrackKey};

fn three_ranks() -> Trace {
    let mut builder = Builder::new();
    add_message(&mut builder, [0, 1], [0, 10], Some(4));
    add_message(&mut builder, [0, 1], [20, 50], Some(31));
    add_message(&mut builder, [0, 1], [60, 61], None);
    add_message(&mut builder, [1, 2], [30, 35], None);
    add_message(&mut builder, [2, 0], [80, 70], Some(7));
    let track = builder.track(TrackKey::new(0, 0));
    let to_1 = Channel { from: 0, to: 1, tag: Some(3), context: 0 };
    builder.send(track, 90, to_1, Some(8));
    builder.send(track, 95, to_1, Some(8));
    builder.receive(track, 99, Channel { from: 9, to: 0, tag: None, context: 0 }, Receipt::default());
    builder.finish().unwrap()
}

fn matrix(trace: &Trace, scope: Scope) -> Matrix {
    block_on(rankline_analysis::matrix(trace, &scope, &Pace::default()))
}

#[test]
fn an_unknown_size_is_not_zero_and_a_backward_message_has_no_flight() {
    let trace = three_ranks();
    let expected = ["rank 0|rank 1|3|35|1|41", "rank 1|rank 2|1|-|1|5", "rank 2|rank 0|1|7|0|0"];
    assert_eq!(table(&trace, Subject::Pairs(Scope::whole(&trace))), expected);
    let matrix = matrix(&trace, Scope::whole(&trace));
    assert_eq!(matrix.cells.iter().map(|cell| cell.count).collect::<Vec<_>>(), [0, 3, 0, 0, 0, 1, 1, 0, 0]);
    assert_eq!((matrix.total, matrix.backward), (Traffic { count: 5, sizeless: 2, bytes: Some(42), flight: 46 }, 1));
    assert_eq!(
        (matrix.sizes.edges, matrix.sizes.counts),
        (vec![1, 2, 4, 8, 16, 32, 64, 128], vec![0, 0, 2, 0, 1, 0, 0])
    );
}

#[test]
fn flights_are_clipped_and_both_ends_must_be_shown() {
    assert_eq!(table(&three_ranks(), Subject::Pairs(within(25, 40, "0-1"))), ["rank 0|rank 1|1|31|0|15"]);
}

#[test]
fn unmatched_ends_are_listed_by_peer_and_tag() {
    let trace = three_ranks();
    let expected = ["rank 0|send|rank 1|3|2|16|90", "rank 0|receive|9 (not in the trace)|-|1|-|99"];
    assert_eq!(table(&trace, Subject::Unmatched(Scope::whole(&trace))), expected);
    let Matrix { unmatched_sends, unmatched_receives, .. } = matrix(&trace, within(92, 99, ""));
    assert_eq!((unmatched_sends, unmatched_receives), (1, 1));
}

#[test]
fn many_ranks_share_cells_and_any_size_has_a_bin() {
    let mut builder = Builder::new();
    let size = |rank| Some(if rank == 0 { u64::MAX } else { 0 });
    for rank in 0..1000 {
        add_message(&mut builder, [rank, (rank + 1) % 1000], [0, 1], size(rank));
    }
    let Matrix { bins, cells, sizes, .. } = matrix(&builder.finish().unwrap(), within(0, 1, ""));
    assert_eq!((bins.len(), bins[1].processes, bins[62].processes), (63, (16, 31), (992, 999)));
    assert_eq!([0, 1, 62 * 63].map(|cell| cells[cell].count), [15, 1, 1]);
    assert_eq!((sizes.counts[0], sizes.counts[64], &sizes.edges[..3]), (999, 1, &[0, 1, 2][..]));
}
