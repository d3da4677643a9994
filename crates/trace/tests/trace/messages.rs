use fastrand::Rng;
use rankline_trace::{Builder, Channel, Message, Receipt, Side, SyncEvent, TimeRange, Trace, TrackId, TrackKey};
use std::collections::{BTreeSet, HashMap};

const CHANNEL: Channel = Channel { from: 0, to: 1, tag: Some(7), context: 0 };

fn two_ranks() -> (Builder, TrackId, TrackId) {
    let mut builder = Builder::new();
    let receiver = builder.track(TrackKey::new(1, 0));
    let sender = builder.track(TrackKey::new(0, 0));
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
    for (time, bytes) in [(30, Some(2)), (10, None), (50, Some(4))] {
        builder.send(sender, time, CHANNEL, bytes);
    }
    let trace = builder.finish().unwrap();
    assert_eq!(flights(&trace), [(10, 5, Some(3)), (30, 40, Some(2))]);
    let messages = &trace.messages;
    assert_eq!((messages.count(), messages.bytes(), messages.backward()), (2, Some(5), 1));
    assert_eq!((messages.unmatched(Side::Send), messages.unmatched(Side::Receive)), (1, 1));
}

#[test]
fn non_blocking_receives_match_in_the_order_of_posting() {
    let (mut builder, sender, receiver) = two_ranks();
    for time in [10, 20] {
        builder.send(sender, time, CHANNEL, None);
    }
    builder.receive(receiver, 30, CHANNEL, Receipt { bytes: None, posted: Some(2) });
    builder.receive(receiver, 40, CHANNEL, Receipt { bytes: None, posted: Some(1) });
    let trace = builder.finish().unwrap();
    assert_eq!(flights(&trace), [(10, 40, None), (20, 30, None)]);
    assert_eq!(trace.messages.bytes(), None);
}

fn random_messages() -> (Trace, Vec<TimeRange>) {
    let (mut builder, from, to) = two_ranks();
    let mut random = Rng::with_seed(1);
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
    let (trace, flights) = random_messages();
    let mut random = Rng::with_seed(2);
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
    // Rank 1 is not corrected, so its receive keeps its time on the file's clock, by which a stored preview is placed.
    assert_eq!((trace.about.origin.seconds, corrected.about.origin.seconds), (0.0, rankline_trace::seconds(-40)));
}

#[test]
fn a_cancelled_send_takes_no_receive() {
    let (mut builder, sender, receiver) = two_ranks();
    let cancelled = builder.send(sender, 10, CHANNEL, Some(1));
    let completed = builder.send(sender, 20, CHANNEL, Some(2));
    builder.complete_send(completed, 25);
    builder.cancel_send(cancelled);
    builder.receive(receiver, 30, CHANNEL, Receipt::default());
    let trace = builder.finish().unwrap();
    assert_eq!(flights(&trace), [(20, 30, Some(2))]);
    assert_eq!(trace.messages.sent_by(TrackId(0), TimeRange::ALL).next().unwrap().1.send_completed, Some(25));
    assert_eq!(trace.messages.unmatched(Side::Send), 0);
}

#[test]
fn random_ends_are_paired_as_a_queue_for_each_channel_would_pair_them() {
    let mut random = Rng::with_seed(3);
    let mut builder = Builder::new();
    let tracks: Vec<TrackId> = (0..8).map(|number| builder.track(TrackKey::new(number / 2, number % 2))).collect();
    let mut queues: HashMap<Channel, [Vec<i64>; 2]> = HashMap::new();
    let mut times: Vec<i64> = (0..5000).collect();
    random.shuffle(&mut times);
    for time in times {
        let tag = [None, Some(-1), Some(0), Some(i32::MAX)][random.usize(..4)];
        let channel = Channel { from: random.u32(..4), to: random.u32(..4), tag, context: random.u64(..2) << 63 };
        let [sent, received] = queues.entry(channel).or_default();
        if random.bool() {
            builder.send(tracks[2 * channel.from as usize + random.usize(..2)], time, channel, Some(time as u64));
            sent.push(time);
        } else {
            builder.receive(tracks[2 * channel.to as usize + random.usize(..2)], time, channel, Receipt::default());
            received.push(time);
        }
    }
    let mut expected = BTreeSet::new();
    for (channel, [mut sent, mut received]) in queues {
        sent.sort_unstable();
        received.sort_unstable();
        expected.extend(sent.into_iter().zip(received).map(|(sent, at)| (sent, at, channel.tag, Some(sent as u64))));
    }
    let trace = builder.finish().unwrap();
    let messages = trace.track_ids().flat_map(|track| trace.messages.sent_by(track, TimeRange::ALL));
    let found: BTreeSet<_> = messages.map(|(_, it)| (it.sent, it.received, it.tag, it.bytes)).collect();
    assert_eq!(found, expected);
}

/// Sends at 10, 20 and so on, with these tags. Each is received 5 later, with a record or without.
fn with_unrecorded(messages: &[(i32, bool)]) -> Vec<i64> {
    let (mut builder, sender, receiver) = two_ranks();
    for (&(tag, is_recorded), time) in messages.iter().zip((10..).step_by(10)) {
        let channel = Channel { tag: Some(tag), ..CHANNEL };
        builder.send(sender, time, channel, None);
        if is_recorded {
            builder.receive(receiver, time + 5, channel, Receipt::default());
        } else {
            builder.synchronisation(receiver, time + 5, SyncEvent::UnrecordedReceive);
        }
    }
    let flights = flights(&builder.finish().unwrap());
    assert!(flights.iter().all(|&(sent, received, _)| received == sent + 5), "a false pair: {flights:?}");
    flights.into_iter().map(|(sent, ..)| sent).collect()
}

#[test]
fn an_unrecorded_receive_does_not_shift_the_later_pairs() {
    assert_eq!(with_unrecorded(&[(1, true), (1, false), (1, true), (2, true), (1, true)]), [10, 30, 40, 50]);
    assert_eq!(with_unrecorded(&[(1, false), (2, false), (1, true), (2, true)]), [30, 40]);
}

#[test]
fn a_receive_stays_unmatched_if_unrecorded_ones_leave_its_send_in_doubt() {
    assert_eq!(with_unrecorded(&[(1, true), (1, false), (1, true), (2, false), (1, true)]), [10, 50]);
}

#[test]
fn only_what_is_certain_is_paired_if_the_file_does_not_say_which_send_was_cancelled() {
    let paired = |first_cancel: (u32, i64)| {
        let (mut builder, sender, receiver) = two_ranks();
        for (time, tag, is_received) in [(10, 1, true), (20, 1, false), (30, 1, true), (40, 2, true)] {
            let channel = Channel { tag: Some(tag), ..CHANNEL };
            builder.send(sender, time, channel, None);
            if is_received {
                builder.receive(receiver, time + 5, channel, Receipt::default());
            }
        }
        let in_doubt = builder.allow_for_cancelled_sends(&[first_cancel].into_iter().collect());
        let trace = builder.finish().unwrap();
        assert_eq!(trace.messages.unmatched(Side::Receive), in_doubt);
        flights(&trace).into_iter().map(|(sent, received, _)| (sent, received)).collect::<Vec<_>>()
    };
    assert_eq!(paired((0, 22)), [(10, 15), (40, 45)]);
    assert_eq!(paired((1, 22)), [(10, 15), (20, 35), (40, 45)], "the receiver cannot cancel a send");
}
