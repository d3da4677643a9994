//! The records of PVM's tracer and XPVM. A task is a process, numbered by its task id.
//!
//! PVM 3.4 names the entry of a call `send(0.k)` and its exit `send(1.k)`, and its fields in capitals. PVM 3.3 names
//! them `send0` and `send1`, and its fields in lower case.

use super::clock::Clock;
use super::fields::{Details, borrowed, detail};
use crate::sddf::container::{Datum, Descriptor, Place, Record};
use rankline_trace::{
    Builder, Channel, Nanos, ProcedureId, Receipt, Side, SyncEvent, TrackId, TrackKey, Value, seconds,
};
use rustc_hash::FxHashMap;

// Every record starts with these fields.
const SECONDS: Place = 0;
const MICROSECONDS: Place = 1;
const TASK: Place = 2;

/// The part of a task id that gives its host.
const HOST_BITS: u32 = 0x3ffc_0000;
const MOST_LISTED_HOST_RECORDS: u32 = 1000;

type TaskId = u32;
type HostId = u32;

pub(super) enum Meaning {
    Entry {
        procedure: ProcedureId,
        sends: Option<MessageFields>,
        /// The task from which a blocking receive asks for a message.
        awaited: Option<Place>,
    },
    Exit {
        procedure: ProcedureId,
        receives: Option<MessageFields>,
    },
    Instant {
        name: String,
        /// The name of a new task's program.
        program: Option<Place>,
        /// The task leaves PVM of its own accord.
        is_exit: bool,
    },
    /// A host is added or deleted.
    Host {
        what: String,
    },
    /// The offset of a host's clock.
    HostClock {
        seconds: Place,
        microseconds: Place,
    },
}

pub(super) struct MessageFields {
    /// The destinations of a send, or the source of a receive.
    peers: Place,
    tag: Option<Place>,
    context: Option<Place>,
    bytes: Option<Place>,
}

#[derive(Clone, Copy)]
enum End {
    Entry,
    Exit,
}

impl Meaning {
    pub fn of(descriptor: &Descriptor, builder: &mut Builder) -> Option<Self> {
        let (call, end) = call_and_end(descriptor)?;
        if let ("host_sync", Some(seconds), Some(microseconds)) =
            (call, descriptor.find(&["HDS"]), descriptor.find(&["HDU"]))
        {
            return Some(Self::HostClock { seconds, microseconds });
        }
        let field_of = |calls: &[&str], names: &[&str]| descriptor.find(names).filter(|_| calls.contains(&call));
        let message = |peers: Place| MessageFields {
            peers,
            tag: descriptor.find(&["MC", "code"]),
            context: descriptor.find(&["MCX"]),
            bytes: descriptor.find(&["MNB", "nbytes"]),
        };
        Some(match (call, end) {
            ("host_add" | "host_del" | "host_sync", _) => Self::Host { what: call.into() },
            // The first two have an entry, but never get an exit.
            ("exit" | "mhf_invoke", _) | (_, None) => {
                Self::Instant { name: call.into(), program: field_of(&["newtask"], &["TN"]), is_exit: call == "exit" }
            }
            (_, Some(End::Entry)) => Self::Entry {
                procedure: builder.procedure(call, "PVM"),
                sends: field_of(&["send", "psend", "mcast"], &["DST", "MDL", "tids"]).map(message),
                awaited: field_of(&["recv", "trecv", "precv"], &["RST"]),
            },
            (_, Some(End::Exit)) => Self::Exit {
                procedure: builder.procedure(call, "PVM"),
                receives: field_of(&["recv", "nrecv", "trecv", "precv"], &["SRC"]).map(message),
            },
        })
    }
}

/// Takes a record's name apart; `None` if the record is not PVM's.
fn call_and_end(descriptor: &Descriptor) -> Option<(&str, Option<End>)> {
    let name = descriptor.name.as_str();
    let (call, mark) = if descriptor.starts_with(["TS", "TU", "TID"]) {
        let (call, numbers) = name.split_once('(').unwrap_or((name, ""));
        (call, numbers.split_once('.').map_or("", |(mark, _)| mark))
    } else if descriptor.starts_with(["sec", "usec", "tid"]) {
        name.split_at(name.strip_suffix(['0', '1']).unwrap_or(name).len())
    } else {
        return None;
    };
    let end = match mark {
        "0" => Some(End::Entry),
        "1" => Some(End::Exit),
        _ => None,
    };
    Some((call, end))
}

#[derive(Default)]
pub(super) struct Pvm {
    tasks: FxHashMap<TaskId, Task>,
    host_names: FxHashMap<HostId, String>,
    /// What is added to the times of each host's tasks.
    host_offsets: FxHashMap<HostId, Nanos>,
    listed_host_records: u32,
}

struct Task {
    track: TrackId,
    /// The receive that it is in, if that names its source.
    open_receive: Option<OpenReceive>,
    has_exited: bool,
}

struct OpenReceive {
    procedure: ProcedureId,
    entered: Nanos,
    source: TaskId,
}

/// Where and when a record happened.
#[derive(Clone, Copy)]
struct Moment {
    task: TaskId,
    track: TrackId,
    time: Nanos,
}

impl Pvm {
    pub fn take(
        &mut self,
        meaning: &Meaning,
        record: Record<'_>,
        clock: &mut Clock,
        builder: &mut Builder,
    ) -> Option<()> {
        let values = record.values;
        let task = values.integer(TASK)? as TaskId;
        match *meaning {
            Meaning::Host { ref what } => self.take_host(what, task & HOST_BITS, record, builder),
            Meaning::HostClock { seconds, microseconds } => {
                let offset =
                    values.integer(seconds)?.checked_mul(1_000_000)?.checked_add(values.integer(microseconds)?)?;
                self.set_host_offset(task & HOST_BITS, offset.checked_mul(1000)?, builder);
            }
            Meaning::Entry { procedure, ref sends, awaited } => {
                let moment = self.moment(task, record, clock, builder)?;
                builder.enter(moment.track, procedure, moment.time);
                builder.add_details(moment.track, Some(procedure), borrowed(&details(record)));
                add_messages(Side::Send, sends.as_ref(), record, moment, builder);
                if let Some(source) = awaited.and_then(|field| task_id(&values.fields[field])) {
                    self.tasks.get_mut(&task)?.open_receive =
                        Some(OpenReceive { procedure, entered: moment.time, source });
                }
            }
            Meaning::Exit { procedure, ref receives } => {
                let moment = self.moment(task, record, clock, builder)?;
                add_messages(Side::Receive, receives.as_ref(), record, moment, builder);
                builder.add_details(moment.track, Some(procedure), borrowed(&details(record)));
                builder.leave(moment.track, procedure, moment.time);
                self.tasks.get_mut(&task)?.open_receive.take_if(|receive| receive.procedure == procedure);
            }
            Meaning::Instant { ref name, program, is_exit } => {
                let moment = self.moment(task, record, clock, builder)?;
                // A task that was started from a shell has a dash for a name.
                if let Some(program) =
                    program.map(|field| values.text(field)).filter(|name| !matches!(&**name, "" | "-"))
                {
                    builder.name_process(task, format!("t{task:x} {program}"));
                }
                let details = builder.details(borrowed(&details(record)));
                builder.instant(moment.track, moment.time, name, details);
                self.tasks.get_mut(&task)?.has_exited |= is_exit;
            }
        }
        Some(())
    }

    /// Gives each task its host. A task that is still in a call hung or was killed, and a receive says whom it awaited.
    pub fn finish(self, builder: &mut Builder) {
        for (id, task) in self.tasks {
            if let Some(host) = self.host_names.get(&(id & HOST_BITS)) {
                builder.name_node(id, host);
            }
            // A call also stays open if it switches tracing off.
            if !task.has_exited && builder.open_calls(task.track) > 0 {
                builder.cut_short(task.track);
            }
            if let Some(receive) = task.open_receive.filter(|receive| builder.is_open(task.track, receive.procedure)) {
                builder.synchronisation(task.track, receive.entered, SyncEvent::Awaits { process: receive.source });
            }
        }
    }

    fn moment(&mut self, task: TaskId, record: Record<'_>, clock: &mut Clock, builder: &mut Builder) -> Option<Moment> {
        let offset = self.host_offsets.get(&(task & HOST_BITS)).copied().unwrap_or(0);
        let nanos = record.values.integer(MICROSECONDS)?.checked_mul(1000)?.checked_add(offset)?;
        let time = clock.at(record.values.integer(SECONDS)?, nanos)?;
        let known = self.tasks.entry(task).or_insert_with(|| {
            builder.name_process(task, format!("t{task:x}"));
            Task { track: builder.track(TrackKey::new(task, 0)), open_receive: None, has_exited: false }
        });
        Some(Moment { task, track: known.track, time })
    }

    fn take_host(&mut self, what: &str, host: HostId, record: Record<'_>, builder: &mut Builder) {
        let text = |field: &str| Some(record.values.text(record.descriptor.find(&[field])?));
        let name = text("HN");
        let architecture = text("HA");
        if let Some(name) = name.as_deref().filter(|name| !name.is_empty()) {
            self.host_names.insert(host, name.into());
        }
        let names: Vec<_> = name.into_iter().chain(architecture).collect();
        self.list_host_record(host, format!("{what}: {}", names.join(", ")), builder);
    }

    fn set_host_offset(&mut self, host: HostId, offset: Nanos, builder: &mut Builder) {
        self.host_offsets.insert(host, offset);
        self.list_host_record(host, format!("{} s are added to the times of its tasks", seconds(offset)), builder);
    }

    fn list_host_record(&mut self, host: HostId, text: String, builder: &mut Builder) {
        if self.listed_host_records < MOST_LISTED_HOST_RECORDS {
            self.listed_host_records += 1;
            builder.property(None, format!("Host t{host:x}"), text);
        }
    }
}

/// `None` for a wildcard, or where nothing arrived.
fn task_id(datum: &Datum) -> Option<TaskId> {
    datum.integer().filter(|&id| id > 0).map(|id| id as TaskId)
}

fn add_messages(side: Side, fields: Option<&MessageFields>, record: Record<'_>, moment: Moment, builder: &mut Builder) {
    let Some(fields) = fields else { return };
    let Moment { task, track, time } = moment;
    let integer = |field: Option<Place>| record.values.integer(field?);
    let tag = integer(fields.tag).map(|tag| tag as i32);
    let context = integer(fields.context).unwrap_or(0) as u64;
    let one_peer = &record.values.fields[fields.peers];
    for peer in std::iter::once(one_peer).chain(record.values.array(fields.peers)).filter_map(task_id) {
        match side {
            // The receive gives the size, since not every kind of send does.
            Side::Send => {
                builder.send(track, time, Channel { from: task, to: peer, tag, context }, None);
            }
            Side::Receive => {
                let bytes = integer(fields.bytes).and_then(|bytes| bytes.try_into().ok());
                builder.receive(
                    track,
                    time,
                    Channel { from: peer, to: task, tag, context },
                    Receipt { bytes, posted: None },
                );
            }
        }
    }
}

/// The arguments or results of a call, each under its description.
fn details(record: Record<'_>) -> Details<'_> {
    let mut details = Vec::new();
    for (place, field) in record.descriptor.fields.iter().enumerate().skip(TASK + 1) {
        let value = match field.name.as_str() {
            // The tracer's own timing comes out near zero, whatever the calls took.
            "TGS" | "TGU" => None,
            "DST" | "SRC" | "RST" | "PT" | "MT" | "TT" => spell_task(&record.values.fields[place]).map(Value::Text),
            "MDL" | "STL" => {
                let tasks: Vec<String> = record.values.array(place).iter().filter_map(spell_task).collect();
                Some(Value::Text(tasks.join(", ")))
            }
            _ => Some(detail(record, place)),
        };
        let label = if field.description.is_empty() { &field.name } else { &field.description };
        details.extend(value.map(|value| (label.as_str(), value)));
    }
    details
}

/// As PVM spells a task id. Wildcards and errors are plain numbers.
fn spell_task(datum: &Datum) -> Option<String> {
    datum.integer().map(|id| if id > 0 { format!("t{id:x}") } else { id.to_string() })
}
