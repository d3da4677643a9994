//! The numbers by which an excerpt stores the roles of its procedures.
//!
//! An excerpt measures no waiting, so it keeps a role's operation and not always its paradigm.

use rankline_trace::{Operation, Paradigm, Pattern, Role};

const fn openmp(operation: Operation) -> Role {
    Role::new(Paradigm::OpenMp, operation)
}

const fn pthread(operation: Operation) -> Role {
    Role::new(Paradigm::Pthread, operation)
}

const fn device(operation: Operation) -> Role {
    Role::new(Paradigm::Device, operation)
}

/// A role's number is its place here. Links hold these numbers, so a new role goes at the end.
const ROLES: &[Role] = &[
    Role::WORK,
    Role::mpi(Operation::Send),
    Role::mpi(Operation::StartSend),
    Role::mpi(Operation::Receive),
    Role::mpi(Operation::SendReceive),
    Role::mpi(Operation::Wait),
    Role::mpi(Operation::Collective(Pattern::All)),
    Role::mpi(Operation::Collective(Pattern::FromRoot)),
    Role::mpi(Operation::Collective(Pattern::ToRoot)),
    OTHER_COMMUNICATION,
    Role::mpi(Operation::PostReceive),
    Role::mpi(Operation::Probe),
    Role::mpi(Operation::Collective(Pattern::Scan)),
    Role::mpi(Operation::Local),
    Role::mpi(Operation::SynchronousSend),
    Role::mpi(Operation::TestProbe),
    Role::mpi(Operation::Test),
    Role::mpi(Operation::Initialise),
    Role::mpi(Operation::Finalise),
    Role::mpi(Operation::Collective(Pattern::Some)),
    Role::mpi(Operation::StartCollective(Pattern::All)),
    Role::mpi(Operation::StartCollective(Pattern::Some)),
    Role::mpi(Operation::StartCollective(Pattern::FromRoot)),
    Role::mpi(Operation::StartCollective(Pattern::ToRoot)),
    Role::mpi(Operation::StartCollective(Pattern::Scan)),
    Role::mpi(Operation::ExposeWindow),
    Role::mpi(Operation::StartAccess),
    Role::mpi(Operation::CompleteAccess),
    Role::mpi(Operation::AwaitAccess),
    openmp(Operation::Parallel),
    openmp(Operation::ThreadBarrier),
    openmp(Operation::Task),
    openmp(Operation::AwaitTasks),
    openmp(Operation::AcquireLock),
    openmp(Operation::ReleaseLock),
    openmp(Operation::Critical),
    openmp(Operation::CriticalBody),
    pthread(Operation::CreateThread),
    pthread(Operation::JoinThread),
    pthread(Operation::AwaitSignal),
    pthread(Operation::Signal),
    device(Operation::Launch),
    device(Operation::AwaitDevice),
    device(Operation::Copy),
];

const OTHER_COMMUNICATION: Role = Role::mpi(Operation::Other);

/// An operation that is not listed counts as work or as other communication, which keeps its family of colours.
pub(super) fn number_of(role: Role) -> u8 {
    let place = |role: Role| ROLES.iter().position(|listed| listed.operation == role.operation);
    let family = if role.communicates() { OTHER_COMMUNICATION } else { Role::WORK };
    place(role).or(place(family)).expect("both families are listed") as u8
}

/// A number that a later release has added counts as other communication.
pub(super) fn role_of(number: u8) -> Role {
    ROLES.get(usize::from(number)).copied().unwrap_or(OTHER_COMMUNICATION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_listed_role_comes_back_and_others_keep_their_operation() {
        for &role in ROLES {
            assert_eq!(role_of(number_of(role)), role);
        }
        assert_eq!(role_of(number_of(pthread(Operation::ThreadBarrier))).operation, Operation::ThreadBarrier);
    }
}
