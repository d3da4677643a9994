//! What a procedure does in a parallel program. Decoders decide this, so that no analysis has to read a name.

/// A procedure's part in a parallel program: whose it is, and what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Role {
    pub paradigm: Paradigm,
    pub operation: Operation,
}

/// The programming model that a procedure belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Paradigm {
    /// The program's own code, and libraries that play no part in its parallelism.
    Program,
    Mpi,
    /// Another way to communicate between processes, such as PVM, SHMEM or the program's own `send` and `recv`.
    Messages,
    OpenMp,
    Pthread,
    /// CUDA, HIP, OpenCL and other ways to use an accelerator.
    Device,
    /// The tracing tool's own regions, such as the writing of its buffers.
    Tracer,
}

/// What a call does, as far as that decides whom it can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Computation. This includes kernels, and the loops and sections that threads share.
    Work,
    /// A range that the program names. On a thread its own time is work, and on a stream it only lies around work.
    Annotation,
    /// An annotation around one pass of the program's main loop.
    Step,
    /// A library call that needs no other process or thread, such as `MPI_Comm_rank` or `MPI_Put`.
    Local,
    /// A library call that may wait, by no rule that is known here.
    Other,

    /// A blocking send, which may return before its receive is posted.
    Send,
    /// A blocking send that cannot return before its receive is posted.
    SynchronousSend,
    /// Starts a send, or persistent requests of any kind, and returns.
    StartSend,
    /// Posts one receive and returns.
    PostReceive,
    /// A blocking receive.
    Receive,
    SendReceive,
    /// Blocks until a message can be received, and leaves the receiving to another call.
    Probe,
    /// Looks whether a message can be received, and returns at once.
    TestProbe,
    /// Blocks until requests are complete.
    Wait,
    /// Completes requests if it can, and returns at once.
    Test,

    /// Starts the library. Start-up lasts until all processes have left this call.
    Initialise,
    /// Ends the library, which all processes do together.
    Finalise,
    /// A blocking operation of all members of a communicator, window or file.
    Collective(Pattern),
    /// Starts a collective operation that a wait or test completes.
    StartCollective(Pattern),
    /// Opens a window to others (`MPI_Win_post`).
    ExposeWindow,
    /// Starts access to windows, and may block until they are exposed (`MPI_Win_start`).
    StartAccess,
    /// Ends access to windows, and may block until they are exposed (`MPI_Win_complete`).
    CompleteAccess,
    /// Blocks until others have ended their access (`MPI_Win_wait`).
    AwaitAccess,

    /// One thread's part in a parallel region. Its own time is work.
    Parallel,
    /// A barrier among the threads of a team.
    ThreadBarrier,
    /// The body of a task, which is work.
    Task,
    /// Blocks until tasks have ended.
    AwaitTasks,
    /// Blocks until it has a lock, which stays held after the call.
    AcquireLock,
    ReleaseLock,
    /// A critical section from the request for its lock to the release.
    Critical,
    /// The body of a critical section, which is work done while the lock is held.
    CriticalBody,
    CreateThread,
    /// Blocks until a thread has ended.
    JoinThread,
    /// Blocks until another thread signals a condition or posts a semaphore.
    AwaitSignal,
    Signal,

    /// On the host: hands a kernel or a copy to a device, and returns.
    Launch,
    /// On the host: blocks until a device has done its work. A blocking copy does this too.
    AwaitDevice,
    /// On a device stream: a copy or a fill of memory.
    Copy,
}

/// Whom the members of a collective operation need before they can leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// Every member needs every other, as in a barrier or an allreduce.
    All,
    /// A member may need any of the others, but the library need not make it wait for all. Examples are
    /// `MPI_Alltoallv`, neighbourhood collectives, fences, collective I/O and the making of communicators.
    Some,
    /// The members need the root, as in a broadcast or scatter.
    FromRoot,
    /// The root needs all members, as in a reduce or gather.
    ToRoot,
    /// Each member needs those of lower rank.
    Scan,
}

impl Role {
    /// The program's own computation.
    pub const WORK: Self = Self::new(Paradigm::Program, Operation::Work);

    pub const fn new(paradigm: Paradigm, operation: Operation) -> Self {
        Self { paradigm, operation }
    }

    pub const fn mpi(operation: Operation) -> Self {
        Self::new(Paradigm::Mpi, operation)
    }

    /// The call is a blocking collective operation, or starts a non-blocking one.
    pub fn is_collective(self) -> bool {
        matches!(self.operation, Operation::Collective(_) | Operation::StartCollective(_))
    }

    /// The call's own time goes to communication or synchronisation, and not to the program's work.
    pub fn communicates(self) -> bool {
        use Operation::{Annotation, CriticalBody, Parallel, Step, Task, Work};
        !matches!(self.operation, Work | Annotation | Step | Parallel | Task | CriticalBody)
    }

    /// On a stream, the call keeps the device busy. It is a kernel or a copy, and no range or wait around those.
    pub fn occupies_device(self) -> bool {
        self.paradigm != Paradigm::Tracer
            && !matches!(self.operation, Operation::Annotation | Operation::Step | Operation::Local)
    }

    /// The call belongs to a library that connects processes.
    pub fn is_between_processes(self) -> bool {
        matches!(self.paradigm, Paradigm::Mpi | Paradigm::Messages) && self.communicates()
    }
}
