use crate::made::*;
use pollster::block_on;
use rankline_protocol::questions::{DurationsQuestion, Subject};
use rankline_protocol::table::{Column, Table, Unit};
use rankline_protocol::{Colouring, Focus, Scope};
use rankline_trace::{Builder, Cell, Pace, StoredTotal, TimeRange, TrackKey};

#[test]
fn procedures_fall_by_exclusive_time() {
    let trace = two_ranks();
    let expected = [
        "solve|computation|2|0|120|80|40.0%|40|60|80|120",
        "dot|computation|3|0|45|45|22.5%|5|15|30|45",
        "MPI_Recv|communication|1|0|40|40|20.0%|40|40|40|40",
        "main|computation|2|0|200|35|17.5%|100|100|100|200",
    ];
    assert_eq!(table(&trace, Subject::Procedures(Scope::whole(&trace))), expected);
}

#[test]
fn calls_are_clipped_to_the_range_and_counted_on_shown_tracks() {
    let expected = [
        "solve|computation|1|0|25|20|57.1%|25|25|25|25",
        "MPI_Recv|communication|1|0|10|10|28.6%|10|10|10|10",
        "dot|computation|1|0|5|5|14.3%|5|5|5|5",
        "main|computation|1|0|35|0|0.0%|35|35|35|35",
    ];
    assert_eq!(table(&two_ranks(), Subject::Procedures(within(25, 60, "0"))), expected);
}

#[test]
fn a_share_is_of_all_time_on_the_tracks_and_not_only_of_that_in_calls() {
    let mut builder = calls(&[(0, "MPI_Send", 0, 10), (0, "MPI_Send", 90, 100)]);
    let meter = builder.track(TrackKey::new(1, 0));
    for time in [0, 100] {
        builder.instant(meter, time, "reading", None);
    }
    let trace = builder.finish().unwrap();
    assert_eq!(
        table(&trace, Subject::Procedures(within(0, 50, ""))),
        ["MPI_Send|communication|1|0|10|10|20.0%|10|10|10|10"]
    );
    assert_eq!(table(&trace, Subject::CallTree(within(0, 500, ""))), ["MPI_Send|0|2|20|20|20.0%|20"]);
}

#[test]
fn time_that_was_not_traced_is_no_part_of_a_share() {
    let mut builder = calls(&[(0, "MPI_Send", 0, 10), (0, "MPI_Send", 90, 100)]);
    let track = builder.track(TrackKey::new(0, 0));
    builder.gap(track, rankline_trace::TimeRange::new(20, 80), "tracing was off");
    assert_eq!(
        table(&builder.finish().unwrap(), Subject::CallTree(within(0, 100, ""))),
        ["MPI_Send|0|2|20|20|50.0%|20"]
    );
}

#[test]
fn unfinished_calls_are_marked() {
    let mut builder = Builder::new();
    let track = builder.track(TrackKey::new(0, 0));
    let main = builder.procedure("main", "");
    builder.enter(track, main, 0);
    builder.observe(track, 9);
    let trace = builder.finish().unwrap();
    let listing = listing(&trace, Subject::Procedures(Scope::whole(&trace)), &Default::default());
    assert_eq!(spelled(&trace, &listing), ["main|computation|1|1|9|9|100.0%|9|9|9|9"]);
    assert_eq!(listing.window(&trace, &Colouring::default(), 0..1).rows[0].remark.as_deref(), Some("1 unfinished"));
}

#[test]
fn a_summary_without_a_timeline_has_no_extremes() {
    let mut builder = Builder::new();
    let procedure = builder.procedure("read", "IO");
    builder.stored_totals.push(StoredTotal { procedure, calls: 4, inclusive: 40, exclusive: 30 });
    let track = builder.track(TrackKey::new(0, 0));
    builder.observe(track, 0);
    builder.observe(track, 1000);
    let trace = builder.finish().unwrap();
    assert_eq!(table(&trace, Subject::Procedures(Scope::whole(&trace))), ["read|IO|4|0|40|30|100.0%|-|10|-|40"]);
    assert_eq!(table(&trace, Subject::Groups(Scope::whole(&trace))), ["IO|1|4|0|-|30|100.0%"]);
    assert!(table(&trace, Subject::Imbalance(Scope::whole(&trace))).is_empty());
}

#[test]
fn a_group_counts_time_in_its_nested_calls_once() {
    let nested = [(0, "A:outer", 0, 100), (0, "B:middle", 10, 60), (0, "A:inner", 20, 30), (0, "B:late", 100, 110)];
    let trace = calls(&nested).finish().unwrap();
    assert_eq!(table(&trace, Subject::Groups(Scope::whole(&trace))), ["A|2|2|0|100|60|54.5%", "B|2|2|0|60|50|45.5%"]);
}

#[test]
fn the_filter_looks_at_names_and_groups_in_any_case() {
    let trace = two_ranks();
    let names =
        |filter| first_cells(&trace, &listing(&trace, Subject::Procedures(Scope::whole(&trace)), &filtered(filter)));
    assert_eq!([names(" mpi_"), names("COMPUT"), names("40")], ["MPI_Recv", "solve dot main", ""]);
}

#[test]
fn numbers_in_names_sort_by_value_and_empty_cells_come_last() {
    let rows = [("rank 10", Cell::Bytes(1)), ("Rank 9", Cell::Empty), ("rank 2", Cell::Bytes(5))];
    let rows = rows.map(|(name, size)| vec![Cell::Text(name.into()), size].into()).into();
    let table = Table {
        columns: vec![Column::new("name", "Name", Unit::Text), Column::new("size", "Size", Unit::Bytes)],
        rows,
    };
    let trace = two_ranks();
    let order =
        |column, falls| first_cells(&trace, &listing(&trace, Subject::Given(table.clone()), &sorted(column, falls)));
    assert_eq!(order("name", false), "rank 2 Rank 9 rank 10");
    assert_eq!(order("size", false), "rank 10 rank 2 Rank 9");
    assert_eq!(order("size", true), "rank 2 rank 10 Rank 9");
    assert_eq!(order("No such column", true), "rank 10 Rank 9 rank 2");
}

#[test]
fn a_window_past_the_end_moves_back() {
    let trace = two_ranks();
    let listing = listing(&trace, Subject::Procedures(Scope::whole(&trace)), &Default::default());
    let window = listing.window(&trace, &Colouring::default(), 100..103);
    assert_eq!((window.count, window.first, window.rows.len()), (4, 1, 3));
    assert_eq!(window.rows[0].cells[0], Cell::Text("dot".into()));
}

#[test]
fn durations_count_every_call_and_find_the_longest() {
    let trace = two_ranks();
    let colouring = Colouring::default();
    let of = |procedure: &str, scope| {
        let question = DurationsQuestion { scope, procedure: procedure.into() };
        block_on(rankline_analysis::durations(&trace, &question, &colouring, &Pace::default()))
    };
    let dot = of("dot", Scope::whole(&trace)).unwrap();
    let bins = dot.histogram.edges.windows(2).zip(&dot.histogram.counts).filter(|(_, count)| **count > 0);
    assert_eq!(bins.map(|(edges, &count)| (edges[0], count)).collect::<Vec<_>>(), [(5, 1), (10, 1), (30, 1)]);
    let longest =
        Focus::Call { track: TrackKey::new(1, 0), range: TimeRange::new(10, 40), procedure: "dot".into(), nth: 0 };
    assert_eq!(dot.longest, Some(longest));

    let solve = of("solve", Scope::whole(&trace)).unwrap().by_rank.layers;
    assert_eq!([&solve[0].values, &solve[1].values], [&[30.0, 50.0], &[10.0, 30.0]]);
    assert_eq!(of("dot", within(95, 100, "")).unwrap().longest, None);
    assert_eq!(of("absent", Scope::whole(&trace)), None);
}
