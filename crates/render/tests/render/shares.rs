use crate::fixture::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rankline_protocol::questions::picture::Pick;
use rankline_trace::{Builder, Nanos, Rgb, TimeRange};

/// One rank in `main` throughout, with calls of these procedures and lengths one after the other.
fn sequence(builder: &mut Builder, process: u32, calls: &[(usize, Nanos)]) {
    let track = builder.track(rank(process));
    let ids = PROCEDURES.map(|(name, _)| builder.procedure(name, ""));
    builder.enter(track, ids[2], 0);
    let end = calls.iter().fold(0, |now, &(procedure, length)| {
        builder.enter(track, ids[procedure], now);
        builder.leave_innermost(track, now + length);
        now + length
    });
    builder.leave_innermost(track, end);
}

/// The slow twin: each procedure's share of a range, call by call.
fn true_shares(calls: &[(usize, Nanos)], from: f64, to: f64) -> [f64; 3] {
    let (mut shares, mut now) = ([0.0; 3], 0.0_f64);
    for &(procedure, length) in calls {
        shares[procedure] += ((now + length as f64).min(to) - now.max(from)).max(0.0) / (to - from);
        now += length as f64;
    }
    shares
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_strip_of_a_closed_row_has_the_true_shares_of_its_time(
        phases in prop::collection::vec((1_i64..40, 1_i64..40, 1_i64..40, 1_usize..1500), 4..12),
        (start, part) in (0.0..0.5, 0.01..0.5),
        density in prop::sample::select(vec![1.0_f32, 1.5, 2.0]),
    ) {
        let phase = |&(red, green, blue, count): &(Nanos, Nanos, Nanos, usize)| [(0, red), (1, green), (2, blue)].repeat(count);
        let calls: Vec<(usize, Nanos)> = phases.iter().flat_map(phase).collect();
        let mut builder = Builder::new();
        sequence(&mut builder, 0, &calls);
        let mut fixture = Fixture::closed(builder);
        let span = fixture.trace.span as f64;
        let range = TimeRange::new((span * start) as Nanos, (span * (start + part)) as Nanos);
        fixture.viewport.range = range;
        fixture.viewport.screen.density = density;
        fixture.viewport.screen.width = 200;
        let shot = fixture.paint();
        let time = |x: usize| range.start as f64 + range.length() as f64 * x as f64 / 200.0;
        for x in (0..200).step_by(50) {
            let found = shot.shares(x..x + 50, shot.heights(shot.row("rank 0")));
            assert_near(found, true_shares(&calls, time(x), time(x + 50)), 0.04);
        }
    }
}

#[test]
fn short_waits_between_long_calls_keep_their_share_of_every_pixel() {
    for repeats in [2000, 100_000] {
        let mut builder = Builder::new();
        sequence(&mut builder, 0, &[(1, 90), (0, 10), (0, 10), (0, 10)].repeat(repeats));
        let shot = Fixture::closed(builder).paint();
        for x in [0, 333, 999] {
            assert_near(shot.shares(x..x + 1, shot.heights(shot.row("rank 0"))), [0.25, 0.75, 0.0], 0.02);
        }
        assert_eq!((shot.at(500, 2), shot.at(500, 30)), (GREEN, RED), "waiting stacks at the bottom");
    }
}

#[test]
fn tracks_that_share_a_row_each_count_for_their_part_of_it() {
    let mut builder = Builder::new();
    for process in 0..4000 {
        sequence(&mut builder, process, &[(usize::from(process % 4 != 0), 1000)]);
    }
    let shot = Fixture::new(builder).paint();
    assert!(shot.picture.extent.merged > 10);
    assert_near(shot.shares(500..501, 0..400), [0.25, 0.75, 0.0], 0.02);
    assert_near(shot.shares(500..501, 100..104), [0.25, 0.75, 0.0], 0.05);
}

#[test]
fn panning_moves_the_columns_and_does_not_change_them() {
    let mut builder = Builder::new();
    let calls: Vec<(usize, Nanos)> = (0..30_000).map(|index| (index % 3, 1 + (index * index % 23) as Nanos)).collect();
    sequence(&mut builder, 0, &calls);
    let mut fixture = Fixture::closed(builder);
    let [one, other] = [10_000, 10_730].map(|start| {
        fixture.viewport.range = TimeRange::new(start, start + 100_000);
        fixture.paint()
    });
    // A column is two pixels and 200 ns wide, so 730 ns move the picture by four columns.
    for x in 10..900 {
        assert_near(other.shares(x..x + 1, 0..30), one.shares(x + 8..x + 9, 0..30), 0.002);
    }
}

#[test]
fn overlapping_calls_share_their_pixels_and_never_spill() {
    let mut builder = Builder::new();
    for (name, times) in [("main", 0..1000), ("solve", 100..600), ("MPI_Recv", 400..900)] {
        call(&mut builder, rank(0), name, times);
    }
    let shot = Fixture::closed(builder).paint();
    assert_near(shot.shares(450..550, 0..400), [0.5, 0.5, 0.0], 0.01);
}

#[test]
fn the_names_of_overlapping_calls_do_not_run_into_each_other() {
    let mut builder = Builder::new();
    for (name, times) in [("solve", 0..600), ("MPI_Recv", 5..900), ("main", 500..1000)] {
        call(&mut builder, rank(0), name, times);
    }
    assert_eq!(Fixture::new(builder).paint().texts(false), [("solve", 4.0), ("main", 504.0)]);
}

#[test]
fn an_open_track_has_a_lane_and_a_name_for_each_call() {
    let shot = Fixture::new(nested(1)).paint();
    let column = |x| [10, 32, 54].map(|y| shot.at(x, y));
    assert_eq!([100, 300, 450].map(column), [[BLUE, WHITE, WHITE], [BLUE, GREEN, WHITE], [BLUE, GREEN, RED]]);
    assert_eq!(shot.texts(false), [("MPI_Recv", 404.0), ("solve", 204.0), ("main", 4.0)]);
}

#[test]
fn the_last_lane_of_a_deep_recursion_shows_the_innermost_call() {
    let mut builder = Builder::new();
    for depth in 0..200 {
        call(&mut builder, rank(0), "solve", depth..1000 - depth);
    }
    call(&mut builder, rank(0), "MPI_Recv", 400..500);
    let mut fixture = Fixture::new(builder);
    fixture.viewport.screen.height = 700;
    let shot = fixture.paint();
    let last = shot.heights(shot.row("rank 0")).end - 4;
    assert_eq!([30, 300, 450].map(|x| shot.at(x, last)), [WHITE, GREEN, RED]);
}

#[test]
fn a_hidden_procedure_gives_way_to_its_caller_and_its_calls_move_up() {
    let mut fixture = Fixture::new(nested(1));
    fixture.viewport.settings.hidden_procedures.insert("solve".into());
    let open = fixture.paint();
    assert_eq!([300, 450].map(|x| open.at(x, 32)), [WHITE, RED]);
    fixture.viewport.settings.set_all_open(false);
    let closed = fixture.paint();
    assert_eq!([300, 450].map(|x| closed.at(x, 10)), [BLUE, RED]);
}

const DIM_BLUE: Rgb = Rgb(204, 204, 255);

#[test]
fn a_search_or_highlight_shows_the_whole_of_its_calls_and_dims_the_rest() {
    let mut fixture = Fixture::closed(nested(1));
    fixture.viewport.settings.highlighted_procedures.insert("MPI_Recv".into());
    let shot = fixture.paint();
    assert_eq!([100, 300, 450].map(|x| shot.at(x, 10)), [DIM_BLUE, Rgb(204, 255, 204), RED]);
    fixture.viewport.search.text = "SOL".into();
    let shot = fixture.paint();
    assert_eq!([100, 300, 450].map(|x| shot.at(x, 10)), [DIM_BLUE, GREEN, GREEN]);
}

#[test]
fn a_search_by_length_dims_shorter_calls_and_shows_a_match_however_narrow() {
    let mut builder = Builder::new();
    sequence(&mut builder, 0, &[(2, 200_000), (0, 49), (2, 299_951), (0, 50), (2, 499_950)]);
    let mut fixture = Fixture::closed(builder);
    fixture.viewport.search.text = "recv".into();
    fixture.viewport.search.at_least = 50;
    let shot = fixture.paint();
    assert_eq!([200, 500, 502].map(|x| shot.at(x, 10)), [DIM_BLUE, RED, DIM_BLUE]);
}

#[test]
fn waiting_covers_the_call_that_waits_and_only_when_asked_for() {
    let mut fixture = Fixture::new(nested(1));
    let mut column = |is_on: bool, x: usize| {
        fixture.viewport.settings.shows_waits = is_on;
        let shot = fixture.paint_with(Some(&|_, _, _, visit| visit(TimeRange::new(400, 460), 60)));
        [32, 54].map(|y| shot.at(x, y))
    };
    assert_eq!(column(true, 430), [GREEN, Rgb::hex(0xd6409f)]);
    assert_eq!([column(true, 480), column(false, 430)], [[GREEN, RED]; 2]);
}

#[test]
fn waiting_outside_any_call_is_drawn_too() {
    let mut builder = Builder::new();
    call(&mut builder, rank(0), "solve", 0..300);
    call(&mut builder, rank(0), "solve", 600..1000);
    let mut fixture = Fixture::closed(builder);
    fixture.viewport.settings.shows_waits = true;
    let shot = fixture.paint_with(Some(&|_, _, _, visit| visit(TimeRange::new(300, 600), 300)));
    assert_eq!([100, 450].map(|x| shot.at(x, 10)), [GREEN, Rgb::hex(0xd6409f)]);
}

#[test]
fn no_size_range_or_setting_fails() {
    let mut builder = nested(3);
    message(&mut builder, (0, 0), (2, 1 << 58));
    let mut moment = Builder::new();
    call(&mut moment, rank(0), "main", 0..0);
    for mut fixture in [builder, moment, Builder::new()].map(Fixture::new) {
        for (width, height, density) in [(1, 1, 1.0), (3, 2, 3.0), (301, 77, 0.3), (301, 77, 2.6)] {
            for (range, row_height) in [(None, Some(f32::INFINITY)), (Some(TimeRange::new(400, 410)), Some(-1.0))] {
                fixture.viewport.screen.width = width;
                fixture.viewport.screen.height = height;
                fixture.viewport.screen.density = density;
                fixture.viewport.range = range.unwrap_or(fixture.trace.range());
                fixture.viewport.settings.row_height = row_height;
                fixture.viewport.settings.scroll = u32::MAX;
                assert_eq!(fixture.paint().picture.extent.tracks as usize, fixture.trace.tracks.len());
                fixture.point((0.5, 0.1), Pick::Drawn);
                assert!(!fixture.figure().contains("NaN"));
            }
        }
    }
}

#[test]
fn long_calls_on_top_of_each_other_keep_their_shares_and_get_few_names() {
    let mut builder = Builder::new();
    call(&mut builder, rank(0), "main", 0..100_000);
    let track = builder.track(rank(1));
    let ids = PROCEDURES.map(|(name, _)| builder.procedure(name, ""));
    // The clock steps back before each call.
    for (procedure, end) in [(0, 30_050), (1, 60_000), (1, 60_000), (1, 60_000)].repeat(500) {
        builder.enter(track, ids[procedure], 10_000);
        builder.leave_innermost(track, end);
    }
    let mut fixture = Fixture::closed(builder);
    let shot = fixture.paint();
    let shares = |xs| shot.shares(xs, shot.heights(shot.row("rank 1")));
    assert_near(shares(110..290), [0.25, 0.75, 0.0], 0.02);
    assert_near(shares(310..590), [0.0, 1.0, 0.0], 0.02);
    assert_eq!(shot.at(700, shot.heights(shot.row("rank 1")).start + 9), WHITE);
    fixture.viewport.search.at_least = 1;
    assert!(shot.picture.shapes.len() < 1000 && fixture.figure().len() < 20_000);
}
