//! Bounds on a trace, all far above what real runs hold.

use crate::Nanos;

pub const TRACKS: usize = 200_000;
/// Calls open at once on one track.
pub const DEPTH: usize = 10_000;
/// Calls on one track. They are numbered with 32 bits.
pub const CALLS: u32 = 4_000_000_000;
/// Sends in a trace, and likewise receives. They are numbered with 32 bits.
pub const MESSAGES: u32 = 4_000_000_000;
/// Bytes in the name of a procedure or counter.
pub const NAME_BYTES: usize = 65_536;
/// Characters that are kept of the name of an instant, process, thread or group. These are looked up or copied often.
pub const LABEL: usize = 1000;
/// Counters, and kinds of event where each costs far more memory than its bytes in the file.
pub const KINDS: usize = 100_000;
/// Warnings kept in full; the rest are counted.
pub const WARNINGS: usize = 200;
/// About 18 years. A time further than this from the decoder's origin is moved in to it.
pub const TIME: Nanos = 1 << 59;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exceeded {
    #[error("it has more than {TRACKS} tracks, which is Rankline's limit")]
    Tracks,
    #[error("it has more than {DEPTH} calls open at once on one track, which is Rankline's limit")]
    Depth,
    #[error("it has more than {CALLS} calls on one track, which is Rankline's limit")]
    Calls,
    #[error("it has more than {MESSAGES} messages, which is Rankline's limit")]
    Messages,
    #[error("it has a name of more than {NAME_BYTES} bytes, which is Rankline's limit")]
    Name,
    #[error("it has more than {KINDS} counters, which is Rankline's limit")]
    Counters,
    #[error("it has more than {KINDS} different event numbers, which is Rankline's limit")]
    EventNumbers,
}
