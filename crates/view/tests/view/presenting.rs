//! Filters, figures and colours, as the page shows them.

use rankline_protocol::{Colouring, TrackFilter, units};
use rankline_trace::{Builder, Rgb, TrackKey};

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
    let mut builder = Builder::new();
    let red = Rgb(255, 0, 0);
    let state = builder.procedure("state", "");
    let mark = builder.procedure("mark", "");
    builder.colour(state, Some(red));
    builder.paint(mark, red);
    let trace = builder.finish().unwrap();
    let are_red = |from_file| {
        [state, mark].map(|id| Colouring { from_file, ..Colouring::default() }.of(trace.procedure(id)) == red)
    };
    assert_eq!([false, true].map(are_red), [[false, true], [true, true]]);
}
