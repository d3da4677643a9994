//! The labelled values of a description.

use rankline_protocol::names;
use rankline_protocol::questions::Related;
use rankline_protocol::{Colouring, Focus, units};
use rankline_trace::{DetailsId, Interval, Trace, TrackId, Value};

/// A relation lists this many entries, and counts the rest.
pub const LISTED: usize = 12;

pub fn fact(label: &str, value: impl Into<String>) -> (String, String) {
    (label.into(), value.into())
}

/// What the file adds to a call or an instant.
pub fn arguments(trace: &Trace, details: Option<DetailsId>) -> Vec<(String, String)> {
    let spell = |value: Value<&str>| match value {
        Value::Integer(number) => number.to_string(),
        Value::Real(number) => format!("{number:?}"),
        Value::Bytes(size) => exact_bytes(size),
        Value::Duration(time) => units::duration(time),
        Value::Text(text) => text.into(),
    };
    details.into_iter().flat_map(|id| trace.details.list(id)).map(|(label, value)| fact(label, spell(value))).collect()
}

/// `2.00 KiB (2,048 B)`.
pub fn exact_bytes(size: u64) -> String {
    match size {
        ..1024 => units::bytes(size),
        _ => format!("{} ({} B)", units::bytes(size), units::count(size)),
    }
}

/// An entry that leads to another call.
pub fn related_call(trace: &Trace, track: TrackId, call: Interval, figures: String, colouring: &Colouring) -> Related {
    let procedure = trace.procedure_at(call.path);
    Related {
        label: names::readable(&procedure.name),
        figures,
        colour: Some(colouring.of(procedure)),
        focus: Some(Focus::call(trace, track, call)),
    }
}
