use crate::made::{compared, run};
use rankline_compare::{Comparison, Unfolding, shared_colours};
use rankline_protocol::table::{Arrangement, Branch, Sort, Table};
use std::collections::BTreeMap;

fn comparison() -> Comparison {
    let before = run("before", 2, &[("main [{a.c} {1,0}]", 10), ("solve", 400), ("log", 50)]);
    compared([before, run("after", 2, &[("main [{a.c} {3,0}]", 10), ("solve", 100), ("check", 200)])])
}

fn lines(table: &Table) -> Vec<String> {
    let line = |cells: &[_]| -> Vec<String> {
        table.columns.iter().zip(cells).map(|(column, cell)| column.show(cell)).collect()
    };
    table.rows.iter().map(|row| line(&row.cells).join("|")).collect()
}

#[test]
fn procedures_have_a_column_for_each_run_and_for_the_difference() {
    assert_eq!(
        lines(&comparison().procedures_table(&BTreeMap::new())),
        [
            "solve||-300.0 ms|400.0 ms|100.0 ms|800.0 ms|200.0 ms|-600.0 ms|2|2",
            "check|new|+200.0 ms|–|200.0 ms|–|400.0 ms|+400.0 ms|–|2",
            "log|gone|-50.00 ms|50.00 ms|–|100.0 ms|–|-100.0 ms|2|–",
            "main||0|10.00 ms|10.00 ms|20.00 ms|20.00 ms|0|2|2",
        ]
    );
}

#[test]
fn the_call_trees_are_joined_and_can_be_sorted_filtered_and_closed() {
    let tree = |arrangement| lines(&comparison().call_tree(&arrangement, Unfolding::AsChosen, &BTreeMap::new()));
    let names = |arrangement| -> Vec<String> {
        tree(arrangement).iter().map(|line| line.split('|').next().unwrap().into()).collect()
    };
    assert_eq!(
        tree(Arrangement::default())[..3],
        [
            "main|0||920.0 ms|620.0 ms|-300.0 ms|2|2",
            "solve|1||800.0 ms|200.0 ms|-600.0 ms|2|2",
            "check|1|new|–|400.0 ms|+400.0 ms|–|2"
        ]
    );
    let sort = Some(Sort { column: "inclusive_difference".into(), descending: true });
    assert_eq!(names(Arrangement { sort, ..Arrangement::default() }), ["main", "check", "log", "solve"]);
    assert_eq!(names(Arrangement { filter: "LOG".into(), ..Arrangement::default() }), ["main", "log"]);
    assert_eq!(
        names(Arrangement { branches: vec![(Branch::key(0, "main"), false)], ..Arrangement::default() }),
        ["main"]
    );
}

#[test]
fn a_procedure_has_one_colour_however_it_is_spelled_and_ranked() {
    let comparison = comparison();
    let colours = shared_colours(comparison.runs());
    let before = comparison.runs()[0].spelled_colours(&colours);
    let after = comparison.runs()[1].spelled_colours(&colours);
    assert_eq!(before["main [{a.c} {1,0}]"], after["main [{a.c} {3,0}]"]);
    assert_eq!(before["solve"], after["solve"]);
    assert_ne!(after["solve"], after["check"]);
}

#[test]
fn the_joined_tree_is_filtered_by_names_as_they_are_shown() {
    let runs = ["before", "after"].map(|name| run(name, 2, &[("main", 10), ("_ZN4grid5solveEv", 400), ("log", 50)]));
    let arrangement = Arrangement { filter: "grid::solve".into(), ..Arrangement::default() };
    let table = compared(runs).call_tree(&arrangement, Unfolding::AsChosen, &BTreeMap::new());
    assert_eq!(table.rows.len(), 2);
}
