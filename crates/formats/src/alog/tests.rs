use crate::testing::{assert_warns, bytes_of, calls, details, figures, instants, labels, look, open_bytes, recording};
use rankline_trace::{Operation, Paradigm, Rgb, Role, Trace};

fn made(lines: &str) -> Trace {
    open_bytes(format!("-3 0 0 2 0 0\n-13 0 1 2 0 0 IndianRed: größe  ñ 計算\n-13 0 3 4 0 0 : b\n{lines}")).unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = recording("alog-ring");
    let text = String::from_utf8(bytes_of("alog-ring")).unwrap();
    let variants = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n  "),
        format!("\u{feff}{text}"),
        format!("# a remark\n\n{text}"),
        text.replace(" 0 ", "\t0   "),
        text.replace(" 0 ", "\u{a0}0\u{a0}"),
        text.trim_end().into(),
    ];
    for variant in variants {
        let trace = open_bytes(variant).unwrap();
        assert_eq!((figures(&trace), instants(&trace, 0)), (figures(&clean), instants(&clean, 0)));
        assert_eq!(trace.about.warnings, [""; 0]);
    }
}

#[test]
fn the_last_definition_holds_and_lines_are_counted_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let lines =
            ["-3 0 0 1 0 0", "-13 0 1 2 0 0 red old", "-13 0 1 2 0 0 red new", "1 0 0 0 0 0", "?", "2 0 0 0 0 1"];
        let trace = open_bytes(lines.join(end)).unwrap();
        assert_eq!(calls(&trace, 0), [("new", 0, 1)]);
        assert_warns(&trace, "the first in line 5");
    }
}

#[test]
fn a_name_is_all_that_follows_the_colour() {
    let trace = made("1 0 0 0 0 5\n2 0 0 0 0 6\n3 0 0 0 0 7\n4 0 0 0 0 8\n");
    assert_eq!((look(&trace, "größe  ñ 計算").2, look(&trace, "b").2), (Some(Rgb(205, 92, 92)), None));
}

#[test]
fn data_comments_and_names_of_processes_are_kept() {
    let trace = made(
        "-15 1 0 0 0 0 master\n-9 0 0 9 0 0 Proof\n3 1 0 42 0 5 job A\n9 1 0 0 0 6 found\n7 1 0 0 0 6\n4 1 0 0 0 8\n",
    );
    assert_eq!(details(&trace, 0, "b"), ["Data: 42; Text: job A"]);
    assert_eq!(instants(&trace, 0), [("Proof", "Text: found".into()), ("event 7", String::new())]);
    assert_eq!(labels(&trace), ["master"]);
}

#[test]
fn the_clock_rolls_over_by_cycles() {
    let trace = made("-11 0 0 0 0 4294967295\n3 0 0 0 0 4294967290\n4 0 0 0 1 5\n");
    assert_eq!((calls(&trace, 0), trace.about.origin.seconds), (vec![("b", 0, 10)], 4294.96729));
}

#[test]
fn an_open_state_ends_with_the_run() {
    let events = "3 0 0 0 0 10\n7 1 0 0 0 20\n";
    assert_eq!(calls(&made(&format!("-7 0 0 0 0 50\n{events}")), 0), [("b", 0, 40)]);
    assert_eq!(calls(&made(events), 0), [("b", 0, 10)]);
}

#[test]
fn one_event_may_end_a_state_and_start_another_that_is_defined_later() {
    let trace = made("3 0 0 0 0 0\n4 0 0 0 0 1\n5 0 0 0 0 3\n-13 0 4 5 0 0 red c\n");
    assert_eq!(calls(&trace, 0), [("b", 0, 1), ("c", 1, 3)]);
}

#[test]
fn a_message_to_the_null_process_is_none() {
    let trace = made("-101 0 0 -1 0 0 1 8\n-102 1 0 0 0 1 1 16\n-101 0 0 1 0 2 1 16\n");
    assert_eq!((trace.messages.count(), trace.messages.bytes(), trace.span), (1, Some(16), 2000));
}

#[test]
fn bad_lines_and_a_cut_last_line_are_left_out_and_named() {
    let trace = made("3 0 0 0 0 100\n4 0 zero\n4 0 0 0 0 110\n7 0 0 0 0 12");
    assert_eq!((calls(&trace, 0), trace.span), (vec![("b", 0, 10)], 10_000));
    assert_warns(&trace, "the first in line 5");
    assert_warns(&trace, "cut short in line 7");
}

#[test]
fn states_that_never_end_are_refused_at_the_limit_of_depth() {
    let text = format!("-3 0 0 1 0 0\n-13 0 1 2 0 0 red a\n{}", "1 0 0 0 0 1\n".repeat(10_001));
    assert!(open_bytes(text).unwrap_err().cause.contains("calls open at once"));
}

#[test]
fn a_state_is_mpis_only_by_mpis_name_and_by_its_number_if_the_name_is_a_common_word() {
    let role = |start: i32, name: &str| {
        let end = start + 1;
        look(&made(&format!("-13 0 {start} {end} 0 0 red {name}\n{start} 0 0 0 0 1\n{end} 0 0 0 0 2\n")), name).1
    };
    for name in ["TEST", "GATHER", "PROBE", "START", "PUT", "FILE_OPEN", "mpi_heat", "MPI_Heat", "mpi_test"] {
        assert_eq!(role(500, name), Role::WORK, "{name}");
    }
    assert_eq!(role(175, "TEST"), Role::mpi(Operation::Test));
    assert_eq!(role(15, "GATHER").paradigm, Paradigm::Mpi);
    assert_eq!(role(500, "MPI_Sendrecv_re"), Role::mpi(Operation::SendReceive));
}

#[test]
fn an_end_closes_its_start_even_if_that_was_given_another_name() {
    let trace = made("-13 0 3 5 0 0 red renamed\n3 0 0 0 0 0\n4 0 0 0 0 1\n3 0 0 0 0 2\n5 0 0 0 0 3\n7 0 0 0 0 90\n");
    assert_eq!(calls(&trace, 0), [("renamed", 0, 1), ("renamed", 2, 3)]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn an_end_that_two_states_share_closes_the_one_that_is_open() {
    let events = "3 0 0 0 0 0\n4 0 0 0 0 1\n5 0 0 0 0 2\n3 0 0 0 0 3\n4 0 0 0 0 4\n4 0 0 0 0 5\n7 0 0 0 0 90\n";
    let trace = made(&format!("-13 0 5 4 0 0 red c\n{events}"));
    assert_eq!(calls(&trace, 0), [("b", 0, 1), ("c", 2, 5), ("b", 3, 4)]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_state_of_no_length_may_be_sorted_end_first() {
    let trace = made("-13 0 5 6 0 0 red outer\n5 0 0 0 0 0\n4 0 0 0 0 3\n3 0 0 0 0 3\n6 0 0 0 0 9\n");
    assert_eq!(calls(&trace, 0), [("outer", 0, 9), ("b", 3, 3)]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_send_that_may_have_been_cancelled_takes_no_receive() {
    let cancel = "-13 0 125 126 0 0 red CANCEL\n125 0 0 0 0 1\n126 0 0 0 0 2\n";
    let message = "-101 0 0 1 0 3 7 8\n-102 1 0 0 0 4 7 8\n";
    let lone_send = "-101 0 0 1 0 0 7 8\n";
    let in_doubt = made(&[lone_send, cancel, message].concat());
    assert_warns(&in_doubt, "which send MPI_Cancel withdrew: 1");
    assert_eq!([in_doubt, made(&[cancel, message].concat())].map(|trace| trace.messages.count()), [0, 1]);
    assert_eq!(made(&[cancel, message].concat()).about.warnings, [""; 0]);
    assert_eq!(made(&[lone_send, message].concat()).about.warnings, [""; 0]);
}
