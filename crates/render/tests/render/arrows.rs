use crate::fixture::*;
use rankline_protocol::questions::picture::{Pick, Shape};
use rankline_protocol::{Arrows, Focus};
use rankline_trace::{Builder, TimeRange};

type Point = (f32, f32);

/// Start, end, and whether it is dashed.
fn arrows(shot: &Shot) -> Vec<(Point, Point, bool)> {
    let lines = shot.picture.shapes.iter().filter_map(|shape| match *shape {
        Shape::Line { from, to, stroke, .. } if from.1 >= 0.0 => Some((from, to, stroke.is_dashed)),
        _ => None,
    });
    lines.collect()
}

fn exchange() -> Fixture {
    let mut builder = nested(3);
    message(&mut builder, (0, 100), (1, 450));
    message(&mut builder, (1, 700), (2, 800));
    message(&mut builder, (2, 950), (0, 900));
    Fixture::closed(builder)
}

#[test]
fn an_arrow_joins_its_two_events_and_is_dashed_if_it_goes_back() {
    // The first would end in the name of its call, and so ends just above that.
    let expected = [
        ((100.0, 16.5), (450.0, 47.0), false),
        ((700.0, 52.5), (800.0, 88.5), false),
        ((950.0, 88.5), (900.0, 16.5), true),
    ];
    let mut fixture = exchange();
    assert_eq!(arrows(&fixture.paint()), expected);
    assert_eq!(
        fixture.point((901.0, 18.0), Pick::Drawn).unwrap().lines[0],
        "Arrives 50 ns before it leaves: the two clocks disagree"
    );
    fixture.viewport.settings.set_all_open(true);
    let shot = fixture.paint();
    assert_eq!(
        arrows(&shot).iter().find(|arrow| arrow.1.0 == 450.0).unwrap().1,
        (450.0, shot.row("rank 1").top + 49.0),
        "it ends in the innermost call"
    );
}

#[test]
fn arrows_follow_the_mode_the_selection_and_the_filters() {
    let starts = |change: &dyn Fn(&mut rankline_protocol::questions::picture::Viewport)| {
        let mut fixture = exchange();
        change(&mut fixture.viewport);
        let shot = fixture.paint();
        let starts: Vec<f32> = arrows(&shot).iter().map(|arrow| arrow.0.0).collect();
        assert_eq!(shot.picture.arrows.wanted, starts.len() as u64);
        starts
    };
    let receive = Focus::Call { track: rank(1), range: TimeRange::new(400, 500), procedure: "MPI_Recv".into(), nth: 0 };
    assert_eq!(starts(&|view| view.settings.arrows = Arrows::Off).len(), 0);
    assert_eq!(starts(&|view| view.settings.arrows = Arrows::Selection).len(), 0);
    assert_eq!(
        starts(&|view| (view.settings.arrows, view.focus) = (Arrows::Selection, Some(receive.clone()))),
        [100.0]
    );
    let range = Some(TimeRange::new(750, 920));
    assert_eq!(starts(&|view| (view.settings.arrows, view.selection) = (Arrows::Selection, range)), [700.0, 950.0]);
    assert_eq!(starts(&|view| view.settings.arrows_between = Some(((0, 1), (2, 2)))), [700.0]);
    assert_eq!(starts(&|view| view.tracks.hidden = [rank(2)].into()), [100.0]);
}

#[test]
fn many_arrows_are_counted_in_full_and_thinned_evenly() {
    let mut builder = Builder::new();
    for time in 0..80_000 {
        message(&mut builder, (time as u32 % 16, time), ((time as u32 + 5) % 16, time + 9));
    }
    let mut fixture = Fixture::new(builder);
    let shot = fixture.paint();
    let drawn = arrows(&shot);
    assert_eq!(shot.picture.arrows.to_string(), format!("{} of 80,000 messages", drawn.len()));
    let length: f32 = drawn.iter().map(|(from, to, _)| (to.0 - from.0).hypot(to.1 - from.1)).sum();
    assert!(length < 0.03 * 1000.0 * 400.0);
    assert!((0..4).all(|quarter| drawn.iter().filter(|arrow| arrow.0.0 as u32 / 250 == quarter).count() >= 4));

    fixture.viewport.tracks.text = "0-14".into();
    let count = fixture.paint().picture.arrows;
    assert!(count.to_string().contains("of about") && count.wanted.abs_diff(70_000) < 2000, "{count}");
}

#[test]
fn a_burst_of_messages_is_no_solid_mass() {
    let mut builder = nested(2);
    for index in 0..400 {
        message(&mut builder, (0, 500 + index % 20), (1, 500 + index % 20));
    }
    assert!((1..=5).contains(&arrows(&Fixture::closed(builder).paint()).len()));
}

#[test]
fn an_arrow_far_longer_than_the_picture_is_cut_to_it() {
    let mut builder = Builder::new();
    message(&mut builder, (0, 0), (1, 2_000_000_000_000));
    let mut fixture = Fixture::new(builder);
    fixture.viewport.range = TimeRange::new(1_000_000_000_000, 1_000_000_000_100);
    let [(from, to, _), (_, head, _)] = arrows(&fixture.paint())[..] else { panic!("one line and its head") };
    assert_eq!(head.0, 500.0);
    assert_eq!([from.0, from.1, to.0, to.1].map(|place| (place * 2.0).round() / 2.0), [-1.0, 34.5, 1001.0, 34.5]);
}
