//! The records of PVM's tracer and XPVM. A task is a process, numbered by its task id.

use super::{Clock, detail};
use crate::sddf::container::{Datum, Descriptor, Record};
use rankline_trace::{Builder, Channel, Nanos, ProcedureId, Receipt, TrackId, TrackKey, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Seconds, microseconds and the task come first in every record.
const COMMON_FIELDS: usize = 3;
/// The part of a task id that gives its host.
const HOST_BITS: u32 = 0x3ffc_0000;
const MOST_HOST_RECORDS: u32 = 1000;

/// The numbers are places of fields.
pub(super) struct Meaning {
    kind: Kind,
    /// A send's destinations, or a receive's source.
    peers: Option<usize>,
    tag: Option<usize>,
    context: Option<usize>,
    bytes: Option<usize>,
}

enum Kind {
    Entry(ProcedureId),
    Exit(ProcedureId),
    Instant(String),
    Host(String),
}

impl Meaning {
    pub fn of(descriptor: &Descriptor, builder: &mut Builder) -> Option<Self> {
        let name = descriptor.name.as_str();
        let (call, marks) = if descriptor.starts_with(["TS", "TU", "TID"]) {
            let (call, marks) = name.split_once('(').unwrap_or((name, ""));
            (call, marks.split_once('.').map_or("", |(mark, _)| mark))
        } else if descriptor.starts_with(["sec", "usec", "tid"]) {
            name.split_at(name.strip_suffix(['0', '1']).unwrap_or(name).len())
        } else {
            return None;
        };
        let kind = match (call, marks) {
            ("host_add" | "host_del" | "host_sync", _) => Kind::Host(call.into()),
            // These two never get an exit.
            ("exit" | "mhf_invoke", _) => Kind::Instant(call.into()),
            (_, "0") => Kind::Entry(builder.procedure(call, "PVM")),
            (_, "1") => Kind::Exit(builder.procedure(call, "PVM")),
            _ => Kind::Instant(call.into()),
        };
        let peers = match (call, marks) {
            ("send" | "psend" | "mcast", "0") => descriptor.find(&["DST", "MDL", "tids"]),
            ("recv" | "nrecv" | "trecv" | "precv", "1") => descriptor.find(&["SRC"]),
            _ => None,
        };
        let (tag, context, bytes) =
            (descriptor.find(&["MC", "code"]), descriptor.find(&["MCX"]), descriptor.find(&["MNB", "nbytes"]));
        Some(Self { kind, peers, tag, context, bytes })
    }
}

#[derive(Default)]
pub(super) struct Pvm {
    tasks: FxHashSet<u32>,
    /// What is added to the times of each host's tasks.
    offsets: FxHashMap<u32, Nanos>,
    host_records: u32,
}

impl Pvm {
    pub fn take(
        &mut self,
        meaning: &Meaning,
        record: Record<'_>,
        clock: &mut Clock,
        builder: &mut Builder,
    ) -> Option<()> {
        let (values, task) = (record.values, record.values.integer(2)? as u32);
        let details = details(record);
        if let Kind::Host(what) = &meaning.kind {
            return self.take_host(what, task, record, builder);
        }
        let offset = self.offsets.get(&(task & HOST_BITS)).copied().unwrap_or(0);
        let time = clock.at(values.integer(0)?, values.integer(1)?.checked_mul(1000)?.checked_add(offset)?)?;
        let track = builder.track(TrackKey::new(task, 0));
        if self.tasks.insert(task) {
            builder.name_process(task, format!("t{task:x}"));
        }
        let details = details.iter().map(|(label, value)| (*label, value.borrowed()));
        match meaning.kind {
            Kind::Entry(procedure) => {
                builder.enter(track, procedure, time);
                builder.add_details(track, None, details);
                add_messages(meaning, record, track, time, builder);
            }
            Kind::Exit(procedure) => {
                add_messages(meaning, record, track, time, builder);
                builder.add_details(track, Some(procedure), details);
                builder.leave(track, procedure, time);
            }
            Kind::Instant(ref name) | Kind::Host(ref name) => {
                let program =
                    record.descriptor.find(&["TN"]).filter(|_| name == "newtask").map(|field| values.text(field));
                if let Some(program) = program.filter(|program| !matches!(&**program, "" | "-")) {
                    builder.name_process(task, format!("t{task:x} {program}"));
                }
                let details = builder.details(details);
                builder.instant(track, time, name, details);
            }
        }
        Some(())
    }

    fn take_host(&mut self, what: &str, task: u32, record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let Record { descriptor, values, .. } = record;
        let integer = |name: &str| values.integer(descriptor.find(&[name])?);
        let text = match (what, integer("HDS").zip(integer("HDU"))) {
            ("host_sync", Some((seconds, microseconds))) => {
                let offset = seconds.checked_mul(1_000_000)?.checked_add(microseconds)?.checked_mul(1000)?;
                self.offsets.insert(task & HOST_BITS, offset);
                format!("{} s are added to the times of its tasks", offset as f64 / 1e9)
            }
            _ => {
                let names = ["HN", "HA"]
                    .into_iter()
                    .filter_map(|name| descriptor.find(&[name]))
                    .map(|field| values.text(field));
                format!("{what}: {}", names.collect::<Vec<_>>().join(", "))
            }
        };
        if self.host_records < MOST_HOST_RECORDS {
            self.host_records += 1;
            builder.property(None, format!("Host t{:x}", task & HOST_BITS), text);
        }
        Some(())
    }
}

fn add_messages(
    meaning: &Meaning,
    record: Record<'_>,
    track: TrackId,
    time: Nanos,
    builder: &mut Builder,
) -> Option<()> {
    let (values, peers) = (record.values, meaning.peers?);
    let integer = |field: Option<usize>| values.integer(field?);
    let (own, tag, context) = (
        values.integer(2)? as u32,
        integer(meaning.tag).map(|tag| tag as i32),
        integer(meaning.context).unwrap_or(0) as u64,
    );
    let peers = values.integer(peers).into_iter().chain(values.array(peers).iter().filter_map(Datum::integer));
    for peer in peers.filter(|&peer| peer > 0).map(|peer| peer as u32) {
        // The receive gives the size, since not every kind of send does.
        if let Kind::Entry(_) = meaning.kind {
            builder.send(track, time, Channel { from: own, to: peer, tag, context }, None);
        } else {
            let bytes = integer(meaning.bytes).and_then(|bytes| bytes.try_into().ok());
            builder.receive(
                track,
                time,
                Channel { from: peer, to: own, tag, context },
                Receipt { bytes, posted: None },
            );
        }
    }
    Some(())
}

fn details(record: Record<'_>) -> Vec<(&str, Value<String>)> {
    let task = |datum: &Datum| datum.integer().map(|id| if id > 0 { format!("t{id:x}") } else { id.to_string() });
    let fields = record.descriptor.fields.iter().enumerate().skip(COMMON_FIELDS);
    let shown = fields.filter_map(|(place, field)| {
        let value = match field.name.as_str() {
            // The tracer's own timing comes out near zero whatever the calls took.
            "TGS" | "TGU" => return None,
            "DST" | "SRC" | "RST" | "PT" | "MT" | "TT" => Value::Text(task(&record.values.fields[place])?),
            "MDL" | "STL" => {
                Value::Text(record.values.array(place).iter().filter_map(task).collect::<Vec<_>>().join(", "))
            }
            _ => detail(record, place),
        };
        Some((if field.description.is_empty() { field.name.as_str() } else { &field.description }, value))
    });
    shown.collect()
}
