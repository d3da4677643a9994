//! The names that tools give to OpenMP's constructs and to the calls of POSIX threads.

use super::look_up;
use crate::{Operation, Paradigm, Role};

/// How the names of OpenMP's regions begin, in lower case. The first that fits counts.
const OPENMP_REGIONS: &[(&str, Operation)] = &[
    ("!$omp parallel", Operation::Parallel),
    ("!$omp implicit barrier", Operation::ThreadBarrier),
    ("!$omp ibarrier", Operation::ThreadBarrier),
    ("!$omp barrier", Operation::ThreadBarrier),
    ("!$omp critical sblock", Operation::CriticalBody),
    ("!$omp critical", Operation::Critical),
    ("!$omp ordered sblock", Operation::CriticalBody),
    ("!$omp ordered", Operation::Critical),
    ("!$omp taskwait", Operation::AwaitTasks),
    ("!$omp task ", Operation::Task),
    ("!$omp ", Operation::Work),
    ("openmp parallel", Operation::Parallel),
    ("openmp implicit task", Operation::Parallel),
    ("openmp implicit barrier", Operation::ThreadBarrier),
    ("openmp barrier", Operation::ThreadBarrier),
    ("openmp critical", Operation::Critical),
    ("openmp acquire mutex", Operation::AcquireLock),
    ("openmp set lock", Operation::AcquireLock),
    ("openmp unset lock", Operation::ReleaseLock),
    ("openmp taskwait", Operation::AwaitTasks),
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
    match region.or_else(|| look_up(OPENMP_CALLS, function)) {
        Some(operation) => Some(Role::new(Paradigm::OpenMp, operation)),
        None => look_up(PTHREAD_CALLS, function).map(|operation| Role::new(Paradigm::Pthread, operation)),
    }
}
