//! The ids of the tracer's own events. They hold in per-node files, and a merger may renumber them.

/// No event has an id this large.
pub const LIMIT: u64 = 1 << 20;

pub const INIT: u64 = 60000;
/// The writing of the buffer: a state since 2011, and before that the instant at which it began.
pub const FLUSH: u64 = 60001;
pub const FLUSH_EXIT: u64 = 60002;
pub const CLOSE: u64 = 60003;
/// pC++'s merger puts this in place of [`INIT`].
pub const MERGED_INIT: u64 = 60004;
pub const WALL_CLOCK: u64 = 60005;
/// Carries a part of the payload of one of pC++'s long events.
pub const CONTINUATION: u64 = 60006;
pub const SEND: u64 = 60007;
pub const RECEIVE: u64 = 60008;

/// pC++ has four blocks of a hundred ids for its timers. They start and stop wall-clock timers, and then CPU timers.
pub const FIRST_TIMER: u64 = 60100;
pub const FIRST_CPU_TIMER: u64 = 60300;
pub const AFTER_TIMERS: u64 = 60500;
pub const CLEAR_TIMER: u64 = 60199;
pub const CLEAR_CPU_TIMER: u64 = 60399;

/// The first of the seven ids that describe a copy to or from a GPU.
pub const FIRST_COPY_PART: u64 = 70000;
