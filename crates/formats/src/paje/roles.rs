//! The names and roles of each writer's states.

use super::dialect::Dialect;
use rankline_trace::{Operation, Paradigm, Role};

/// EZTrace calls `MPI_Send` "Sending", but gives it the alias `STV_MPI_Send`.
pub(super) fn procedure_name<'a>(alias: &'a str, name: &'a str) -> &'a str {
    alias.strip_prefix("STV_").filter(|rest| rest.starts_with("MPI_")).unwrap_or(name)
}

/// A value that was never defined has its name for an alias.
pub(super) fn role(dialect: Dialect, alias: &str, name: &str, type_name: &str) -> Role {
    match dialect {
        Dialect::EzTrace => of_eztrace(alias).unwrap_or_else(|| Role::of(name, "")),
        Dialect::StarPu => of_starpu(alias, name),
        // When SimGrid replays a run, `MPI_Send` is `action_send`.
        Dialect::SimGrid if type_name == "MPI_STATE" => Role::of(name.trim_start_matches("action_"), "MPI"),
        Dialect::SimGrid | Dialect::Unknown => Role::of(name, ""),
    }
}

/// The file has no releases of locks and no signals, so whom a blocked thread waits for is not known.
fn of_eztrace(alias: &str) -> Option<Role> {
    Some(match alias {
        "STV_Working" | "STV_MPI_Overlap" => Role::new(Paradigm::Tracer, Operation::Work),
        "STV_FLUSH" => Role::new(Paradigm::Tracer, Operation::Local),
        "STV_EZTRACE_SYNC" => Role::new(Paradigm::Tracer, Operation::Other),
        "STV_Blocked_barrier" => Role::new(Paradigm::Pthread, Operation::ThreadBarrier),
        _ if alias.starts_with("STV_Blocked") => Role::new(Paradigm::Pthread, Operation::Other),
        "GOMP_Section_State" => Role::new(Paradigm::OpenMp, Operation::Parallel),
        "GOMP_Barrier" | "GOMP_Implicit_Barrier" => Role::new(Paradigm::OpenMp, Operation::ThreadBarrier),
        "GOMP_Critical" => Role::new(Paradigm::OpenMp, Operation::Critical),
        "GOMP_TaskWait" => Role::new(Paradigm::OpenMp, Operation::AwaitTasks),
        "GOMP_Task" | "GOMP_Untied_Task" => Role::new(Paradigm::OpenMp, Operation::Task),
        "STV_GOMP_Lock" | "STV_GOMP_NLock" => Role::new(Paradigm::OpenMp, Operation::Other),
        _ => return None,
    })
}

/// The runtime's own states have short aliases, and a task goes by its name. The file does not say which task waits
/// for which.
fn of_starpu(alias: &str, name: &str) -> Role {
    const EXECUTING: &str = "E";
    /// Idle, sleeping, fetching input, progressing, polling, throttled, and the program's waits for tasks or messages.
    const WAITING: [&str; 10] = ["I", "Sl", "Fi", "P", "Pl", "Th", "W", "WA", "UW", "No"];
    if alias == name || alias == EXECUTING {
        Role::WORK
    } else if WAITING.contains(&alias) {
        Role::new(Paradigm::Pthread, Operation::Other)
    } else {
        Role::new(Paradigm::Pthread, Operation::Local)
    }
}
