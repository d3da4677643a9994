//! Reads the files of one run.
//!
//! One pass through the records is enough for nearly all traces. They are read again if a thread's events turn out not
//! to be in time order, or if there are states and no calls.

use super::catalogue::Catalogue;
use super::events::{Event, Events};
use super::grouping::stem;
use super::header::Header;
use super::labels::Labels;
use super::meanings::Meaning;
use super::part::{Part, is_header};
use super::record::{Record, Transfer, Who, split_numbers};
use super::rows::Rows;
use super::states::{ASPECT, NOT_CREATED, States, TRACING_DISABLED};
use super::threads::{Thread, Threads};
use crate::damage::Damage;
use crate::format::Claimed;
use crate::lines::{Line, read_lines};
use crate::{File, Result};
use rankline_trace::{Builder, Message, Nanos, TimeRange, TrackId, seconds};
use std::ops::ControlFlow;

/// Paraver's cutter leaves this in a comment.
const CUTTER: &[u8] = b":CUTTER:";
/// A shortfall or a hidden wait below one part in so many of the run is worth no warning.
const NEGLIGIBLE: Nanos = 100;

/// What is read before the records.
struct Definitions {
    header: Header,
    labels: Labels,
    rows: Rows,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Plan {
    /// The events are held until the end of the file, and then taken in time order.
    sorts_events: bool,
    /// The states are the trace's own intervals, and not those of an aspect.
    states_are_calls: bool,
}

pub(super) async fn decode(files: &[File], builder: &mut Builder) -> Result<()> {
    let records = &files[0];
    let definitions = read_definitions(files, builder).await?;
    let mut plan = Plan::default();
    loop {
        let mut pass = Pass::new(&definitions, plan);
        let long_lines = read_lines(records, |line| pass.take_line(line)).await?;
        pass.take_held_events();
        pass.builder.check().map_err(|limit| records.error(limit))?;
        if pass.better_plan() == plan {
            long_lines.warn(records, &mut pass.builder);
            let earlier_warnings = std::mem::take(&mut builder.about.warnings);
            *builder = pass.finish(records);
            builder.about.warnings.splice(..0, earlier_warnings);
            return Ok(());
        }
        plan = pass.better_plan();
    }
}

async fn read_definitions(files: &[File], builder: &mut Builder) -> Result<Definitions> {
    let records = &files[0];
    let header = read_header(records).await?;
    let mut labels = None;
    let mut rows = Rows::default();
    for file in &files[1..] {
        match Part::of(&file.read_at(0, Claimed::HEAD_BYTES).await?) {
            Some(Part::Labels) => labels = Some(Labels::read(file, builder).await?),
            _ => rows = Rows::read(file, builder).await?,
        }
    }
    if labels.is_none() {
        builder.warn(format!(
            "{}: has no labels, so most calls and states are shown by number; add {}.pcf",
            records.path(),
            stem(records)
        ));
    }
    Ok(Definitions { header, labels: labels.unwrap_or_default(), rows })
}

async fn read_header(records: &File) -> Result<Header> {
    let mut header = None;
    let reading = read_lines(records, |line| {
        if is_header(line.text) {
            header = Header::parse(line.text);
        } else if line.text.starts_with(b"#") {
            return ControlFlow::Continue(());
        }
        ControlFlow::Break(())
    });
    reading.await?;
    header.ok_or_else(|| records.error("has a damaged or overlong Paraver header, so its unit of time is not known"))
}

struct Pass<'a> {
    header: &'a Header,
    plan: Plan,
    builder: Builder,
    aspect: Builder,
    threads: Threads<'a>,
    states: States<'a>,
    events: Events<'a>,
    held_events: Vec<Event>,
    /// Working space for one line.
    numbers: Vec<i64>,
    /// The latest time that any record names.
    end: Nanos,
    /// The time before threads were created. It is a part of the run, but of no thread.
    before_creation: TimeRange,
    is_from_cutter: bool,
    cut_line: Option<u64>,
    damage: Damage,
    backward_states: Damage,
}

impl<'a> Pass<'a> {
    fn new(Definitions { header, labels, rows }: &'a Definitions, plan: Plan) -> Self {
        Self {
            header,
            plan,
            builder: Builder::new(),
            aspect: Builder::new(),
            threads: Threads::new(header, rows),
            states: States::new(labels),
            events: Events::new(Catalogue::new(header, labels)),
            held_events: Vec::new(),
            numbers: Vec::new(),
            end: 0,
            before_creation: TimeRange::NOTHING,
            is_from_cutter: false,
            cut_line: None,
            damage: Damage::default(),
            backward_states: Damage::default(),
        }
    }

    fn better_plan(&self) -> Plan {
        match self.events.tally.has_stepped_back {
            true => Plan { sorts_events: true, ..self.plan },
            false => {
                Plan { states_are_calls: !self.events.catalogue.has_calls() && !self.states.is_empty(), ..self.plan }
            }
        }
    }

    fn take_line(&mut self, line: Line<'_>) -> ControlFlow<()> {
        let mut numbers = std::mem::take(&mut self.numbers);
        let understood = match line.text {
            [b'#', comment @ ..] => {
                self.is_from_cutter |= memchr::memmem::find(comment, CUTTER).is_some();
                Some(())
            }
            [b'c' | b'C', b':', rest @ ..] => split_numbers(rest, &mut numbers)
                .and_then(|()| self.events.mpi.define_communicator(&numbers, self.header, &mut self.builder)),
            // This joins two communicators.
            [b'i' | b'I', b':', ..] => Some(()),
            text => split_numbers(text, &mut numbers).and_then(|()| self.take_record(&numbers, line)),
        };
        self.numbers = numbers;
        match understood {
            None if line.is_ended => self.damage.note(line.number),
            None => self.cut_line = Some(line.number),
            Some(()) => {}
        }
        let must_stop = self.events.tally.has_stepped_back || self.builder.check().is_err();
        if must_stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    #[inline]
    fn take_record(&mut self, numbers: &[i64], line: Line<'_>) -> Option<()> {
        let record = Record::parse(numbers, self.header.unit.nanos)?;
        let end = self.end.max(record.end());
        // A line without an end may have lost digits, unless the run is over by then.
        if !line.is_ended && end < self.header.duration {
            return None;
        }
        match record {
            Record::State { who, range, state } => self.take_state(who, range, state)?,
            Record::Events { who, time, pairs } => self.take_events(who, time, pairs)?,
            Record::Message(transfer) => self.take_message(&transfer)?,
            Record::BackwardState => self.backward_states.note(line.number),
            Record::Unused => {}
        }
        self.end = end;
        Some(())
    }

    #[inline]
    fn thread(&mut self, who: Who) -> Option<Thread> {
        self.threads.find(who, &mut self.builder, &mut self.aspect)
    }

    fn take_state(&mut self, who: Who, range: TimeRange, state: i64) -> Option<()> {
        let track = self.thread(who)?.track;
        if state == NOT_CREATED {
            self.before_creation = self.before_creation.union(range);
            return Some(());
        }
        self.builder.observe(track, range.start);
        self.builder.observe(track, range.end);
        if self.plan.states_are_calls {
            self.states.add(track, range, state, &mut self.builder);
        } else {
            self.states.add(track, range, state, &mut self.aspect);
            if state == TRACING_DISABLED {
                self.builder.gap(track, range, "tracing was off");
            }
        }
        Some(())
    }

    #[inline]
    fn take_events(&mut self, who: Who, time: Nanos, pairs: &[[i64; 2]]) -> Option<()> {
        let thread = self.thread(who)?;
        self.builder.observe(thread.track, time);
        for &[kind, value] in pairs {
            let event = Event { thread, time, kind, value };
            match self.events.catalogue.meaning(kind) {
                Meaning::Ignored => {}
                _ if self.plan.sorts_events => self.held_events.push(event),
                meaning => self.events.take(event, meaning, &mut self.builder),
            }
        }
        Some(())
    }

    fn take_held_events(&mut self) {
        self.held_events.sort_by_key(|event| event.time);
        for event in std::mem::take(&mut self.held_events) {
            if self.builder.check().is_err() {
                return;
            }
            self.events.take(event, self.events.catalogue.meaning(event.kind), &mut self.builder);
        }
    }

    fn take_message(&mut self, transfer: &Transfer) -> Option<()> {
        let message = Message {
            from: self.thread(transfer.from)?.track,
            to: self.thread(transfer.to)?.track,
            sent: transfer.sent,
            received: transfer.received,
            tag: transfer.tag.try_into().ok(),
            bytes: transfer.bytes.try_into().ok(),
            posted: Some(transfer.posted).filter(|&posted| posted <= transfer.received),
            send_completed: None,
        };
        self.builder.message(message);
        if self.has_aspect() {
            self.aspect.message(message);
        }
        Some(())
    }

    fn has_aspect(&self) -> bool {
        !self.plan.states_are_calls && !self.states.is_empty()
    }

    fn finish(mut self, file: &File) -> Builder {
        let unended = self.events.finish(&mut self.builder);
        // The cutter leaves threads unended on purpose.
        let unended = if self.is_from_cutter { Vec::new() } else { unended };
        for thread in &unended {
            self.builder.cut_short(thread.track);
            self.aspect.cut_short(thread.track);
        }
        if self.before_creation != TimeRange::NOTHING {
            self.builder.observe(TrackId(0), self.before_creation.start);
            self.builder.observe(TrackId(0), self.before_creation.end);
        }
        self.describe();
        self.warn_of_losses(unended.len(), file);
        if self.has_aspect() {
            *self.builder.aspect(ASPECT) = self.aspect;
        }
        self.builder
    }

    fn describe(&mut self) {
        let builder = &mut self.builder;
        builder.about.variant = format!("times in {}", self.header.unit.name);
        if !self.header.is_from_ovni() {
            builder.property(None, "Written", &self.header.date);
        }
        if self.plan.states_are_calls {
            builder.remark("The trace has no calls, so its states are shown in their place");
        }
        if self.is_from_cutter {
            builder.remark("The trace is a part of a run, cut out by Paraver");
        }
        if self.events.tally.stray_ends > 0 {
            builder.remark(format!("Events that end a call where none is open: {}", self.events.tally.stray_ends));
        }
    }

    fn warn_of_losses(&mut self, unended_threads: usize, file: &File) {
        let path = file.path();
        let builder = &mut self.builder;
        let duration = self.header.duration;
        self.damage.warn("lines that cannot be read, skipped", "in line", file, builder);
        self.backward_states.warn("states that end before they begin, skipped", "in line", file, builder);
        if let Some(line) = self.cut_line {
            builder.warn(format!("{path}: cut short in line {line}, which is left out"));
        }
        if self.end < duration - duration / NEGLIGIBLE {
            let reached = seconds(self.end);
            builder
                .warn(format!("{path}: its records end at {reached} s of the {} s in its header", seconds(duration)));
        }
        if unended_threads > 0 {
            builder.warn(format!("{path}: threads whose records stop before their end: {unended_threads}"));
        }
    }
}
