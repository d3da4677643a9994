use pollster::block_on;
use rankline_analysis::{count_matches, describe, next_match};
use rankline_protocol::questions::{Description, MatchCountQuestion, NextMatchQuestion};
use rankline_protocol::{Colouring, Focus, Search, TrackFilter};
use rankline_trace::{Builder, Channel, Note, Pace, Receipt, TimeRange, Trace, TrackKey, Value};

/// Times in microseconds. Rank 0 recurses, and both ends of the message lie on the border of two MPI calls.
const CALLS: [(u32, &str, i64, i64); 9] = [
    (0, "solve", 0, 100),
    (0, "solve", 10, 40),
    (0, "dot", 20, 30),
    (0, "MPI_Barrier", 40, 50),
    (0, "MPI_Send", 50, 60),
    (0, "solve", 70, 75),
    (1, "solve", 5, 45),
    (1, "MPI_Recv", 45, 80),
    (1, "MPI_Barrier", 80, 90),
];

fn run() -> Trace {
    let mut builder = Builder::new();
    let tracks = [0, 1].map(|rank| builder.track(TrackKey::new(rank, 0)));
    for (rank, name, start, end) in CALLS {
        let details = builder.details((name == "dot").then_some(("length", Value::Integer(64))));
        let procedure = builder.procedure(name, "");
        let note = Note { details, ..Note::default() };
        builder.interval(tracks[rank as usize], procedure, TimeRange::new(start * 1000, end * 1000), note);
    }
    let channel = Channel { from: 0, to: 1, tag: Some(7), context: 0 };
    builder.send(tracks[0], 50_000, channel, Some(2048));
    builder.receive(tracks[1], 80_000, channel, Receipt::default());
    builder.instant(tracks[1], 85_000, "checkpoint", None);
    builder.finish().unwrap()
}

fn call(index: usize) -> Focus {
    let (rank, name, start, end) = CALLS[index];
    Focus::Call {
        track: TrackKey::new(rank, 0),
        range: TimeRange::new(start * 1000, end * 1000),
        procedure: name.into(),
        nth: 0,
    }
}

fn details(focus: &Focus) -> Option<Description> {
    block_on(describe(&run(), focus, &Colouring::default(), &Pace::default()))
}

fn fact<'a>(details: &'a Description, label: &str) -> &'a str {
    &details.facts.iter().find(|(other, _)| other == label).unwrap().1
}

fn entries(details: &Description, title: &str) -> Vec<String> {
    let entries = details.relations.iter().filter(|relation| relation.title == title).flat_map(|it| &it.entries);
    entries.map(|entry| format!("{}: {}", entry.label, entry.figures)).collect()
}

#[test]
fn a_call_lists_its_direct_children_and_its_own_time() {
    let outer = details(&call(0)).unwrap();
    assert_eq!((fact(&outer, "Duration"), fact(&outer, "Exclusive")), ("100.0 µs", "45.00 µs"));
    let children = ["solve: 2 calls, 35.00 µs", "MPI_Barrier: 1 call, 10.00 µs", "MPI_Send: 1 call, 10.00 µs"];
    assert_eq!(entries(&outer, "Calls"), children);
    let dot = details(&call(2)).unwrap();
    assert_eq!((dot.caller, dot.arguments), (Some(call(1)), vec![("length".into(), "64".into())]));
}

#[test]
fn an_unmatched_send_names_its_peer_as_the_timeline_does() {
    let mut builder = Builder::new();
    let [own, _] = [0, 0x40001].map(|process| builder.track(TrackKey::new(process, 0)));
    builder.name_process(0x40001, "t40001");
    let send = builder.procedure("MPI_Send", "");
    builder.interval(own, send, TimeRange::new(0, 9), Note::default());
    for (time, to) in [(1, 0x40001), (2, u32::MAX)] {
        builder.send(own, time, Channel { to, ..Channel::default() }, Some(8));
    }
    let trace = builder.finish().unwrap();
    let focus = Focus::call(&trace, own, trace.track(own).calls.get(0).unwrap());
    let details = block_on(describe(&trace, &focus, &Colouring::default(), &Pace::default())).unwrap();
    assert_eq!(
        entries(&details, "Messages"),
        ["to t40001, unmatched: 8 B", "to -1 (not in the trace), unmatched: 8 B"]
    );
}

#[test]
fn recursive_calls_are_stepped_through_by_their_starts() {
    let steps = [0, 1, 5].map(|index| details(&call(index)).map(|it| (it.previous, it.next)).unwrap());
    assert_eq!(steps, [(None, Some(call(1))), (Some(call(0)), Some(call(5))), (Some(call(1)), None)]);
}

#[test]
fn a_message_on_the_border_of_two_calls_belongs_to_one() {
    let send = details(&call(4)).unwrap();
    assert_eq!(entries(&send, "Messages"), ["to rank 1: 2.00 KiB, tag 7"]);
    assert_eq!((send.other_end, details(&call(7)).unwrap().other_end), (Some(call(7)), Some(call(4))));
    for barrier in [3, 8] {
        assert_eq!(entries(&details(&call(barrier)).unwrap(), "Messages"), [""; 0]);
    }
}

#[test]
fn messages_and_instants_are_described_and_what_is_not_there_is_not() {
    let from = TrackKey::new(0, 0);
    let to = TrackKey::new(1, 0);
    let message = details(&Focus::Message { from, to, sent: 50_000, received: 80_000, nth: 0 }).unwrap();
    assert_eq!((fact(&message, "In flight"), fact(&message, "Size")), ("30.00 µs", "2.00 KiB (2,048 B)"));
    assert_eq!(entries(&message, "Sent in"), ["MPI_Send: 10.00 µs"]);
    let instant = details(&Focus::Instant { track: to, time: 85_000, name: "checkpoint".into(), nth: 0 }).unwrap();
    assert_eq!(fact(&instant, "Time"), "85 µs");
    assert_eq!(details(&Focus::Message { from, to, sent: 50_000, received: 1, nth: 0 }), None);
}

fn search(text: &str, is_regex: bool, microseconds: i64) -> Search {
    Search { text: text.into(), is_regex, at_least: microseconds * 1000 }
}

#[test]
fn a_search_counts_by_name_pattern_length_and_track() {
    let count = |search: Search, tracks: &str| {
        let question = MatchCountQuestion {
            hidden: Default::default(),
            until: None,
            search,
            tracks: TrackFilter { text: tracks.into(), ..Default::default() },
        };
        block_on(count_matches(&run(), &question, &Pace::default()))
    };
    assert_eq!(count(search("mpi_", false, 0), ""), Ok(4));
    assert_eq!(count(search("^(dot|solve)$", true, 0), "0"), Ok(4));
    assert_eq!(count(search("solve", false, 30), ""), Ok(3));
    assert_eq!(count(search("(", false, 0), ""), Ok(0));
    assert!(count(search("(", true, 0), "").is_err());
}

#[test]
fn matches_are_visited_by_start_over_all_tracks_and_round_again() {
    for (backwards, time, order) in [(false, 0, [0, 6, 1, 5, 0]), (true, 50_000, [1, 6, 0, 5, 1])] {
        let mut from = None;
        for index in order {
            let question = NextMatchQuestion {
                hidden: Default::default(),
                search: search("solve", false, 0),
                tracks: TrackFilter::default(),
                from,
                time,
                backwards,
            };
            from = block_on(next_match(&run(), &question, &Pace::default())).unwrap();
            assert_eq!(from, Some(call(index)));
        }
    }
}

/// Three sends, each with its message and an instant, all within one tick of the clock.
fn within_one_tick() -> Trace {
    let mut builder = Builder::new();
    let [from, to] = [0, 1].map(|rank| builder.track(TrackKey::new(rank, 0)));
    let send = builder.procedure("send", "");
    for tag in 0..3 {
        let details = builder.details([("tag", Value::Integer(tag.into()))]);
        let channel = Channel { tag: Some(tag), ..Channel::default() };
        builder.interval(from, send, TimeRange::default(), Note { details, ..Note::default() });
        builder.instant(from, 0, "mark", details);
        builder.send(from, 0, channel, None);
        builder.receive(to, 5, channel, Receipt::default());
    }
    builder.finish().unwrap()
}

#[test]
fn things_that_look_alike_have_their_own_details_and_are_all_visited() {
    let trace = within_one_tick();
    let track = rankline_trace::TrackId(0);
    let details = |focus: &Focus| block_on(describe(&trace, focus, &Colouring::default(), &Pace::default())).unwrap();
    let tags = |first: Focus, step: fn(Description) -> Option<Focus>| {
        let visited = std::iter::successors(Some(first), |focus| step(details(focus))).take(9);
        let mut tags: Vec<String> = visited.map(|focus| details(&focus).arguments.remove(0).1).collect();
        tags.sort();
        tags.concat()
    };
    let call = |index| Focus::call(&trace, track, trace.track(track).calls.get(index).unwrap());
    assert_eq!([tags(call(0), |it| it.previous), tags(call(2), |it| it.next)], ["012"; 2]);
    let instant = |index| Focus::instant(&trace, track, index);
    assert_eq!([tags(instant(0), |it| it.next), tags(instant(2), |it| it.previous)], ["012"; 2]);
    let messages = trace.messages.sent_by(track, TimeRange::ALL).map(|(_, message)| Focus::message(&trace, &message));
    assert_eq!(messages.map(|focus| fact(&details(&focus), "Tag").to_owned()).collect::<String>(), "012");
}

#[test]
fn a_pattern_that_would_take_minutes_on_these_names_is_refused() {
    let mut builder = Builder::new();
    for number in 0..32 {
        builder.procedure(&format!("{number:060000}"), "");
    }
    let costly = search(".{1000}x", true, 0);
    assert!(costly.procedures(&run()).is_ok() && costly.procedures(&builder.finish().unwrap()).is_err());
}
