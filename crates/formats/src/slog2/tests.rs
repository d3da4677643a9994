use crate::testing::{
    assert_remarks, assert_warns, bytes_of, calls, collectives, details, figures, instants, labels, look, messages,
    open_bytes, recorded, recording, runs_in_chunks,
};
use rankline_trace::{Operation, Pattern, Rgb, Role, Trace};
use rankline_writers::mpe::slog2::{ARROW, Category, LineMap, Node, STATE, composite, member, primitive, write_nodes};

fn category(name: &'static str, shape: i32, count: i64) -> Category {
    Category { name, shape, count, ..Category::default() }
}

fn state(category: i32, line: i32) -> Vec<u8> {
    primitive(category, &[], &[(0.0, line), (1e-5, line)])
}

fn identity() -> LineMap {
    LineMap { title: "Identity Map", columns: &["LineID"], rows: (0..4).map(|line| vec![line, line]).collect() }
}

/// One node with these drawables.
fn made(drawables: Vec<Vec<u8>>, categories: &[Category], maps: &[LineMap]) -> Trace {
    let node = Node::holding(drawables);
    let mut bytes = Vec::new();
    write_nodes(&mut bytes, || [node.clone()].into_iter(), categories, maps).unwrap();
    open_bytes(bytes).unwrap()
}

#[test]
fn a_converted_file_shows_the_same_run_as_its_clog2() {
    let log = recording("clog2-ring");
    let converted = recording("slog2-ring-deep-tree");
    assert_eq!((figures(&converted), converted.span), (figures(&log), log.span));
    assert_eq!((labels(&converted), messages(&converted)), (labels(&log), messages(&log)));
    for track in 0..4 {
        assert_eq!(calls(&converted, track), calls(&log, track));
        assert_eq!(instants(&converted, track), instants(&log, track));
        assert_eq!(collectives(&converted, track), collectives(&log, track));
        assert_eq!(details(&converted, track, "time step"), details(&log, track, "time step"));
    }
    for name in figures(&log).procedures.keys() {
        assert_eq!(look(&converted, name), look(&log, name), "{name}");
    }
    assert_eq!((converted.about.warnings.len(), converted.aspects.len()), (0, 0));
}

#[test]
fn a_clog2_comes_before_its_conversion() {
    let files = [recorded("slog2-ring-deep-tree"), recorded("clog2-ring")].concat();
    let runs = runs_in_chunks(&files, 4096).unwrap();
    assert_eq!(runs.iter().map(|run| run.format_name()).collect::<Vec<_>>(), ["CLOG2", "SLOG-2"]);
}

#[test]
fn the_communicator_map_gives_a_view_and_the_members_of_collectives() {
    let trace = recording("slog2-communicators");
    assert_eq!(labels(&trace), ["rank 0", "rank 1", "rank 2", "rank 3"]);
    assert_eq!(collectives(&trace, 1), collectives(&recording("clog2-communicators"), 1));
    let view = trace.aspect(Some("Communicator View"));
    assert_eq!((labels(view)[7].as_str(), view.interval_count()), ("communicator 5, rank 1", trace.interval_count()));
}

#[test]
fn long_paths_and_lines_outside_the_map_get_rows_of_their_own() {
    let rows = vec![vec![0, 3, 0, 1], vec![1, 3, 0, 0], vec![2, 3, 0, 0]];
    let map = LineMap { title: "Cores", columns: &["node", "socket", "core"], rows };
    let trace = made([0, 1, 2, 3].map(|line| state(0, line)).into(), &[category("work", STATE, 4)], &[map]);
    assert_eq!(labels(&trace), ["node 3, socket 0, core 0", "node 3, socket 0, core 1", "line 3"]);
    assert_warns(&trace, "first line map lacks");
}

#[test]
fn the_members_of_a_composite_count_and_the_composite_does_not() {
    let between = |category, from, to| member(category, &[], &[(0.0, from), (1e-5, to)]);
    let composite = composite(0, &9_i16.to_be_bytes(), &[between(1, 0, 0), between(2, 0, 1), between(1, 1, 1)]);
    let whole = Category { pieces: &["round=", ""], types: "h", ..category("exchange", STATE, 0) };
    let trace = made(
        vec![composite],
        &[whole, category("MPI_Send()  ", STATE, 2), category("message", ARROW, 1)],
        &[identity()],
    );
    assert_eq!((trace.interval_count(), trace.messages.count(), trace.messages.bytes()), (2, 1, None));
    assert_eq!(details(&trace, 1, "MPI_Send()"), ["Part of: exchange round=9"]);
    assert_eq!(look(&trace, "MPI_Send()"), ("MPI", Role::mpi(Operation::Send), Some(Rgb(0x40, 0x80, 0xc0))));
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_size_that_the_converter_lost_is_unknown_and_not_zero() {
    let arrow = |received| primitive(0, &[0; 8], &[(1.0, 0), (received, 1)]);
    let message = Category { pieces: &["msg_tag=", ", msg_size=", ""], types: "dd", ..category("message", ARROW, 2) };
    let trace = made(vec![arrow(0.5), arrow(1.5)], &[message], &[identity()]);
    assert_eq!(messages(&trace).iter().map(|message| message.bytes).collect::<Vec<_>>(), [None, Some(0)]);
    assert_warns(&trace, "whose size the converter lost: 1");
}

#[test]
fn a_state_that_the_converter_could_not_name_is_still_known_as_its_mpi_call() {
    let trace = made(vec![state(0, 0)], &[category("UnknownType-3", STATE, 1)], &[identity()]);
    assert_eq!(look(&trace, "UnknownType-3").1, Role::mpi(Operation::Collective(Pattern::All)));
    assert_remarks(&trace, "UnknownType-3 is MPI_Allreduce");
}

#[test]
fn a_difference_from_the_stored_counts_is_reported() {
    let trace = made(vec![state(0, 0)], &[category("work", STATE, 2)], &[identity()]);
    assert_warns(&trace, "counts 2 of work, but 1 could be read");
}

#[test]
fn without_its_directory_or_all_its_tables_the_nodes_are_still_read() {
    let whole = recording("slog2-ring-deep-tree");
    let mut bytes = bytes_of("slog2-ring-deep-tree");
    assert_eq!(figures(&open_bytes(&bytes[..bytes.len() - 10]).unwrap()), figures(&whole));
    bytes[24..108].fill(0);
    let trace = open_bytes(bytes).unwrap();
    assert_eq!((trace.interval_count(), trace.messages.count(), trace.span), (308, 48, whole.span));
    assert_warns(&trace, "shapes were guessed");
}

#[test]
fn other_versions_are_refused_by_name() {
    let mut bytes = bytes_of("slog2-communicators");
    bytes[11] = b'5';
    assert!(open_bytes(bytes).unwrap_err().cause.contains("SLOG 2.0.5"));
}

#[test]
fn a_common_word_is_an_mpi_call_only_among_the_first_mpes_other_names() {
    let role_beside = |other: &'static str| {
        let categories = [category("GATHER", STATE, 1), category(other, STATE, 0)];
        look(&made(vec![state(0, 0)], &categories, &[identity()]), "GATHER").1
    };
    assert_eq!(role_beside("BCAST"), Role::mpi(Operation::Collective(Pattern::ToRoot)));
    assert_eq!([role_beside("MPI_Bcast"), role_beside("SOLVE")], [Role::WORK; 2]);
}
