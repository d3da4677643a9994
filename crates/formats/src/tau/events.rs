//! Tells the builder what each record says.

use super::copies::Copies;
use super::definitions::Dialect;
use super::layout::{ENTRY, EXIT, Layout, NARROW, Record};
use super::meanings::{CaptionId, Meaning, Meanings};
use super::message::Envelope;
use super::threads::Threads;
use super::triples::Sample;
use rankline_trace::{Builder, Channel, DetailsId, Nanos, ProcedureId, Receipt, Renumbering, Side, TrackId, Value};

#[derive(Default)]
pub struct Events {
    pub meanings: Meanings,
    pub threads: Threads,
    /// How many records of states were neither an entry nor an exit.
    pub senseless: u64,
    /// The bits of a message's parameter that the file's layout and dialect define.
    message_bits: u64,
    copies: Copies,
    sends_of_peers: Vec<SendOfPeer>,
}

/// pC++ records a send on the node that it goes to. The sender's track may not be known yet.
struct SendOfPeer {
    recorder: TrackId,
    time: Nanos,
    channel: Channel,
    bytes: u64,
}

impl Events {
    pub fn begin_file(&mut self, path: &str, layout: Layout) {
        self.threads.begin_file(path);
        let is_narrow = layout.size == NARROW || self.is_static();
        self.message_bits = if is_narrow { u32::MAX.into() } else { u64::MAX };
    }

    pub fn is_static(&self) -> bool {
        self.meanings.definitions().dialect == Dialect::Static
    }

    /// Gives false, and does nothing, if the record's id has no meaning yet and no definition.
    #[inline(always)]
    pub fn take(&mut self, record: Record, time: Nanos, builder: &mut Builder) -> bool {
        let Some(Meaning::State(procedure, signs)) = self.meanings.known(record.id) else {
            return self.take_other(record, time, builder);
        };
        let thread = self.threads.get(record.node, record.thread, builder);
        let track = thread.track;
        thread.triple.interrupt(track, builder);
        thread.has_own_records = true;
        thread.signs.add(signs);
        self.change_state(track, procedure, record.parameter, time, builder);
        true
    }

    #[inline(always)]
    fn change_state(&mut self, track: TrackId, state: ProcedureId, parameter: i64, time: Nanos, builder: &mut Builder) {
        match parameter {
            ENTRY => builder.enter(track, state, time),
            EXIT => builder.unwind(track, state, time),
            _ => {
                builder.observe(track, time);
                self.senseless += 1;
            }
        }
    }

    #[inline(never)]
    fn take_other(&mut self, record: Record, time: Nanos, builder: &mut Builder) -> bool {
        match self.meanings.known(record.id).or_else(|| self.meanings.look_up(record.id, builder)) {
            Some(meaning) => self.take_as(meaning, record, time, builder),
            None => return false,
        }
        true
    }

    fn take_as(&mut self, meaning: Meaning, record: Record, time: Nanos, builder: &mut Builder) {
        if meaning == Meaning::Payload {
            return;
        }
        let Record { node, parameter, .. } = record;
        let thread = self.threads.get(node, record.thread, builder);
        let track = thread.track;
        builder.observe(track, time);
        thread.has_own_records |= !matches!(meaning, Meaning::Message(_));
        if !matches!(meaning, Meaning::Counter(_) | Meaning::Flush(_) | Meaning::FlushInstant(_)) {
            thread.triple.interrupt(track, builder);
        }
        match meaning {
            Meaning::State(state, signs) => {
                thread.signs.add(signs);
                self.change_state(track, state, parameter, time, builder);
            }
            Meaning::Flush(state) => self.change_state(track, state, parameter, time, builder),
            Meaning::Message(side) => self.take_message(side, record, time, builder),
            Meaning::Counter(counter) => {
                thread.triple.add(Sample { counter, time, value: parameter as f64 }, track, builder);
            }
            Meaning::Entry(procedure, caption) => {
                builder.enter(track, procedure, time);
                let details = self.details(caption, parameter, builder);
                if let Some(note) = builder.open_note(track, None) {
                    note.details = details;
                }
            }
            Meaning::Exit => builder.leave_innermost(track, time),
            Meaning::Instant(caption) | Meaning::FlushInstant(caption) => {
                let details = self.details(caption, parameter, builder);
                builder.instant(track, time, &self.meanings.caption(caption).name, details);
            }
            // Like any sample, this one is three records, of which two are zeros.
            Meaning::Metadata(fact) if parameter != 0 => self.meanings.metadata.state(fact, node),
            Meaning::Init => self.threads.start(track),
            Meaning::Close => thread.is_closed = true,
            Meaning::Copy(part) => self.copies.add(part, node, track, time, parameter),
            Meaning::PeerThread => thread.peer_thread = Some(parameter as u16),
            Meaning::Metadata(_) | Meaning::Bookkeeping | Meaning::Payload => {}
        }
    }

    fn take_message(&mut self, side: Side, record: Record, time: Nanos, builder: &mut Builder) {
        let envelope = Envelope::unpack(record.parameter as u64 & self.message_bits);
        self.threads.expect(envelope.peer);
        let is_send_of_peer = side == Side::Send && self.is_static();
        let thread = self.threads.get(record.node, record.thread, builder);
        let track = thread.track;
        if is_send_of_peer {
            let channel = envelope.channel(Side::Receive, record.node.into());
            return self.sends_of_peers.push(SendOfPeer { recorder: track, time, channel, bytes: envelope.bytes });
        }
        let mut channel = envelope.channel(side, record.node.into());
        let mut bytes = Some(envelope.bytes);
        if let Some(peer_thread) = thread.peer_thread.take() {
            channel.context = match side {
                Side::Send => between_threads(record.thread, peer_thread),
                Side::Receive => between_threads(peer_thread, record.thread),
            };
            // The merger that names a peer's thread writes half of the copy's key in place of its size.
            bytes = None;
        }
        match side {
            Side::Send => _ = builder.send(track, time, channel, bytes),
            Side::Receive => builder.receive(track, time, channel, Receipt::default()),
        }
    }

    fn details(&self, caption: CaptionId, parameter: i64, builder: &mut Builder) -> Option<DetailsId> {
        let label = self.meanings.caption(caption).label.as_str();
        builder.details((!label.is_empty()).then_some((label, Value::Integer(parameter))))
    }

    /// `builder` has just absorbed the part's.
    pub fn absorb(&mut self, part: Self, ids: &Renumbering, builder: &mut Builder) {
        self.meanings.absorb(part.meanings);
        self.threads.absorb(part.threads, builder);
        self.copies.absorb(part.copies, ids);
        let sends = part.sends_of_peers.into_iter();
        self.sends_of_peers.extend(sends.map(|send| SendOfPeer { recorder: ids.track(send.recorder), ..send }));
    }

    pub fn finish(self, builder: &mut Builder) {
        for SendOfPeer { recorder, time, channel, bytes } in self.sends_of_peers {
            builder.send(self.threads.of_node(channel.from).unwrap_or(recorder), time, channel, Some(bytes));
        }
        self.copies.finish(builder);
        self.meanings.metadata.finish(self.threads.node_count(), builder);
        self.threads.finish(builder);
    }
}

/// A context for the channel between two threads, which no plain message has.
fn between_threads(from: u16, to: u16) -> u64 {
    1 << 32 | u64::from(from) << 16 | u64::from(to)
}
