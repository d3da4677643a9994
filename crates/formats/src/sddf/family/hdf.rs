//! The records that HDF4 and HDF5 write through Pablo: procedures, memory, and a closing stamp.

use super::{Clock, PROCESSOR, duration};
use crate::sddf::container::{Descriptor, Record, Type};
use rankline_trace::{Builder, ProcedureId, TrackId, TrackKey, Value};

pub(super) const GROUP: &str = "HDF";
const MALLOC: i64 = 9997;
const FREE: i64 = 9998;
const CLOSING_STAMP: i64 = 9999;

/// The numbers are places of fields.
pub(super) struct Meaning {
    event: usize,
    seconds: usize,
    processor: usize,
    kind: Kind,
}

enum Kind {
    Procedure { procedure: ProcedureId, object: Option<usize>, name: Option<usize> },
    Memory { duration: usize, bytes: usize },
}

impl Meaning {
    pub fn of(descriptor: &Descriptor, builder: &mut Builder) -> Option<Self> {
        let number = |name: &str| descriptor.find_number(&[name]);
        let (event, seconds, processor) = (number("Event Identifier")?, number("Seconds")?, number(PROCESSOR)?);
        let kind = match descriptor.name.as_str() {
            "Misc Trace" => Kind::Memory { duration: number("Duration")?, bytes: number("Bytes")? },
            name => Kind::Procedure {
                procedure: builder.procedure(name.strip_prefix("HDF ")?.strip_suffix(" Procedure Trace")?, GROUP),
                object: number("HDF ID"),
                name: descriptor.find(&["HDF Name"]),
            },
        };
        Some(Self { event, seconds, processor, kind })
    }
}

/// Pablo names this record and its fields, so it is known by its shape.
pub(super) fn is_closing_stamp(record: Record<'_>) -> bool {
    let shape = [(Type::Int, 1), (Type::Double, 0), (Type::Int, 0), (Type::Int, 0), (Type::Char, 1)];
    record.values.integer(2) == Some(CLOSING_STAMP)
        && record.descriptor.fields.iter().map(|field| (field.kind, field.dimensions)).eq(shape)
}

pub(super) fn track(record: Record<'_>, processor: usize, builder: &mut Builder) -> Option<TrackId> {
    Some(builder.track(TrackKey::new(record.values.integer(processor)?.try_into().ok()?, 0)))
}

/// Of one file.
#[derive(Default)]
pub(super) struct Hdf {
    has_calls: bool,
    is_closed: bool,
}

impl Hdf {
    pub fn take(
        &mut self,
        meaning: &Meaning,
        record: Record<'_>,
        clock: &mut Clock,
        builder: &mut Builder,
    ) -> Option<()> {
        let values = record.values;
        let (event, time) = (values.integer(meaning.event)?, clock.at_seconds(values.real(meaning.seconds)?)?);
        let track = track(record, meaning.processor, builder)?;
        self.has_calls = true;
        match meaning.kind {
            Kind::Procedure { procedure, .. } if event > 0 => builder.enter(track, procedure, time),
            Kind::Procedure { procedure, object, name } => {
                let object = object.and_then(|field| values.integer(field)).filter(|&id| id != 0);
                let name = name.map(|field| values.text(field)).filter(|name| !name.is_empty());
                let list = [
                    object.map(|id| ("Object id", Value::Integer(id))),
                    name.as_deref().map(|name| ("Object", Value::Text(name))),
                ];
                builder.add_details(track, Some(procedure), list.into_iter().flatten());
                builder.leave(track, procedure, time);
            }
            Kind::Memory { duration: length, bytes } => {
                let end = time + duration(values.real(length)?)?;
                let procedure = match event {
                    MALLOC => builder.procedure("malloc", "Memory"),
                    FREE => builder.procedure("free", "Memory"),
                    _ => builder.procedure(&format!("Misc {event}"), GROUP),
                };
                let bytes = values.integer(bytes).and_then(|bytes| bytes.try_into().ok());
                builder.enter(track, procedure, time);
                builder.add_details(track, None, bytes.map(|bytes| ("Size", Value::Bytes(bytes))));
                builder.leave_innermost(track, end);
            }
        }
        Some(())
    }

    pub fn close(&mut self, record: Record<'_>, clock: &mut Clock, builder: &mut Builder) -> Option<()> {
        let (time, track) = (clock.at_seconds(record.values.real(1)?)?, track(record, 3, builder)?);
        builder.instant(track, time, "End of tracing", None);
        self.is_closed = true;
        Some(())
    }

    pub fn finish_file(&mut self) -> Option<String> {
        let Self { has_calls, is_closed } = std::mem::take(self);
        (has_calls && !is_closed)
            .then(|| "has no closing time stamp, so the run did not finish and its last calls are lost".into())
    }
}
