//! Describes the call, message or instant that the user has picked.

mod call;
mod message;

use rankline_protocol::questions::Description;
use rankline_protocol::{Colouring, Focus, units};
use rankline_trace::{DetailsId, Pace, Trace, Value};

pub async fn describe(trace: &Trace, focus: &Focus, colouring: &Colouring, pace: &Pace) -> Option<Description> {
    match focus {
        Focus::Call { .. } => {
            let (track, interval) = focus.find_call(trace)?;
            Some(call::describe(trace, track, interval, colouring, pace).await)
        }
        Focus::Message { .. } => message::describe(trace, focus, colouring),
        Focus::Instant { .. } => describe_instant(trace, focus),
    }
}

fn describe_instant(trace: &Trace, focus: &Focus) -> Option<Description> {
    let (id, index) = focus.find_instant(trace)?;
    let track = trace.track(id);
    let (instant, neighbour) = (track.instants[index], |index| Focus::instant(trace, id, index));
    Some(Description {
        title: trace.details.text(instant.name).into(),
        facts: vec![fact("Track", track.label()), fact("Time", units::exact_instant(instant.time))],
        arguments: arguments(trace, instant.details),
        previous: index.checked_sub(1).map(neighbour),
        next: (index + 1 < track.instants.len()).then(|| neighbour(index + 1)),
        ..Description::default()
    })
}

fn fact(label: &str, value: impl Into<String>) -> (String, String) {
    (label.into(), value.into())
}

fn arguments(trace: &Trace, details: Option<DetailsId>) -> Vec<(String, String)> {
    let spell = |value: Value<&str>| match value {
        Value::Integer(number) => number.to_string(),
        Value::Real(number) => format!("{number:?}"),
        Value::Bytes(size) => exact_bytes(size),
        Value::Duration(time) => units::duration(time),
        Value::Text(text) => text.into(),
    };
    details.into_iter().flat_map(|id| trace.details.list(id)).map(|(label, value)| fact(label, spell(value))).collect()
}

fn exact_bytes(size: u64) -> String {
    match size {
        ..1024 => units::bytes(size),
        _ => format!("{} ({} B)", units::bytes(size), units::count(size)),
    }
}
