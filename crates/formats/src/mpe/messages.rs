//! The sends and receives of a log. They are paired in order, since nothing in one names the other.

use crate::File;
use crate::damage::warn_of;
use rankline_trace::{Builder, Channel, Nanos, Receipt, Side, TrackId};
use rustc_hash::FxHashMap;

/// Logs give these in place of an event's number.
const SEND: i32 = -101;
const RECEIVE: i32 = -102;

/// `None` if an event with this number is no end of a message.
#[inline]
pub(crate) fn side_of_event(number: i32) -> Option<Side> {
    match number {
        SEND => Some(Side::Send),
        RECEIVE => Some(Side::Receive),
        _ => None,
    }
}

/// A send or receive, without its peer.
pub(crate) struct MessageEnd {
    pub side: Side,
    pub track: TrackId,
    pub process: u32,
    pub time: Nanos,
    pub tag: Option<i32>,
    pub bytes: Option<u64>,
    /// Tells the communicators apart.
    pub context: u64,
}

/// Hands the ends to the builder.
#[derive(Default)]
pub(crate) struct MessageEnds {
    /// By process, when it first called `MPI_Cancel`.
    first_cancels: FxHashMap<u32, Nanos>,
}

impl MessageEnds {
    #[inline]
    pub fn add(&mut self, end: MessageEnd, peer: u32, builder: &mut Builder) {
        let MessageEnd { side, track, process, time, tag, bytes, context } = end;
        match side {
            Side::Send => {
                builder.send(track, time, Channel { from: process, to: peer, tag, context }, bytes);
            }
            Side::Receive => {
                let channel = Channel { from: peer, to: process, tag, context };
                builder.receive(track, time, channel, Receipt { bytes, posted: None });
            }
        }
    }

    /// Notes the start of an `MPI_Cancel`.
    pub fn cancel(&mut self, process: u32, time: Nanos) {
        let first = self.first_cancels.entry(process).or_insert(time);
        *first = time.min(*first);
    }

    /// MPE logs a send when it starts, and does not say which request is cancelled.
    pub fn finish(&self, file: &File, builder: &mut Builder) {
        let in_doubt = builder.allow_for_cancelled_sends(&self.first_cancels);
        let what = "receives that have no arrow, since the log does not say which send MPI_Cancel withdrew";
        warn_of(in_doubt, what, file, builder);
    }
}
