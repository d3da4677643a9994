//! The numbers by which OTF2 names its records and their values.

/// The types of records in a file of events.
pub(super) mod event {
    pub const TIMESTAMP: u8 = 5;
    pub const ATTRIBUTES: u8 = 6;
    pub const BUFFER_FLUSH: u8 = 10;
    pub const MEASUREMENT_SWITCH: u8 = 11;
    pub const ENTER: u8 = 12;
    pub const LEAVE: u8 = 13;
    pub const SEND: u8 = 14;
    pub const ISEND: u8 = 15;
    pub const ISEND_COMPLETE: u8 = 16;
    pub const IRECV_REQUEST: u8 = 17;
    pub const RECEIVE: u8 = 18;
    pub const IRECV: u8 = 19;
    pub const REQUEST_TEST: u8 = 20;
    pub const REQUEST_CANCELLED: u8 = 21;
    pub const COLLECTIVE_BEGIN: u8 = 22;
    pub const COLLECTIVE_END: u8 = 23;
    pub const OMP_FORK: u8 = 24;
    pub const OMP_JOIN: u8 = 25;
    pub const OMP_ACQUIRE_LOCK: u8 = 26;
    pub const OMP_RELEASE_LOCK: u8 = 27;
    pub const OMP_TASK_CREATE: u8 = 28;
    pub const OMP_TASK_SWITCH: u8 = 29;
    pub const OMP_TASK_COMPLETE: u8 = 30;
    pub const METRIC: u8 = 31;
    pub const PARAMETER_STRING: u8 = 32;
    pub const PARAMETER_SIGNED: u8 = 33;
    pub const PARAMETER_UNSIGNED: u8 = 34;
    pub const WINDOW_CREATE: u8 = 35;
    pub const WINDOW_DESTROY: u8 = 36;
    pub const WINDOW_COLLECTIVE_BEGIN: u8 = 37;
    pub const WINDOW_COLLECTIVE_END: u8 = 38;
    pub const WINDOW_GROUP_SYNC: u8 = 39;
    pub const WINDOW_REQUEST_LOCK: u8 = 40;
    pub const WINDOW_ACQUIRE_LOCK: u8 = 41;
    pub const WINDOW_RELEASE_LOCK: u8 = 43;
    pub const THREAD_FORK: u8 = 53;
    pub const THREAD_JOIN: u8 = 54;
    pub const TEAM_BEGIN: u8 = 55;
    pub const TEAM_END: u8 = 56;
    pub const ACQUIRE_LOCK: u8 = 57;
    pub const RELEASE_LOCK: u8 = 58;
    pub const TASK_CREATE: u8 = 59;
    pub const TASK_SWITCH: u8 = 60;
    pub const TASK_COMPLETE: u8 = 61;
    pub const THREAD_CREATE: u8 = 62;
    pub const THREAD_BEGIN: u8 = 63;
    pub const THREAD_WAIT: u8 = 64;
    pub const THREAD_END: u8 = 65;
    pub const CONTEXT_ENTER: u8 = 66;
    pub const CONTEXT_LEAVE: u8 = 67;
    pub const CONTEXT_SAMPLE: u8 = 68;
    pub const FILE_OPEN: u8 = 69;
    pub const FILE_CLOSE: u8 = 70;
    pub const FILE_SEEK: u8 = 72;
    pub const FILE_OPERATION_BEGIN: u8 = 75;
    pub const FILE_OPERATION_COMPLETE: u8 = 78;
    pub const PROGRAM_BEGIN: u8 = 83;
    pub const PROGRAM_END: u8 = 84;
    pub const COLLECTIVE_REQUEST: u8 = 85;
    pub const COLLECTIVE_COMPLETE: u8 = 86;
    pub const COMMUNICATOR_CREATE: u8 = 87;
    pub const COMMUNICATOR_DESTROY: u8 = 88;
    pub const PROBE: u8 = 89;
    pub const MATCHED_RECEIVE: u8 = 90;
    pub const MATCHED_IRECV_REQUEST: u8 = 91;
    pub const MATCHED_IRECV: u8 = 92;

    /// Whether a record of this type is one number, with no length before it.
    #[inline]
    pub fn is_one_number(kind: u8) -> bool {
        let is_about_a_request = matches!(kind, ISEND_COMPLETE | IRECV_REQUEST | REQUEST_TEST | REQUEST_CANCELLED);
        let is_about_openmp = matches!(kind, OMP_FORK | OMP_TASK_CREATE | OMP_TASK_SWITCH | OMP_TASK_COMPLETE);
        is_about_a_request || is_about_openmp || matches!(kind, ENTER | LEAVE)
    }
}

/// The types of records in the global definitions.
pub(super) mod definition {
    pub const CLOCK: u8 = 5;
    pub const STRING: u8 = 10;
    pub const ATTRIBUTE: u8 = 11;
    pub const SYSTEM_NODE: u8 = 12;
    pub const LOCATION_GROUP: u8 = 13;
    pub const LOCATION: u8 = 14;
    pub const REGION: u8 = 15;
    pub const GROUP: u8 = 18;
    pub const METRIC_MEMBER: u8 = 19;
    pub const METRIC_CLASS: u8 = 20;
    pub const METRIC_INSTANCE: u8 = 21;
    pub const COMMUNICATOR: u8 = 22;
    pub const PARAMETER: u8 = 23;
    pub const WINDOW: u8 = 24;
    pub const CALLING_CONTEXT: u8 = 34;
    pub const FILE_HANDLE: u8 = 40;
    pub const INTERCOMMUNICATOR: u8 = 43;
}

pub(super) mod paradigm {
    pub const USER: u8 = 1;
    pub const COMPILER: u8 = 2;
    pub const OPENMP: u8 = 3;
    pub const MPI: u8 = 4;
    pub const CUDA: u8 = 5;
    pub const MEASUREMENT: u8 = 6;
    pub const PTHREAD: u8 = 7;
    pub const SHMEM: u8 = 13;
    pub const OPENACC: u8 = 18;
    pub const OPENCL: u8 = 19;
    pub const HIP: u8 = 23;
    pub const KOKKOS: u8 = 24;
}

pub(super) mod region_role {
    pub const WRAPPER: u8 = 2;
    pub const PARALLEL: u8 = 5;
    pub const CRITICAL: u8 = 12;
    pub const CRITICAL_BODY: u8 = 13;
    pub const BARRIER: u8 = 15;
    pub const IMPLICIT_BARRIER: u8 = 16;
    pub const FLUSH: u8 = 17;
    pub const TASK: u8 = 20;
    pub const TASK_WAIT: u8 = 22;
    pub const ONE_TO_ALL: u8 = 23;
    pub const ALL_TO_ONE: u8 = 24;
    pub const ALL_TO_ALL: u8 = 25;
    pub const OTHER_COLLECTIVE: u8 = 26;
    pub const POINT_TO_POINT: u8 = 28;
    pub const DATA_TRANSFER: u8 = 30;
    pub const ARTIFICIAL: u8 = 31;
    pub const THREAD_CREATE: u8 = 32;
    pub const THREAD_WAIT: u8 = 33;
    pub const UNTIED_TASK: u8 = 34;
    pub const ALLOCATE: u8 = 35;
    pub const DEALLOCATE: u8 = 36;
}

pub(super) mod location_kind {
    pub const STREAM: u8 = 2;
    pub const METRICS: u8 = 3;
}

/// The types of the values of attributes and metrics.
pub(super) mod value_type {
    pub const U8: u8 = 1;
    pub const U16: u8 = 2;
    pub const U32: u8 = 3;
    pub const U64: u8 = 4;
    pub const I8: u8 = 5;
    pub const I16: u8 = 6;
    pub const I32: u8 = 7;
    pub const I64: u8 = 8;
    pub const F32: u8 = 9;
    pub const F64: u8 = 10;
    pub const STRING: u8 = 11;
    pub const REGION: u8 = 14;
    /// The types from this one to [`LAST_ID`] are the ids of definitions.
    pub const FIRST_ID: u8 = STRING;
    pub const LAST_ID: u8 = 25;
}
