//! The calls of parallel libraries that are known by name, however a tool spells them.
//!
//! A name alone is weak evidence, because a program may call its own function `mpi_test`. A decoder whose file says
//! that a procedure is the program's own gives it [`Role::WORK`], whatever its name is.

mod devices;
mod mpi;
mod table;
mod threads;
mod tracers;
mod training;

use crate::{Operation, Paradigm, Role};

impl Role {
    /// The role that a name suggests, given the group in which the file puts it. The group may be empty.
    pub fn of(name: &str, group: &str) -> Self {
        if group == "PVM" {
            return Self::new(Paradigm::Messages, pvm_operation(name));
        }
        let function = function_in(name);
        tracers::role(name)
            .or_else(|| mpi::role(name, function, group == "MPI").filter(|_| !tracers::has_source_position(name)))
            .or_else(|| threads::role(name, function))
            .or_else(|| devices::role(name, function))
            .or_else(|| training::role(name))
            .or_else(|| own_message_call(name, function))
            .unwrap_or(Self::WORK)
    }
}

/// The function's own name within a signature such as `int MPI_Allreduce(void *, int) C`, or else the first word.
fn function_in(name: &str) -> &str {
    let before_arguments = name.split_once('(').and_then(|(head, _)| head.rsplit(' ').next());
    before_arguments.filter(|word| !word.is_empty()).or(name.split(' ').next()).unwrap_or(name)
}

/// Old tools and hand-instrumented programs call their message calls just `send` and `recv`.
fn own_message_call(name: &str, function: &str) -> Option<Role> {
    let is_a_phrase = name.contains(' ') && !name.contains('(');
    let operation = match function.to_ascii_lowercase().trim_end_matches('_') {
        "send" if !is_a_phrase => Operation::Send,
        "recv" if !is_a_phrase => Operation::Receive,
        _ => return None,
    };
    Some(Role::new(Paradigm::Messages, operation))
}

/// Only the sender calls PVM's broadcast, and its probe returns at once, so neither is like MPI's.
fn pvm_operation(name: &str) -> Operation {
    match name {
        "send" | "psend" => Operation::Send,
        "recv" | "precv" | "trecv" => Operation::Receive,
        "nrecv" => Operation::Test,
        "barrier" => Operation::Collective(crate::Pattern::All),
        "scatter" => Operation::Collective(crate::Pattern::FromRoot),
        "reduce" | "gather" => Operation::Collective(crate::Pattern::ToRoot),
        _ => Operation::Other,
    }
}

#[cfg(test)]
mod tests {
    use crate::{Operation, Paradigm, Pattern, Role};

    #[test]
    fn every_tools_spelling_has_one_role() {
        let signature = "int MPI_Allreduce(void *, void *, int) C";
        let spellings =
            ["MPI_Allreduce()", "MPI_Allreduce", "ALLREDUCE", "mpi_allreduce_", "MPI_Allreduce_c", signature];
        for name in spellings {
            assert_eq!(Role::of(name, ""), Role::mpi(Operation::Collective(Pattern::All)), "{name}");
        }
        assert_eq!(Role::of("GATHER", "MPI"), Role::mpi(Operation::Collective(Pattern::ToRoot)));
        assert_eq!(Role::of("recv() void (int, int, int)", "TAU_USER").operation, Operation::Receive);
        assert_eq!(Role::of("MPI_Init", ""), Role::mpi(Operation::Initialise));
        assert_eq!(Role::of("MPI_Ibarrier", ""), Role::mpi(Operation::StartCollective(Pattern::All)));
    }

    #[test]
    fn a_programs_own_names_are_work() {
        let names = ["reduce", "Barrier", "send results", "Queue::send(int)", "void f(MPI_Comm)", "", "mpi_test"];
        for name in names.into_iter().chain(["TEST", "GATHER", "ISCAN", "PROBE", "INIT", "cudaKernel"]) {
            assert_eq!(Role::of(name, "TAU_USER"), Role::WORK, "{name}");
        }
    }

    #[test]
    fn neither_a_prefix_nor_a_group_makes_a_name_mpis() {
        for name in ["mpi_heat", "MPI_Heat", "PARALLEL", "main [{mpi_heat.c} {12,0}]"] {
            assert_eq!(Role::of(name, "MPI"), Role::WORK, "{name}");
        }
    }

    #[test]
    fn the_calls_of_threads_and_devices_are_known() {
        let known = [
            ("!$omp implicit barrier @jacobi.c:12", Paradigm::OpenMp, Operation::ThreadBarrier),
            ("!$omp critical sblock @a.c:3", Paradigm::OpenMp, Operation::CriticalBody),
            ("!$omp critical @a.c:3", Paradigm::OpenMp, Operation::Critical),
            ("!$omp taskwait @a.c:3", Paradigm::OpenMp, Operation::AwaitTasks),
            ("OpenMP Parallel", Paradigm::OpenMp, Operation::Parallel),
            ("pthread_mutex_lock", Paradigm::Pthread, Operation::AcquireLock),
            ("cudaDeviceSynchronize", Paradigm::Device, Operation::AwaitDevice),
            ("cuMemcpyHtoDAsync_v2", Paradigm::Device, Operation::Launch),
        ];
        for (name, paradigm, operation) in known {
            assert_eq!(Role::of(name, ""), Role::new(paradigm, operation), "{name}");
        }
    }
}
