//! Describes the call, message or instant that the user has picked.

mod call;
mod facts;
mod links;
mod message;

use facts::{arguments, fact};
use rankline_protocol::questions::Description;
use rankline_protocol::{Colouring, Focus, units};
use rankline_trace::{Pace, Trace};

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
    let instant = track.instants[index];
    let neighbour = |index| Focus::instant(trace, id, index);
    Some(Description {
        title: trace.details.text(instant.name).into(),
        facts: vec![fact("Track", track.label()), fact("Time", units::exact_instant(instant.time))],
        arguments: arguments(trace, instant.details),
        previous: index.checked_sub(1).map(neighbour),
        next: (index + 1 < track.instants.len()).then(|| neighbour(index + 1)),
        ..Description::default()
    })
}
