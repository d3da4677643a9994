//! Pairs sends and receives by the sender's sequence number, since waits complete in any order.

use super::function;
use super::phases::PHASES;
use super::record::{Call, Operation, Transfer};
use super::survey::Survey;
use rankline_trace::{Builder, Channel, Message, Nanos, Receipt, TrackKey};
use rustc_hash::FxHashMap;

struct Send {
    time: Nanos,
    completed: Option<Nanos>,
    bytes: Option<u64>,
    sequence: i32,
    envelope: Envelope,
    matched: bool,
}

struct Receive {
    /// When the record began; a communicator may be freed as soon as it ends.
    began: Nanos,
    time: Nanos,
    posted: Option<Nanos>,
    sequence: i32,
    envelope: Envelope,
}

#[derive(Clone, Copy, PartialEq)]
struct Envelope {
    cid: i32,
    peer: i32,
    tag: i32,
}

/// Receives with the same arguments that are under way together.
#[derive(Default)]
struct Alike {
    posted: Vec<Nanos>,
    completed: Vec<usize>,
}

/// One rank's sends and receives.
#[derive(Default)]
pub(super) struct Ends {
    sends: Vec<Send>,
    receives: Vec<Receive>,
    under_way: FxHashMap<Operation, Alike>,
    pub assumed_sizes: u64,
}

impl Ends {
    pub fn take(&mut self, rank: u32, time: Nanos, call: &Call, survey: &Survey) {
        let (operation, sequence) = (call.operation, call.sequence);
        let envelope = Envelope { cid: operation.cid, peer: operation.peer, tag: operation.tag };
        match operation.transfer {
            Transfer::Sent => {
                let bytes = survey.bytes(rank, &operation);
                let assumed = survey.datatype(rank, operation.datatype).is_some_and(|datatype| datatype.assumed);
                self.assumed_sizes += u64::from(assumed && bytes != Some(0));
                self.sends.push(Send { time, completed: None, bytes, sequence, envelope, matched: false });
            }
            Transfer::Received { source, tag } => {
                let envelope = Envelope { peer: source, tag, ..envelope };
                self.receives.push(Receive {
                    began: time,
                    time: time + call.length(),
                    posted: None,
                    sequence,
                    envelope,
                });
                self.complete_receive(Operation { transfer: Transfer::None, ..operation });
            }
            Transfer::None if function::completes(call.wrapper) => {
                // The number in a wait's record may be stale, so the rest must agree too.
                let send = self.send_numbered(sequence).filter(|send| send.envelope == envelope);
                if let Some(send) = send.filter(|_| matches!(operation.function, 75..=77)) {
                    send.completed.get_or_insert(time + call.length() / 2);
                }
            }
            Transfer::None if operation.function == function::IRECV => {
                self.under_way.entry(operation).or_default().posted.push(time);
            }
            Transfer::None => {}
        }
    }

    /// Requests may complete unseen while tracing is off.
    pub fn forget_requests(&mut self) {
        self.under_way = FxHashMap::default();
    }

    /// Records do not name their request. But messages from one source do not overtake each other, so once all
    /// receives that look alike are complete, the order of their numbers is the order of their posting.
    fn complete_receive(&mut self, request: Operation) {
        let Some(alike) = self.under_way.get_mut(&request).filter(|alike| !alike.posted.is_empty()) else { return };
        alike.completed.push(self.receives.len() - 1);
        if alike.completed.len() < alike.posted.len() {
            return;
        }
        let source = |&index: &usize| self.receives[index].envelope.peer;
        if alike.completed.iter().all(|index| source(index) == source(&alike.completed[0])) {
            alike.completed.sort_by_key(|&index| self.receives[index].sequence);
            for (&index, &posted) in alike.completed.iter().zip(&alike.posted) {
                self.receives[index].posted = Some(posted);
            }
        }
        alike.posted.clear();
        alike.completed.clear();
    }

    fn send_numbered(&mut self, sequence: i32) -> Option<&mut Send> {
        let index = self.sends.binary_search_by_key(&sequence, |send| send.sequence).ok()?;
        Some(&mut self.sends[index])
    }
}

/// Gives the trace and its phases the messages of all ranks.
pub(super) fn pair(mut ranks: Vec<Ends>, survey: &Survey, builder: &mut Builder) {
    ranks.iter_mut().for_each(|ends| ends.sends.sort_by_key(|send| send.sequence));
    let communicators = &survey.communicators;
    let key = |rank: u32| TrackKey::new(rank, 0);
    // Ends that are left over get contexts that differ, so that the builder counts them but does not pair them.
    let lone = |from: Option<u32>, to: Option<u32>, tag: i32, context: u64| Channel {
        from: from.unwrap_or(u32::MAX),
        to: to.unwrap_or(u32::MAX),
        tag: Some(tag),
        context,
    };
    for to in 0..ranks.len() as u32 {
        for Receive { began, time, posted, sequence, envelope } in std::mem::take(&mut ranks[to as usize].receives) {
            let Envelope { cid, peer, tag } = envelope;
            let mut sources =
                communicators.candidates(to, cid, began).map(|membership| membership.world_rank(peer)).peekable();
            let likeliest = sources.peek().copied().flatten();
            let found = sources.flatten().find_map(|from| {
                let send = ranks[from as usize].send_numbered(sequence)?;
                let mut destinations = communicators.candidates(from, cid, send.time);
                let fits = (send.matched, send.envelope.cid, send.envelope.tag) == (false, cid, tag)
                    && destinations.any(|membership| membership.world_rank(send.envelope.peer) == Some(to));
                send.matched |= fits;
                fits.then_some((from, send.time, send.bytes, send.completed))
            });
            let Some((from, sent, bytes, send_completed)) = found else {
                let track = builder.track(key(to));
                builder.receive(track, time, lone(likeliest, Some(to), tag, 0), Receipt { bytes: None, posted });
                continue;
            };
            let add = |builder: &mut Builder| {
                let (from, to) = (builder.track(key(from)), builder.track(key(to)));
                builder.message(Message {
                    from,
                    to,
                    sent,
                    received: time,
                    tag: Some(tag),
                    bytes,
                    posted,
                    send_completed,
                });
            };
            add(builder);
            add(builder.aspect(PHASES));
        }
    }
    for (ends, from) in ranks.into_iter().zip(0..) {
        for Send { time, bytes, envelope, .. } in ends.sends.into_iter().filter(|send| !send.matched) {
            let to =
                communicators.at(from, envelope.cid, time).and_then(|membership| membership.world_rank(envelope.peer));
            let track = builder.track(key(from));
            builder.send(track, time, lone(Some(from), to, envelope.tag, 1), bytes);
        }
    }
}
