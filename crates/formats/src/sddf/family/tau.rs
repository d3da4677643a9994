//! What `tau_convert -SDDF` writes: a record type for each TAU event, whose fourth field is named for its kind.

use super::{Clock, PROCESSOR};
use crate::sddf::container::{Descriptor, Record};
use crate::tau::message::Envelope;
use crate::tau::metadata::{Fact, Metadata};
use crate::tau::triples::{Sample, Triple};
use rankline_trace::{Builder, Counter, CounterId, ProcedureId, Receipt, Side, TrackId, TrackKey};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) enum Meaning {
    State(ProcedureId),
    /// May fall between the three records of a sample.
    Flush(ProcedureId),
    Counter(CounterId),
    Metadata(Fact),
    Message(Side),
    /// Counts for the tracks and the span.
    Bookkeeping,
}

#[derive(Default)]
pub(super) struct Tau {
    threads: FxHashMap<TrackKey, (TrackId, Triple)>,
    metadata: Metadata,
}

impl Tau {
    pub fn meaning(&mut self, descriptor: &Descriptor, builder: &mut Builder) -> Option<Meaning> {
        let name = descriptor.starts_with(["Timestamp", PROCESSOR, "Thread Id"]).then_some(descriptor.name.as_str())?;
        let kind = descriptor.fields.get(3).map_or("", |field| &field.name);
        let (is_state, is_value) = (kind.ends_with("EntryExit"), kind.ends_with("TriggerValue"));
        Some(match (name, String::from_utf8_lossy(&descriptor.spelling).split_once(" | ")) {
            ("FLUSH", _) if is_state => Meaning::Flush(builder.procedure(name, "")),
            _ if is_state => Meaning::State(builder.procedure(name, if name.starts_with("MPI_") { "MPI" } else { "" })),
            (_, Some((key, value))) if is_value => Meaning::Metadata(self.metadata.define(key.trim(), value.trim())),
            _ if is_value && !name.starts_with("TauTraceClockOffset") => {
                let counter =
                    Counter { name: name.into(), scope: String::new(), unit: String::new(), accumulates: false };
                Meaning::Counter(builder.counter(counter))
            }
            ("MESSAGE_SEND", _) => Meaning::Message(Side::Send),
            ("MESSAGE_RECV", _) => Meaning::Message(Side::Receive),
            _ => Meaning::Bookkeeping,
        })
    }

    pub fn take(
        &mut self,
        meaning: &Meaning,
        record: Record<'_>,
        clock: &mut Clock,
        builder: &mut Builder,
    ) -> Option<()> {
        let values = record.values;
        let (microseconds, node) = (values.integer(0)?, u16::try_from(values.integer(1)?).ok()?);
        let time = clock.at(microseconds / 1_000_000, microseconds % 1_000_000 * 1000)?;
        let key = TrackKey::new(node.into(), values.integer(2)?.try_into().ok()?);
        let (track, triple) = self.threads.entry(key).or_insert_with(|| (builder.track(key), Triple::None));
        let track = *track;
        builder.observe(track, time);
        if !matches!(meaning, Meaning::Counter(_) | Meaning::Flush(_)) {
            triple.interrupt(track, builder);
        }
        match (meaning, values.integer(3)) {
            (&(Meaning::State(state) | Meaning::Flush(state)), Some(1)) => builder.enter(track, state, time),
            (&(Meaning::State(state) | Meaning::Flush(state)), Some(-1)) => builder.unwind(track, state, time),
            (&Meaning::Counter(counter), _) => {
                triple.add(Sample { counter, time, value: values.real(3)? }, track, builder)
            }
            (&Meaning::Metadata(fact), _) => self.metadata.state(fact, node),
            (&Meaning::Message(side), Some(packed)) => {
                let envelope = Envelope::unpack(packed as u64);
                let channel = envelope.channel(side, node.into());
                match side {
                    Side::Send => _ = builder.send(track, time, channel, Some(envelope.bytes)),
                    Side::Receive => builder.receive(track, time, channel, Receipt::default()),
                }
            }
            (Meaning::Bookkeeping, _) => {}
            _ => return None,
        }
        Some(())
    }

    pub fn finish(mut self, builder: &mut Builder) {
        self.threads.values_mut().for_each(|(track, triple)| triple.end(*track, builder));
        self.metadata.finish(self.threads.keys().map(|key| key.process).collect::<FxHashSet<u32>>().len(), builder);
    }
}
