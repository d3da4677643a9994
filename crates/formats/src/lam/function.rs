//! LAM's numbers for the MPI functions that it traces.

/// One of LAM's function numbers.
pub(super) type Function = i32;

/// Gives each function a constant, and lists its name without `MPI_`.
macro_rules! functions {
    ($($constant:ident = $number:literal $name:literal,)*) => {
        $(pub(super) const $constant: Function = $number;)*

        fn bare_name(function: Function) -> Option<&'static str> {
            match function {
                $($constant => Some($name),)*
                _ => None,
            }
        }
    };
}

functions! {
    ALLGATHER = 6 "Allgather",
    ALLGATHERV = 7 "Allgatherv",
    ALLREDUCE = 8 "Allreduce",
    ALLTOALL = 9 "Alltoall",
    ALLTOALLV = 10 "Alltoallv",
    BARRIER = 14 "Barrier",
    BCAST = 15 "Bcast",
    BSEND = 16 "Bsend",
    CART_CREATE = 20 "Cart_create",
    CART_SUB = 26 "Cart_sub",
    COMM_CREATE = 28 "Comm_create",
    COMM_DUP = 29 "Comm_dup",
    COMM_SPLIT = 36 "Comm_split",
    FINALIZE = 45 "Finalize",
    GATHER = 46 "Gather",
    GATHERV = 47 "Gatherv",
    GRAPH_CREATE = 51 "Graph_create",
    IBSEND = 69 "Ibsend",
    INTERCOMM_CREATE = 70 "Intercomm_create",
    INTERCOMM_MERGE = 71 "Intercomm_merge",
    IPROBE = 73 "Iprobe",
    IRECV = 74 "Irecv",
    IRSEND = 75 "Irsend",
    ISEND = 76 "Isend",
    ISSEND = 77 "Issend",
    PROBE = 84 "Probe",
    RECV = 85 "Recv",
    REDUCE = 86 "Reduce",
    REDUCE_SCATTER = 87 "Reduce_scatter",
    RSEND = 90 "Rsend",
    SCAN = 92 "Scan",
    SCATTER = 93 "Scatter",
    SCATTERV = 94 "Scatterv",
    SEND = 95 "Send",
    SENDRECV = 96 "Sendrecv",
    SENDRECV_REPLACE = 97 "Sendrecv_replace",
    SSEND = 99 "Ssend",
    START = 101 "Start",
    STARTALL = 102 "Startall",
    TEST = 106 "Test",
    TESTALL = 107 "Testall",
    TESTANY = 108 "Testany",
    TESTSOME = 110 "Testsome",
    WAIT = 123 "Wait",
    WAITALL = 124 "Waitall",
    WAITANY = 125 "Waitany",
    WAITSOME = 126 "Waitsome",
    ALLTOALLW = 159 "Alltoallw",
    COMM_CONNECT = 163 "Comm_connect",
    COMM_DISCONNECT = 166 "Comm_disconnect",
    COMM_JOIN = 172 "Comm_join",
    COMM_SPAWN = 176 "Comm_spawn",
    COMM_SPAWN_MULTIPLE = 177 "Comm_spawn_multiple",
    EXSCAN = 178 "Exscan",
    COMM_ACCEPT = 301 "Comm_accept",
}

pub(super) fn name(function: Function) -> String {
    match bare_name(function) {
        Some(name) => format!("MPI_{name}"),
        None => format!("function {function}"),
    }
}

/// Whether every member of the communicator in its record calls it.
pub(super) fn is_collective(function: Function) -> bool {
    let joins_all = matches!(
        function,
        ALLGATHER | ALLGATHERV | ALLREDUCE | ALLTOALL | ALLTOALLV | ALLTOALLW | BARRIER | REDUCE_SCATTER
    );
    joins_all || has_root(function) || makes_communicator(function) || matches!(function, SCAN | EXSCAN)
}

/// The record of such a call names the communicator from which the new one is made.
fn makes_communicator(function: Function) -> bool {
    matches!(
        function,
        CART_CREATE
            | CART_SUB
            | COMM_CREATE
            | COMM_DUP
            | COMM_SPLIT
            | GRAPH_CREATE
            | INTERCOMM_CREATE
            | INTERCOMM_MERGE
    )
}

pub(super) fn has_root(function: Function) -> bool {
    matches!(function, BCAST | GATHER | GATHERV | REDUCE | SCATTER | SCATTERV)
}

pub(super) fn sends(function: Function) -> bool {
    matches!(function, BSEND | IBSEND | RSEND | SEND | SSEND) || sends_until_completed(function)
}

/// Whether it starts a send that a later wait or test completes.
pub(super) fn sends_until_completed(function: Function) -> bool {
    matches!(function, IRSEND | ISEND | ISSEND)
}

/// The probes count as receives here, since they take a source and a tag.
pub(super) fn receives(function: Function) -> bool {
    matches!(function, IPROBE | IRECV | PROBE | RECV)
}

/// Whether it is one of the waits and tests.
pub(super) fn completes(function: Function) -> bool {
    matches!(function, TEST | TESTALL | TESTANY | TESTSOME | WAIT | WAITALL | WAITANY | WAITSOME)
}
