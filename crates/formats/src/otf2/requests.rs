//! Joins the start of a non-blocking send or receive, or a matching probe, to its completion.
//!
//! Nearly always both lie on one thread. The others wait until all threads of the process have been read.

use rankline_trace::{Builder, Channel, Nanos, Receipt, SendId, SyncEvent, TrackId};
use rustc_hash::FxHashMap;

/// What the start and the end have in common. A process may use one handle many times.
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
    /// A non-blocking receive of a message that a probe has matched.
    MatchedReceive {
        message: u64,
    },
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Send,
    Receive { channel: Channel, bytes: Option<u64> },
    MatchedReceive { bytes: Option<u64> },
    Cancelled,
}

/// A start or an end, with where and when it happened.
#[derive(Clone, Copy)]
pub(super) struct Step<Kind> {
    pub handle: Handle,
    pub track: TrackId,
    pub time: Nanos,
    pub kind: Kind,
}

#[derive(Default)]
pub(super) struct Requests {
    /// The starts on the thread that is being read.
    open: FxHashMap<Handle, Step<Start>>,
    /// The starts and the ends that found no partner on their own thread.
    lone_starts: Vec<Step<Start>>,
    lone_ends: Vec<Step<End>>,
    pub receives_without_probe: u64,
    pub cancelled_sends: u64,
}

impl Requests {
    #[inline]
    pub fn start(&mut self, start: Step<Start>) {
        if let Some(earlier) = self.open.insert(start.handle, start) {
            self.lone_starts.push(earlier);
        }
    }

    #[inline]
    pub fn end(&mut self, end: Step<End>, builder: &mut Builder) {
        match self.open.remove(&end.handle) {
            Some(Step { kind: Start::MatchedReceive { message }, .. }) => {
                self.end(Step { handle: Handle::Message(message), ..end }, builder);
            }
            Some(start) => self.join(Some(start), end, builder),
            None => self.lone_ends.push(end),
        }
    }

    pub fn finish_thread(&mut self) {
        self.lone_starts.extend(std::mem::take(&mut self.open).into_values());
    }

    pub fn finish_process(&mut self, builder: &mut Builder) {
        let mut starts = std::mem::take(&mut self.lone_starts);
        starts.sort_by_key(|start| (start.handle, start.time));
        let mut has_ended = vec![false; starts.len()];
        for end in std::mem::take(&mut self.lone_ends) {
            let mut found = latest_start(&starts, end.handle, end.time);
            if let Some(index) = found
                && let Start::MatchedReceive { message } = starts[index].kind
            {
                found = latest_start(&starts, Handle::Message(message), end.time);
            }
            if let Some(index) = found {
                has_ended[index] = true;
            }
            self.join(found.map(|index| starts[index]), end, builder);
        }
        // EZTrace records the end of no request, so all its non-blocking receives are among these.
        for (start, has_ended) in starts.into_iter().zip(has_ended) {
            if !has_ended && matches!(start.kind, Start::Receive | Start::MatchedReceive { .. }) {
                builder.synchronisation(start.track, start.time, SyncEvent::UnrecordedReceive);
            }
        }
    }

    fn join(&mut self, start: Option<Step<Start>>, end: Step<End>, builder: &mut Builder) {
        let started = start.map(|start| start.time);
        match (start.map(|start| start.kind), end.kind) {
            (Some(Start::Send(send)), End::Send) => builder.complete_send(send, end.time),
            (Some(Start::Send(send)), End::Cancelled) => {
                builder.cancel_send(send);
                self.cancelled_sends += 1;
            }
            // It is a probe that takes its message from the queue, so the probe's time decides the order.
            (Some(Start::Receive), End::Receive { channel, bytes })
            | (Some(Start::Probe(channel)), End::MatchedReceive { bytes }) => {
                builder.receive(end.track, end.time, channel, Receipt { bytes, posted: started });
            }
            (_, End::Receive { channel, bytes }) => {
                builder.receive(end.track, end.time, channel, Receipt { bytes, posted: None });
            }
            (_, End::MatchedReceive { .. }) => {
                builder.synchronisation(end.track, end.time, SyncEvent::UnrecordedReceive);
                self.receives_without_probe += 1;
            }
            (_, End::Send | End::Cancelled) => {}
        }
    }
}

/// The place of the last start of a handle up to a time. The starts are sorted by handle and time.
fn latest_start(starts: &[Step<Start>], handle: Handle, time: Nanos) -> Option<usize> {
    let index = starts.partition_point(|start| (start.handle, start.time) <= (handle, time)).checked_sub(1)?;
    (starts[index].handle == handle).then_some(index)
}
