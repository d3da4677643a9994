use crate::fixture::*;
use rankline_protocol::Focus;
use rankline_protocol::questions::picture::{Pick, Shape};
use rankline_trace::{Builder, TimeRange};

#[test]
fn a_point_gives_the_call_that_is_drawn_there() {
    let mut fixture = Fixture::new(nested(2));
    let below = fixture.paint().row("rank 1").top;
    let titles = |fixture: &mut Fixture, x| {
        [10.0, 32.0, 54.0].map(|y| fixture.point((x, below + y), Pick::Drawn).unwrap().title)
    };
    assert_eq!(titles(&mut fixture, 450.0), ["main", "solve", "MPI_Recv"]);
    assert_eq!(titles(&mut fixture, 700.0), ["main", "No call", "No call"]);
    let hit = fixture.point((300.0, below + 32.0), Pick::Drawn).unwrap();
    assert_eq!(
        hit.focus,
        Some(Focus::Call { track: rank(1), range: TimeRange::new(200, 600), procedure: "solve".into(), nth: 0 })
    );
    assert_eq!((hit.lines.join("; ").as_str(), hit.colour), ("400 ns, rank 1; from 200 ns", Some(GREEN)));
    assert_eq!(fixture.point((300.0, 390.0), Pick::Drawn), None);
}

#[test]
fn a_closed_row_or_a_key_gives_the_innermost_call_that_is_not_hidden() {
    let mut fixture = Fixture::new(nested(1));
    assert_eq!(fixture.point((450.0, 10.0), Pick::Call).unwrap().title, "MPI_Recv");
    fixture.viewport.settings.set_all_open(false);
    assert_eq!(fixture.point((450.0, 10.0), Pick::Drawn).unwrap().title, "MPI_Recv");
    fixture.viewport.settings.hidden_procedures.insert("MPI_Recv".into());
    assert_eq!(fixture.point((450.0, 10.0), Pick::Drawn).unwrap().title, "solve");
}

#[test]
fn a_call_narrower_than_a_pixel_can_be_picked_and_the_pixel_tells_its_shares() {
    let mut builder = Builder::new();
    for (name, times) in
        [("main", 0..1), ("solve", 500_600..500_700), ("MPI_Recv", 500_700..500_900), ("main", 999_999..1_000_000)]
    {
        call(&mut builder, rank(0), name, times);
    }
    let hit = Fixture::new(builder).point((500.0, 10.0), Pick::Drawn).unwrap();
    assert_eq!(hit.title, "solve");
    assert_eq!(hit.shares, [(RED, "MPI_Recv".into(), 0.2), (GREEN, "solve".into(), 0.1)]);
}

#[test]
fn over_a_call_only_the_head_of_an_arrow_takes_the_pointer() {
    let mut builder = nested(2);
    message(&mut builder, (0, 100), (1, 100));
    let mut fixture = Fixture::closed(builder);
    assert_eq!(fixture.point((100.0, 25.0), Pick::Drawn).unwrap().title, "main");
    let hit = fixture.point((102.0, 50.0), Pick::Drawn).unwrap();
    assert_eq!(hit.focus, Some(Focus::Message { from: rank(0), to: rank(1), sent: 100, received: 100, nth: 0 }));
    assert_eq!((hit.title.as_str(), hit.lines[1].as_str()), ("Message from rank 0 to rank 1", "2.00 KiB, tag 7"));
    assert_eq!(fixture.point((110.0, 25.0), Pick::Drawn).unwrap().title, "main");
}

#[test]
fn an_arrow_strikes_through_no_name_and_shows_its_direction_with_both_ends_out_of_sight() {
    let lines = |shot: &Shot| -> Vec<(f32, f32, bool)> {
        let line = |shape: &Shape| match *shape {
            Shape::Line { from, to, has_head, .. } if from.1 > 0.0 => Some((from.1, to.1, has_head)),
            _ => None,
        };
        shot.picture.shapes.iter().filter_map(line).collect()
    };
    let mut builder = nested(3);
    message(&mut builder, (0, 215), (2, 215));
    let crossing = lines(&Fixture::closed(builder).paint());
    let middle_name = 52.5;
    assert_eq!(crossing.len(), 2);
    assert!(crossing[0].1 < middle_name - 5.0 && crossing[1].0 > middle_name + 5.0 && crossing[1].2, "{crossing:?}");

    let mut builder = nested(2);
    message(&mut builder, (0, 100), (1, 900));
    let mut fixture = Fixture::closed(builder);
    fixture.viewport.range = TimeRange::new(650, 700);
    assert!(lines(&fixture.paint()).iter().any(|&(from, to, has_head)| has_head && from < to));
}

#[test]
fn a_figure_has_the_selection_the_cursor_and_the_blamed_rank() {
    let mut fixture = Fixture::new(nested(2));
    fixture.viewport.selection = Some(TimeRange::new(100, 400));
    fixture.viewport.cursor = Some(700);
    fixture.viewport.causes = vec![rank(1)];
    let svg = fixture.figure();
    for part in [">selection, 300 ns<", ">cursor at 700 ns<", "fill=\"#a3261b\">rank 1<"] {
        assert!(svg.contains(part), "{part}");
    }
}
