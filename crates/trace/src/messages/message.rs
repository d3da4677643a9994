use crate::{MessageId, Nanos, TimeRange, TrackId};

/// The n-th send of a channel matches its n-th receive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Channel {
    /// The sending process, as in [`TrackKey`](crate::TrackKey).
    pub from: u32,
    /// The receiving process.
    pub to: u32,
    pub tag: Option<i32>,
    /// Whatever else must agree: a communicator, a sequence number.
    pub context: u64,
}

/// What a receive may know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Receipt {
    /// This is used only if the send has no size.
    pub bytes: Option<u64>,
    /// When a non-blocking receive was posted. Receives match in this order.
    pub posted: Option<Nanos>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message {
    pub from: TrackId,
    pub to: TrackId,
    pub sent: Nanos,
    /// This is before `sent` where the clocks disagree.
    pub received: Nanos,
    pub tag: Option<i32>,
    pub bytes: Option<u64>,
    /// When a non-blocking receive was posted.
    pub posted: Option<Nanos>,
    /// A time within the call that completed a non-blocking send.
    pub send_completed: Option<Nanos>,
}

impl Message {
    /// The range from the earlier of its two times to the later.
    pub fn flight(&self) -> TimeRange {
        TimeRange::between(self.sent, self.received)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Send,
    Receive,
}

/// A send or a receive, matched or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MessageEnd {
    pub time: Nanos,
    pub message: Option<MessageId>,
    pub channel: Channel,
    pub bytes: Option<u64>,
}
