//! What sends and receives wait for.
//!
//! The first sweep learns when the call began that sent each message, and when its receive was posted. The second
//! measures each call against those times.

use super::calls::{Call, completes_requests};
use super::found::{Assumption, Found};
use super::requests::{Posting, Requests};
use super::unrecorded::{Candidates, Unrecorded};
use crate::graph::Moment;
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Message, MessageEnd, MessageId, Nanos, Operation, Side, Trace};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI64, Ordering};

/// A time for each message, where one is known. Tracks are swept side by side, but only one sets any message's time.
struct MessageTimes(Vec<AtomicI64>);

impl MessageTimes {
    const UNKNOWN: Nanos = Nanos::MIN;

    fn new(trace: &Trace) -> Self {
        let ids = trace.messages.count() + trace.messages.unmatched(Side::Send);
        Self((0..ids).map(|_| Self::UNKNOWN.into()).collect())
    }

    fn set(&self, id: MessageId, time: Option<Nanos>) {
        self.0[id.index()].store(time.unwrap_or(Self::UNKNOWN), Ordering::Relaxed);
    }

    fn get(&self, id: MessageId) -> Option<Nanos> {
        Some(self.0[id.index()].load(Ordering::Relaxed)).filter(|&time| time != Self::UNKNOWN)
    }
}

/// What the first sweep keeps for one track.
#[derive(Default)]
pub struct TrackMessages {
    requests: Requests,
    unrecorded: Candidates,
    receives_in_calls: u64,
}

/// What one call needs of others.
#[derive(Default)]
pub struct Partners {
    pub awaited: Vec<(WaitKind, Moment)>,
    /// The call did something that the trace explains, even if that needed nobody.
    pub is_explained: bool,
    /// The call has a send or receive whose partner is not known.
    pub has_unknown: bool,
    /// What is known was inferred from times, and not recorded.
    pub is_inferred: bool,
}

impl Partners {
    pub fn clear(&mut self) {
        self.awaited.clear();
        self.is_explained = false;
        self.has_unknown = false;
        self.is_inferred = false;
    }

    fn add(&mut self, kind: WaitKind, moment: Moment) {
        self.awaited.push((kind, moment));
        self.is_explained = true;
    }

    /// A send needs its receive only if it is still in progress when that is posted, or if it is synchronous.
    fn add_posting(&mut self, call: &Call<'_>, posting: Posting) {
        let Some(posting) = posting else {
            self.has_unknown = true;
            return;
        };
        self.is_explained = true;
        if call.range.contains(posting.time) || call.operation == Operation::SynchronousSend {
            self.add(WaitKind::LateReceiver, posting);
        }
    }
}

pub struct MessageMatcher<'a> {
    trace: &'a Trace,
    /// By message, the start of the call that sent it.
    send_starts: MessageTimes,
    /// By message, when its receive was posted, as the calls show it.
    postings: MessageTimes,
    /// By message, the start of the wait that received it. This stays empty if no wait receives any.
    completions: OnceLock<MessageTimes>,
    unrecorded: Unrecorded,
    receives_in_calls: u64,
}

impl<'a> MessageMatcher<'a> {
    pub fn new(trace: &'a Trace) -> Self {
        Self {
            trace,
            send_starts: MessageTimes::new(trace),
            postings: MessageTimes::new(trace),
            completions: OnceLock::new(),
            unrecorded: Unrecorded::new(trace),
            receives_in_calls: 0,
        }
    }

    /// The first sweep.
    pub fn note(&self, call: &Call<'_>, track: &mut TrackMessages) {
        for id in call.sends.iter().filter_map(|send| send.message) {
            self.send_starts.set(id, Some(call.range.start));
        }
        let earliest_posting = track.requests.count_receives(call);
        let posted = if completes_requests(call.operation) { earliest_posting } else { Some(call.range.start) };
        for id in call.receives.iter().filter_map(|receive| receive.message) {
            self.postings.set(id, posted);
            track.receives_in_calls += 1;
            if call.operation == Operation::Wait {
                self.completions.get_or_init(|| MessageTimes::new(self.trace)).set(id, Some(call.range.start));
            }
        }
        self.unrecorded.note(call, &mut track.unrecorded);
    }

    /// Between the sweeps.
    pub fn prepare(&mut self, tracks: Vec<TrackMessages>) {
        self.receives_in_calls = tracks.iter().map(|track| track.receives_in_calls).sum();
        self.unrecorded.prepare(tracks.into_iter().map(|track| track.unrecorded));
    }

    /// The second sweep.
    pub fn add_partners(&self, call: &Call<'_>, requests: &mut Requests, partners: &mut Partners, found: &mut Found) {
        self.add_senders(call, partners, found);
        self.add_probed_sender(call, partners, found);
        for send in call.sends {
            let message = self.message(send);
            let posting = message.and_then(|(id, message)| self.posting(id, &message));
            if call.operation == Operation::StartSend {
                let completed = message.and_then(|(_, message)| message.send_completed);
                found.assume(Assumption::CompletionUnknown, u64::from(message.is_some() && completed.is_none()));
                requests.start_send(completed, posting);
            } else if message.is_none()
                && let Some(posting) = self.unrecorded.posting(send.channel.to, call)
            {
                partners.is_inferred = true;
                partners.add_posting(call, Some(posting));
            } else {
                let progress = message.and_then(|(id, message)| self.progress(id, &message, call));
                partners.add_posting(call, progress.or(posting));
            }
        }
        requests.count_receives(call);
        if completes_requests(call.operation) {
            requests.complete_sends(call, |posting| match posting {
                // That a test finds a send complete does not show that the track had been waiting for it.
                None if call.operation == Operation::Test => {}
                posting => partners.add_posting(call, posting),
            });
        }
    }

    fn add_senders(&self, call: &Call<'_>, partners: &mut Partners, found: &mut Found) {
        let mut matched = 0;
        for (id, message) in call.receives.iter().filter_map(|receive| self.message(receive)) {
            partners.add(WaitKind::LateSender, self.sending(id, &message));
            let lacks_posting = completes_requests(call.operation) && message.posted.is_none();
            found.assume(Assumption::PostingUnknown, u64::from(lacks_posting));
            matched += 1;
        }
        if matched > 0 && matched == call.receives.len() {
            return;
        }
        match self.unrecorded_sender(call) {
            Some(sender) => {
                partners.is_inferred = true;
                partners.add(WaitKind::LateSender, sender);
            }
            None => partners.has_unknown |= !call.receives.is_empty(),
        }
    }

    fn unrecorded_sender(&self, call: &Call<'_>) -> Option<Moment> {
        let may_receive = match call.operation {
            Operation::Receive | Operation::SendReceive | Operation::Wait | Operation::Probe => true,
            // Only the last test of a loop can have succeeded.
            Operation::Test => call.next.is_none_or(|next| next.operation != Operation::Test),
            _ => false,
        };
        may_receive.then(|| self.unrecorded.sender(self.trace.track(call.track).key.process, call)).flatten()
    }

    /// A blocking probe waits for the message of the receive that follows it, unless that was sent after it returned.
    fn add_probed_sender(&self, call: &Call<'_>, partners: &mut Partners, found: &mut Found) {
        let receiving =
            call.next.filter(|next| (call.operation, next.operation) == (Operation::Probe, Operation::Receive));
        let Some(receiving) = receiving else { return };
        let receive = self.trace.messages.ends(call.track, Side::Receive, receiving.interval.range).next();
        let sending = receive.and_then(|end| self.message(&end)).map(|(id, message)| self.sending(id, &message));
        if let Some(sending) = sending.filter(|sending| sending.time <= call.range.end) {
            partners.add(WaitKind::LateSender, sending);
            found.assume(Assumption::Probe, 1);
        }
    }

    fn message(&self, end: &MessageEnd) -> Option<(MessageId, Message)> {
        let id = end.message?;
        Some((id, self.trace.messages.get(id)?))
    }

    fn sending(&self, id: MessageId, message: &Message) -> Moment {
        Moment::new(message.from, self.send_starts.get(id).unwrap_or(message.sent))
    }

    fn posting(&self, id: MessageId, message: &Message) -> Posting {
        message.posted.or(self.postings.get(id)).map(|time| Moment::new(message.to, time))
    }

    /// Many libraries move a large message only while its receiver is in one of their calls. A send shows that by
    /// ending soon after the receiver has begun to wait for it.
    fn progress(&self, id: MessageId, message: &Message, send: &Call<'_>) -> Option<Moment> {
        let start = self.completions.get()?.get(id).filter(|&start| send.range.contains(start))?;
        let is_soon = send.range.end - start < send.range.length() / 10;
        is_soon.then_some(Moment::new(message.to, start))
    }

    /// When the receive of a send was posted.
    pub fn posting_of(&self, send: &MessageEnd) -> Posting {
        self.message(send).and_then(|(id, message)| self.posting(id, &message))
    }

    pub fn note_what_is_left_out(&self, found: &mut Found) {
        let messages = &self.trace.messages;
        found.assume(Assumption::Unmatched, messages.unmatched(Side::Send) + messages.unmatched(Side::Receive));
        found.assume(Assumption::ReceivedElsewhere, messages.count().saturating_sub(self.receives_in_calls));
    }
}
