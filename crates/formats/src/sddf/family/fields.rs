//! Fields that several families have.

use crate::sddf::container::{Datum, Place, Record};
use rankline_trace::{Builder, Nanos, TrackId, TrackKey, Value, limits, nanos_from_seconds};

/// Pablo's name for the field that gives a record's process.
pub(crate) const PROCESSOR: &str = "Processor Number";

/// The labelled values of a call or an instant.
pub(super) type Details<'a> = Vec<(&'a str, Value<String>)>;

/// The details as the builder takes them.
pub(super) fn borrowed<'a>(details: &'a Details<'_>) -> impl Iterator<Item = (&'a str, Value<&'a str>)> {
    details.iter().map(|(label, value)| (*label, value.borrowed()))
}

/// A field's value as a detail of a call or an instant.
pub(super) fn detail(record: Record<'_>, field: Place) -> Value<String> {
    match record.values.fields[field] {
        Datum::Integer(value) => Value::Integer(value),
        Datum::Real(value) => Value::Real(value),
        ref other => Value::Text(record.values.spell(other)),
    }
}

/// `None` for what cannot be a duration.
pub(super) fn duration(seconds: f64) -> Option<Nanos> {
    nanos_from_seconds(seconds).filter(|nanos| (0..=limits::TIME).contains(nanos))
}

/// The track of the process that a field names.
pub(super) fn track_of_process(record: Record<'_>, field: Place, builder: &mut Builder) -> Option<TrackId> {
    let process = record.values.integer(field)?.try_into().ok()?;
    Some(builder.track(TrackKey::new(process, 0)))
}
