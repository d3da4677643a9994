//! The operations between processes, sorted by the rule that finds their waits.

use rankline_trace::{Operation, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Computation,
    BlockingSend,
    NonBlocking,
    PostReceive,
    BlockingReceive,
    Probe,
    SendReceive,
    Completion,
    AllToAll,
    FromRoot,
    ToRoot,
    Scan,
    OtherCommunication,
}

impl From<rankline_trace::Role> for Role {
    fn from(role: rankline_trace::Role) -> Self {
        match role.operation {
            _ if !role.is_between_processes() => Self::Computation,
            Operation::SynchronousSend => Self::BlockingSend,
            Operation::StartCollective(_) => Self::NonBlocking,
            Operation::Test => Self::Completion,
            Operation::Collective(Pattern::Some) => Self::AllToAll,
            Operation::Send => Self::BlockingSend,
            Operation::StartSend => Self::NonBlocking,
            Operation::PostReceive => Self::PostReceive,
            Operation::Receive => Self::BlockingReceive,
            Operation::Probe => Self::Probe,
            Operation::SendReceive => Self::SendReceive,
            Operation::Wait => Self::Completion,
            Operation::Collective(Pattern::All) => Self::AllToAll,
            Operation::Collective(Pattern::FromRoot) => Self::FromRoot,
            Operation::Collective(Pattern::ToRoot) => Self::ToRoot,
            Operation::Collective(Pattern::Scan) => Self::Scan,
            _ => Self::OtherCommunication,
        }
    }
}

impl Role {
    pub fn is_collective(self) -> bool {
        matches!(self, Self::AllToAll | Self::FromRoot | Self::ToRoot | Self::Scan)
    }
    pub fn communicates(self) -> bool {
        self != Self::Computation
    }
}
