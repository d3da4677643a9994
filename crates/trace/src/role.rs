//! The one table that says what a procedure does in a parallel program, however its tool spells the name.

/// What a call means for waiting. MPI-IO and local queries are [`OtherCommunication`](Self::OtherCommunication).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Computation,
    BlockingSend,
    /// Starts a send, or persistent requests of either kind, and returns.
    NonBlocking,
    /// Posts one receive and returns.
    PostReceive,
    BlockingReceive,
    SendReceive,
    /// Completes requests: the waits and tests.
    Completion,
    /// A barrier, or any operation in which every member needs every other.
    AllToAll,
    /// A broadcast or scatter.
    FromRoot,
    /// A reduce or gather.
    ToRoot,
    OtherCommunication,
}

/// Names in lower case, without `MPI_`.
const CALLS: &[(Role, &str)] = &[
    (Role::BlockingSend, "send ssend rsend bsend"),
    (Role::NonBlocking, "isend issend irsend ibsend start startall"),
    (Role::PostReceive, "irecv imrecv"),
    (Role::BlockingReceive, "recv mrecv"),
    (Role::SendReceive, "sendrecv sendrecv_replace"),
    (Role::Completion, "wait waitall waitany waitsome test testall testany testsome"),
    (
        Role::AllToAll,
        "barrier allreduce allgather allgatherv alltoall alltoallv alltoallw reduce_scatter reduce_scatter_block",
    ),
    (Role::FromRoot, "bcast scatter scatterv"),
    (Role::ToRoot, "reduce gather gatherv"),
];

impl Role {
    /// Knows `MPI_Allreduce()`, `MPI_Allreduce`, `mpi_allreduce_` and MPE's `ALLREDUCE`.
    /// A bare name in any other case is the program's own unless its group is `MPI` or `PVM`.
    pub fn of(name: &str, group: &str) -> Self {
        let word = name.split(['(', ' ']).next().unwrap_or(name);
        let lower = word.to_ascii_lowercase();
        let bare = ["mpi_", "pmpi_", "mpe_"].iter().find_map(|prefix| lower.strip_prefix(prefix));
        let in_library = bare.is_some() || ["MPI", "PVM"].contains(&group);
        let call = bare.unwrap_or(&lower).trim_end_matches('_');
        let listed = CALLS.iter().find(|(_, names)| names.split(' ').any(|known| known == call));
        match listed {
            Some(&(role, _)) if in_library || name == lower.to_ascii_uppercase() => role,
            _ if in_library => Self::OtherCommunication,
            _ => Self::Computation,
        }
    }

    pub fn is_collective(self) -> bool {
        matches!(self, Self::AllToAll | Self::FromRoot | Self::ToRoot)
    }

    pub fn communicates(self) -> bool {
        self != Self::Computation
    }
}
