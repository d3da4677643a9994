use fastrand::Rng;
use rankline_trace::{Builder, Channel, Message, Receipt, Side, TimeRange, Trace, TrackId, TrackKey};
use std::collections::BTreeSet;

const CHANNEL: Channel = Channel { from: 0, to: 1, tag: Some(7), context: 0 };

fn two_ranks() -> (Builder, TrackId, TrackId) {
    let mut builder = Builder::new();
    let (receiver, sender) = (builder.track(TrackKey::new(1, 0)), builder.track(TrackKey::new(0, 0)));
    builder.observe(sender, 0);
    (builder, sender, receiver)
}

fn flights(trace: &Trace) -> Vec<(i64, i64, Option<u64>)> {
    let messages = trace.messages.sent_by(TrackId(0), TimeRange::ALL);
    messages.map(|(_, message)| (message.sent, message.received, message.bytes)).collect()
}

#[test]
fn ends_match_in_time_order_on_their_channel_whatever_order_they_come_in() {
    let (mut builder, sender, receiver) = two_ranks();
    builder.receive(receiver, 40, CHANNEL, Receipt { bytes: Some(999), posted: None });
    builder.receive(receiver, 5, CHANNEL, Receipt { bytes: Some(3), posted: None });
    builder.receive(receiver, 6, Channel { tag: Some(8), ..CHANNEL }, Receipt::default());
    [(30, Some(2)), (10, None), (50, Some(4))]
        .into_iter()
        .for_each(|(time, bytes)| _ = builder.send(sender, time, CHANNEL, bytes));
    let trace = builder.finish().unwrap();
    assert_eq!(flights(&trace), [(10, 5, Some(3)), (30, 40, Some(2))]);
    let messages = &trace.messages;
    assert_eq!((messages.count(), messages.bytes(), messages.backward()), (2, Some(5), 1));
    assert_eq!((messages.unmatched(Side::Send), messages.unmatched(Side::Receive)), (1, 1));
}

#[test]
fn non_blocking_receives_match_in_the_order_of_posting() {
    let (mut builder, sender, receiver) = two_ranks();
    [10, 20].into_iter().for_each(|time| _ = builder.send(sender, time, CHANNEL, None));
    builder.receive(receiver, 30, CHANNEL, Receipt { bytes: None, posted: Some(2) });
    builder.receive(receiver, 40, CHANNEL, Receipt { bytes: None, posted: Some(1) });
    let trace = builder.finish().unwrap();
    assert_eq!(flights(&trace), [(10, 40, None), (20, 30, None)]);
    assert_eq!(trace.messages.bytes(), None);
}

fn random_messages() -> (Trace, Vec<TimeRange>) {
    let ((mut builder, from, to), mut random) = (two_ranks(), Rng::with_seed(1));
    let mut message = |_| {
        let sent = random.i64(100..100_000);
        let received = sent + random.i64(-100..900);
        builder.message(Message {
            from,
            to,
            sent,
            received,
            tag: None,
            bytes: None,
            posted: None,
            send_completed: None,
        });
        TimeRange::between(sent, received)
    };
    let flights = (0..3000).map(&mut message).collect();
    (builder.finish().unwrap(), flights)
}

#[test]
fn the_messages_in_a_range_are_those_that_a_scan_finds() {
    let ((trace, flights), mut random) = (random_messages(), Rng::with_seed(2));
    for _ in 0..30 {
        let range = TimeRange::between(random.i64(0..trace.span), random.i64(0..trace.span));
        let mut scanned: Vec<_> = flights
            .iter()
            .filter(|it| it.start <= range.end && range.start <= it.end)
            .map(|it| (it.start, it.end))
            .collect();
        let mut found: Vec<_> =
            trace.messages.sent_by(TrackId(0), range).map(|(_, it)| (it.flight().start, it.flight().end)).collect();
        scanned.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, scanned);
        assert_eq!(trace.messages.count_sent_by(TrackId(0), range), scanned.len() as u64);
    }
}

#[test]
fn a_thinner_sample_is_part_of_a_denser_one() {
    let (trace, _) = random_messages();
    let sample = |stride| -> BTreeSet<u32> {
        trace.messages.sample(TrackId(0), TimeRange::ALL, stride).map(|(id, _)| id.0).collect()
    };
    for stride in [1, 4, 64, 256] {
        assert!(sample(stride * 2).is_subset(&sample(stride)));
        assert!(sample(stride).len().abs_diff(3000 / stride as usize) <= 1);
    }
    assert_eq!(sample(4).iter().map(|id| id % 4).collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn clock_offsets_move_a_process_in_a_copy() {
    let (mut builder, sender, receiver) = two_ranks();
    builder.send(sender, 50, CHANNEL, None);
    builder.receive(receiver, 20, CHANNEL, Receipt::default());
    let trace = builder.finish().unwrap();
    let clocks = rankline_trace::Clocks::from_offsets([(0, -40)]);
    let corrected = pollster::block_on(trace.with_clocks(&clocks, &rankline_trace::Pace::default()));
    assert_eq!((flights(&corrected), corrected.span, corrected.messages.backward()), (vec![(50, 60, None)], 60, 0));
    assert_eq!((flights(&trace), trace.span, trace.messages.backward()), (vec![(50, 20, None)], 50, 1));
}
