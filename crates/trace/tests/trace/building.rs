use rankline_trace::limits::{self, Exceeded};
use rankline_trace::{
    Builder, Counter, Nanos, Note, Operation, Paradigm, ProcedureId, Role, TimeRange, Trace, TrackId, TrackKey, Value,
};

fn start() -> (Builder, TrackId, [ProcedureId; 3]) {
    let mut builder = Builder::new();
    let track = builder.track(TrackKey::new(0, 0));
    let procedures = ["a", "b", "c"].map(|name| builder.procedure(name, ""));
    (builder, track, procedures)
}

/// Name, start, end and depth, in the order of leaving.
fn calls(trace: &Trace) -> Vec<(&str, Nanos, Nanos, u32)> {
    let calls = trace.tracks[0].calls.intervals(TimeRange::ALL);
    let name = |path| trace.procedure_at(path).name.as_str();
    calls.map(|call| (name(call.path), call.range.start, call.range.end, trace.paths.depth(call.path))).collect()
}

fn warning(trace: &Trace) -> String {
    trace.about.warnings.join("\n")
}

#[test]
fn time_counts_from_the_earliest_event_and_tracks_come_in_key_order() {
    let (mut builder, track, [a, ..]) = start();
    builder.about.origin.seconds = 10.0;
    let later = [TrackKey::new(7, 1), TrackKey::new(3, 0), TrackKey::new(7, 0)].map(|key| builder.track(key));
    builder.instant(later[1], -2_000_000_000, "mark", None);
    builder.enter(track, a, 0);
    builder.leave(track, a, 5);
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("a", 2_000_000_000, 2_000_000_005, 1)]);
    assert_eq!((trace.span, trace.about.origin.seconds), (2_000_000_005, 8.0));
    let labels: Vec<String> = trace.tracks.iter().map(|track| track.label()).collect();
    assert_eq!(labels, ["rank 0", "rank 3", "rank 7, thread 0", "rank 7, thread 1"]);
}

#[test]
fn a_call_left_inside_a_later_one_becomes_its_neighbour_and_keeps_its_note() {
    let (mut builder, track, [a, b, c]) = start();
    builder.enter(track, a, 0);
    builder.enter(track, b, 10);
    builder.enter(track, c, 20);
    builder.open_note(track, None).unwrap().details = builder.details([("size", Value::Integer(3))]);
    builder.leave(track, c, 30);
    builder.leave(track, a, 40);
    builder.leave(track, b, 50);
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("a", 0, 40, 1), ("c", 20, 30, 2), ("b", 10, 50, 1)]);
    let details = trace.tracks[0].note(1).details.unwrap();
    assert_eq!(trace.details.list(details).collect::<Vec<_>>(), [("size", Value::Integer(3))]);
    assert!(warning(&trace).contains("overlap a neighbour without nesting; the overlap counts for both: 1"));
}

#[test]
fn unwinding_closes_the_calls_above() {
    let (mut builder, track, [a, b, c]) = start();
    builder.enter(track, a, 0);
    builder.enter(track, b, 10);
    builder.unwind(track, c, 15);
    builder.unwind(track, a, 20);
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("b", 10, 20, 2), ("a", 0, 20, 1)]);
    assert_eq!(warning(&trace), "Ends of calls with no start in the trace, ignored: 1");
}

#[test]
fn an_unfinished_call_ends_with_its_own_track_and_is_marked() {
    let (mut builder, track, [a, ..]) = start();
    let other = builder.track(TrackKey::new(1, 0));
    builder.enter(track, a, 0);
    builder.observe(track, 30);
    builder.observe(other, 90);
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("a", 0, 30, 1)]);
    assert!(trace.tracks[0].note(0).unfinished);
    assert_eq!(trace.tracks[0].unfinished().len(), 1);
}

#[test]
fn an_end_that_rounding_puts_past_its_parents_still_nests() {
    let (mut builder, track, [a, b, c]) = start();
    for (procedure, start, end) in [(b, 50, 101), (a, 0, 100), (c, 100, 100)] {
        builder.interval(track, procedure, TimeRange::new(start, end), Note::default());
    }
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("b", 50, 101, 2), ("a", 0, 100, 1), ("c", 100, 100, 1)]);
    assert_eq!(warning(&trace), "");
}

#[test]
fn the_wildest_times_are_bounded_with_a_warning() {
    let (mut builder, track, [a, ..]) = start();
    builder.enter(track, a, Nanos::MIN);
    builder.leave(track, a, Nanos::MAX);
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("a", 0, 2 * limits::TIME, 1)]);
    assert!(warning(&trace).contains("18 years"));
}

#[test]
fn each_limit_is_refused_by_name() {
    let refusal = |exceed: fn(&mut Builder, TrackId, ProcedureId)| {
        let (mut builder, track, [a, ..]) = start();
        exceed(&mut builder, track, a);
        builder.finish().err()
    };
    let deepest = refusal(|builder, track, a| {
        for _ in 0..limits::DEPTH {
            builder.enter(track, a, 0);
        }
    });
    assert_eq!(deepest, None);
    let too_deep = refusal(|builder, track, a| {
        for _ in 0..=limits::DEPTH {
            builder.enter(track, a, 0);
        }
    });
    assert_eq!(too_deep, Some(Exceeded::Depth));
    let too_long = refusal(|builder, _, _| _ = builder.procedure(&"x".repeat(limits::NAME_BYTES + 1), ""));
    assert_eq!(too_long, Some(Exceeded::Name));
    let too_many = refusal(|builder, _, _| {
        for rank in 0..=limits::TRACKS as u32 {
            builder.track(TrackKey::new(rank, 0));
        }
    });
    assert_eq!(too_many, Some(Exceeded::Tracks));
    let counters = refusal(|builder, _, _| {
        for name in (0..=limits::KINDS).map(|number| number.to_string()) {
            builder.counter(Counter { name, scope: String::new(), unit: String::new(), accumulates: false });
        }
    });
    assert_eq!(counters, Some(Exceeded::Counters));
}

#[test]
fn the_name_of_an_instant_is_cut() {
    let (mut builder, track, _) = start();
    builder.instant(track, 0, &"é".repeat(5000), None);
    let trace = builder.finish().unwrap();
    assert_eq!(trace.details.text(trace.tracks[0].instants[0].name), "é".repeat(limits::LABEL));
}

#[test]
fn an_aspect_keeps_the_clock_of_its_trace() {
    let (mut builder, track, [a, ..]) = start();
    builder.interval(track, a, TimeRange::new(100, 200), Note::default());
    let aspect = builder.aspect("Pieces");
    let track = aspect.track(TrackKey::new(0, 0));
    let piece = aspect.procedure("piece", "");
    aspect.interval(track, piece, TimeRange::new(150, 160), Note::default());
    let trace = builder.finish().unwrap();
    assert_eq!(calls(trace.aspect(Some("Pieces"))), [("piece", 50, 60, 1)]);
    assert_eq!(trace.aspect(Some("Pieces")).span, 100);
}

#[test]
fn the_name_of_a_process_is_cut_before_each_thread_gets_a_copy() {
    let mut builder = Builder::new();
    builder.track(TrackKey::new(0, 0));
    builder.name_process(0, "é".repeat(1 << 20));
    assert_eq!(builder.finish().unwrap().tracks[0].process_name, "é".repeat(limits::LABEL));
}

#[test]
fn a_call_of_no_length_may_be_written_leave_first() {
    let (mut builder, track, [a, b, c]) = start();
    builder.enter(track, a, 0);
    builder.leave(track, b, 10);
    builder.leave(track, c, 10);
    builder.enter(track, b, 10);
    builder.enter(track, c, 10);
    builder.enter(track, b, 10);
    builder.leave(track, b, 20);
    builder.leave(track, a, 30);
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("b", 10, 10, 2), ("c", 10, 10, 2), ("b", 10, 20, 2), ("a", 0, 30, 1)]);
    assert_eq!(warning(&trace), "");
    assert_eq!(trace.about.remarks, ["Calls of no length whose end was written before their start: 2"]);
}

#[test]
fn a_stray_leave_does_not_close_a_later_call() {
    let (mut builder, track, [a, ..]) = start();
    builder.leave(track, a, 0);
    builder.enter(track, a, 1);
    assert!(builder.is_open(track, a));
    builder.leave(track, a, 5);
    let trace = builder.finish().unwrap();
    assert_eq!(calls(&trace), [("a", 1, 5, 1)]);
    assert_eq!(warning(&trace), "Ends of calls with no start in the trace, ignored: 1");
}

#[test]
fn an_overlap_with_a_region_of_the_tracer_is_only_a_remark() {
    let (mut builder, track, [a, b, _]) = start();
    builder.role(b, Role::new(Paradigm::Tracer, Operation::Work));
    builder.enter(track, a, 0);
    builder.enter(track, b, 10);
    builder.leave(track, a, 20);
    builder.leave(track, b, 30);
    let trace = builder.finish().unwrap();
    assert_eq!(warning(&trace), "");
    assert_eq!(trace.about.remarks, ["Overlaps with a region of the tracer's own, which count for both: 1"]);
}
