use crate::run::{Run, corrected, figures, report};
use pollster::block_on;
use rankline_trace::{Nanos, Pace, TimeRange, Trace};
use rankline_waits::estimate_clocks;

/// A token goes round twice. Every message takes 20, and each rank's clock is ahead by its skew.
fn ring(skews: &[Nanos]) -> Trace {
    let mut run = Run::default();
    for hop in 0..2 * skews.len() {
        let (from, to, sent) = (hop % skews.len(), (hop + 1) % skews.len(), 10_000 + 100 * hop as Nanos);
        let (send, receive) = ([sent, sent + 1], [sent - 50, sent + 20]);
        run.transfer(
            [from as u32, to as u32],
            send.map(|time| time + skews[from]),
            receive.map(|time| time + skews[to]),
        );
    }
    run.trace()
}

fn offsets(trace: &Trace) -> Vec<(u32, Nanos)> {
    block_on(estimate_clocks(trace, &Pace::default())).0.into_iter().map(|(rank, clock)| (rank, clock.offset)).collect()
}

#[test]
fn clocks_that_agree_are_left_alone() {
    assert_eq!(offsets(&ring(&[0, 0, 0])), []);
    assert_eq!(offsets(&ring(&[0, 0, 0, 5000, 5000])), [(3, -5000), (4, -5000)]);
}

#[test]
fn correcting_the_clocks_restores_the_figures() {
    let trace = ring(&[0, -3000, 700, 0, 4000, -90]);
    assert!(report(&trace, TimeRange::ALL).diagnosis().contains("unreliable"));
    let trace = corrected(&trace);
    let aligned = report(&trace, TimeRange::ALL);
    assert_eq!((figures(&aligned), aligned.backward_messages, aligned.is_reliable()), ([12 * 50, 0, 0, 0], 0, true));
    assert_eq!(offsets(&trace), []);
}

#[test]
fn a_synchronous_send_cannot_end_before_its_receive_is_posted() {
    let mut run = Run::default();
    for start in [0, 1000, 2000] {
        run.call(0, "MPI_Ssend", start, start + 502).call(1, "MPI_Recv", start + 800, start + 801);
        run.message([0, 1], [start, start + 801]);
    }
    let report = report(&corrected(&run.trace()), TimeRange::ALL);
    assert!(report.is_reliable() && figures(&report)[1] >= 3 * 250, "{report:?}");
}

#[test]
fn a_drift_is_found_from_messages_alone() {
    let mut run = Run::default();
    let drifting = |time: Nanos| time + time / 1000;
    for start in (0..200).map(|round| round * 100_000) {
        run.transfer([0, 1], [start, start + 10], [start - 500, start + 1000].map(drifting));
        run.transfer([1, 0], [start + 2000, start + 2010].map(drifting), [start + 1500, start + 3000]);
    }
    let trace = run.trace();
    assert!(trace.messages.backward() > 100);
    assert_eq!(corrected(&trace).messages.backward(), 0);
}

#[test]
fn groups_on_communicators_that_are_not_recorded_are_not_taken_for_wrong_clocks() {
    let mut run = Run::default();
    for step in 0..20 {
        let fast = [step * 1000 + 900, step * 1000 + 910];
        let slow = [step * 1700 + 1500, step * 1700 + 1510];
        run.calls("MPI_Allreduce", &[fast, fast, slow, slow]);
    }
    assert_eq!(offsets(&run.trace()), []);
}

#[test]
fn no_offsets_are_offered_where_none_would_help() {
    let mut run = Run::default();
    run.transfer([0, 1], [100, 101], [0, 90]).transfer([1, 0], [300, 301], [200, 270]);
    assert_eq!(offsets(&run.trace()), []);
}
