//! The records that HDF4 and HDF5 write through Pablo: procedures, memory, and a closing stamp.

use super::clock::Clock;
use super::fields::{PROCESSOR, duration, track_of_process};
use crate::File;
use crate::sddf::container::{Descriptor, Place, Record, Type};
use rankline_trace::{Builder, ProcedureId, TrackId, Value};
use rustc_hash::FxHashSet;

pub(super) const GROUP: &str = "HDF";
const MEMORY_GROUP: &str = "Memory";

// The identifiers of the events that are no procedures of HDF.
const MALLOC: i64 = 9997;
const FREE: i64 = 9998;
const CLOSING_STAMP: i64 = 9999;

/// The type and the dimensions of each field of the closing stamp.
const STAMP_SHAPE: [(Type, usize); 5] =
    [(Type::Int, 1), (Type::Double, 0), (Type::Int, 0), (Type::Int, 0), (Type::Char, 1)];
const STAMP_SECONDS: Place = 1;
const STAMP_EVENT: Place = 2;
const STAMP_PROCESSOR: Place = 3;

pub(super) struct Meaning {
    event: Place,
    seconds: Place,
    processor: Place,
    kind: Kind,
}

enum Kind {
    /// A positive event enters it, and a negative one leaves it.
    Procedure { procedure: ProcedureId, object_id: Option<Place>, object_name: Option<Place> },
    /// One record for a whole call, with the time of its start.
    Memory { length: Place, bytes: Place },
}

impl Meaning {
    pub fn of(descriptor: &Descriptor, builder: &mut Builder) -> Option<Self> {
        let number = |name: &str| descriptor.find_number(&[name]);
        let event = number("Event Identifier")?;
        let seconds = number("Seconds")?;
        let processor = number(PROCESSOR)?;
        let kind = match descriptor.name.as_str() {
            "Misc Trace" => Kind::Memory { length: number("Duration")?, bytes: number("Bytes")? },
            name => Kind::Procedure {
                procedure: builder.procedure(name.strip_prefix("HDF ")?.strip_suffix(" Procedure Trace")?, GROUP),
                object_id: number("HDF ID"),
                object_name: descriptor.find(&["HDF Name"]),
            },
        };
        Some(Self { event, seconds, processor, kind })
    }
}

/// Pablo names this record and its fields, so it is known by its shape.
pub(super) fn is_closing_stamp(record: Record<'_>) -> bool {
    let shape = record.descriptor.fields.iter().map(|field| (field.kind, field.dimensions));
    record.values.integer(STAMP_EVENT) == Some(CLOSING_STAMP) && shape.eq(STAMP_SHAPE)
}

/// What has been met in one file.
#[derive(Default)]
pub(super) struct Hdf {
    /// The tracks that have calls. Pablo writes a file for each process, so there is nearly always one.
    tracks: FxHashSet<TrackId>,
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
        let event = values.integer(meaning.event)?;
        let time = clock.at_seconds(values.real(meaning.seconds)?)?;
        let track = track_of_process(record, meaning.processor, builder)?;
        self.tracks.insert(track);
        match meaning.kind {
            Kind::Procedure { procedure, .. } if event > 0 => builder.enter(track, procedure, time),
            Kind::Procedure { procedure, object_id, object_name } => {
                let id = object_id.and_then(|field| values.integer(field)).filter(|&id| id != 0);
                let name = object_name.map(|field| values.text(field)).filter(|name| !name.is_empty());
                let id = id.map(|id| ("Object id", Value::Integer(id)));
                let name = name.as_deref().map(|name| ("Object", Value::Text(name)));
                builder.add_details(track, Some(procedure), id.into_iter().chain(name));
                builder.leave(track, procedure, time);
            }
            Kind::Memory { length, bytes } => {
                let end = time + duration(values.real(length)?)?;
                let procedure = memory_procedure(event, builder);
                let bytes = values.integer(bytes).and_then(|bytes| bytes.try_into().ok());
                builder.enter(track, procedure, time);
                builder.add_details(track, None, bytes.map(|bytes| ("Size", Value::Bytes(bytes))));
                builder.leave_innermost(track, end);
            }
        }
        Some(())
    }

    /// Takes the closing stamp.
    pub fn close(&mut self, record: Record<'_>, clock: &mut Clock, builder: &mut Builder) -> Option<()> {
        let time = clock.at_seconds(record.values.real(STAMP_SECONDS)?)?;
        let track = track_of_process(record, STAMP_PROCESSOR, builder)?;
        builder.instant(track, time, "End of tracing", None);
        self.is_closed = true;
        Some(())
    }

    pub fn finish_file(self, file: &File, builder: &mut Builder) {
        if self.is_closed || self.tracks.is_empty() {
            return;
        }
        let what = "has no closing time stamp, so the run did not finish and its last calls are lost";
        builder.warn(format!("{}: {what}", file.path()));
        for track in self.tracks {
            builder.cut_short(track);
        }
    }
}

fn memory_procedure(event: i64, builder: &mut Builder) -> ProcedureId {
    match event {
        MALLOC => builder.procedure("malloc", MEMORY_GROUP),
        FREE => builder.procedure("free", MEMORY_GROUP),
        _ => builder.procedure(&format!("Misc {event}"), GROUP),
    }
}
