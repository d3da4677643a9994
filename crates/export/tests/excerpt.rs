//! An excerpt is opened again and compared with the trace that it was cut from.

use pollster::block_on;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rankline_export::excerpt;
use rankline_formats::{File, MemoryStore, Unheard, find_runs};
use rankline_protocol::questions::{ExcerptAnswer, ExcerptQuestion, PackedExcerpt};
use rankline_protocol::{Colouring, Scope, TrackFilter};
use rankline_trace::{
    Builder, Channel, Nanos, Note, Operation, Pace, Receipt, Rgb, Role, Side, TimeRange, Totals, Trace, Track, TrackKey,
};
use rankline_view::link::{self, Link, LinkError, Place};
use std::fmt::Write;

fn ask(trace: &Trace, scope: &Scope, room: usize) -> ExcerptAnswer {
    block_on(excerpt::answer(trace, &ExcerptQuestion { verdict: None, scope: scope.clone(), room }, &Pace::default()))
}

fn packed(trace: &Trace, scope: &Scope) -> PackedExcerpt {
    match ask(trace, scope, usize::MAX) {
        ExcerptAnswer::Packed(excerpt) => excerpt,
        other => panic!("{other:?}"),
    }
}

/// All that is drawn or counted in a scope, a line to each thing.
fn seen(trace: &Trace, scope: &Scope) -> Vec<String> {
    let tracks = scope.tracks.of(trace);
    let range = scope.range;
    let mut totals = Totals::default();
    let mut lines = Vec::new();
    for &id in &tracks {
        let track = trace.track(id);
        let mut add = |line: String| lines.push(format!("{:?} {}: {line}", track.key, track.label()));
        add(format!("{:?}", range.clip(track.extent)));
        track.calls.add_totals(range, &mut totals);
        for call in track.calls.intervals(range) {
            let mut line = format!("{:?} {}", call.range, track.note(call.index).unfinished);
            for path in trace.paths.ancestry(call.path) {
                write!(line, " < {}", trace.procedure_at(path).name).unwrap();
            }
            add(line);
        }
        for (_, message) in trace.messages.sent_by(id, range).filter(|(_, message)| tracks.contains(&message.to)) {
            add(format!(
                "{:?}",
                (trace.track(message.to).key, message.sent, message.received, message.tag, message.bytes)
            ));
        }
        for side in [Side::Send, Side::Receive] {
            for end in trace.messages.ends(id, side, range).filter(|end| end.message.is_none()) {
                add(format!("{:?}", (side, end.time, end.channel.from, end.channel.to, end.channel.tag, end.bytes)));
            }
        }
        for at in track.instants_in(range).iter() {
            add(format!("{} {}", at.time, trace.details.text(at.name)));
        }
        for gap in track.gaps.iter().filter(|gap| range.overlaps(gap.range)) {
            add(format!("{gap:?}"));
        }
    }
    for row in totals.by_procedure(&trace.paths) {
        let procedure = trace.procedure(row.procedure);
        lines.push(format!("{procedure:?} {} {:?} {}", Colouring::default().of(procedure), row.total, row.exclusive));
    }
    lines.sort();
    lines
}

/// Kind, track, a choice of procedure or partner, the step in time, and a length.
type Event = (u8, u32, u32, Nanos, Nanos);

/// Clocks step back, calls cross, have no length or never end, and messages go astray.
fn unruly(events: &[Event], unit: Nanos) -> Trace {
    let mut builder = Builder::new();
    let mut now = 0;
    let tracks =
        [(0, 0), (2, 0), (2, 1), (7, 0)].map(|(process, thread)| builder.track(TrackKey::new(process, thread)));
    let procedures = ["MPI_Recv", "solve", "dot"].map(|name| builder.procedure(name, "group"));
    builder.colour(procedures[1], Some(Rgb(1, 2, 3)));
    builder.name_process(7, "server");
    for &(kind, track, choice, step, length) in events {
        now += step * unit;
        let track = tracks[track as usize];
        let procedure = procedures[choice as usize];
        let range = TimeRange::new(now, now + length * unit);
        let channel = Channel { from: 0, to: choice, tag: Some(-1).filter(|_| choice > 0), context: 0 };
        match kind {
            0..6 => builder.enter(track, procedure, now),
            6..11 => builder.leave_innermost(track, now),
            11 if track == tracks[0] => builder.leave(track, procedure, now),
            11 | 12 if track == tracks[1] => builder.interval(track, procedure, range, Note::default()),
            13 => _ = builder.send(track, now, channel, Some(length as u64)),
            14 => builder.receive(track, now, channel, Receipt::default()),
            15 => builder.instant(track, now, "mark", None),
            _ => builder.gap(track, range, "tracing was off"),
        }
    }
    builder.finish().unwrap()
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    prop::collection::vec((0..17_u8, 0..4_u32, 0..3_u32, -2..6_i64, 0..30_i64), 0..400)
}

fn recorded(case: &str) -> Trace {
    let folder = std::fs::read_dir(format!("{}/../../tests/traces/{case}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let files = paths.map(|path| File::in_memory(path.to_str().unwrap(), std::fs::read(&path).unwrap()));
    block_on(async { find_runs(files.collect(), &MemoryStore, None).await?.runs[0].read(&Unheard).await }).unwrap()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn shows_and_counts_what_the_sender_sees(
        events in events(),
        unit in prop::sample::select(&[1, 1000]),
        ends in (0..=20_i64, 0..=20_i64),
        text in prop::sample::select(&["", "0-2", "thread 1", "7"]),
    ) {
        let trace = unruly(&events, unit);
        let [one, other] = [ends.0, ends.1].map(|end| trace.span / unit * end / 20 * unit);
        let scope = Scope { range: TimeRange::between(one, other), tracks: TrackFilter { text: text.into(), ..Default::default() } };
        let opened = excerpt::open(&packed(&trace, &scope).text).unwrap();
        prop_assert_eq!(seen(&opened, &Scope { range: scope.range, tracks: TrackFilter::default() }), seen(&trace, &scope));
        prop_assert_eq!((opened.span, opened.about.excerpt), (trace.span, Some(scope.range)));
    }

    #[test]
    fn changed_bytes_give_a_trace_or_a_refusal(events in events(), changes in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let trace = unruly(&events, 1);
        let mut bytes = link::unpack(&packed(&trace, &Scope::whole(&trace)).text).unwrap();
        let length = bytes.len();
        for (place, byte) in changes { bytes[place % length] = byte; }
        match excerpt::open(&link::pack(&bytes)) {
            Ok(opened) => prop_assert!(opened.tracks.iter().all(|track| opened.range().encloses(track.extent))),
            Err(error) => prop_assert_eq!(error, LinkError::Damaged),
        }
    }
}

#[test]
fn holds_only_the_names_that_it_lists() {
    let trace = recorded("tau-ring-pernode");
    assert!(!trace.about.properties.is_empty());
    let excerpt = packed(&trace, &Scope::whole(&trace));
    let opened = excerpt::open(&excerpt.text).unwrap();
    assert!(opened.about.properties.is_empty() && opened.about.files.is_empty() && opened.counters.is_empty());
    assert!(opened.procedures().all(|(_, procedure)| excerpt.names.contains(&procedure.name)));
    let bytes = String::from_utf8_lossy(&link::unpack(&excerpt.text).unwrap()).into_owned();
    let mut private = trace.about.properties.iter().filter(|property| property.value.len() > 8);
    assert_eq!(private.find(|property| bytes.contains(&property.value)), None);
}

#[test]
fn too_long_an_excerpt_offers_a_range_that_fits() {
    let trace = recorded("lam-stencil-16");
    let whole = Scope::whole(&trace);
    let ExcerptAnswer::TooLong { length, fitting: Some(range) } = ask(&trace, &whole, 3000) else { panic!() };
    assert_eq!(length, packed(&trace, &whole).text.len() as u64);
    assert!((1500..=3000).contains(&packed(&trace, &Scope { range, ..whole.clone() }).text.len()));
    assert!(matches!(ask(&trace, &whole, 20), ExcerptAnswer::TooLong { fitting: None, .. }));
}

#[test]
fn two_thousand_intervals_of_a_recording_fit_in_sixteen_thousand_characters() {
    let trace = recorded("lam-stencil-16");
    let excerpt = packed(&trace, &Scope::whole(&trace));
    assert!(excerpt.intervals >= 2000 && excerpt.messages > 0);
    assert!(excerpt.text.len() as u64 * 2000 / excerpt.intervals <= 16_000);
}

/// A run with something of every kind, and the scope of the excerpt that is kept of it.
fn kept_run() -> (Trace, Scope) {
    let event = |n: u32| (((n * 7 + n / 17) % 17) as u8, n / 5 % 4, n / 2 % 3, i64::from(n % 7) - 1, i64::from(n % 29));
    let trace = unruly(&(0..400).map(event).collect::<Vec<_>>(), 1000);
    let scope = Scope { range: TimeRange::new(trace.span / 10, trace.span), ..Scope::whole(&trace) };
    (trace, scope)
}

fn kept(link: &str) -> String {
    let Place::Excerpt(packed) = Link::read(link).unwrap().unwrap().place else { panic!("{link}") };
    packed
}

#[test]
fn the_kept_excerpt_of_version_1_still_opens() {
    let packed = kept(include_str!("../../../tests/links/excerpt-1.txt"));
    let opened = excerpt::open(&packed).unwrap();
    let (trace, scope) = kept_run();
    assert_eq!(seen(&opened, &scope), seen(&trace, &scope));
    assert!(opened.messages.count() > 0 && opened.messages.unmatched(Side::Send) > 0);
    let has = |kind: fn(&Track) -> usize| opened.tracks.iter().any(|track| kind(track) > 0);
    assert!(
        has(|track| track.unfinished().len()) && has(|track| track.instants.len()) && has(|track| track.gaps.len())
    );
}

/// Every role that version 1 knows, a painted procedure, and the longest span.
fn run_of_all_roles() -> Trace {
    let mut builder = Builder::new();
    let track = builder.track(TrackKey::default());
    let calls = "Send Isend Irecv Recv Probe Sendrecv Wait Barrier Bcast Reduce Scan Init".split(' ');
    for (name, time) in calls.map(|call| format!("MPI_{call}")).chain(["mark".into()]).zip(0..) {
        let procedure = builder.procedure(&name, "");
        builder.interval(track, procedure, TimeRange::new(2 * time, 2 * time + 1), Note::default());
    }
    let init = builder.procedure("MPI_Init", "");
    builder.role(init, Role::mpi(Operation::Other));
    let mark = builder.procedure("mark", "");
    builder.paint(mark, Rgb(1, 2, 3));
    builder.gap(track, TimeRange::new(30, 40), "tracing was off");
    for time in [Nanos::MIN, Nanos::MAX] {
        builder.instant(track, time, "wild", None);
    }
    builder.finish().unwrap()
}

#[test]
fn roles_painted_colours_and_wild_times_are_kept() {
    let trace = run_of_all_roles();
    let scope = Scope::whole(&trace);
    for text in [packed(&trace, &scope).text, kept(include_str!("../../../tests/links/excerpt-1-roles.txt"))] {
        assert_eq!(seen(&excerpt::open(&text).unwrap(), &scope), seen(&trace, &scope));
    }
}

/// The step in process, the thread, the two names and the margins.
type StoredTrack = (u32, u32, Option<u32>, u32, [i64; 2]);

/// An excerpt of no length with one text, whose procedures and tracks are given, and all other lists empty.
fn forged(text: &str, procedures: &[(u32, u32, u8, u8, u32)], tracks: &[StoredTrack]) -> String {
    let moves = vec![0_u32; tracks.len()];
    link::pack(
        &postcard::to_allocvec(&([0_i64; 5], &["", text][..], procedures, tracks, 0_u8, moves, [0_u8; 32])).unwrap(),
    )
}

#[test]
fn a_role_or_a_part_from_a_later_release_does_no_harm() {
    let opened = excerpt::open(&forged("MPI_New", &[(1, 0, 0, 200, 0)], &[])).unwrap();
    assert_eq!(
        opened.procedures().map(|(_, procedure)| procedure.role).collect::<Vec<_>>(),
        [Role::mpi(Operation::Other)]
    );
}

#[test]
fn a_long_name_cannot_be_multiplied_by_threads() {
    let open = |threads: u32| {
        let tracks: Vec<_> = (0..threads).map(|thread| (0, thread, (thread == 0).then_some(1), 0, [0; 2])).collect();
        excerpt::open(&forged(&"x".repeat(60_000), &[], &tracks)).map(|trace| trace.tracks.len())
    };
    assert_eq!([open(3), open(1000)], [Ok(3), Err(LinkError::Damaged)]);
}
