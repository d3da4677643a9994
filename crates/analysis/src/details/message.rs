//! The details of a message, and the calls at its two ends.

use super::facts::{exact_bytes, fact, related_call};
use rankline_protocol::questions::{Description, Relation};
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

    let relation = |title: &str, side: Side| {
        let end = End::of(&message, side);
        let call = end.call(trace)?;
        let entry = related_call(trace, end.track, call, units::duration(call.range.length()), colouring);
        Some(Relation { title: title.into(), entries: vec![entry], unlisted: 0 })
    };
    let sending = relation("Sent in", Side::Send);
    let receiving = relation("Received in", Side::Receive);
    Some(Description {
        title: "Message".into(),
        facts,
        other_end: receiving.as_ref().and_then(|relation| relation.entries[0].focus.clone()),
        relations: sending.into_iter().chain(receiving).collect(),
        ..Description::default()
    })
}

/// Where and when a message was sent or received.
pub struct End {
    pub track: TrackId,
    pub time: Nanos,
    pub side: Side,
}

impl End {
    fn of(message: &Message, side: Side) -> Self {
        match side {
            Side::Send => Self { track: message.from, time: message.sent, side },
            Side::Receive => Self { track: message.to, time: message.received, side },
        }
    }

    pub fn opposite(message: &Message, side: Side) -> Self {
        Self::of(message, if side == Side::Send { Side::Receive } else { Side::Send })
    }

    /// The innermost call in which a send or receive happened. On the border of two, a call that communicates is
    /// preferred; then a send belongs to the one that starts, and a receive to the one that ends.
    pub fn call(&self, trace: &Trace) -> Option<Interval> {
        let Self { track, time, side } = *self;
        let calls = trace.track(track).calls.intervals(TimeRange::new(time - 1, time + 1));
        calls.filter(|call| call.range.contains(time)).max_by_key(|call| {
            let far_edge = if side == Side::Send { call.range.end } else { call.range.start };
            let fits = time != far_edge || call.range.length() == 0;
            (trace.procedure_at(call.path).role.communicates(), fits, trace.paths.depth(call.path))
        })
    }
}
