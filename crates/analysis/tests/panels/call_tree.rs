use crate::made::*;
use pollster::block_on;
use rankline_protocol::Scope;
use rankline_protocol::questions::Subject;
use rankline_protocol::table::{Arrangement, Branch};
use rankline_trace::{Pace, limits};

#[test]
fn top_down_keeps_calling_contexts_apart() {
    let trace = two_ranks();
    let expected = [
        "main|0|2|200|35|100.0%|200",
        "solve|1|2|120|80|60.0%|120",
        "dot|2|2|40|40|20.0%|40",
        "MPI_Recv|1|1|40|40|20.0%|40",
        "dot|1|1|5|5|2.5%|5",
    ];
    assert_eq!(table(&trace, Subject::CallTree(Scope::whole(&trace))), expected);
}

#[test]
fn siblings_are_sorted_and_branches_close_and_filter() {
    let trace = two_ranks();
    let names = |arranged| first_cells(&trace, &listing(&trace, Subject::CallTree(Scope::whole(&trace)), &arranged));
    assert_eq!(names(sorted("procedure", false)), "main dot MPI_Recv solve dot");
    assert_eq!(names(filtered("DOT")), "main solve dot dot");
    let mut closed = Arrangement::default();
    closed.set_open(Branch::key(Branch::key(0, "main"), "solve"), false);
    assert_eq!(names(closed), "main solve MPI_Recv dot");
}

#[test]
fn a_filter_finds_a_name_as_it_is_shown() {
    const MANGLED: &str = "_ZN4grid5solveEv";
    let trace = calls(&[(0, "main", 0, 9), (0, MANGLED, 1, 4), (0, "dot", 5, 6)]).finish().unwrap();
    let names = |subject| first_cells(&trace, &listing(&trace, subject, &filtered("grid::solve")));
    assert_eq!(names(Subject::CallTree(Scope::whole(&trace))), format!("main {MANGLED}"));
    assert_eq!(names(Subject::Callers(Scope::whole(&trace))), MANGLED);
}

#[test]
fn bottom_up_divides_a_procedure_among_its_callers() {
    let trace = two_ranks();
    let mut opened = filtered("dot");
    opened.set_open(Branch::key(0, "dot"), true);
    opened.set_open(Branch::key(Branch::key(0, "dot"), "solve"), true);
    let expected =
        ["dot|0|3|45|45|22.5%|45", "solve|1|2|40|40|20.0%|40", "main|2|2|40|40|20.0%|40", "main|1|1|5|5|2.5%|5"];
    assert_eq!(spelled(&trace, &listing(&trace, Subject::Callers(Scope::whole(&trace)), &opened)), expected);
}

#[test]
fn the_deepest_recursion_opens_a_little_and_exports_whole() {
    let depth = limits::DEPTH as i64;
    let trace =
        calls(&(0..depth).map(|level| (0, "f", level, 2 * depth - level)).collect::<Vec<_>>()).finish().unwrap();
    let down = Subject::CallTree(Scope::whole(&trace));
    let up = Subject::Callers(Scope::whole(&trace));
    let exported = |subject| {
        spelled(&trace, &block_on(rankline_analysis::full_listing(&trace, subject, &filtered(""), &Pace::default())))
    };
    assert_eq!(table(&trace, down.clone()).len(), 13);
    assert_eq!(exported(&down).last().unwrap(), "f|9999|1|2|2|0.0%|2");
    assert_eq!(exported(&up), ["f|0|10000|100010000|20000|100.0%|20000", "f|1|9999|99990000|19998|100.0%|19998"]);
}
