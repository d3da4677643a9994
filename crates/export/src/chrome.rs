//! Chrome Trace Event JSON, as Perfetto and `chrome://tracing` read it, written one event at a time.
//!
//! A flow joins two slices, and Perfetto points it from the one that began first. A receive often begins before its
//! send, so each message gets an instant at either end, and the flow joins those.

use rankline_protocol::Scope;
use rankline_trace::{
    DetailsId, Message, MessageEnd, MessageId, Nanos, Pace, Side, TimeRange, Trace, TrackId, Value, seconds,
};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, Write};

/// The cost of one event, in the units of [`Pace`].
const EVENT: usize = 16;

/// Calls are clipped to the scope's range. A message has a flow if both its ends lie in the scope.
pub async fn write_chrome(out: &mut dyn Write, trace: &Trace, scope: &Scope, pace: &Pace) -> io::Result<()> {
    let tracks = scope.tracks.of(trace);
    let mut processes: Vec<u32> = tracks.iter().map(|&track| trace.track(track).key.process).collect();
    processes.dedup();
    let mut places = vec![None; trace.tracks.len()];
    for (number, &track) in tracks.iter().enumerate() {
        // Viewers take 0 for the kernel, and a thread that has the number of a process for that process's own.
        let pid = 1 + processes.partition_point(|&process| process < trace.track(track).key.process);
        places[track.index()] = Some(format!(r#""pid":{pid},"tid":{}"#, 1 + processes.len() + number));
    }
    let labels = trace.procedures().map(|(_, procedure)| {
        let group = if procedure.group.is_empty() { "call" } else { &procedure.group };
        format!(r#""name":{},"cat":{}"#, quoted(&procedure.name), quoted(group))
    });
    let mut writer = Writer { out, trace, range: scope.range, places, labels: labels.collect(), pace, done: 0.0 };

    writer.out.write_all(br#"{"displayTimeUnit":"ns","traceEvents":["#)?;
    for (number, &track) in tracks.iter().enumerate() {
        writer.done = number as f32 / tracks.len() as f32;
        writer.names(track, number)?;
        writer.calls(track).await?;
        writer.instants(track).await?;
        writer.messages(track).await?;
        writer.counters(track).await?;
        pace.spend(4 * EVENT, || writer.done).await;
    }
    writer.out.write_all(b"\n]}\n")
}

fn quoted(text: &str) -> Json {
    text.into()
}

struct Microseconds(Nanos);

impl Display for Microseconds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 1000, self.0 % 1000) {
            (whole, 0) => whole.fmt(out),
            (whole, part) => write!(out, "{whole}.{part:03}"),
        }
    }
}

/// A field of `args` that follows another, if its value is known.
struct Known<T>(&'static str, Option<T>);

impl<T: Display> Display for Known<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.iter().try_for_each(|value| write!(out, r#","{}":{value}"#, self.0))
    }
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    trace: &'a Trace,
    range: TimeRange,
    /// By track, its `pid` and `tid`; `None` if it is left out.
    places: Vec<Option<String>>,
    /// By procedure, its `name` and `cat`.
    labels: Vec<String>,
    pace: &'a Pace,
    done: f32,
}

/// Writes an event that follows another: its track, its time, and its other fields as a format string.
macro_rules! event {
    ($writer:ident, $track:expr, $time:expr, $($fields:tt)*) => {
        write!(
            $writer.out,
            ",\n{{{},{},\"ts\":{}}}",
            format_args!($($fields)*),
            $writer.places[$track.index()].as_deref().unwrap_or_default(),
            Microseconds($time)
        )?
    };
}

impl Writer<'_> {
    async fn spend(&self) {
        self.pace.spend(EVENT, || self.done).await;
    }

    fn names(&mut self, id: TrackId, number: usize) -> io::Result<()> {
        let (track, place) = (self.trace.track(id), self.places[id.index()].as_deref().unwrap_or_default());
        let entries = [
            ("process_name", "name", quoted(&track.process_name)),
            ("process_sort_index", "sort_index", track.key.process.into()),
            ("thread_name", "name", quoted(&track.label())),
            ("thread_sort_index", "sort_index", number.into()),
        ];
        for (index, (name, key, value)) in entries.into_iter().enumerate() {
            let comma = if number + index == 0 { "" } else { "," };
            write!(self.out, "{comma}\n{{\"ph\":\"M\",\"name\":\"{name}\",{place},\"args\":{{\"{key}\":{value}}}}}")?;
        }
        Ok(())
    }

    /// Backwards, which puts a caller ahead of its callees: where their times are equal, viewers nest by that order.
    async fn calls(&mut self, id: TrackId) -> io::Result<()> {
        let track = self.trace.track(id);
        for call in track.calls.intervals(self.range).backwards() {
            let (range, note) = (self.range.clip(call.range), track.note(call.index));
            let label = &self.labels[self.trace.paths.procedure(call.path).index()];
            let args = self.args(note.details, note.unfinished);
            event!(self, id, range.start, r#""ph":"X",{label},"dur":{}{args}"#, Microseconds(range.length()));
            self.spend().await;
        }
        Ok(())
    }

    async fn instants(&mut self, id: TrackId) -> io::Result<()> {
        for instant in self.trace.track(id).instants_in(self.range) {
            let (name, args) = (quoted(self.trace.details.text(instant.name)), self.args(instant.details, false));
            event!(self, id, instant.time, r#""ph":"i","s":"t","name":{name},"cat":"instant"{args}"#);
            self.spend().await;
        }
        Ok(())
    }

    /// A flow binds to the instant that was written just before it, so both ends of one are written together.
    async fn messages(&mut self, id: TrackId) -> io::Result<()> {
        for side in [Side::Send, Side::Receive] {
            for end in self.trace.messages.ends(id, side, self.range) {
                match (side, self.flow(&end)) {
                    (Side::Receive, Some(_)) => {}
                    (_, None) => self.message_end(id, side, &end)?,
                    (Side::Send, Some((MessageId(number), message))) => {
                        const FLOW: &str = r#""name":"message","cat":"message""#;
                        let end = MessageEnd { bytes: message.bytes, ..end };
                        self.message_end(id, Side::Send, &end)?;
                        event!(self, id, message.sent, r#""ph":"s",{FLOW},"id":{}"#, u64::from(number) + 1);
                        self.message_end(message.to, Side::Receive, &MessageEnd { time: message.received, ..end })?;
                        event!(
                            self,
                            message.to,
                            message.received,
                            r#""ph":"f","bp":"e",{FLOW},"id":{}"#,
                            u64::from(number) + 1
                        );
                    }
                }
                self.pace.spend(2 * EVENT, || self.done).await;
            }
        }
        Ok(())
    }

    fn flow(&self, end: &MessageEnd) -> Option<(MessageId, Message)> {
        let (id, message) = (end.message?, self.trace.messages.get(end.message?)?);
        let has_tracks = [message.from, message.to].iter().all(|track| self.places[track.index()].is_some());
        (has_tracks && self.range.encloses(message.flight())).then_some((id, message))
    }

    fn message_end(&mut self, track: TrackId, side: Side, end: &MessageEnd) -> io::Result<()> {
        let name = if side == Side::Send { "send" } else { "receive" };
        let (from, to) = (end.channel.from, end.channel.to);
        let (tag, bytes) = (Known("tag", end.channel.tag), Known("bytes", end.bytes));
        let args = format!(r#""from":{from},"to":{to}{tag}{bytes}"#);
        event!(self, track, end.time, r#""ph":"i","s":"t","name":"{name}","cat":"message","args":{{{args}}}"#);
        Ok(())
    }

    /// Counters belong to a process, so those of a thread carry its name.
    async fn counters(&mut self, id: TrackId) -> io::Result<()> {
        let track = self.trace.track(id);
        for series in &track.series {
            let counter = &self.trace.counters[series.counter.index()];
            let name = match track.thread_name.as_str() {
                "" => quoted(&counter.label()),
                thread => quoted(&format!("{} ({thread})", counter.label())),
            };
            let unit = quoted(if counter.unit.is_empty() { "value" } else { &counter.unit });
            let before = series.samples().partition_point(|&(time, _)| time < self.range.start);
            let samples = &series.samples()[before.saturating_sub(1)..series.count_until(self.range.end)];
            for &(time, value) in samples.iter().filter(|(_, value)| value.is_finite()) {
                let (time, value) = (time.max(self.range.start), Json::from(value));
                event!(self, id, time, r#""ph":"C","name":{name},"args":{{{unit}:{value}}}"#);
                self.spend().await;
            }
        }
        Ok(())
    }

    /// The field `args` with its comma, or nothing. A label that comes again is numbered.
    fn args(&self, details: Option<DetailsId>, is_unfinished: bool) -> String {
        let (mut fields, mut seen) = (Vec::new(), BTreeMap::new());
        let unfinished = is_unfinished.then_some(("unfinished", Json::Bool(true)));
        let listed = details.into_iter().flat_map(|details| self.trace.details.list(details));
        for (label, value) in unfinished.into_iter().chain(listed.map(|(label, value)| (label, json_of(value)))) {
            let label = match *seen.entry(label).and_modify(|count| *count += 1).or_insert(1) {
                1 => quoted(label),
                count => quoted(&format!("{label} ({count})")),
            };
            fields.push(format!("{label}:{value}"));
        }
        if fields.is_empty() { String::new() } else { format!(r#","args":{{{}}}"#, fields.join(",")) }
    }
}

fn json_of(value: Value<&str>) -> Json {
    match value {
        Value::Integer(number) => number.into(),
        Value::Real(number) => number.into(),
        Value::Bytes(size) => size.into(),
        Value::Duration(time) => format!("{} s", seconds(time)).into(),
        Value::Text(text) => text.into(),
    }
}
