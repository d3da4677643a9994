//! The one table that says what a procedure does in a parallel program, however its tool spells the name.

/// What a call means for waiting. MPI-IO and local queries are [`OtherCommunication`](Self::OtherCommunication).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Computation,
    BlockingSend,
    /// Starts a send, a collective, or persistent requests of any kind, and returns.
    NonBlocking,
    /// Posts one receive and returns.
    PostReceive,
    BlockingReceive,
    /// Waits until a message can be received, and leaves that to another call.
    Probe,
    SendReceive,
    /// Completes requests: the waits and tests.
    Completion,
    /// A barrier, or any operation in which every member needs every other.
    AllToAll,
    /// A broadcast or scatter.
    FromRoot,
    /// A reduce or gather.
    ToRoot,
    /// Each member needs those of lower rank.
    Scan,
    OtherCommunication,
}

/// Names in lower case, without `MPI_`.
const CALLS: &[(Role, &str)] = &[
    (Role::BlockingSend, "send ssend rsend bsend"),
    (Role::NonBlocking, "isend issend irsend ibsend start startall"),
    (Role::NonBlocking, "ibarrier ibcast iscatter iscatterv ireduce igather igatherv iscan iexscan iallreduce"),
    (Role::NonBlocking, "iallgather iallgatherv ialltoall ialltoallv ialltoallw ireduce_scatter ireduce_scatter_block"),
    (Role::PostReceive, "irecv imrecv"),
    (Role::BlockingReceive, "recv mrecv"),
    (Role::Probe, "probe mprobe"),
    (Role::SendReceive, "sendrecv sendrecv_replace"),
    (Role::Completion, "wait waitall waitany waitsome test testall testany testsome"),
    (
        Role::AllToAll,
        "barrier allreduce allgather allgatherv alltoall alltoallv alltoallw reduce_scatter reduce_scatter_block",
    ),
    (Role::FromRoot, "bcast scatter scatterv"),
    (Role::ToRoot, "reduce gather gatherv"),
    (Role::Scan, "scan exscan"),
];

impl Role {
    /// Knows `MPI_Allreduce()`, `int MPI_Allreduce(void *, ...)`, `mpi_allreduce_` and MPE's `ALLREDUCE`.
    /// Outside the groups `MPI` and `PVM`, other bare names are the program's own, except for `send` and `recv`.
    pub fn of(name: &str, group: &str) -> Self {
        let word = name.split_once('(').and_then(|(head, _)| head.rsplit(' ').next()).filter(|word| !word.is_empty());
        let lower = word.or(name.split(' ').next()).unwrap_or(name).to_ascii_lowercase();
        let bare = ["mpi_", "pmpi_", "mpe_"].iter().find_map(|prefix| lower.strip_prefix(prefix));
        let in_library = bare.is_some() || ["MPI", "PVM"].contains(&group);
        let call = bare.unwrap_or(&lower).trim_end_matches('_');
        let call = ["_c", "_f08"].iter().find_map(|binding| call.strip_suffix(binding)).unwrap_or(call);
        let is_unmistakable = match call {
            "send" | "recv" => !name.contains(' ') || name.contains('('),
            // Fortran's names are in capitals too.
            "test" | "start" | "probe" => false,
            _ if ["gather", "scatter", "scan"].contains(&call.trim_start_matches('i')) => false,
            _ => name == lower.to_ascii_uppercase(),
        };
        match CALLS.iter().find(|(_, names)| names.split(' ').any(|known| known == call)) {
            Some(&(role, _)) if in_library || is_unmistakable => role,
            _ if in_library => Self::OtherCommunication,
            _ => Self::Computation,
        }
    }

    pub fn is_collective(self) -> bool {
        matches!(self, Self::AllToAll | Self::FromRoot | Self::ToRoot | Self::Scan)
    }

    pub fn communicates(self) -> bool {
        self != Self::Computation
    }
}

#[cfg(test)]
mod tests {
    use super::Role;

    #[test]
    fn every_tools_spelling_has_one_role() {
        let c_signature = "int MPI_Allreduce(void *, void *, int) C";
        for name in ["MPI_Allreduce()", "MPI_Allreduce", "ALLREDUCE", "mpi_allreduce_", "MPI_Allreduce_c", c_signature]
        {
            assert_eq!(Role::of(name, ""), Role::AllToAll, "{name}");
        }
        assert_eq!(Role::of("GATHER", "MPI"), Role::ToRoot);
        assert_eq!(Role::of("recv() void (int, int, int)", "TAU_USER"), Role::BlockingReceive);
        assert_eq!(Role::of("MPI_Init", ""), Role::OtherCommunication);
    }

    #[test]
    fn a_programs_own_names_are_computation() {
        for name in ["reduce", "Barrier", "send results", "Queue::send(int)", "void f(MPI_Comm)", ""]
            .into_iter()
            .chain(["TEST", "GATHER", "ISCAN", "PROBE"])
        {
            assert_eq!(Role::of(name, "TAU_USER"), Role::Computation, "{name}");
        }
    }
}
