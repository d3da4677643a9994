//! Pairs sends and receives by the sender's sequence number, since waits complete in any order.

use super::communicators::Communicators;
use super::function;
use super::phases::PHASES;
use super::record::{Call, Cid, Operation, Transfer};
use super::survey::Survey;
use rankline_trace::{Builder, Channel, Message, Nanos, Receipt, TrackKey};
use rustc_hash::FxHashMap;

/// Ends that are left over get contexts that differ, so that the builder counts them but does not pair them.
const LONE_RECEIVES: u64 = 0;
const LONE_SENDS: u64 = 1;
/// Stands for a peer that is not in the file.
const UNKNOWN_RANK: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Send {
    time: Nanos,
    completed: Option<Nanos>,
    bytes: Option<u64>,
    sequence: i32,
    envelope: Envelope,
    /// A later wait or test must complete it.
    is_request: bool,
    matched: bool,
}

struct Receive {
    /// The start of its record. The communicator is looked up there, since it may be freed as soon as the call ends.
    began: Nanos,
    time: Nanos,
    posted: Option<Nanos>,
    sequence: i32,
    envelope: Envelope,
}

#[derive(Clone, Copy, PartialEq)]
struct Envelope {
    cid: Cid,
    /// A rank in the communicator.
    peer: i32,
    tag: i32,
}

/// Non-blocking receives with the same arguments that are under way together.
#[derive(Default)]
struct AlikeReceives {
    posted: Vec<Nanos>,
    /// Places in [`Ends::receives`].
    completed: Vec<usize>,
}

/// One rank's sends and receives.
#[derive(Default)]
pub(super) struct Ends {
    sends: Vec<Send>,
    receives: Vec<Receive>,
    under_way: FxHashMap<Operation, AlikeReceives>,
    /// How many sends have a size that rests on a guess at the machine.
    pub assumed_sizes: u64,
}

/// A request that was started, and that no record completes.
pub(super) struct OpenRequest {
    pub posted: Nanos,
    pub cid: Cid,
    /// A rank in the communicator. Negative for any source.
    pub peer: i32,
}

impl Envelope {
    fn of(operation: &Operation) -> Self {
        Self { cid: operation.cid, peer: operation.actual_peer(), tag: operation.actual_tag() }
    }
}

impl Ends {
    pub fn take(&mut self, rank: u32, time: Nanos, call: &Call, survey: &Survey) {
        match call.operation.transfer {
            Transfer::Sent => self.start_send(rank, time, call, survey),
            Transfer::Received { .. } => self.complete_receive(time, call),
            Transfer::None if function::completes(call.wrapper) => self.complete_send(time, call),
            Transfer::None if call.operation.function == function::IRECV => {
                self.under_way.entry(call.operation).or_default().posted.push(time);
            }
            Transfer::None => {}
        }
    }

    /// Requests may complete unseen while tracing is off.
    pub fn forget_requests(&mut self) {
        self.under_way = FxHashMap::default();
    }

    /// Of receives that are alike, this gives the latest.
    pub fn open_receives(&self) -> impl Iterator<Item = OpenRequest> {
        self.under_way.iter().filter_map(|(operation, alike)| {
            Some(OpenRequest { posted: *alike.posted.last()?, cid: operation.cid, peer: operation.peer })
        })
    }

    pub fn open_sends(&self) -> impl Iterator<Item = OpenRequest> {
        let open = self.sends.iter().filter(|send| send.is_request && send.completed.is_none());
        open.map(|send| OpenRequest { posted: send.time, cid: send.envelope.cid, peer: send.envelope.peer })
    }

    fn start_send(&mut self, rank: u32, time: Nanos, call: &Call, survey: &Survey) {
        let bytes = survey.bytes(rank, &call.operation);
        let datatype = survey.datatype(rank, call.operation.datatype);
        if bytes != Some(0) && datatype.is_some_and(|datatype| datatype.assumed) {
            self.assumed_sizes += 1;
        }
        self.sends.push(Send {
            time,
            completed: None,
            bytes,
            sequence: call.sequence,
            envelope: Envelope::of(&call.operation),
            is_request: function::sends_until_completed(call.operation.function),
            matched: false,
        });
    }

    fn complete_send(&mut self, time: Nanos, call: &Call) {
        // The number in a wait's record may be stale, so the envelope must agree too.
        if function::sends_until_completed(call.operation.function)
            && let Some(send) = self.send_numbered(call.sequence)
            && send.envelope == Envelope::of(&call.operation)
        {
            send.completed.get_or_insert(time + call.length() / 2);
        }
    }

    fn complete_receive(&mut self, began: Nanos, call: &Call) {
        let envelope = Envelope::of(&call.operation);
        let time = began + call.length();
        self.receives.push(Receive { began, time, posted: None, sequence: call.sequence, envelope });
        let request = Operation { transfer: Transfer::None, ..call.operation };
        if let Some(alike) = self.under_way.get_mut(&request).filter(|alike| !alike.posted.is_empty()) {
            alike.completed.push(self.receives.len() - 1);
            if alike.completed.len() == alike.posted.len() {
                alike.give_posting_times(&mut self.receives);
            }
        }
    }

    fn send_numbered(&mut self, sequence: i32) -> Option<&mut Send> {
        let index = self.sends.binary_search_by_key(&sequence, |send| send.sequence).ok()?;
        Some(&mut self.sends[index])
    }
}

impl AlikeReceives {
    /// Records do not name their request. But messages from one source do not overtake each other, so once all the
    /// receives are complete, the order of their numbers is the order of their posting.
    fn give_posting_times(&mut self, receives: &mut [Receive]) {
        let first_source = receives[self.completed[0]].envelope.peer;
        if self.completed.iter().all(|&index| receives[index].envelope.peer == first_source) {
            self.completed.sort_by_key(|&index| receives[index].sequence);
            for (&index, &posted) in self.completed.iter().zip(&self.posted) {
                receives[index].posted = Some(posted);
            }
        }
        self.posted.clear();
        self.completed.clear();
    }
}

/// Gives the trace, and its aspect of phases, the messages of all ranks.
pub(super) fn pair(mut ranks: Vec<Ends>, communicators: &Communicators, builder: &mut Builder) {
    for ends in &mut ranks {
        ends.sends.sort_by_key(|send| send.sequence);
    }
    for to in 0..ranks.len() as u32 {
        for receive in std::mem::take(&mut ranks[to as usize].receives) {
            match claim_send(&receive, to, &mut ranks, communicators) {
                Some((from, send)) => {
                    add_message(&send, from, &receive, to, builder);
                    add_message(&send, from, &receive, to, builder.aspect(PHASES));
                }
                None => add_lone_receive(&receive, to, communicators, builder),
            }
        }
    }
    for (ends, from) in ranks.into_iter().zip(0..) {
        for send in ends.sends.iter().filter(|send| !send.matched) {
            add_lone_send(send, from, communicators, builder);
        }
    }
}

/// Finds the send of a receive and marks it as matched. Returns it with the sender's world rank.
fn claim_send(receive: &Receive, to: u32, ranks: &mut [Ends], communicators: &Communicators) -> Option<(u32, Send)> {
    let Envelope { cid, peer, tag } = receive.envelope;
    for membership in communicators.candidates(to, cid, receive.began) {
        let Some(from) = membership.world_rank(peer) else { continue };
        let Some(send) = ranks[from as usize].send_numbered(receive.sequence) else { continue };
        if send.matched || send.envelope.cid != cid || send.envelope.tag != tag {
            continue;
        }
        let senders_memberships = communicators.candidates(from, cid, send.time);
        if senders_memberships.iter().any(|membership| membership.world_rank(send.envelope.peer) == Some(to)) {
            send.matched = true;
            return Some((from, *send));
        }
    }
    None
}

fn add_message(send: &Send, from: u32, receive: &Receive, to: u32, builder: &mut Builder) {
    let message = Message {
        from: builder.track(TrackKey::new(from, 0)),
        to: builder.track(TrackKey::new(to, 0)),
        sent: send.time,
        received: receive.time,
        tag: Some(receive.envelope.tag),
        bytes: send.bytes,
        posted: receive.posted,
        send_completed: send.completed,
    };
    builder.message(message);
}

fn add_lone_receive(receive: &Receive, to: u32, communicators: &Communicators, builder: &mut Builder) {
    let from = peer_in_world(receive.envelope, to, receive.began, communicators);
    let channel = Channel { from, to, tag: Some(receive.envelope.tag), context: LONE_RECEIVES };
    let track = builder.track(TrackKey::new(to, 0));
    builder.receive(track, receive.time, channel, Receipt { bytes: None, posted: receive.posted });
}

fn add_lone_send(send: &Send, from: u32, communicators: &Communicators, builder: &mut Builder) {
    let to = peer_in_world(send.envelope, from, send.time, communicators);
    let channel = Channel { from, to, tag: Some(send.envelope.tag), context: LONE_SENDS };
    let track = builder.track(TrackKey::new(from, 0));
    builder.send(track, send.time, channel, send.bytes);
}

fn peer_in_world(envelope: Envelope, rank: u32, time: Nanos, communicators: &Communicators) -> u32 {
    let membership = communicators.at(rank, envelope.cid, time);
    membership.and_then(|membership| membership.world_rank(envelope.peer)).unwrap_or(UNKNOWN_RANK)
}
