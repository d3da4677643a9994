//! One moment of the run: what each track is in, and which messages are on their way.

use crate::listing::{Field, Line};
use crate::messages::{each_message, size, tag};
use crate::ranks::{NO_CALL, NO_CALL_COLOUR};
use crate::roster::Roster;
use rankline_protocol::table::{Row, Target, Unit};
use rankline_protocol::{Colouring, Focus, TrackFilter};
use rankline_trace::{Cell, Interval, Message, Nanos, Pace, TimeRange, Trace, TrackId};

/// Callers named in a row; the rest are counted.
const MOST_CALLERS: usize = 8;

pub(crate) struct StackLine {
    track: TrackId,
    time: Nanos,
    innermost: Option<Interval>,
}

impl StackLine {
    fn state(&self, trace: &Trace) -> String {
        let track = trace.track(self.track);
        let gap = || track.gaps.iter().find(|gap| gap.range.start <= self.time && self.time < gap.range.end);
        match (self.innermost, gap()) {
            (Some(call), _) => trace.procedure_at(call.path).name.clone(),
            (None, Some(gap)) => format!("({})", gap.reason),
            _ if self.time < track.extent.start => "(not yet started)".into(),
            _ if self.time >= track.extent.end => "(ended)".into(),
            _ => NO_CALL.into(),
        }
    }

    fn callers(&self, trace: &Trace) -> Cell {
        let Some(call) = self.innermost else { return Cell::Empty };
        let callers = trace.paths.ancestry(call.path).skip(1).take(MOST_CALLERS);
        let named = callers.map(|path| trace.procedure_at(path).name.as_str()).collect::<Vec<_>>().join(" ‹ ");
        Cell::Text(match (trace.paths.depth(call.path) as usize).saturating_sub(1 + MOST_CALLERS) {
            0 => named,
            more => format!("{named} ‹ {more} more"),
        })
    }

    fn time(&self, of: fn(TimeRange) -> Nanos) -> Cell {
        self.innermost.map_or(Cell::Empty, |call| Cell::Duration(of(call.range)))
    }
}

impl Line for StackLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Track", Unit::Text, |trace, line| Cell::Text(trace.track(line.track).label())),
        Field::new("Procedure", Unit::Text, |trace, line| Cell::Text(line.state(trace))),
        Field::new("Called from", Unit::Text, |trace, line| line.callers(trace)),
        Field::new("Since", Unit::Instant, |_, line| line.time(|call| call.start)),
        Field::new("Lasts", Unit::Duration, |_, line| line.time(TimeRange::length)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row {
        self.innermost.map_or(Row { colour: Some(NO_CALL_COLOUR), ..Row::default() }, |call| Row {
            colour: Some(colouring.of(trace.procedure_at(call.path))),
            remark: trace.track(self.track).note(call.index).unfinished.then(|| "unfinished".into()),
            target: Some(Target::Focus(Focus::call(trace, self.track, call))),
            ..Row::default()
        })
    }
}

pub(crate) async fn stacks(trace: &Trace, tracks: &TrackFilter, time: Nanos, pace: &Pace) -> Vec<StackLine> {
    let (tracks, mut lines) = (tracks.of(trace), Vec::new());
    for &track in &tracks {
        lines.push(StackLine { track, time, innermost: trace.track(track).calls.at(time).next() });
        pace.spend(64, || lines.len() as f32 / tracks.len() as f32).await;
    }
    lines
}

impl Line for Message {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("From", Unit::Text, |trace, message| Cell::Text(trace.track(message.from).label())),
        Field::new("To", Unit::Text, |trace, message| Cell::Text(trace.track(message.to).label())),
        Field::new("Tag", Unit::Count, |_, message| tag(message.tag)),
        Field::new("Size", Unit::Bytes, |_, message| size(message.bytes)),
        Field::new("Sent", Unit::Instant, |_, message| Cell::Duration(message.sent)),
        Field::new("Received", Unit::Instant, |_, message| Cell::Duration(message.received)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn marks(&self, trace: &Trace, _: &Colouring) -> Row {
        Row { target: Some(Target::Focus(Focus::message(trace, self))), ..Row::default() }
    }
}

/// Sent at or before the time, and received after it.
pub(crate) async fn in_flight(trace: &Trace, tracks: &TrackFilter, time: Nanos, pace: &Pace) -> Vec<Message> {
    let (roster, mut messages) = (Roster::of_processes(trace, tracks), Vec::new());
    each_message(trace, &roster, TimeRange::new(time, time), pace, |_, _, message| {
        messages.extend((message.sent..message.received).contains(&time).then_some(*message));
    })
    .await;
    messages
}
