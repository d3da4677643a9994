use super::{exact_bytes, fact};
use rankline_protocol::questions::{Description, Related, Relation};
use rankline_protocol::{Colouring, Focus, units};
use rankline_trace::{Interval, Message, Nanos, Side, TimeRange, Trace, TrackId};

pub fn describe(trace: &Trace, focus: &Focus, colouring: &Colouring) -> Option<Description> {
    let message = focus.find_message(trace)?;
    let flight = units::duration(message.flight().length());
    let mut facts = vec![
        fact("From", trace.track(message.from).label()),
        fact("To", trace.track(message.to).label()),
        fact("Sent", units::exact_instant(message.sent)),
        fact("Received", units::exact_instant(message.received)),
        match message.received < message.sent {
            false => fact("In flight", flight),
            true => fact("In flight", format!("arrives {flight} before it leaves, so the two clocks disagree")),
        },
        fact("Size", message.bytes.map_or("not in the trace".into(), exact_bytes)),
    ];
    facts.extend(message.tag.map(|tag| fact("Tag", tag.to_string())));
    facts.extend(message.posted.map(|posted| fact("Receive posted", units::exact_instant(posted))));

    let end = |title: &str, seen_from: Side| {
        let (track, time, side) = far_end(&message, seen_from);
        let call = call_holding(trace, track, time, side)?;
        let procedure = trace.procedure_at(call.path);
        let entry = Related {
            label: procedure.name.clone(),
            figures: units::duration(call.range.length()),
            colour: Some(colouring.of(procedure)),
            focus: Some(Focus::call(trace, track, call)),
        };
        Some(Relation { title: title.into(), entries: vec![entry], unlisted: 0 })
    };
    let (sending, receiving) = (end("Sent in", Side::Receive), end("Received in", Side::Send));
    Some(Description {
        title: "Message".into(),
        facts,
        other_end: receiving.as_ref().and_then(|relation| relation.entries[0].focus.clone()),
        relations: sending.into_iter().chain(receiving).collect(),
        ..Description::default()
    })
}

pub fn far_end(message: &Message, seen_from: Side) -> (TrackId, Nanos, Side) {
    match seen_from {
        Side::Send => (message.to, message.received, Side::Receive),
        Side::Receive => (message.from, message.sent, Side::Send),
    }
}

/// The innermost call in which a send or receive happened. On the border of two, a call that communicates is
/// preferred; then a send belongs to the one that starts, and a receive to the one that ends.
pub fn call_holding(trace: &Trace, track: TrackId, time: Nanos, side: Side) -> Option<Interval> {
    let calls = trace.track(track).calls.intervals(TimeRange::new(time - 1, time + 1));
    calls.filter(|call| call.range.contains(time)).max_by_key(|call| {
        let far_edge = if side == Side::Send { call.range.end } else { call.range.start };
        let fits = time != far_edge || call.range.length() == 0;
        (trace.procedure_at(call.path).role.communicates(), fits, trace.paths.depth(call.path))
    })
}
