//! The events of point-to-point messages.

use super::location::{BlockingSend, Location};
use crate::fields::Fields;
use crate::otf2::encoding::{Encoding, defined};
use crate::otf2::local::Id;
use crate::otf2::numbers::event;
use crate::otf2::requests::{End, Handle, Start, Step};
use rankline_trace::{Channel, Operation, Receipt, Side, SyncEvent};

/// Stands for a peer that the definitions do not give.
const NOBODY: u32 = u32::MAX;

/// The fields with which each event of a message begins.
struct Envelope {
    /// The destination of a send or the source of a receive, as a rank in the communicator.
    peer: u32,
    communicator: u32,
    tag: u32,
}

impl Location<'_, '_> {
    pub(super) fn take_send(&mut self, mut body: Fields<'_>) -> Option<()> {
        let channel = self.read_channel(Side::Send, &mut body)?;
        let bytes = defined(body.number()?);
        self.calls.builder.send(self.calls.track, self.calls.time, channel, bytes);
        self.latest_blocking_send = Some(BlockingSend { time: self.calls.time, destination: channel.to });
        Some(())
    }

    pub(super) fn take_non_blocking_send(&mut self, mut body: Fields<'_>) -> Option<()> {
        let channel = self.read_channel(Side::Send, &mut body)?;
        let bytes = defined(body.number()?);
        let request = Handle::Request(body.number()?);
        let send = self.calls.builder.send(self.calls.track, self.calls.time, channel, bytes);
        self.start(request, Start::Send(send));
        Some(())
    }

    pub(super) fn complete_send(&mut self, request: u64) {
        self.end(Handle::Request(request), End::Send);
    }

    pub(super) fn cancel_request(&mut self, request: u64) {
        self.end(Handle::Request(request), End::Cancelled);
    }

    pub(super) fn take_receive(&mut self, mut body: Fields<'_>) -> Option<()> {
        let channel = self.read_channel(Side::Receive, &mut body)?;
        let receipt = Receipt { bytes: defined(body.number()?), posted: None };
        self.calls.builder.receive(self.calls.track, self.calls.time, channel, receipt);
        self.unrecorded_receive = None;
        Some(())
    }

    pub(super) fn post_receive(&mut self, request: u64) {
        self.start(Handle::Request(request), Start::Receive);
        self.unrecorded_receive = None;
    }

    pub(super) fn take_completed_receive(&mut self, mut body: Fields<'_>) -> Option<()> {
        let channel = self.read_channel(Side::Receive, &mut body)?;
        let bytes = defined(body.number()?);
        self.end(Handle::Request(body.number()?), End::Receive { channel, bytes });
        self.unrecorded_receive = None;
        Some(())
    }

    pub(super) fn take_probe(&mut self, mut body: Fields<'_>) -> Option<()> {
        let envelope = self.read_envelope(&mut body)?;
        // A plain probe has no message id. It consumes nothing, and may ask for any source.
        if let Some(message) = defined(body.number()?) {
            let channel = self.channel(Side::Receive, envelope);
            self.start(Handle::Message(message), Start::Probe(channel));
        }
        Some(())
    }

    pub(super) fn take_posted_matched_receive(&mut self, mut body: Fields<'_>) -> Option<()> {
        let message = body.number()?;
        self.start(Handle::Request(body.number()?), Start::MatchedReceive { message });
        self.unrecorded_receive = None;
        Some(())
    }

    /// A blocking matched receive names its message, and a non-blocking one its request.
    pub(super) fn take_matched_receive(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let number = body.number()?;
        let handle = if kind == event::MATCHED_RECEIVE { Handle::Message(number) } else { Handle::Request(number) };
        self.end(handle, End::MatchedReceive { bytes: defined(body.number()?) });
        self.unrecorded_receive = None;
        Some(())
    }

    /// If the location's last event is a send whose call never ends, notes whom that call needs.
    pub(super) fn note_unfinished_send(&mut self) {
        let is_sending =
            matches!(self.operation(), Some(Operation::Send | Operation::SynchronousSend | Operation::SendReceive));
        if let Some(BlockingSend { time, destination }) = self.latest_blocking_send
            && is_sending
            && time == self.calls.time
            && destination != NOBODY
        {
            self.calls.synchronise(SyncEvent::Awaits { process: destination });
        }
    }

    #[inline]
    fn read_channel(&mut self, side: Side, body: &mut Fields<'_>) -> Option<Channel> {
        let envelope = self.read_envelope(body)?;
        Some(self.channel(side, envelope))
    }

    #[inline]
    fn read_envelope(&self, body: &mut Fields<'_>) -> Option<Envelope> {
        Some(Envelope { peer: body.id()?, communicator: self.local.read_id(Id::Communicator, body)?, tag: body.id()? })
    }

    #[inline]
    fn channel(&mut self, side: Side, envelope: Envelope) -> Channel {
        let own = self.process();
        let look_up = || self.run.communicators.peer(envelope.communicator, own, envelope.peer);
        let peer =
            self.peers.entry((envelope.communicator, envelope.peer)).or_insert_with(look_up).unwrap_or_else(|| {
                self.run.counts.unknown_peers += 1;
                NOBODY
            });
        let tag = Some(envelope.tag as i32);
        let context = envelope.communicator.into();
        match side {
            Side::Send => Channel { from: own, to: peer, tag, context },
            Side::Receive => Channel { from: peer, to: own, tag, context },
        }
    }

    fn start(&mut self, handle: Handle, kind: Start) {
        self.run.requests.start(Step { handle, track: self.calls.track, time: self.calls.time, kind });
    }

    fn end(&mut self, handle: Handle, kind: End) {
        let step = Step { handle, track: self.calls.track, time: self.calls.time, kind };
        self.run.requests.end(step, self.calls.builder);
    }
}
