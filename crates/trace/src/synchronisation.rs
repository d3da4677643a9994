//! What a file records of synchronisation, beyond its calls and messages.
//!
//! A decoder gives the records that its file has, and invents none. Where they are missing, the analysis of waits goes
//! by the calls' [operations](crate::Operation) and their times.

use crate::{CollectiveId, Nanos, Operation, Pattern};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SyncRecord {
    pub time: Nanos,
    pub event: SyncEvent,
}

/// The numbers of teams, locks and threads need only agree within one process, and those of requests on one track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyncEvent {
    /// The thread starts a parallel region, as its master.
    Fork,
    /// The master goes on after a parallel region.
    Join,
    /// The thread begins its part in a parallel region. Regions may share a team's number or each have their own.
    TeamBegin {
        team: Option<u32>,
    },
    TeamEnd,

    /// Lies within the call that asks for the lock or, if the tool records no such call, where the lock is acquired.
    /// Some tools write it at the request, so the time does not prove that the lock is held.
    LockAcquired {
        lock: u64,
    },
    /// Lies within the call that releases the lock, or at the release.
    LockReleased {
        lock: u64,
    },

    /// The thread begins to take a lock, to release one or to meet its team, and the tool records no call for that.
    Uncalled {
        operation: Operation,
        length: Nanos,
    },

    /// The first event of a thread that another has created.
    ThreadBegan {
        thread: u64,
    },
    /// Lies within the call that waits for a thread's end.
    ThreadJoined {
        thread: u64,
    },

    /// Lies within the call that starts a non-blocking collective. That call's [note](crate::Note) names the
    /// communicator if the file gives it there.
    CollectiveStarted {
        request: u64,
    },
    /// Lies within the wait or test that completes a non-blocking collective.
    CollectiveCompleted {
        request: u64,
        collective: Option<CollectiveId>,
    },

    /// Lies at the start of a collective call, and says what its procedure cannot.
    CollectiveCall {
        /// `None` if this call exchanges data with peers that the file does not name.
        pattern: Option<Pattern>,
        /// The calls of one operation have the same number.
        number: Option<u32>,
    },

    /// Lies at the start of a call that hands work to a stream or a helper. The numbers agree within one process.
    Launched {
        work: u64,
    },
    /// Lies at the start of that work. One launch may have much work.
    WorkBegan {
        work: u64,
    },
    /// Lies within a call that the file links to a later one, without saying that either waits.
    FlowOut {
        flow: u64,
    },
    /// Lies within that later call.
    FlowIn {
        flow: u64,
    },

    /// A receive is posted here, and the file does not say which message it got or whether it got one. It is a
    /// non-blocking receive that is never completed or cancelled, or a blocking one that ends without a record.
    UnrecordedReceive,
    /// Lies within a call that never ends, and names a process that it needs: the source of its receive or the
    /// destination of its send. A call may have several.
    Awaits {
        process: u32,
    },
}
