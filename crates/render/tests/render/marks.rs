use crate::fixture::*;
use rankline_protocol::Focus;
use rankline_protocol::questions::picture::{Pick, Shape};
use rankline_trace::{Builder, Counter, TimeRange};

#[test]
fn the_ruler_has_round_times_in_one_unit_at_their_places() {
    let mut builder = Builder::new();
    call(&mut builder, rank(0), "main", 0..2_000_000_000);
    let mut fixture = Fixture::new(builder);
    fixture.viewport.range = TimeRange::new(850_000_000, 1_850_000_000);
    assert_eq!(fixture.paint().texts(true)[..2], [("0.9 s", 54.5), ("1.0 s", 154.5)]);
    fixture.viewport.range = TimeRange::new(1_000_000_000, 1_000_000_010);
    assert_eq!(fixture.paint().texts(true)[..2], [("1.000000000 s", 4.5), ("1.000000002 s", 204.5)]);
}

#[test]
fn gaps_unfinished_calls_and_instants_are_marked_and_explained() {
    let mut builder = Builder::new();
    call(&mut builder, rank(0), "solve", 0..300);
    let track = builder.track(rank(0));
    let receive = builder.procedure("MPI_Recv", "");
    builder.gap(track, TimeRange::new(400, 500), "tracing was off");
    builder.instant(track, 100, "checkpoint", None);
    builder.enter(track, receive, 600);
    builder.observe(track, 1000);
    let mut fixture = Fixture::new(builder);
    let shot = fixture.paint();
    let is_striped = |x: usize| (x..x + 10).any(|other| shot.at(other, 10) != shot.at(x, 10));
    assert_eq!([350, 450, 900, 985].map(is_striped), [false, true, false, true]);
    assert!(shot.at(100, 1) != GREEN && shot.at(110, 1) == GREEN);

    assert_eq!(fixture.point((450.0, 10.0), Pick::Drawn).unwrap().title, "Not known: tracing was off");
    assert!(fixture.point((900.0, 10.0), Pick::Drawn).unwrap().lines[2].starts_with("Unfinished"));
    let instant = Focus::Instant { track: rank(0), time: 100, name: "checkpoint".into(), nth: 0 };
    assert_eq!(fixture.point((102.0, 2.0), Pick::Drawn).unwrap().focus, Some(instant.clone()));
    assert_eq!(fixture.point((700.0, 10.0), Pick::Instant).unwrap().focus, Some(instant));
}

#[test]
fn counters_share_a_scale_and_a_spike_of_one_sample_shows() {
    let mut builder = Builder::new();
    let name = "Power".into();
    let unit = "W".into();
    let counter = builder.counter(Counter { name, unit, scope: String::new(), accumulates: false });
    for (process, time) in (0..2).flat_map(|process| (0..=50_000).map(move |time| (process, time))) {
        let track = builder.track(rank(process));
        builder.sample(track, counter, time, if (process, time) == (1, 25_025) { 250.0 } else { 125.0 });
    }
    call(&mut builder, rank(0), "main", 0..1);
    let mut fixture = Fixture::new(builder);
    let shot = fixture.paint();
    assert_eq!(shot.texts(false), [("Power: 0 to 250 W", 4.0); 2]);
    assert_eq!(shot.names(), ["rank 0", "Power", "rank 1"], "a track with no calls has its counter in their place");
    let rows = [shot.row("Power"), shot.row("rank 1")];
    let filled = |row: usize, x: usize| shot.heights(rows[row]).filter(|&y| shot.at(x, y) != WHITE).count();
    assert_eq!([filled(0, 500), filled(1, 498), filled(1, 500)], [17, 11, 21]);
    assert_eq!(fixture.point((500.5, rows[1].top + 5.0), Pick::Drawn).unwrap().lines[0], "125 W to 250 W");
}

#[test]
fn the_chosen_call_is_outlined_in_its_lane() {
    let mut fixture = Fixture::new(nested(1));
    let range = TimeRange::new(200, 600);
    fixture.viewport.focus = Some(Focus::Call { track: rank(0), range, procedure: "solve".into(), nth: 0 });
    let shapes = fixture.paint().picture.shapes;
    assert!(matches!(shapes.last(), Some(Shape::Outline { from: (199.0, 21.0), to: (601.0, 44.0), .. })));
}

#[test]
fn a_counter_too_thin_for_a_caption_has_it_in_its_name() {
    let mut builder = Builder::new();
    let name = format!("{}power", "very ".repeat(20));
    let counter = builder.counter(Counter { name, unit: "W".into(), scope: String::new(), accumulates: false });
    for process in 0..25 {
        let track = builder.track(rank(process));
        for time in [0, 1000] {
            builder.sample(track, counter, time, 125.0);
        }
    }
    let mut fixture = Fixture::new(builder);
    let shot = fixture.paint();
    assert!(shot.texts(false).is_empty() && shot.names()[3].starts_with("rank 3, very"));
    assert_eq!(fixture.figure().matches("very power: 0 to 125 W</text>").count(), 25);
}

#[test]
fn a_cause_is_named_and_outlined_however_thin_its_row() {
    for ranks in [64, 5000] {
        let mut fixture = Fixture::new(nested(ranks));
        fixture.viewport.causes = vec![rankline_trace::TrackKey::new(37, 0)];
        let shot = fixture.paint();
        let row = shot.row("rank 37");
        let is_near = |at: f32| (at - row.name_at.unwrap()).abs() < 10.0;
        assert!(row.is_cause && shot.picture.rows.iter().filter(|it| it.name_at.is_some_and(is_near)).count() == 1);
        assert!(matches!(shot.picture.shapes.last(), Some(Shape::Outline { from, .. }) if from.1 == row.top - 0.5));
    }
}
