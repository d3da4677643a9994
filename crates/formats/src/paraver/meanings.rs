//! What the types of events mean. The format does not say, so this follows the writers' own numbers.

use rankline_trace::{Operation, Paradigm, Role};
use std::ops::RangeInclusive;

pub(super) const MPI_POINT_TO_POINT: i64 = 50_000_001;
pub(super) const MPI_IO: i64 = 50_000_005;
pub(super) const CALLER: i64 = 70_000_001;
pub(super) const CALLER_LINE: i64 = 80_000_001;

const APPLICATION: i64 = 40_000_001;
const FLUSH: i64 = 40_000_003;
const FILE_IO: i64 = 40_000_004;
const COUNTERS: RangeInclusive<i64> = 42_000_000..=49_999_999;
const BYTES_SENT: i64 = 50_100_001;
const BYTES_RECEIVED: i64 = 50_100_002;
const IS_ROOT: i64 = 50_100_003;
const COMMUNICATOR: i64 = 50_100_004;
const USER_FUNCTION: i64 = 60_000_019;

// OpenMP, as most versions of Extrae write it.
const PARALLEL_REGION: i64 = 60_000_001;
const BARRIER: i64 = 60_000_005;
const NAMED_LOCK: i64 = 60_000_006;
const UNNAMED_LOCK: i64 = 60_000_007;
const WORKSHARING_JOIN: i64 = 60_000_016;
const PARALLEL_FUNCTION: i64 = 60_000_018;
const TASK_WAIT: i64 = 60_000_022;
const TASK_FUNCTION: i64 = 60_000_023;
const TASK_CREATION: i64 = 60_000_024;
const LOCK_REQUESTED: i64 = 3;
const LOCK_GIVEN_BACK: i64 = 5;
const JOIN_WITH_WAIT: i64 = 1;

// OpenMP, as the newest Extrae writes it.
const NEW_OPENMP: RangeInclusive<i64> = 60_000..=60_019;
const NEW_PARALLEL: i64 = 60_002;
const NEW_SYNCHRONISATION: i64 = 60_004;
const NEW_PARALLEL_FUNCTION: i64 = 60_012;
const NEW_TASK_FUNCTION: i64 = 60_018;

const CUDA_HOST_CALL: i64 = 63_000_000;
const CUDA_COPY: i64 = 63_000_001;
const CUDA_KERNEL: i64 = 63_000_006;
const CUDA_DEVICE_CALL: i64 = 63_100_000;

pub(super) const COMPSS_RUNTIME: i64 = 8_000_001;
const COMPSS_RUNS_TASK: i64 = 11;

/// Extrae leaves the types below this to programs and runtimes.
const FIRST_RESERVED: i64 = 30_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    /// A value other than 0 opens a call, and 0 closes the latest open call of the type.
    Call(CallType),
    /// The value is the count since the thread's previous reading.
    Counter,
    /// It tells more about the MPI call that has just been entered.
    Fact(Fact),
    /// 1 begins the thread's part in the run, and 0 ends it.
    Application,
    /// A step in the use of an OpenMP lock, which is no call.
    Lock,
    /// The end of a worksharing construct, which is no call either.
    WorksharingJoin,
    /// An event of the program's own that has no end.
    Instant,
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fact {
    BytesSent,
    BytesReceived,
    IsRoot,
    Communicator,
    Caller,
    CallerLine,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CallType {
    Mpi,
    UserFunction,
    /// The whole of a parallel region, on its master alone.
    ParallelRegion,
    /// One thread's part in a parallel region.
    ParallelFunction,
    TaskCreation,
    OpenMp(Operation),
    NewParallel,
    NewSynchronisation,
    Flush,
    FileIo,
    CudaOnHost,
    CudaOnDevice,
    Cuda(Operation),
    /// What the runtime of COMPSs does, which is mostly to wait for tasks and files.
    Compss,
    /// A type of the program or its runtime.
    Own {
        is_stacked: bool,
    },
}

impl Meaning {
    /// What a type means for Extrae. It is `None` for those that Extrae leaves to others.
    #[inline]
    pub fn of_reserved(kind: i64) -> Option<Self> {
        Some(match kind {
            _ if COUNTERS.contains(&kind) => Self::Counter,
            MPI_POINT_TO_POINT..=MPI_IO => Self::Call(CallType::Mpi),
            USER_FUNCTION => Self::Call(CallType::UserFunction),
            PARALLEL_REGION => Self::Call(CallType::ParallelRegion),
            PARALLEL_FUNCTION => Self::Call(CallType::ParallelFunction),
            TASK_CREATION => Self::Call(CallType::TaskCreation),
            BARRIER => Self::Call(CallType::OpenMp(Operation::ThreadBarrier)),
            TASK_WAIT => Self::Call(CallType::OpenMp(Operation::AwaitTasks)),
            TASK_FUNCTION | NEW_TASK_FUNCTION => Self::Call(CallType::OpenMp(Operation::Task)),
            NEW_PARALLEL_FUNCTION => Self::Call(CallType::OpenMp(Operation::Work)),
            NEW_PARALLEL => Self::Call(CallType::NewParallel),
            NEW_SYNCHRONISATION => Self::Call(CallType::NewSynchronisation),
            FLUSH => Self::Call(CallType::Flush),
            FILE_IO => Self::Call(CallType::FileIo),
            CUDA_HOST_CALL => Self::Call(CallType::CudaOnHost),
            CUDA_DEVICE_CALL => Self::Call(CallType::CudaOnDevice),
            CUDA_COPY => Self::Call(CallType::Cuda(Operation::Copy)),
            CUDA_KERNEL => Self::Call(CallType::Cuda(Operation::Work)),
            BYTES_SENT => Self::Fact(Fact::BytesSent),
            BYTES_RECEIVED => Self::Fact(Fact::BytesReceived),
            IS_ROOT => Self::Fact(Fact::IsRoot),
            COMMUNICATOR => Self::Fact(Fact::Communicator),
            CALLER => Self::Fact(Fact::Caller),
            CALLER_LINE => Self::Fact(Fact::CallerLine),
            APPLICATION => Self::Application,
            NAMED_LOCK | UNNAMED_LOCK => Self::Lock,
            WORKSHARING_JOIN => Self::WorksharingJoin,
            _ if kind >= FIRST_RESERVED || NEW_OPENMP.contains(&kind) => Self::Ignored,
            _ => return None,
        })
    }

    /// What a thread does from an event with this value until its next event of this meaning.
    pub fn uncalled_operation(self, value: i64) -> Option<Operation> {
        match (self, value) {
            (Self::Lock, LOCK_REQUESTED) => Some(Operation::AcquireLock),
            (Self::Lock, LOCK_GIVEN_BACK) => Some(Operation::ReleaseLock),
            (Self::WorksharingJoin, JOIN_WITH_WAIT) => Some(Operation::ThreadBarrier),
            _ => None,
        }
    }
}

impl CallType {
    /// In a stacked type a new value nests in the open one. In any other it takes its place.
    #[inline]
    pub fn is_stacked(self) -> bool {
        match self {
            Self::Mpi | Self::Compss | Self::CudaOnHost | Self::CudaOnDevice | Self::Cuda(_) => false,
            Self::Own { is_stacked } => is_stacked,
            _ => true,
        }
    }

    /// The labels of its values name a variant or another call's function, so the type's own label names the call.
    pub fn is_named_by_type(self) -> bool {
        matches!(self, Self::ParallelRegion | Self::TaskCreation)
    }

    pub fn role(self, value: i64, name: &str) -> Role {
        let by_name = |paradigm: Paradigm, group: &str, otherwise: Operation| {
            Some(Role::of(name, group))
                .filter(|role| role.paradigm == paradigm)
                .unwrap_or(Role::new(paradigm, otherwise))
        };
        match self {
            Self::Mpi => by_name(Paradigm::Mpi, "MPI", Operation::Other),
            Self::UserFunction | Self::FileIo | Self::Own { .. } => Role::WORK,
            Self::ParallelRegion => Role::new(Paradigm::OpenMp, Operation::Parallel),
            Self::ParallelFunction | Self::TaskCreation => Role::new(Paradigm::OpenMp, Operation::Work),
            Self::OpenMp(operation) => Role::new(Paradigm::OpenMp, operation),
            Self::NewParallel => Role::new(Paradigm::OpenMp, new_parallel_operation(value)),
            Self::NewSynchronisation => Role::new(Paradigm::OpenMp, new_synchronisation_operation(value)),
            Self::Compss if value == COMPSS_RUNS_TASK => Role::WORK,
            Self::Compss => Role::new(Paradigm::Pthread, Operation::Other),
            Self::Flush => Role::new(Paradigm::Tracer, Operation::Local),
            Self::CudaOnHost => by_name(Paradigm::Device, "", Operation::Local),
            Self::CudaOnDevice => Role::new(Paradigm::Device, Operation::Work),
            Self::Cuda(operation) => Role::new(Paradigm::Device, operation),
        }
    }
}

/// An odd value is the master's fork, and an even one a thread's part in the region.
fn new_parallel_operation(value: i64) -> Operation {
    if value % 2 == 0 { Operation::Parallel } else { Operation::Work }
}

fn new_synchronisation_operation(value: i64) -> Operation {
    const EXPLICIT_BARRIER: i64 = 26;
    const JOIN: i64 = 27;
    const JOIN_WITHOUT_WAIT: i64 = 28;
    const ATOMIC: i64 = 29;
    const ORDERED: i64 = 32;
    const WAIT_FOR_TASKS: i64 = 34;
    match value {
        EXPLICIT_BARRIER | JOIN => Operation::ThreadBarrier,
        JOIN_WITHOUT_WAIT => Operation::Local,
        ATOMIC..=ORDERED => Operation::Critical,
        WAIT_FOR_TASKS => Operation::AwaitTasks,
        _ => Operation::Other,
    }
}
