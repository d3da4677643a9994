//! A trace that is made of parts is the one that a single builder makes of the same events.

use rankline_trace::{
    Builder, Channel, Collective, Communicator, CommunicatorId, Counter, Note, Receipt, TimeRange, Totals, Trace,
    TrackKey, Value,
};

const RANKS: u32 = 4;

/// Each rank meets names, paths and texts in an order of its own, and leaves some calls open. Together they have more
/// paths than a byte can number.
fn add_rank(rank: u32, communicator: CommunicatorId, builder: &mut Builder) {
    let mut random = fastrand::Rng::with_seed(rank.into());
    let track = builder.track(TrackKey::new(rank, 0));
    let neighbour = builder.track(TrackKey::new((rank + 1) % RANKS, 0));
    builder.receive(
        neighbour,
        9,
        Channel { from: rank, to: (rank + 1) % RANKS, ..Channel::default() },
        Receipt::default(),
    );
    builder.send(track, 5, Channel { from: rank, to: (rank + 1) % RANKS, ..Channel::default() }, Some(8));
    builder.warn(format!("a warning of rank {rank}"));
    for time in 0..6000 {
        let name = format!("name {}", rank * 7 + random.u32(..10));
        match random.u8(..40) {
            0 => {
                let details = builder.details([("Text", Value::Text(name.as_str()))]);
                builder.instant(track, time, &name, details);
            }
            1 => {
                let counter = builder.counter(Counter { name, scope: "".into(), unit: "".into(), accumulates: false });
                builder.sample(track, counter, time, time as f64);
            }
            2 if builder.open_calls(track) > 0 => {
                builder.add_details(track, None, [(name.as_str(), Value::Integer(time))]);
                let collective = builder.collective(Collective { communicator, root: Some(random.u32(..RANKS)) });
                builder.open_note(track, None).unwrap().collective = Some(collective);
            }
            _ if builder.open_calls(track) == 2 || random.bool() => builder.leave_innermost(track, time),
            _ => {
                let procedure = builder.procedure(&name, "");
                builder.enter(track, procedure, time);
            }
        }
    }
    let last = builder.procedure("last", "");
    builder.enter(track, last, 6000);
    if rank == 2 {
        builder.interval(track, last, TimeRange::new(-5, -1), Note::default());
    }
}

fn contents(trace: &Trace) -> Vec<String> {
    let details = |id: Option<_>| id.into_iter().flat_map(|id| trace.details.list(id)).collect::<Vec<_>>();
    let mut lines =
        vec![format!("{:?} {:?} {:?}", trace.about, trace.counters, trace.procedures().collect::<Vec<_>>())];
    for (id, track) in trace.track_ids().zip(&trace.tracks) {
        let mut totals = Totals::default();
        track.calls.add_totals(TimeRange::ALL, &mut totals);
        lines.push(format!("{:?} {:?} {:?}", totals.iter().collect::<Vec<_>>(), track.series, track.unfinished()));
        for call in track.calls.intervals(TimeRange::ALL) {
            let note = track.note(call.index);
            let collective = note.collective.map(|id| trace.collective(id));
            lines.push(format!("{call:?} {:?} {collective:?}", details(note.details)));
        }
        for instant in &track.instants {
            lines.push(format!("{} {:?}", trace.details.text(instant.name), details(instant.details)));
        }
        lines.extend(trace.messages.sent_by(id, TimeRange::ALL).map(|message| format!("{message:?}")));
    }
    lines
}

#[test]
fn absorbed_parts_give_the_calls_and_ids_of_one_builder() {
    let (mut single, mut whole) = (Builder::new(), Builder::new());
    let [world, _] = [&mut single, &mut whole].map(|builder| {
        builder.communicator(Communicator::new("unused", Vec::new()));
        builder.communicator(Communicator::new("world", (0..RANKS).collect()))
    });
    for rank in 0..RANKS {
        add_rank(rank, world, &mut single);
        let mut part = Builder::new();
        add_rank(rank, CommunicatorId(0), &mut part);
        whole.absorb(part, &[Some(world)]);
    }
    let (single, whole) = (single.finish().unwrap(), whole.finish().unwrap());
    assert!(whole.paths.count() > 256);
    assert_eq!(whole.messages.count(), RANKS.into());
    assert_eq!(contents(&whole), contents(&single));
}

#[test]
fn calls_that_two_parts_give_one_track_nest_by_containment() {
    let mut whole = Builder::new();
    for (name, start, end) in [("inner", 2, 3), ("outer", 0, 9)] {
        let mut part = Builder::new();
        let (track, procedure) = (part.track(TrackKey::new(0, 0)), part.procedure(name, ""));
        part.enter(track, procedure, start);
        part.leave(track, procedure, end);
        whole.absorb(part, &[]);
    }
    let trace = whole.finish().unwrap();
    let calls = trace.tracks[0].calls.intervals(TimeRange::ALL);
    let depths: Vec<_> =
        calls.map(|call| (trace.procedure_at(call.path).name.as_str(), trace.paths.depth(call.path))).collect();
    assert_eq!(depths, [("inner", 2), ("outer", 1)]);
}
