//! The names that tools give to OpenMP's constructs and to the calls of POSIX threads.

use super::table::look_up;
use crate::{Operation, Paradigm, Role};

/// How the names of OpenMP's regions begin, in either case. The first that fits counts.
const OPENMP_REGIONS: &[(&str, Operation)] = &[
    // Score-P
    ("!$omp parallel", Operation::Parallel),
    ("!$omp implicit task", Operation::Parallel),
    ("!$omp implicit_task", Operation::Parallel),
    ("!$omp implicit barrier", Operation::ThreadBarrier),
    ("!$omp ibarrier", Operation::ThreadBarrier),
    ("!$omp barrier", Operation::ThreadBarrier),
    ("!$omp wait_barrier", Operation::ThreadBarrier),
    ("!$omp critical sblock", Operation::CriticalBody),
    ("!$omp critical", Operation::Critical),
    ("!$omp ordered sblock", Operation::CriticalBody),
    ("!$omp ordered", Operation::Critical),
    ("!$omp taskwait", Operation::AwaitTasks),
    ("!$omp wait_task", Operation::AwaitTasks),
    ("!$omp wait_", Operation::AcquireLock),
    ("!$omp task ", Operation::Task),
    ("!$omp ", Operation::Work),
    // EZTrace
    ("openmp parallel", Operation::Parallel),
    ("openmp implicit task", Operation::Parallel),
    ("openmp implicit barrier", Operation::ThreadBarrier),
    ("openmp barrier", Operation::ThreadBarrier),
    ("openmp critical", Operation::Critical),
    ("openmp ordered", Operation::Critical),
    ("openmp acquire mutex", Operation::AcquireLock),
    ("openmp set lock", Operation::AcquireLock),
    ("openmp set nest lock", Operation::AcquireLock),
    ("openmp unset lock", Operation::ReleaseLock),
    ("openmp unset nest lock", Operation::ReleaseLock),
    ("openmp taskwait", Operation::AwaitTasks),
    ("openmp task wait", Operation::AwaitTasks),
    ("openmp task create", Operation::Work),
    ("openmp task", Operation::Task),
    ("openmp untied  task run", Operation::Task),
    ("openmp for", Operation::Work),
    ("openmp loop", Operation::Work),
    ("openmp section", Operation::Work),
    ("openmp workshare", Operation::Work),
    // TAU, through OMPT or the collector interface
    ("openmp_parallel_region", Operation::Parallel),
    ("openmp_implicit_task", Operation::Parallel),
    ("openmp_sync_region_barrier", Operation::ThreadBarrier),
    ("openmp_implicit_barrier", Operation::ThreadBarrier),
    ("openmp_explicit_barrier", Operation::ThreadBarrier),
    ("openmp_wait_barrier", Operation::ThreadBarrier),
    ("openmp_barrier", Operation::ThreadBarrier),
    ("openmp_sync_region_task", Operation::AwaitTasks),
    ("openmp_wait_task", Operation::AwaitTasks),
    ("openmp_taskwait", Operation::AwaitTasks),
    ("openmp_taskgroup", Operation::AwaitTasks),
    ("openmp_task", Operation::Task),
    ("openmp_execute_task", Operation::Task),
    ("openmp_mutex_waiting", Operation::AcquireLock),
    ("openmp_lock_wait", Operation::AcquireLock),
    ("openmp_critical_region_wait", Operation::AcquireLock),
    ("openmp_critical_section_wait", Operation::AcquireLock),
    ("openmp_ordered_region_wait", Operation::AcquireLock),
    ("openmp_atomic_region_wait", Operation::AcquireLock),
    ("openmp_mutex_acquired", Operation::CriticalBody),
    ("openmp_critical_region", Operation::CriticalBody),
    ("openmp_ordered_region", Operation::CriticalBody),
    ("openmp_work", Operation::Work),
    ("openmp_loop", Operation::Work),
];

/// With OPARI2, TAU names the kind of construct within a name, as in `for (barrier enter/exit) [OpenMP ...]`.
const OPARI_CONSTRUCTS: &[(&str, Operation)] = &[
    ("barrier enter/exit", Operation::ThreadBarrier),
    ("parallel fork/join", Operation::Work),
    ("parallel begin/end", Operation::Parallel),
    ("critical enter/exit", Operation::Critical),
    ("critical begin/end", Operation::CriticalBody),
    ("ordered enter/exit", Operation::Critical),
    ("ordered begin/end", Operation::CriticalBody),
    ("taskwait begin/end", Operation::AwaitTasks),
    ("task begin/end", Operation::Task),
];

const OPENMP_CALLS: &[(Operation, &str)] = &[
    (Operation::AcquireLock, "omp_set_lock omp_set_nest_lock"),
    (Operation::ReleaseLock, "omp_unset_lock omp_unset_nest_lock"),
];

const PTHREAD_CALLS: &[(Operation, &str)] = &[
    (Operation::CreateThread, "pthread_create"),
    (Operation::JoinThread, "pthread_join"),
    (Operation::ThreadBarrier, "pthread_barrier_wait"),
    (Operation::AcquireLock, "pthread_mutex_lock pthread_spin_lock pthread_rwlock_rdlock pthread_rwlock_wrlock"),
    (Operation::ReleaseLock, "pthread_mutex_unlock pthread_spin_unlock pthread_rwlock_unlock"),
    (Operation::AwaitSignal, "pthread_cond_wait pthread_cond_timedwait sem_wait sem_timedwait"),
    (Operation::Signal, "pthread_cond_signal pthread_cond_broadcast sem_post"),
];

pub(super) fn role(name: &str, function: &str) -> Option<Role> {
    let begins_with = |start: &str| name.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start));
    let region = OPENMP_REGIONS.iter().find(|(start, _)| begins_with(start)).map(|&(_, operation)| operation);
    match region.or_else(|| look_up(OPENMP_CALLS, function)).or_else(|| opari_construct(name)) {
        Some(operation) => Some(Role::new(Paradigm::OpenMp, operation)),
        None => look_up(PTHREAD_CALLS, function).map(|operation| Role::new(Paradigm::Pthread, operation)),
    }
}

fn opari_construct(name: &str) -> Option<Operation> {
    let (construct, _place) = name.split_once("[OpenMP")?;
    let known = OPARI_CONSTRUCTS.iter().find(|(words, _)| construct.contains(words));
    Some(known.map_or(Operation::Work, |&(_, operation)| operation))
}
