//! Tells the builder what each record says.

use super::copies::Copies;
use super::definitions::Dialect;
use super::layout::Record;
use super::meanings::{Caption, Meaning, Meanings};
use super::message::Envelope;
use super::threads::Threads;
use super::triples::Sample;
use rankline_trace::{Builder, Channel, DetailsId, Nanos, ProcedureId, Receipt, Side, TrackId, Value};

#[derive(Default)]
pub struct Events {
    pub meanings: Meanings,
    pub threads: Threads,
    /// The bits of a message's parameter that the file's layout and dialect define.
    pub message_bits: u64,
    /// Records of states that are neither an entry nor an exit.
    pub senseless: u64,
    copies: Copies,
    /// pC++ records a send on the node that it goes to.
    sends_of_peers: Vec<(TrackId, Nanos, Channel, u64)>,
}

impl Events {
    /// False, and nothing is done, if the record's id has no meaning yet and no definition.
    #[inline(always)]
    pub fn take(&mut self, record: Record, time: Nanos, builder: &mut Builder) -> bool {
        let Some(Meaning::State(procedure)) = self.meanings.known(record.id) else {
            return self.take_other(record, time, builder);
        };
        let (track, thread) = self.threads.get(record.node, record.thread, builder);
        thread.triple.interrupt(track, builder);
        thread.recorded = true;
        self.change_state(track, procedure, record.parameter, time, builder);
        true
    }

    #[inline(always)]
    fn change_state(
        &mut self,
        track: TrackId,
        procedure: ProcedureId,
        parameter: i64,
        time: Nanos,
        builder: &mut Builder,
    ) {
        match parameter {
            1 => builder.enter(track, procedure, time),
            -1 => builder.unwind(track, procedure, time),
            _ => {
                builder.observe(track, time);
                self.senseless += 1;
            }
        }
    }

    #[inline(never)]
    fn take_other(&mut self, record: Record, time: Nanos, builder: &mut Builder) -> bool {
        let Record { id, node, parameter, .. } = record;
        let meaning = match self.meanings.known(id).or_else(|| self.meanings.look_up(id, builder)) {
            None => return false,
            Some(Meaning::Payload) => return true,
            Some(meaning) => meaning,
        };
        let (track, thread) = self.threads.get(node, record.thread, builder);
        builder.observe(track, time);
        thread.recorded |= !matches!(meaning, Meaning::Send | Meaning::Receive);
        let caption = |place: u32| &self.meanings.captions[place as usize];
        let counter = match meaning {
            Meaning::Counter(counter) => Some(counter),
            Meaning::Metadata(fact) => fact.counter,
            _ => None,
        };
        match (counter, meaning) {
            (Some(counter), _) => thread.triple.add(Sample { counter, time, value: parameter as f64 }, track, builder),
            (_, Meaning::Flush(_) | Meaning::FlushInstant(_)) => {}
            _ => thread.triple.interrupt(track, builder),
        }
        match meaning {
            Meaning::State(state) | Meaning::Flush(state) => self.change_state(track, state, parameter, time, builder),
            Meaning::Send | Meaning::Receive => {
                let side = if meaning == Meaning::Send { Side::Send } else { Side::Receive };
                let peer_thread = thread.peer_thread.take();
                self.message(side, record, peer_thread, track, time, builder);
            }
            Meaning::Entry(place) => {
                caption(place).procedure.into_iter().for_each(|procedure| builder.enter(track, procedure, time));
                let details = details(caption(place), parameter, builder);
                builder.open_note(track, None).into_iter().for_each(|note| note.details = details);
            }
            Meaning::Exit => builder.leave_innermost(track, time),
            Meaning::Instant(place) | Meaning::FlushInstant(place) => {
                let details = details(caption(place), parameter, builder);
                builder.instant(track, time, &caption(place).name, details);
            }
            Meaning::Metadata(fact) if parameter != 0 => self.meanings.metadata.state(fact, node),
            Meaning::Init => self.threads.start(track),
            Meaning::Close => thread.closed = true,
            Meaning::Copy(part) => self.copies.add(part, node, track, time, parameter),
            Meaning::PeerThread => thread.peer_thread = Some(parameter as u16),
            Meaning::Counter(_) | Meaning::Metadata(_) | Meaning::Bookkeeping | Meaning::Payload => {}
        }
        true
    }

    fn message(
        &mut self,
        side: Side,
        record: Record,
        peer_thread: Option<u16>,
        track: TrackId,
        time: Nanos,
        builder: &mut Builder,
    ) {
        let envelope = Envelope::unpack(record.parameter as u64 & self.message_bits);
        self.threads.expect(envelope.peer);
        if self.meanings.definitions().dialect == Dialect::Static && side == Side::Send {
            let channel = envelope.channel(Side::Receive, record.node.into());
            return self.sends_of_peers.push((track, time, channel, envelope.bytes));
        }
        let mut channel = envelope.channel(side, record.node.into());
        if let Some(peer) = peer_thread {
            let (from, to) = if side == Side::Send { (record.thread, peer) } else { (peer, record.thread) };
            channel.context = 1 << 32 | u64::from(from) << 16 | u64::from(to);
        }
        match side {
            // The merger that names a peer's thread writes half of the copy's key in place of its size.
            Side::Send => _ = builder.send(track, time, channel, peer_thread.is_none().then_some(envelope.bytes)),
            Side::Receive => builder.receive(track, time, channel, Receipt::default()),
        }
    }

    pub fn finish(self, builder: &mut Builder) {
        for (recorder, time, channel, bytes) in self.sends_of_peers {
            builder.send(self.threads.of_node(channel.from).unwrap_or(recorder), time, channel, Some(bytes));
        }
        self.copies.finish(builder);
        self.meanings.metadata.finish(self.threads.node_count(), builder);
        self.threads.finish(builder);
    }
}

fn details(caption: &Caption, parameter: i64, builder: &mut Builder) -> Option<DetailsId> {
    builder.details((!caption.label.is_empty()).then_some((caption.label.as_str(), Value::Integer(parameter))))
}
