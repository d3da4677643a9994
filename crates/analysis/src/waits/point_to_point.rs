//! What sends and receives wait for.

use super::role::Role;
use super::sweep::Call;
use super::{Arrival, Needs, ShortOfMemory};
use rankline_protocol::questions::waits::WaitKind;
use rankline_protocol::units;
use rankline_trace::{Message, MessageEnd, MessageId, Nanos, Side, Trace};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// For each message, how long before one of its ends the work on it began.
struct Leads {
    short: Vec<u32>,
    long: FxHashMap<MessageId, Nanos>,
}

impl Leads {
    const UNKNOWN: u32 = u32::MAX;
    const LONG: u32 = u32::MAX - 1;

    fn new(messages: usize) -> Result<Self, ShortOfMemory> {
        let mut short = Vec::new();
        short.try_reserve_exact(messages)?;
        short.resize(messages, Self::UNKNOWN);
        Ok(Self { short, long: FxHashMap::default() })
    }

    fn set(&mut self, ends: &[MessageEnd], began: Nanos) -> Result<(), ShortOfMemory> {
        for (id, lead) in ends.iter().filter_map(|end| Some((end.message?, (end.time - began).max(0)))) {
            self.short[id.index()] = lead.min(Self::LONG.into()) as u32;
            if lead >= Self::LONG.into() {
                self.long.try_reserve(1)?;
                self.long.insert(id, lead);
            }
        }
        Ok(())
    }

    fn get(&self, id: MessageId) -> Option<Nanos> {
        match self.short[id.index()] {
            Self::UNKNOWN => None,
            Self::LONG => self.long.get(&id).copied(),
            lead => Some(lead.into()),
        }
    }
}

/// The open requests of the track that is being swept, for formats that do not tie a request to its completion.
/// A request that is never seen to complete stays open, and from then on less is inferred rather than more.
#[derive(Default)]
pub struct Requests {
    receives: usize,
    /// No open receive was posted before this.
    first_posting: Nanos,
    /// Something was started that is not known to be a send or a single receive.
    has_unknown: bool,
    sends: usize,
    /// When the receive of the latest send was posted.
    latest_send: Option<Arrival>,
    /// Sends whose time of completion is given, each with the posting of its receive.
    completions: BinaryHeap<Reverse<(Nanos, Option<Arrival>)>>,
}

impl Requests {
    /// Returns the earliest time at which the receives that this call completes can have been posted.
    fn count_receives(&mut self, call: &Call<'_>) -> Option<Nanos> {
        match call.role {
            Role::NonBlocking => self.has_unknown |= call.sends.is_empty(),
            Role::PostReceive => {
                if self.receives == 0 {
                    self.first_posting = call.range.start;
                }
                self.receives += 1;
            }
            Role::Completion => {
                self.has_unknown |= call.receives.len() > self.receives;
                self.receives = self.receives.saturating_sub(call.receives.len());
                return (!self.has_unknown).then_some(self.first_posting);
            }
            _ => {}
        }
        None
    }
}

/// When each message's send began and its receive was posted.
pub struct Beginnings<'a> {
    trace: &'a Trace,
    sends: Leads,
    receives: Leads,
    receives_in_calls: u64,
    /// Messages whose posting the file does not give.
    unposted: u64,
    /// Non-blocking sends whose completion it does not give.
    uncompleted: u64,
    /// Probes that were tied to the receive after them.
    probes: u64,
}

impl<'a> Beginnings<'a> {
    pub fn new(trace: &'a Trace) -> Result<Self, ShortOfMemory> {
        let ids = (trace.messages.count() + trace.messages.unmatched(Side::Send)) as usize;
        let (sends, receives) = (Leads::new(ids)?, Leads::new(ids)?);
        Ok(Self { trace, sends, receives, receives_in_calls: 0, unposted: 0, uncompleted: 0, probes: 0 })
    }

    /// The first sweep.
    pub fn note(&mut self, call: &Call<'_>, requests: &mut Requests) -> Result<(), ShortOfMemory> {
        self.sends.set(call.sends, call.range.start)?;
        let inferred = requests.count_receives(call);
        let posted = if call.role == Role::Completion { inferred } else { Some(call.range.start) };
        posted.map_or(Ok(()), |posted| self.receives.set(call.receives, posted))
    }

    /// The second sweep.
    pub fn needs(&mut self, call: &Call<'_>, requests: &mut Requests) -> Needs {
        let (mut needs, mut known, mut unknown) = (Needs::default(), 0, 0);
        let probed = call.probed.and_then(|end| self.message(&end)).map(|(id, message)| self.sending(id, &message));
        // What was sent only after the probe returned is not what it found.
        if let Some(sending) = probed.filter(|sending| sending.time <= call.range.end) {
            needs.add(WaitKind::LateSender, sending);
            self.probes += 1;
            known += 1;
        }
        for receive in call.receives {
            let Some((id, message)) = self.message(receive) else {
                unknown += 1;
                continue;
            };
            needs.add(WaitKind::LateSender, self.sending(id, &message));
            self.receives_in_calls += 1;
            self.unposted += u64::from(call.role == Role::Completion && message.posted.is_none());
            known += 1;
        }

        let mut await_posting = |posting: Option<Arrival>| match posting {
            Some(posting) => {
                // A send that was over before its receive was posted needed nothing: any time before the call will do.
                let time = if posting.time <= call.range.end { posting.time } else { call.range.start };
                needs.add(WaitKind::LateReceiver, Arrival { time, ..posting });
                known += 1;
            }
            None => unknown += 1,
        };
        for send in call.sends {
            let message = self.message(send);
            let posting = message.and_then(|(id, message)| self.posting(id, &message));
            match message.and_then(|(_, message)| message.send_completed) {
                _ if call.role != Role::NonBlocking => await_posting(posting),
                Some(completed) => requests.completions.push(Reverse((completed, posting))),
                None => {
                    self.uncompleted += u64::from(message.is_some());
                    (requests.sends, requests.latest_send) = (requests.sends + 1, posting);
                }
            }
        }
        requests.count_receives(call);
        if call.role == Role::Completion {
            while let Some(&Reverse((completed, posting))) = requests.completions.peek()
                && completed <= call.range.end
            {
                requests.completions.pop();
                if completed >= call.range.start {
                    await_posting(posting);
                }
            }
            if requests.sends > 0 && call.receives.is_empty() {
                if requests.sends == 1 && requests.receives == 0 && !requests.has_unknown {
                    await_posting(requests.latest_send);
                }
                (requests.sends, requests.latest_send) = (requests.sends - 1, None);
            }
        }
        let never_waits = matches!(call.role, Role::NonBlocking | Role::PostReceive);
        Needs { is_known: never_waits || (known > 0 && unknown == 0), ..needs }
    }

    fn message(&self, end: &MessageEnd) -> Option<(MessageId, Message)> {
        end.message.and_then(|id| Some((id, self.trace.messages.get(id)?)))
    }

    fn sending(&self, id: MessageId, message: &Message) -> Arrival {
        Arrival { time: message.sent - self.sends.get(id).unwrap_or(0), track: message.from }
    }

    fn posting(&self, id: MessageId, message: &Message) -> Option<Arrival> {
        let time = message.posted.or_else(|| Some(message.received - self.receives.get(id)?))?;
        Some(Arrival { time, track: message.to })
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let messages = &self.trace.messages;
        let notes = [
            (
                messages.unmatched(Side::Send) + messages.unmatched(Side::Receive),
                "Sends and receives with no partner, left out",
            ),
            (
                messages.count().saturating_sub(self.receives_in_calls),
                "Messages that arrive within a collective or in no call known to receive, left out",
            ),
            (
                self.unposted,
                "Non-blocking receives whose posting the trace does not give, so that late receivers may be missed",
            ),
            (
                self.uncompleted,
                "Non-blocking sends whose completion the trace does not give, so that late receivers may be missed",
            ),
            (self.probes, "Probes taken to wait for the message of the receive that follows them"),
        ];
        notes
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, what)| format!("{what}: {}.", units::count(count)))
    }
}
