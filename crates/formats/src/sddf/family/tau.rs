//! What `tau_convert -SDDF` writes: a type of record for each of TAU's events, whose fourth field is named for its kind.

use super::clock::Clock;
use super::fields::PROCESSOR;
use crate::sddf::container::{Descriptor, Place, Record};
use crate::tau::message::Envelope;
use crate::tau::metadata::{self, Fact, Metadata};
use crate::tau::roles;
use crate::tau::triples::{Sample, Triple};
use rankline_trace::{Builder, Counter, CounterId, Nanos, Paradigm, ProcedureId, Receipt, Side, TrackId, TrackKey};
use rustc_hash::{FxHashMap, FxHashSet};

// The fields of every record.
const MICROSECONDS: Place = 0;
const NODE: Place = 1;
const THREAD: Place = 2;
const PARAMETER: Place = 3;

// The parameters of a state.
const ENTER: i64 = 1;
const LEAVE: i64 = -1;

pub(super) enum Meaning {
    State(ProcedureId),
    /// The state in which TAU writes its buffer. It may fall between the three records of a sample.
    Flush(ProcedureId),
    Counter(CounterId),
    Metadata(Fact),
    Message(Side),
    /// It counts only for the tracks and the span.
    Bookkeeping,
}

#[derive(Default)]
pub(super) struct Tau {
    threads: FxHashMap<TrackKey, Thread>,
    metadata: Metadata,
}

struct Thread {
    track: TrackId,
    /// The sample whose three records are coming.
    triple: Triple,
}

impl Tau {
    /// `None` if the record is not TAU's.
    pub fn meaning(&mut self, descriptor: &Descriptor, builder: &mut Builder) -> Option<Meaning> {
        if !descriptor.starts_with(["Timestamp", PROCESSOR, "Thread Id"]) {
            return None;
        }
        let kind = descriptor.fields.get(PARAMETER).map_or("", |field| &field.name);
        Some(match descriptor.name.as_str() {
            name if kind.ends_with("EntryExit") => state(name, builder),
            name if kind.ends_with("TriggerValue") => self.triggered_value(name, builder),
            "MESSAGE_SEND" => Meaning::Message(Side::Send),
            "MESSAGE_RECV" => Meaning::Message(Side::Receive),
            _ => Meaning::Bookkeeping,
        })
    }

    /// TAU writes its metadata and its clock offsets as if they were counters.
    fn triggered_value(&mut self, name: &str, builder: &mut Builder) -> Meaning {
        if let Some((key, value)) = metadata::split(name) {
            return Meaning::Metadata(self.metadata.define(key, value));
        }
        if name.starts_with("TauTraceClockOffset") {
            return Meaning::Bookkeeping;
        }
        let counter = Counter { name: name.into(), scope: String::new(), unit: String::new(), accumulates: false };
        Meaning::Counter(builder.counter(counter))
    }

    pub fn take(
        &mut self,
        meaning: &Meaning,
        record: Record<'_>,
        clock: &mut Clock,
        builder: &mut Builder,
    ) -> Option<()> {
        let values = record.values;
        let microseconds = values.integer(MICROSECONDS)?;
        let node = u16::try_from(values.integer(NODE)?).ok()?;
        let time = clock.at(microseconds / 1_000_000, microseconds % 1_000_000 * 1000)?;
        let key = TrackKey::new(node.into(), values.integer(THREAD)?.try_into().ok()?);
        let thread =
            self.threads.entry(key).or_insert_with(|| Thread { track: builder.track(key), triple: Triple::None });
        let track = thread.track;
        builder.observe(track, time);
        if !matches!(meaning, Meaning::Counter(_) | Meaning::Flush(_)) {
            thread.triple.interrupt(track, builder);
        }
        match *meaning {
            Meaning::State(state) | Meaning::Flush(state) => match values.integer(PARAMETER)? {
                ENTER => builder.enter(track, state, time),
                LEAVE if builder.is_open(track, state) => builder.unwind(track, state, time),
                LEAVE => builder.leave(track, state, time),
                _ => return None,
            },
            Meaning::Counter(counter) => {
                thread.triple.add(Sample { counter, time, value: values.real(PARAMETER)? }, track, builder)
            }
            Meaning::Metadata(fact) => self.metadata.state(fact, node),
            Meaning::Message(side) => {
                let envelope = Envelope::unpack(values.integer(PARAMETER)? as u64);
                add_message(side, envelope, key.process, track, time, builder);
            }
            Meaning::Bookkeeping => {}
        }
        Some(())
    }

    pub fn finish(mut self, builder: &mut Builder) {
        for thread in self.threads.values_mut() {
            thread.triple.end(thread.track, builder);
        }
        let nodes: FxHashSet<u32> = self.threads.keys().map(|key| key.process).collect();
        self.metadata.finish(nodes.len(), builder);
    }
}

/// The conversion loses TAU's groups, so a state is known only by its name.
fn state(name: &str, builder: &mut Builder) -> Meaning {
    let role = roles::role(name, "");
    let procedure = builder.procedure(name, if role.paradigm == Paradigm::Mpi { "MPI" } else { "" });
    builder.role(procedure, role);
    if name == roles::FLUSH { Meaning::Flush(procedure) } else { Meaning::State(procedure) }
}

/// The size is the send's, since a receive may report that of its buffer.
fn add_message(side: Side, envelope: Envelope, process: u32, track: TrackId, time: Nanos, builder: &mut Builder) {
    let channel = envelope.channel(side, process);
    match side {
        Side::Send => {
            builder.send(track, time, channel, Some(envelope.bytes));
        }
        Side::Receive => builder.receive(track, time, channel, Receipt::default()),
    }
}
