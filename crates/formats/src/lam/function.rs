//! LAM's numbers for the MPI functions that it traces.

pub(super) const FINALIZE: i32 = 45;
pub(super) const IRECV: i32 = 74;
pub(super) const STARTALL: i32 = 102;

#[rustfmt::skip]
const NAMES: &[(i32, &str)] = &[
    (6, "Allgather"), (7, "Allgatherv"), (8, "Allreduce"), (9, "Alltoall"), (10, "Alltoallv"), (14, "Barrier"),
    (15, "Bcast"), (16, "Bsend"), (20, "Cart_create"), (26, "Cart_sub"), (28, "Comm_create"), (29, "Comm_dup"),
    (36, "Comm_split"), (45, "Finalize"), (46, "Gather"), (47, "Gatherv"), (51, "Graph_create"), (69, "Ibsend"),
    (70, "Intercomm_create"), (71, "Intercomm_merge"), (73, "Iprobe"), (74, "Irecv"), (75, "Irsend"), (76, "Isend"),
    (77, "Issend"), (84, "Probe"), (85, "Recv"), (86, "Reduce"), (87, "Reduce_scatter"), (90, "Rsend"), (92, "Scan"),
    (93, "Scatter"), (94, "Scatterv"), (95, "Send"), (96, "Sendrecv"), (97, "Sendrecv_replace"), (99, "Ssend"),
    (101, "Start"), (102, "Startall"), (106, "Test"), (107, "Testall"), (108, "Testany"), (110, "Testsome"),
    (123, "Wait"), (124, "Waitall"), (125, "Waitany"), (126, "Waitsome"), (159, "Alltoallw"), (163, "Comm_connect"),
    (166, "Comm_disconnect"), (172, "Comm_join"), (176, "Comm_spawn"), (177, "Comm_spawn_multiple"), (178, "Exscan"),
    (301, "Comm_accept"),
];

pub(super) fn name(function: i32) -> String {
    match NAMES.binary_search_by_key(&function, |&(number, _)| number) {
        Ok(index) => format!("MPI_{}", NAMES[index].1),
        Err(_) => format!("function {function}"),
    }
}

pub(super) fn is_collective(function: i32) -> bool {
    has_root(function) || matches!(function, 6..=10 | 14 | 87 | 92 | 159 | 178)
}

pub(super) fn has_root(function: i32) -> bool {
    matches!(function, 15 | 46 | 47 | 86 | 93 | 94)
}

pub(super) fn sends(function: i32) -> bool {
    matches!(function, 16 | 69 | 75..=77 | 90 | 95 | 99)
}

/// The probes count: they take a source and a tag.
pub(super) fn receives(function: i32) -> bool {
    matches!(function, 73 | IRECV | 84 | 85)
}

/// The waits and tests.
pub(super) fn completes(function: i32) -> bool {
    matches!(function, 106..=108 | 110 | 123..=126)
}
