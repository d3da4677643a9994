//! Rows that stand for many tracks, against the calls that they hold.

use crate::fixture::*;
use rankline_protocol::Grouping;
use rankline_trace::{Builder, Nanos, Rgb, TimeRange, TrackId};
use std::cell::Cell;
use std::ops::Range;

const RANKS: u32 = 300;
const STEPS: Nanos = 200;
const STEP: Nanos = 1000;
const WIDTH: usize = 100;

/// When a rank is in `MPI_Recv`. That grows along the run, and the later ranks come to it later.
fn receiving(process: u32, step: Nanos) -> Range<Nanos> {
    let start = step * STEP + 100 + Nanos::from(process);
    start..start + 50 + step * 2 + step % 7 * 20
}

/// Each rank solves whenever it does not receive.
fn run(grouping: Grouping) -> Fixture {
    let mut builder = Builder::new();
    let [receive, solve] = ["MPI_Recv", "solve"].map(|name| builder.procedure(name, ""));
    for process in 0..RANKS {
        let track = builder.track(rank(process));
        builder.enter(track, solve, 0);
        for times in (0..STEPS).map(|step| receiving(process, step)) {
            builder.enter(track, receive, times.start);
            builder.leave_innermost(track, times.end);
        }
        builder.leave_innermost(track, STEPS * STEP);
    }
    let mut fixture = Fixture::new(builder);
    fixture.viewport.settings.grouping = grouping;
    fixture.viewport.screen.width = WIDTH as u32;
    fixture.viewport.screen.height = 40;
    fixture
}

/// The slow twin: the part of a range for which some ranks receive, call by call.
fn true_share(ranks: Range<u32>, range: TimeRange) -> f64 {
    let calls = ranks.clone().flat_map(|process| (0..STEPS).map(move |step| receiving(process, step)));
    let time: Nanos = calls.map(|times| range.clip(TimeRange::new(times.start, times.end)).length()).sum();
    time as f64 / range.length() as f64 / ranks.len() as f64
}

/// Compares each strip of some pixels' width in the first row, which holds these ranks.
#[track_caller]
fn assert_true(fixture: &mut Fixture, ranks: Range<u32>, strip: usize, tolerance: f64) {
    let shot = fixture.paint();
    let range = fixture.viewport.range;
    let time = |x: usize| range.start + range.length() * x as Nanos / WIDTH as Nanos;
    for x in (0..WIDTH).step_by(strip) {
        let share = true_share(ranks.clone(), TimeRange::new(time(x), time(x + strip)));
        assert_near(
            shot.shares(x..x + strip, shot.heights(&shot.picture.rows[0])),
            [share, 1.0 - share, 0.0],
            tolerance,
        );
    }
}

#[test]
fn every_column_of_a_band_has_its_true_shares_at_any_zoom() {
    let mut fixture = run(Grouping::Alike);
    for (start, end) in [(100_000, 150_000), (0, 200_000), (20_000, 30_000), (199_000, 200_000), (7000, 7200)] {
        fixture.viewport.range = TimeRange::new(start, end);
        assert_true(&mut fixture, 0..RANKS, 2, 0.02);
    }
}

#[test]
fn rows_that_share_for_want_of_room_have_the_true_shares_of_their_own_tracks() {
    let mut fixture = run(Grouping::None);
    for height in [40, 20] {
        fixture.viewport.screen.height = height;
        let shot = fixture.paint();
        let ranks = 0..shot.picture.rows[1].track.process;
        assert_true(&mut fixture, ranks, 10, 0.02);
    }
}

#[test]
fn a_band_asks_its_tracks_again_only_for_a_close_view_or_other_colours() {
    let mut fixture = run(Grouping::Alike);
    fixture.viewport.settings.shows_waits = true;
    let asked = Cell::new(0);
    let waiting = |_: TrackId, _: TimeRange, _: Nanos, visit: &mut dyn FnMut(TimeRange, Nanos)| {
        asked.set(asked.get() + 1);
        visit(TimeRange::new(0, 100_000), 100_000);
    };
    let paint = |fixture: &mut Fixture| (fixture.paint_with(Some(&waiting)), asked.take());
    let is_waiting = |shot: &Shot, x| shot.at(x, shot.heights(&shot.picture.rows[0]).end - 5) == Rgb::hex(0xd6409f);

    assert!(paint(&mut fixture).1 >= RANKS);
    fixture.viewport.range = TimeRange::new(50_000, 150_000);
    let (shot, times) = paint(&mut fixture);
    assert_eq!((times, is_waiting(&shot, 45), is_waiting(&shot, 55)), (0, true, false));

    fixture.viewport.settings.hidden_procedures.insert("MPI_Recv".into());
    let (shot, times) = paint(&mut fixture);
    assert!(times >= RANKS);
    assert_near(shot.shares(0..WIDTH, shot.heights(&shot.picture.rows[0])), [0.0, 1.0, 0.0], 0.001);

    fixture.viewport.range = TimeRange::new(50_000, 50_100);
    assert_eq!(paint(&mut fixture).1, RANKS);
}
