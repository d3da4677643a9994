//! The Trace Event format, written one event at a time, since the whole file may be larger than memory.

use rankline_trace::Nanos;
use serde::{Serialize, Serializer};
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};
use std::borrow::Cow;
use std::io::{self, Write};

#[derive(Clone, Copy, Serialize)]
pub enum Phase {
    #[serde(rename = "M")]
    Metadata,
    /// A call with its duration.
    #[serde(rename = "X")]
    Complete,
    #[serde(rename = "i")]
    Instant,
    #[serde(rename = "s")]
    FlowStart,
    #[serde(rename = "f")]
    FlowEnd,
    #[serde(rename = "C")]
    Counter,
}

#[derive(Serialize)]
pub struct Event<'a> {
    #[serde(rename = "ph")]
    pub phase: Phase,
    pub name: &'a str,
    #[serde(rename = "cat", skip_serializing_if = "Option::is_none")]
    pub category: Option<&'a str>,
    #[serde(rename = "ts", skip_serializing_if = "Option::is_none")]
    pub time: Option<Microseconds>,
    #[serde(rename = "dur", skip_serializing_if = "Option::is_none")]
    pub duration: Option<Microseconds>,
    /// `t` for an instant that belongs to its thread.
    #[serde(rename = "s", skip_serializing_if = "Option::is_none")]
    pub scope: Option<&'a str>,
    /// The number that both ends of a flow have.
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    pub flow: Option<u64>,
    /// `e` for a flow that ends in the enclosing slice and not in the next.
    #[serde(rename = "bp", skip_serializing_if = "Option::is_none")]
    pub binding: Option<&'a str>,
    #[serde(skip_serializing_if = "Args::is_empty")]
    pub args: Args<'a>,
}

impl<'a> Event<'a> {
    pub fn new(phase: Phase, name: &'a str) -> Self {
        Self {
            phase,
            name,
            category: None,
            time: None,
            duration: None,
            scope: None,
            flow: None,
            binding: None,
            args: Args(Vec::new()),
        }
    }

    pub fn at(time: Nanos, phase: Phase, name: &'a str) -> Self {
        Self { time: Some(Microseconds(time)), ..Self::new(phase, name) }
    }

    pub fn instant(time: Nanos, name: &'a str, category: &'a str, args: Args<'a>) -> Self {
        Self { category: Some(category), scope: Some("t"), args, ..Self::at(time, Phase::Instant, name) }
    }
}

/// An event's labelled values, which keep their order.
pub struct Args<'a>(pub Vec<(Cow<'a, str>, serde_json::Value)>);

impl Args<'_> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Args<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(label, value)| (label, value)))
    }
}

/// Nanoseconds that are written as microseconds, with a fraction only where they have one.
pub struct Microseconds(pub Nanos);

impl Serialize for Microseconds {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0 % 1000 == 0 { out.serialize_i64(self.0 / 1000) } else { out.serialize_f64(self.0 as f64 / 1000.0) }
    }
}

#[derive(Clone, Copy)]
pub struct Thread {
    pub pid: usize,
    pub tid: usize,
}

#[derive(Serialize)]
struct EventOnThread<'a> {
    #[serde(flatten)]
    event: &'a Event<'a>,
    pid: usize,
    tid: usize,
}

pub struct EventWriter<'a> {
    out: &'a mut dyn Write,
    /// An event is put together here, which is quicker than writing its many small pieces to `out`.
    line: Vec<u8>,
    /// What goes before the next event.
    separator: &'static [u8],
}

impl<'a> EventWriter<'a> {
    pub fn begin(out: &'a mut dyn Write) -> io::Result<Self> {
        out.write_all(br#"{"displayTimeUnit":"ns","traceEvents":["#)?;
        Ok(Self { out, line: Vec::new(), separator: b"\n" })
    }

    pub fn write(&mut self, Thread { pid, tid }: Thread, event: &Event<'_>) -> io::Result<()> {
        self.line.clear();
        self.line.extend_from_slice(self.separator);
        self.separator = b",\n";
        let mut json = serde_json::Serializer::with_formatter(&mut self.line, NumberedBackslashes);
        EventOnThread { event, pid, tid }.serialize(&mut json)?;
        self.out.write_all(&self.line)
    }

    pub fn finish(self) -> io::Result<()> {
        self.out.write_all(b"\n]}\n")
    }
}

/// Perfetto v52 refuses a whole file in which a string ends in `\\`, so a backslash is written by its number.
struct NumberedBackslashes;

impl Formatter for NumberedBackslashes {
    fn write_char_escape<W: ?Sized + Write>(&mut self, out: &mut W, escape: CharEscape) -> io::Result<()> {
        match escape {
            CharEscape::ReverseSolidus => out.write_all(br"\u005c"),
            other => CompactFormatter.write_char_escape(out, other),
        }
    }
}
