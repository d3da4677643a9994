//! Calls that do not simply nest: stray leaves, tasks and sampled stacks.

use super::made::{Made, WORLD, assert_only_remarks};
use crate::testing::{assert_warns, calls, details, figures, recording};
use rankline_writers::otf2::Field::{Byte, Number};
use rankline_writers::otf2::{UNDEFINED, definition, event};

const TEAM: u64 = 0;
const IMPLICIT_TASK: u64 = 0;

#[test]
fn parameters_and_attributes_are_details_of_their_call() {
    const STRING_VALUE: u8 = 11;
    let mut made = Made::new();
    let step = made.string("step");
    let file = made.string("file");
    let path = made.string("in.dat");
    made.define(definition::PARAMETER, &[Number(0), Number(step)]);
    made.define(definition::ATTRIBUTE, &[Number(0), Number(file)]);
    made.event(0, event::ATTRIBUTES, &[Number(1), Number(0), Byte(STRING_VALUE), Number(path)]).enter(0, "outer");
    made.numbers(1, event::PARAMETER_SIGNED, &[0, -3i64 as u64]).call(2, 3, "inner");
    made.event(4, event::COLLECTIVE_END, &[Byte(1), Number(WORLD), Number(1), Number(0), Number(64)]).leave(5, "outer");
    let trace = made.open();
    let wanted = "file: in.dat; step: -3; Communicator: MPI_COMM_WORLD; Root: rank 1; Sent: 0 B; Received: 64 B";
    assert_eq!(details(&trace, 0, "outer"), [wanted]);
    assert_eq!(details(&trace, 0, "inner"), [""]);
}

#[test]
fn calls_that_cross_keep_their_own_details() {
    let mut made = Made::new();
    made.enter(0, "first").numbers(1, event::PARAMETER_SIGNED, &[0, 1]);
    made.enter(2, "second").numbers(3, event::PARAMETER_SIGNED, &[0, 2]);
    made.leave(4, "first").leave(5, "second");
    let trace = made.open();
    assert_eq!(details(&trace, 0, "first"), ["parameter 0: 1"]);
    assert_eq!(details(&trace, 0, "second"), ["parameter 0: 2"]);
}

#[test]
fn the_overlap_of_eztraces_own_regions_is_no_warning() {
    assert_eq!(recording("otf2-eztrace-ring").about.warnings, [""; 0]);
}

#[test]
fn a_call_that_is_left_under_another_name_ends_there() {
    let mut made = Made::new();
    made.enter(0, "main").enter(1, "multiply").leave(3, "action");
    // Here the next call has the name under which the last was left, and starts at the same time.
    made.enter(4, "multiply").leave(6, "action").call(6, 8, "action");
    made.enter(9, "add").leave(10, "multiply").leave(20, "main");
    let trace = made.open();
    let wanted = [("main", 0, 20), ("multiply", 1, 3), ("multiply", 4, 6), ("action", 6, 8), ("add", 9, 10)];
    assert_eq!(calls(&trace, 0), wanted);
    assert_only_remarks(&trace, "left under another name than they were entered, shown by the first: 3");
}

#[test]
fn renamed_calls_do_not_pile_up_to_the_limit_on_depth() {
    let mut made = Made::new();
    for step in 0..12_000 {
        made.enter(10 * step, "multiply").leave(10 * step + 1, "action");
    }
    assert_eq!(figures(&made.open()).procedures["multiply"], (12_000, 12_000_000, 12_000_000));
}

#[test]
fn a_single_renamed_leave_is_followed_with_a_warning() {
    let mut made = Made::new();
    made.enter(0, "main").enter(1, "multiply").leave(3, "action").leave(9, "main");
    let trace = made.open();
    assert_eq!(calls(&trace, 0), [("main", 0, 9), ("multiply", 1, 3)]);
    assert_warns(&trace, "taken to end where a call with no start does: 1");
}

#[test]
fn a_leave_whose_enter_is_missing_ends_no_other_call() {
    let mut made = Made::new();
    made.enter(0, "main").enter(1, "step").leave(2, "lost").leave(3, "lost").leave(5, "step").leave(9, "main");
    let trace = made.open();
    assert_eq!(calls(&trace, 0), [("main", 0, 9), ("step", 1, 5)]);
    assert_warns(&trace, "no start in the trace, ignored: 2");
}

#[test]
fn a_call_of_no_length_may_be_written_leave_first() {
    let mut made = Made::new();
    made.enter(0, "main").leave(1, "mark").enter(1, "mark");
    made.enter(2, "solve").leave(5, "solve").leave(5, "mark").leave(5, "other").enter(5, "mark").enter(5, "other");
    made.leave(10, "main");
    let trace = made.open();
    assert_eq!(calls(&trace, 0), [("main", 0, 10), ("mark", 1, 1), ("solve", 2, 5), ("mark", 5, 5), ("other", 5, 5)]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

impl Made {
    fn switch_to(&mut self, microseconds: u64, task: u64) -> &mut Self {
        self.numbers(microseconds, event::TASK_SWITCH, &[TEAM, 0, task])
    }

    fn complete(&mut self, microseconds: u64, task: u64) -> &mut Self {
        self.numbers(microseconds, event::TASK_COMPLETE, &[TEAM, 0, task])
    }

    /// Defines a calling context for each call of a stack, and returns the innermost.
    fn context(&mut self, stack: &[&str]) -> u64 {
        let mut parent = u64::MAX;
        for name in stack {
            let region = self.region(name);
            // A new string gives a number that nothing else has.
            let id = self.string("");
            self.define(definition::CALLING_CONTEXT, &[Number(id), Number(region), UNDEFINED, Number(parent)]);
            parent = id;
        }
        parent
    }

    fn stack_event(&mut self, microseconds: u64, kind: u8, stack: &[&str]) -> &mut Self {
        let context = self.context(stack);
        self.numbers(microseconds, kind, &[context, 1, 0])
    }

    fn sample(&mut self, microseconds: u64, stack: &[&str]) -> &mut Self {
        self.stack_event(microseconds, event::CONTEXT_SAMPLE, stack)
    }
}

#[test]
fn a_suspended_task_takes_no_time() {
    let mut made = Made::new();
    made.enter(0, "parallel").switch_to(1, 1).enter(1, "A").switch_to(11, 2).enter(11, "B");
    made.switch_to(21, 1).leave(71, "A").switch_to(71, 2).leave(81, "B");
    made.switch_to(81, IMPLICIT_TASK).leave(90, "parallel");
    let trace = made.open();
    assert_eq!(calls(&trace, 0), [("parallel", 0, 90), ("A", 1, 11), ("B", 11, 21), ("A", 21, 71), ("B", 71, 81)]);
    assert_eq!(details(&trace, 0, "A"), ["", "Task: resumed after it was suspended"]);
    assert_only_remarks(&trace, "suspended and resumed, each stretch counted as a call: 2");
}

#[test]
fn the_implicit_task_runs_again_once_a_task_is_complete() {
    let mut made = Made::new();
    made.switch_to(0, 1).call(0, 2, "A").complete(2, 1);
    made.enter(3, "barrier").switch_to(4, 2).call(4, 6, "B").complete(6, 2).leave(7, "barrier");
    assert_eq!(calls(&made.open(), 0), [("A", 0, 2), ("barrier", 3, 7), ("B", 4, 6)]);
}

#[test]
fn a_task_goes_on_while_its_own_parallel_region_switches_tasks() {
    let mut made = Made::new();
    made.switch_to(0, 1).enter(0, "outer").numbers(1, event::TEAM_BEGIN, &[TEAM + 1]);
    made.switch_to(2, 7).call(2, 3, "inner").switch_to(3, IMPLICIT_TASK).numbers(4, event::TEAM_END, &[TEAM + 1]);
    made.switch_to(5, IMPLICIT_TASK).switch_to(8, 1).leave(9, "outer");
    assert_eq!(calls(&made.open(), 0), [("outer", 0, 5), ("inner", 2, 3), ("outer", 8, 9)]);
}

#[test]
fn an_untied_task_counts_on_the_thread_that_resumes_it() {
    let mut made = Made::new();
    made.on(1).enter(0, "parallel").switch_to(1, 1).enter(1, "A").switch_to(3, IMPLICIT_TASK).leave(9, "parallel");
    made.on(0).enter(0, "parallel").switch_to(5, 1).leave(8, "A").complete(8, 1).leave(9, "parallel");
    let trace = made.open();
    assert_eq!(calls(&trace, 0), [("parallel", 0, 9), ("A", 5, 8)]);
    assert_eq!(calls(&trace, 1), [("parallel", 0, 9), ("A", 1, 3)]);
    assert_warns(&trace, "tasks that moved between threads");
}

#[test]
fn sampled_stacks_are_estimated_calls() {
    let mut made = Made::new();
    made.sample(0, &["main", "solve"]).sample(10, &["main", "solve", "dot"]).sample(20, &["main", "solve"]);
    made.sample(30, &["main", "output"]).sample(40, &["main", "output"]);
    let trace = made.open();
    assert_eq!(calls(&trace, 0), [("solve", 0, 30), ("main", 0, 40), ("dot", 10, 20), ("output", 30, 40)]);
    assert_eq!(details(&trace, 0, "dot"), ["Estimated: from samples of the call stack"]);
    assert!(trace.tracks[0].unfinished().is_empty());
    assert_warns(&trace, "estimated from samples of the call stack");
}

#[test]
fn an_instrumented_call_among_samples_is_exact() {
    let mut made = Made::new();
    let receive = ["main", "exchange", "MPI_Recv"];
    made.sample(0, &["main", "solve"]).stack_event(5, event::CONTEXT_ENTER, &receive);
    made.sample(10, &["main", "exchange", "MPI_Recv", "poll"]).stack_event(15, event::CONTEXT_LEAVE, &receive);
    made.sample(20, &["main"]).sample(30, &["main"]);
    let trace = made.open();
    let wanted = [("solve", 0, 5), ("main", 0, 30), ("MPI_Recv", 5, 15), ("exchange", 5, 20), ("poll", 10, 15)];
    assert_eq!(calls(&trace, 0), wanted);
    assert_eq!(details(&trace, 0, "MPI_Recv"), [""]);
}

#[test]
fn samples_within_a_plain_call_do_not_disturb_it() {
    let mut made = Made::new();
    made.sample(0, &["start"]).enter(2, "main").sample(5, &["main", "solve"]).leave(9, "main");
    let trace = made.open();
    assert_eq!(calls(&trace, 0), [("start", 0, 2), ("main", 2, 9)]);
    assert!(trace.about.remarks[0].ends_with("recorded exactly, not shown: 1"));
}

#[test]
fn a_context_that_is_its_own_caller_gives_a_stack_of_bounded_depth() {
    let mut made = Made::new();
    let region = made.region("loop");
    made.define(definition::CALLING_CONTEXT, &[Number(0), Number(region), UNDEFINED, Number(0)]);
    made.numbers(0, event::CONTEXT_SAMPLE, &[0, 1, 0]);
    assert_eq!(made.open().tracks[0].depth, 1000);
}
