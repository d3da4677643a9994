//! The page counts each moment of a recursive procedure once, while CSV's `inclusive_s` counts every level.

use crate::made::*;
use pollster::block_on;
use rankline_protocol::questions::{DurationsQuestion, Subject};
use rankline_protocol::table::{Arrangement, Branch};
use rankline_protocol::{Colouring, Scope};
use rankline_trace::{Cell, Nanos, Pace, TimeRange, Trace};

/// `f` is on the stack for 80 + 10 ns. It calls itself directly, and again through `g`.
fn recursive() -> Trace {
    let nested = [("main", 0, 100), ("f", 0, 80), ("f", 10, 70), ("g", 20, 60), ("f", 30, 50), ("g", 35, 40)];
    let later = [("g", 80, 100), ("f", 85, 95)];
    let all = nested.into_iter().chain(later).map(|(name, start, end)| (0, name, start, end));
    calls(&all.collect::<Vec<_>>()).finish().unwrap()
}

/// The inclusive time of each row as the page shows it.
fn shown(trace: &Trace, subject: Subject, arrangement: &Arrangement) -> Vec<Nanos> {
    let window = listing(trace, subject, arrangement).window(trace, &Colouring::default(), 0..100);
    let column = window.columns.iter().position(|column| column.id == "inclusive").unwrap();
    let time = |cell: &Cell| if let Cell::Duration(time) = cell { *time } else { panic!("{cell:?} is no time") };
    window.rows.iter().map(|row| time(&row.cells[column])).collect()
}

#[test]
fn the_procedure_table_shows_and_sorts_by_the_time_on_the_stack() {
    let trace = recursive();
    let subject = Subject::Procedures(Scope::whole(&trace));
    assert_eq!(shown(&trace, subject.clone(), &sorted("inclusive", true)), [100, 90, 60]);
    assert_eq!(table(&trace, subject)[0], "f|computation|4|0|170|65|65.0%|10|43|80|90");
    assert_eq!(shown(&trace, Subject::Procedures(within(45, 90, "")), &sorted("inclusive", true)), [45, 40, 25]);
}

#[test]
fn ranks_callers_and_the_summary_count_each_moment_once() {
    let trace = recursive();
    let scope = Scope::whole(&trace);
    assert_eq!(shown(&trace, Subject::RankTimes(scope.clone(), Some("f".into())), &filtered("")), [90]);

    let mut opened = Arrangement { filter: "f".into(), ..sorted("procedure", false) };
    opened.set_open(Branch::key(0, "f"), true);
    assert_eq!(shown(&trace, Subject::Callers(scope), &opened), [90, 60, 30, 80], "f, and from f, g and main");

    let f = block_on(rankline_analysis::summary(&trace, TimeRange::ALL, &Pace::default())).procedures["f"];
    assert_eq!((f.inclusive, f.inclusive_once), (170, 90));
}

#[test]
fn the_bars_of_one_procedure_add_up_to_its_time_on_the_stack() {
    let trace = recursive();
    let question = DurationsQuestion { scope: Scope::whole(&trace), procedure: "f".into() };
    let durations = block_on(rankline_analysis::durations(&trace, &question, &Colouring::default(), &Pace::default()));
    let bars: Vec<f64> = durations.unwrap().by_rank.layers.iter().map(|layer| layer.values[0]).collect();
    assert_eq!(bars, [65.0, 25.0]);
}
