//! Joins the start of a non-blocking operation, or a matched probe, to its completion.
//!
//! Nearly always both lie on one thread. The rest wait until all threads of the process have been read.

use rankline_trace::{Builder, Channel, Nanos, Receipt, SendId, TrackId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Handle {
    Request(u64),
    Message(u64),
}

#[derive(Clone, Copy)]
pub(super) enum Start {
    Send(SendId),
    Receive,
    Probe(Channel),
    /// Of the message with this id.
    MatchedReceive(u64),
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Send,
    Receive { channel: Channel, bytes: Option<u64> },
    MatchedReceive { bytes: Option<u64> },
    Cancelled,
}

#[derive(Default)]
pub(super) struct Requests {
    open: FxHashMap<Handle, (Nanos, Start)>,
    /// Not completed by their own thread.
    left_open: Vec<(Handle, Nanos, Start)>,
    waiting: Vec<(Handle, TrackId, Nanos, End)>,
    pub receives_without_probe: u64,
    pub cancelled_sends: u64,
}

impl Requests {
    #[inline]
    pub fn start(&mut self, handle: Handle, time: Nanos, start: Start) {
        if let Some((time, start)) = self.open.insert(handle, (time, start)) {
            self.left_open.push((handle, time, start));
        }
    }

    #[inline]
    pub fn end(&mut self, handle: Handle, track: TrackId, time: Nanos, end: End, builder: &mut Builder) {
        match self.open.remove(&handle) {
            Some((_, Start::MatchedReceive(message))) if matches!(handle, Handle::Request(_)) => {
                self.end(Handle::Message(message), track, time, end, builder);
            }
            Some(start) => self.join(Some(start), track, time, end, builder),
            None => self.waiting.push((handle, track, time, end)),
        }
    }

    pub fn finish_thread(&mut self) {
        let open = std::mem::take(&mut self.open);
        self.left_open.extend(open.into_iter().map(|(handle, (time, start))| (handle, time, start)));
    }

    pub fn finish_process(&mut self, builder: &mut Builder) {
        let mut starts = std::mem::take(&mut self.left_open);
        starts.sort_by_key(|&(handle, time, _)| (handle, time));
        for (handle, track, time, end) in std::mem::take(&mut self.waiting) {
            let latest = |handle: Handle| {
                let earlier = &starts[..starts.partition_point(|start| (start.0, start.1) <= (handle, time))];
                earlier.last().filter(|start| start.0 == handle).map(|&(_, time, start)| (time, start))
            };
            let start = match latest(handle) {
                Some((_, Start::MatchedReceive(message))) => latest(Handle::Message(message)),
                start => start,
            };
            self.join(start, track, time, end, builder);
        }
    }

    fn join(&mut self, start: Option<(Nanos, Start)>, track: TrackId, time: Nanos, end: End, builder: &mut Builder) {
        match (start, end) {
            (Some((_, Start::Send(send))), End::Send) => builder.complete_send(send, time),
            (Some((_, Start::Send(_))), End::Cancelled) => self.cancelled_sends += 1,
            (start, End::Receive { channel, bytes }) => {
                let posted = start.filter(|(_, start)| matches!(start, Start::Receive)).map(|(posted, _)| posted);
                builder.receive(track, time, channel, Receipt { bytes, posted });
            }
            // It is the probe that takes the message from the queue, so the probe's time decides the order.
            (Some((probed, Start::Probe(channel))), End::MatchedReceive { bytes }) => {
                builder.receive(track, time, channel, Receipt { bytes, posted: Some(probed) });
            }
            (_, End::MatchedReceive { .. }) => self.receives_without_probe += 1,
            (_, End::Send | End::Cancelled) => {}
        }
    }
}
