//! One moment of the run: what each track is in, and which messages are on their way.

use crate::listing::{Entry, Field};
use crate::messages::{each_message, size, tag};
use crate::rank_list::RankList;
use crate::ranks::{NO_CALL, NO_CALL_COLOUR};
use rankline_protocol::table::{Row, Target, Unit};
use rankline_protocol::{Colouring, Focus, TrackFilter, names, units};
use rankline_trace::{Cell, CounterId, Interval, Message, Nanos, Pace, TimeRange, Trace, Track, TrackId};

/// A row names this many callers, and counts the rest.
const MOST_CALLERS: usize = 8;
/// What finding one track's call costs, in units of [`Pace`].
const STACK_COST: usize = 64;

pub(crate) struct StackEntry {
    track: TrackId,
    time: Nanos,
    innermost: Option<Interval>,
}

impl StackEntry {
    fn state(&self, trace: &Trace) -> String {
        let track = trace.track(self.track);
        let gap = || track.gaps.iter().find(|gap| gap.range.start <= self.time && self.time < gap.range.end);
        match (self.innermost, gap()) {
            (Some(call), _) => trace.procedure_at(call.path).name.clone(),
            (None, Some(gap)) => format!("({})", gap.reason),
            _ if self.time < track.extent.start => "(not yet started)".into(),
            _ if self.time >= track.extent.end => state_after_end(trace, track),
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

impl Entry for StackEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("track", "Track", Unit::Text, |trace, entry| Cell::Text(trace.track(entry.track).label())),
        Field::new("procedure", "Procedure", Unit::Text, |trace, entry| Cell::Text(entry.state(trace))),
        Field::new("called_from", "Called from", Unit::Text, |trace, entry| entry.callers(trace)),
        Field::new("since", "Since", Unit::Instant, |_, entry| entry.time(|call| call.start)),
        Field::new("lasts", "Lasts", Unit::Duration, |_, entry| entry.time(TimeRange::length)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn decoration(&self, trace: &Trace, colouring: &Colouring) -> Row {
        self.innermost.map_or(Row { colour: Some(NO_CALL_COLOUR), ..Row::default() }, |call| Row {
            colour: Some(colouring.of(trace.procedure_at(call.path))),
            remark: trace.track(self.track).note(call.index).unfinished.then(|| "unfinished".into()),
            target: Some(Target::Focus(Focus::call(trace, self.track, call))),
            ..Row::default()
        })
    }
}

/// A track whose record is cut short, or leaves a call open, is not known to have ended.
fn state_after_end(trace: &Trace, track: &Track) -> String {
    let open_at_end = track.unfinished().iter().filter(|call| call.range.end >= track.extent.end);
    match open_at_end.max_by_key(|call| trace.paths.depth(call.path)) {
        Some(call) => format!("(record stops in {})", names::readable(&trace.procedure_at(call.path).name)),
        None if track.is_cut_short => "(record stops: hung or killed)".into(),
        None => "(ended)".into(),
    }
}

pub(crate) async fn stacks(trace: &Trace, tracks: &TrackFilter, time: Nanos, pace: &Pace) -> Vec<StackEntry> {
    let tracks = tracks.of(trace);
    let mut entries = Vec::new();
    for &track in &tracks {
        entries.push(StackEntry { track, time, innermost: trace.track(track).calls.at(time).next() });
        pace.spend(STACK_COST, || entries.len() as f32 / tracks.len() as f32).await;
    }
    entries
}

impl Entry for Message {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("from", "From", Unit::Text, |trace, message| Cell::Text(trace.track(message.from).label())),
        Field::new("to", "To", Unit::Text, |trace, message| Cell::Text(trace.track(message.to).label())),
        Field::new("tag", "Tag", Unit::Count, |_, message| tag(message.tag)),
        Field::new("size", "Size", Unit::Bytes, |_, message| size(message.bytes)),
        Field::new("sent", "Sent", Unit::Instant, |_, message| Cell::Duration(message.sent)),
        Field::new("received", "Received", Unit::Instant, |_, message| Cell::Duration(message.received)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn decoration(&self, trace: &Trace, _: &Colouring) -> Row {
        Row { target: Some(Target::Focus(Focus::message(trace, self))), ..Row::default() }
    }
}

/// The messages that were sent at or before the time, and received after it.
pub(crate) async fn in_flight(trace: &Trace, tracks: &TrackFilter, time: Nanos, pace: &Pace) -> Vec<Message> {
    let ranks = RankList::of_processes(trace, tracks);
    let mut messages = Vec::new();
    let keep_if_in_flight = |_, _, message: &Message| {
        if (message.sent..message.received).contains(&time) {
            messages.push(*message);
        }
    };
    each_message(trace, &ranks, TimeRange::new(time, time), pace, keep_if_in_flight).await;
    messages
}

/// A counter's last sample on one track.
pub(crate) struct Reading {
    track: TrackId,
    counter: CounterId,
    time: Nanos,
    value: f64,
}

impl Entry for Reading {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("track", "Track", Unit::Text, |trace, reading| Cell::Text(trace.track(reading.track).label())),
        Field::new("counter", "Counter", Unit::Text, |trace, reading| {
            Cell::Text(trace.counters[reading.counter.index()].label())
        }),
        Field::new("value", "Recorded value", Unit::Text, |trace, reading: &Self| {
            Cell::Text(units::recorded(reading.value, &trace.counters[reading.counter.index()].unit))
        })
        .in_csv(|_, reading| Cell::Fraction(reading.value)),
        Field::new("unit", "Unit", Unit::Text, |trace, reading: &Self| {
            Cell::Text(trace.counters[reading.counter.index()].unit.clone())
        })
        .only_in_csv(),
        Field::new("since", "Since", Unit::Instant, |_, reading| Cell::Duration(reading.time)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn decoration(&self, _: &Trace, _: &Colouring) -> Row {
        Row::default()
    }
}

pub(crate) fn readings(trace: &Trace, tracks: &TrackFilter, time: Nanos) -> Vec<Reading> {
    let mut readings = Vec::new();
    for track in tracks.of(trace) {
        for series in &trace.track(track).series {
            readings.extend(series.latest(time).map(|(time, value)| Reading {
                track,
                counter: series.counter,
                time,
                value,
            }));
        }
    }
    readings
}
