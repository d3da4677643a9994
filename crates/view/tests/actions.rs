use rankline_protocol::{Colouring, Focus, TrackFilter, units};
use rankline_trace::{Builder, Rgb, TimeRange, TrackKey};
use rankline_view::View;

const SPAN: i64 = 1_000_000;

fn showing(start: i64, end: i64) -> View {
    View { range: Some(TimeRange::new(start, end)), ..View::default() }
}

fn call(start: i64, end: i64) -> Focus {
    Focus::Call { track: TrackKey::default(), range: TimeRange::new(start, end), procedure: "solve".into(), nth: 0 }
}

#[test]
fn zooming_keeps_the_time_under_the_pointer_and_ends_at_the_whole_run() {
    let mut view = View::default();
    view.zoom(0.5, 0.25, SPAN);
    assert_eq!(view, showing(125_000, 625_000));
    view.zoom(4.0, 0.9, SPAN);
    assert_eq!(view, View::default());
}

#[test]
fn the_deepest_zoom_can_be_left_again() {
    let mut view = View::default();
    (0..60).for_each(|_| view.zoom(0.5, 0.5, SPAN));
    assert_eq!(view.visible(SPAN).length(), 10);
    view.zoom(1.01, 0.5, SPAN);
    assert_eq!(view.visible(SPAN).length(), 11);
}

#[test]
fn panning_stops_at_the_ends_of_the_run() {
    let mut view = showing(100, 1100);
    view.pan(-0.5, SPAN);
    assert_eq!(view, showing(0, 1000));
    view.pan(1e9, SPAN);
    assert_eq!(view, showing(SPAN - 1000, SPAN));
}

#[test]
fn revealing_moves_the_view_no_more_than_it_must() {
    let revealed = |focus: Focus| {
        let mut view = showing(0, 200_000);
        view.reveal(focus, SPAN);
        view.visible(SPAN)
    };
    assert_eq!(revealed(call(10_000, 20_000)), TimeRange::new(0, 200_000));
    assert_eq!(revealed(call(500_000, 520_000)), TimeRange::new(410_000, 610_000));
    assert_eq!(revealed(call(10_000, 11_200)), TimeRange::new(9400, 11_800));
}

#[test]
fn panels_follow_the_selection_before_the_visible_range() {
    let mut view = showing(0, 500);
    assert_eq!(view.scope(SPAN).range, TimeRange::new(0, 500));
    view.selection = Some(TimeRange::new(700, 900));
    assert_eq!(view.scope(SPAN).range, TimeRange::new(700, 900));
}

#[test]
fn a_track_filter_takes_ranks_ranges_and_words() {
    let filter = TrackFilter { hidden: [TrackKey::new(3, 0)].into(), text: "1, 2-4,GPU".into() };
    let label = |rank: u32| if rank == 20 { "gpu stream".into() } else { format!("rank {rank}") };
    let shown: Vec<u32> = (0..30).filter(|&rank| filter.shows(TrackKey::new(rank, 0), || label(rank))).collect();
    assert_eq!(shown, [1, 2, 4, 20]);
}

#[test]
fn figures_are_spelled_with_units() {
    assert_eq!(
        [0, 850, 31_200_000, 999_999, -1500].map(units::duration),
        ["0", "850 ns", "31.20 ms", "1.000 ms", "-1.500 µs"]
    );
    assert_eq!([1_024_345_000, 1_000_000_001].map(units::exact_instant), ["1.024345 s", "1.000000001 s"]);
    assert_eq!([0, 2048, u64::MAX].map(units::bytes), ["0 B", "2.00 KiB", "16.0 EiB"]);
    assert_eq!((units::count(1_002_003), units::percent(1e-9)), ("1,002,003".into(), "<0.1%".into()));
    assert_eq!(units::ranks(&[0, 1, 2, 7, 5]), "ranks 0–2, 7, 5");
    assert_eq!(
        ["2 ms", "10us", "0.5S", "5", "-1 s"].map(units::parse_duration),
        [Some(2_000_000), Some(10_000), Some(500_000_000), None, None]
    );
}

#[test]
fn the_files_colours_wait_for_the_switch_unless_the_program_painted_them() {
    let (mut builder, red) = (Builder::new(), Rgb(255, 0, 0));
    let (state, mark) = (builder.procedure("state", ""), builder.procedure("mark", ""));
    builder.colour(state, Some(red));
    builder.paint(mark, red);
    let trace = builder.finish().unwrap();
    let are_red = |from_file| {
        [state, mark].map(|id| Colouring { from_file, ..Colouring::default() }.of(trace.procedure(id)) == red)
    };
    assert_eq!([false, true].map(are_red), [[false, true], [true, true]]);
}
