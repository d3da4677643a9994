use crate::run::{Run, figures, report};
use pollster::block_on;
use rankline_analysis::waits::estimate_clock_offsets;
use rankline_trace::{Nanos, Pace, TimeRange, Trace};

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
    block_on(estimate_clock_offsets(trace, &Pace::default())).into_iter().collect()
}

#[test]
fn clocks_that_agree_are_left_alone() {
    assert_eq!(offsets(&ring(&[0, 0, 0])), []);
    assert_eq!(offsets(&ring(&[0, 0, 0, 5000, 5000])), [(3, -5000), (4, -5000)]);
}

#[test]
fn aligning_the_clocks_restores_the_figures() {
    let trace = ring(&[0, -3000, 700, 0, 4000, -90]);
    assert!(report(&trace, TimeRange::ALL).diagnosis().contains("unreliable"));
    let found = block_on(estimate_clock_offsets(&trace, &Pace::default()));
    let trace = block_on(trace.with_clocks(&rankline_trace::Clocks::from_offsets(found), &Pace::default()));
    let aligned = report(&trace, TimeRange::ALL);
    assert_eq!((figures(&aligned), aligned.backward_messages), ([12 * 50, 0, 0, 0], 0));
    assert_eq!(offsets(&trace), []);
}

#[test]
fn no_offsets_are_offered_where_none_would_help() {
    let mut run = Run::default();
    run.transfer([0, 1], [100, 101], [0, 90]).transfer([1, 0], [300, 301], [200, 270]);
    assert_eq!(offsets(&run.trace()), []);
}
