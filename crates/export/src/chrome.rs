//! A trace as Chrome Trace Event JSON, which Perfetto and `chrome://tracing` read.
//!
//! A flow joins two slices, and Perfetto points it from the one that began first. A receive often begins before its
//! send, so each message gets an instant at either end, and the flow joins those.

use crate::trace_events::{Args, Event, EventWriter, Microseconds, Phase, Thread};
use rankline_protocol::Scope;
use rankline_trace::{
    DetailsId, Message, MessageEnd, MessageId, Pace, Side, TimeRange, Trace, TrackId, Value, seconds,
};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::io::{self, Write};

/// The cost of one event, in the units of [`Pace`].
const EVENT_COST: usize = 16;
const MESSAGE_CATEGORY: &str = "message";

/// Calls are clipped to the scope's range. A message has a flow if both its ends lie in the scope.
pub async fn write_chrome(out: &mut dyn Write, trace: &Trace, scope: &Scope, pace: &Pace) -> io::Result<()> {
    let tracks = scope.tracks.of(trace);
    let threads = number_threads(trace, &tracks);
    let mut export = Export { out: EventWriter::begin(out)?, trace, range: scope.range, threads, pace, done: 0.0 };
    for (number, &track) in tracks.iter().enumerate() {
        export.done = number as f32 / tracks.len() as f32;
        export.names(track, number).await?;
        export.calls(track).await?;
        export.instants(track).await?;
        export.messages(track).await?;
        export.counters(track).await?;
    }
    export.out.finish()
}

/// Viewers take 0 for the kernel, and a thread that has the number of a process for that process's own. So processes
/// are numbered from 1, and threads after them.
fn number_threads(trace: &Trace, exported: &[TrackId]) -> Vec<Option<Thread>> {
    let mut processes: Vec<u32> = exported.iter().map(|&track| trace.track(track).key.process).collect();
    processes.dedup();
    let mut threads = vec![None; trace.tracks.len()];
    for (number, &track) in exported.iter().enumerate() {
        let pid = 1 + processes.partition_point(|&process| process < trace.track(track).key.process);
        threads[track.index()] = Some(Thread { pid, tid: 1 + processes.len() + number });
    }
    threads
}

struct Export<'a> {
    out: EventWriter<'a>,
    trace: &'a Trace,
    range: TimeRange,
    /// The numbers of each track, or `None` if it is left out.
    threads: Vec<Option<Thread>>,
    pace: &'a Pace,
    /// The fraction of the tracks that is written.
    done: f32,
}

impl Export<'_> {
    async fn write(&mut self, track: TrackId, event: Event<'_>) -> io::Result<()> {
        let thread = self.threads[track.index()].expect("only exported tracks have events");
        self.out.write(thread, &event)?;
        self.pace.spend(EVENT_COST, || self.done).await;
        Ok(())
    }

    async fn names(&mut self, id: TrackId, number: usize) -> io::Result<()> {
        let track = self.trace.track(id);
        let entries: [(&str, &str, Json); 4] = [
            ("process_name", "name", track.process_name.as_str().into()),
            ("process_sort_index", "sort_index", track.key.process.into()),
            ("thread_name", "name", track.label().into()),
            ("thread_sort_index", "sort_index", number.into()),
        ];
        for (name, key, value) in entries {
            self.write(id, Event { args: Args(vec![(key.into(), value)]), ..Event::new(Phase::Metadata, name) })
                .await?;
        }
        Ok(())
    }

    /// Goes backwards, which puts a caller ahead of its callees. Where their times are equal, viewers nest by that.
    async fn calls(&mut self, id: TrackId) -> io::Result<()> {
        let trace = self.trace;
        let track = trace.track(id);
        for call in track.calls.intervals(self.range).backwards() {
            let procedure = trace.procedure_at(call.path);
            let range = self.range.clip(call.range);
            let note = track.note(call.index);
            let event = Event {
                category: Some(if procedure.group.is_empty() { "call" } else { &procedure.group }),
                duration: Some(Microseconds(range.length())),
                args: details(trace, note.details, note.unfinished),
                ..Event::at(range.start, Phase::Complete, &procedure.name)
            };
            self.write(id, event).await?;
        }
        Ok(())
    }

    async fn instants(&mut self, id: TrackId) -> io::Result<()> {
        let trace = self.trace;
        for instant in trace.track(id).instants_in(self.range) {
            let args = details(trace, instant.details, false);
            self.write(id, Event::instant(instant.time, trace.details.text(instant.name), "instant", args)).await?;
        }
        Ok(())
    }

    async fn messages(&mut self, id: TrackId) -> io::Result<()> {
        for side in [Side::Send, Side::Receive] {
            for end in self.trace.messages.ends(id, side, self.range) {
                match (side, self.whole_message(&end)) {
                    (_, None) => self.write(id, message_end(side, &end)).await?,
                    (Side::Send, Some((number, message))) => self.flow(number, &message, end).await?,
                    // This end is written together with its send.
                    (Side::Receive, Some(_)) => self.pace.spend(EVENT_COST, || self.done).await,
                }
            }
        }
        Ok(())
    }

    /// The message of an end, if both its ends are exported.
    fn whole_message(&self, end: &MessageEnd) -> Option<(MessageId, Message)> {
        let id = end.message?;
        let message = self.trace.messages.get(id)?;
        let has_tracks = [message.from, message.to].iter().all(|track| self.threads[track.index()].is_some());
        (has_tracks && self.range.encloses(message.flight())).then_some((id, message))
    }

    /// A flow binds to the instant that was written just before it, so both ends of a message are written together.
    async fn flow(&mut self, MessageId(number): MessageId, message: &Message, send: MessageEnd) -> io::Result<()> {
        let send = MessageEnd { bytes: message.bytes, ..send };
        let receive = MessageEnd { time: message.received, ..send };
        let flow_end = |time, phase| Event {
            category: Some(MESSAGE_CATEGORY),
            flow: Some(u64::from(number) + 1),
            ..Event::at(time, phase, "message")
        };
        self.write(message.from, message_end(Side::Send, &send)).await?;
        self.write(message.from, flow_end(message.sent, Phase::FlowStart)).await?;
        self.write(message.to, message_end(Side::Receive, &receive)).await?;
        self.write(message.to, Event { binding: Some("e"), ..flow_end(message.received, Phase::FlowEnd) }).await
    }

    /// Counters belong to a process, so those of a thread carry its name.
    async fn counters(&mut self, id: TrackId) -> io::Result<()> {
        let trace = self.trace;
        let track = trace.track(id);
        for series in &track.series {
            let counter = &trace.counters[series.counter.index()];
            let name = match track.thread_name.as_str() {
                "" => counter.label(),
                thread => format!("{} ({thread})", counter.label()),
            };
            let unit = if counter.unit.is_empty() { "value" } else { &counter.unit };
            // The last sample before the range gives the value at its start.
            let before = series.samples().partition_point(|&(time, _)| time < self.range.start);
            let samples = series.samples()[..series.count_until(self.range.end)].iter().skip(before.saturating_sub(1));
            for &(time, value) in samples.filter(|(_, value)| value.is_finite()) {
                let args = Args(vec![(unit.into(), value.into())]);
                self.write(id, Event { args, ..Event::at(time.max(self.range.start), Phase::Counter, &name) }).await?;
            }
        }
        Ok(())
    }
}

fn message_end(side: Side, end: &MessageEnd) -> Event<'static> {
    let mut args = vec![("from".into(), end.channel.from.into()), ("to".into(), end.channel.to.into())];
    args.extend(end.channel.tag.map(|tag| ("tag".into(), tag.into())));
    args.extend(end.bytes.map(|bytes| ("bytes".into(), bytes.into())));
    Event::instant(end.time, if side == Side::Send { "send" } else { "receive" }, MESSAGE_CATEGORY, Args(args))
}

/// A label that comes again is numbered, since an object's keys must differ.
fn details(trace: &Trace, details: Option<DetailsId>, is_unfinished: bool) -> Args<'_> {
    let unfinished = is_unfinished.then_some(("unfinished", Json::Bool(true)));
    let listed = details.into_iter().flat_map(|details| trace.details.list(details));
    let mut uses: BTreeMap<&str, u32> = BTreeMap::new();
    let mut args = Vec::new();
    for (label, value) in unfinished.into_iter().chain(listed.map(|(label, value)| (label, json_of(value)))) {
        let count = uses.entry(label).or_default();
        *count += 1;
        args.push((if *count == 1 { label.into() } else { format!("{label} ({count})").into() }, value));
    }
    Args(args)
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
