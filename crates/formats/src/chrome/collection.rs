//! Sorts the events of one file by their phases and their threads.

use super::categories::{Category, STEP};
use super::collectives::Communication;
use super::event::{Args, Event, Raw, text_or};
use super::flows::{self, Flows, Phase, Point};
use super::lanes::Lanes;
use super::places::ProcessFacts;
use super::thread::{Call, Correlated, Edge, Instant, Sample, Thread};
use crate::damage::{Damage, warn_of};
use crate::{File, Result};
use indexmap::IndexSet;
use rankline_trace::limits::{self, Exceeded};
use rankline_trace::{Builder, Counter, DetailsId, Nanos, Note, ProcedureId, Renumbering, TimeRange, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Cow;
use twox_hash::XxHash64;

/// The autograd engine runs the backward pass of a GPU in calls whose names start like this.
const BACKWARD_FUNCTION: &str = "autograd::engine::evaluate_function";
const UNNAMED: &str = "(unnamed)";
/// The argument with which Rankline's export marks a call whose end is not known.
const UNFINISHED: &str = "unfinished";

/// All events of one file.
#[derive(Default)]
pub(super) struct Events {
    pub threads: Vec<Thread>,
    /// By pid.
    pub processes: FxHashMap<String, ProcessFacts>,
    pub flows: Flows,
    pub communication: Communication,
    pub global_instants: Vec<Instant>,
    pub instant_names: IndexSet<Box<str>, FxBuildHasher>,
}

impl Events {
    /// Gives the events the ids that hold once the builder of their file has been absorbed.
    pub fn renumber(&mut self, ids: &Renumbering) {
        for thread in &mut self.threads {
            thread.renumber(ids);
        }
        for instant in &mut self.global_instants {
            instant.details = ids.details(instant.details);
        }
    }
}

pub(super) struct Collection<'a> {
    file: &'a File,
    builder: &'a mut Builder,
    events: Events,
    lanes: Lanes,
    /// The place of each thread by its pid, a zero byte and its tid.
    places: FxHashMap<Box<str>, u32>,
    /// Working space for such a key.
    key: String,
    /// It keeps the flows of this file apart from those of others, which have the same ids.
    flow_seed: u64,
    incomplete: Damage,
    stray_ends: u64,
}

impl<'a> Collection<'a> {
    pub fn new(file: &'a File, builder: &'a mut Builder) -> Self {
        Self {
            file,
            builder,
            events: Events::default(),
            lanes: Lanes::default(),
            places: FxHashMap::default(),
            key: String::new(),
            flow_seed: XxHash64::oneshot(0, file.path().as_bytes()),
            incomplete: Damage::default(),
            stray_ends: 0,
        }
    }

    pub fn add(&mut self, event: &Event<'_>, offset: u64) -> Result<()> {
        if self.add_by_phase(event).is_none() {
            self.incomplete.note(offset);
        }
        if self.events.threads.len() + self.lanes.count() > limits::TRACKS {
            self.builder.exceed(Exceeded::Tracks);
        }
        self.builder.check().map_err(|limit| self.file.error(limit))
    }

    pub fn finish(mut self) -> Events {
        let Self { file, builder, .. } = self;
        self.incomplete.warn("events with no phase or no readable time, skipped", "at byte", file, builder);
        warn_of(self.stray_ends, "ends of asynchronous events with no start, ignored", file, builder);
        self.lanes.add_to(&mut self.events.threads);
        self.events
    }

    /// `None` if the event lacks what its phase needs.
    fn add_by_phase(&mut self, event: &Event<'_>) -> Option<()> {
        let Some(phase) = event.phase else {
            // Some tools start or end their list with `{}`.
            return (event.name.is_none() && event.time.is_none()).then_some(());
        };
        let time = || event.time?.nanoseconds();
        match &*phase.text() {
            "X" => self.add_call(event, time()?)?,
            "B" => self.add_edge(event, time()?, true),
            "E" => self.add_edge(event, time()?, false),
            "i" | "I" => self.add_instant(event, time()?),
            "C" => self.add_samples(event, time()?),
            "b" | "S" => self.add_async_edge(event, time()?, true),
            "e" | "F" => self.add_async_edge(event, time()?, false),
            "n" => self.add_async_instant(event, time()?),
            "s" => self.add_flow(event, time()?, Phase::Start),
            "t" => self.add_flow(event, time()?, Phase::Step),
            "f" if text_or(event.binding, "") == "e" => self.add_flow(event, time()?, Phase::End),
            "f" => self.add_flow(event, time()?, Phase::EndInNext),
            "M" => self.add_metadata(event),
            _ => {}
        }
        Some(())
    }

    fn add_call(&mut self, event: &Event<'_>, start: Nanos) -> Option<()> {
        let duration = event.duration.map_or(Some(0), Raw::nanoseconds)?;
        let range = TimeRange::new(start, start.checked_add(duration.max(0))?);
        let group = text_or(event.category, "");
        // This is the window in which the PyTorch profiler recorded.
        if group == "Trace" && text_or(event.pid, "") == "Spans" {
            return Some(());
        }
        let category = Category::of(&group);
        let name = text_or(event.name, UNNAMED);
        let step = name.strip_prefix(STEP).and_then(|rest| rest.strip_prefix('#')?.parse().ok());
        let procedure = self.procedure(if step.is_some() { STEP } else { &name }, &group);
        let unfinished = event.args.get(UNFINISHED).is_some_and(|value| value.text() == "true");
        let note = Note { details: self.details(&event.args, step), collective: None, unfinished };
        let call = Call { range, procedure, note };

        let place = self.place_of(event);
        let thread = &mut self.events.threads[place as usize];
        thread.include(range);
        if category == Category::StreamAnnotation {
            thread.is_stream = true;
            thread.annotations.push(call);
            return Some(());
        }
        thread.calls.push(call);
        if category != Category::Other {
            thread.is_stream |= category.is_on_stream();
            thread.has_steps |= step.is_some();
            thread.is_helper |= name.starts_with(BACKWARD_FUNCTION);
            if matches!(category, Category::Runtime | Category::Kernel | Category::Copy) {
                let number = event.args.number("correlation").filter(|&number| number > 0);
                thread.correlated.extend(number.map(|number| Correlated { time: start, number }));
            }
            self.events.communication.note(place, thread, category, &name, &event.args);
        }
        Some(())
    }

    fn add_edge(&mut self, event: &Event<'_>, time: Nanos, is_begin: bool) {
        let edge = self.edge(event, time, is_begin);
        let place = self.place_of(event);
        self.events.threads[place as usize].edges.push(edge);
    }

    fn add_async_edge(&mut self, event: &Event<'_>, time: Nanos, is_begin: bool) {
        let edge = self.edge(event, time, is_begin);
        let operations = self.lanes.of(&text_or(event.pid, "0"), &text_or(event.category, ""));
        self.stray_ends += u64::from(!operations.add_edge(id_of(event, 0), edge, self.builder));
    }

    fn edge(&mut self, event: &Event<'_>, time: Nanos, is_begin: bool) -> Edge {
        let procedure = is_begin.then(|| self.procedure(&text_or(event.name, UNNAMED), &text_or(event.category, "")));
        Edge { time, procedure, details: self.details(&event.args, None) }
    }

    fn add_instant(&mut self, event: &Event<'_>, time: Nanos) {
        if text_or(event.scope, "t") == "g" {
            let instant = self.instant(event, time);
            return self.events.global_instants.push(instant);
        }
        let place = self.place_of(event);
        self.events.threads[place as usize].include(TimeRange::new(time, time));
        let is_message = flows::is_message(&text_or(event.category, ""))
            && self.events.flows.add_lone_end(place, time, &text_or(event.name, ""), &event.args).is_some();
        if !is_message {
            let instant = self.instant(event, time);
            self.events.threads[place as usize].instants.push(instant);
        }
    }

    fn add_async_instant(&mut self, event: &Event<'_>, time: Nanos) {
        let instant = self.instant(event, time);
        self.lanes.of(&text_or(event.pid, "0"), &text_or(event.category, "")).add_instant(instant);
    }

    fn instant(&mut self, event: &Event<'_>, time: Nanos) -> Instant {
        let name = text_or(event.name, UNNAMED);
        let names = &mut self.events.instant_names;
        let name = names.get_index_of(&*name).unwrap_or_else(|| names.insert_full(name.into()).0);
        Instant { time, name, details: self.details(&event.args, None) }
    }

    fn add_samples(&mut self, event: &Event<'_>, time: Nanos) {
        let name = text_or(event.name, UNNAMED);
        let place = self.place_of(event);
        let thread = &mut self.events.threads[place as usize];
        for (label, value) in &event.args.0 {
            let Some(value) = value.number().filter(|value: &f64| value.is_finite()) else { continue };
            let name = if event.args.0.len() == 1 { name.to_string() } else { format!("{name} {label}") };
            let scope = text_or(event.id, "").into();
            let counter = self.builder.counter(Counter { name, scope, unit: String::new(), accumulates: false });
            thread.include(TimeRange::new(time, time));
            thread.samples.push(Sample { time, counter, value });
        }
    }

    fn add_flow(&mut self, event: &Event<'_>, time: Nanos, phase: Phase) {
        let category = text_or(event.category, "");
        // These only repeat the correlation of a launch with its kernel.
        if matches!(&*category, "ac2g" | "async_gpu") {
            return;
        }
        let flow = id_of(event, XxHash64::oneshot(self.flow_seed, category.as_bytes()));
        let point = Point { flow, time, thread: self.place_of(event), phase };
        if flows::is_message(&category) {
            self.events.flows.add_message(point, &event.args);
        } else {
            self.events.flows.add_link(point);
        }
    }

    fn add_metadata(&mut self, event: &Event<'_>) {
        let text =
            |label| event.args.get(label).map(|value| value.text().trim().to_owned()).filter(|it| !it.is_empty());
        let name = text_or(event.name, "");
        if name.starts_with("thread_") {
            let place = self.place_of(event);
            let thread = &mut self.events.threads[place as usize];
            match &*name {
                "thread_name" => thread.name = text("name"),
                "thread_sort_index" => thread.sort_index = event.args.number("sort_index"),
                _ => {}
            }
            return;
        }
        let process = self.events.processes.entry(text_or(event.pid, "0").into()).or_default();
        match &*name {
            "process_name" => process.name = text("name"),
            "process_labels" => process.labels = text("labels"),
            "process_sort_index" => process.sort_index = event.args.number("sort_index"),
            _ => {}
        }
    }

    fn procedure(&mut self, name: &str, group: &str) -> ProcedureId {
        let known = self.builder.procedure_count();
        // Rankline's export gives this category to a procedure that has no group.
        let procedure = self.builder.procedure(name, if group == "call" { "" } else { group });
        if procedure.index() == known
            && let Some(role) = Category::of(group).role(name)
        {
            self.builder.role(procedure, role);
        }
        procedure
    }

    fn details(&mut self, args: &Args<'_>, step: Option<i64>) -> Option<DetailsId> {
        if args.0.is_empty() && step.is_none() {
            return None;
        }
        let step = step.map(|number| ("Step", Value::Integer(number)));
        let listed = args.0.iter().filter(|(label, value)| label != UNFINISHED || value.text() != "true");
        let values: Vec<(&str, Value<Cow<'_, str>>)> =
            step.into_iter().chain(listed.map(|(label, value)| (&**label, value.detail()))).collect();
        self.builder.details(values.iter().map(|(label, value)| (*label, value.borrowed())))
    }

    /// Ids are compared as text, since some tools write both `2` and `"2"`.
    fn place_of(&mut self, event: &Event<'_>) -> u32 {
        let pid = text_or(event.pid, "0");
        let tid = text_or(event.tid, "0");
        self.key.clear();
        self.key.extend([&*pid, "\0", &*tid]);
        if let Some(&place) = self.places.get(self.key.as_str()) {
            return place;
        }
        let place = self.events.threads.len() as u32;
        self.places.insert(self.key.as_str().into(), place);
        self.events.threads.push(Thread { pid: pid.into(), tid: tid.into(), ..Thread::default() });
        place
    }
}

/// A number for the id of a flow or an asynchronous event, which may be any text.
fn id_of(event: &Event<'_>, seed: u64) -> u64 {
    XxHash64::oneshot(seed, text_or(event.id.or(event.id2), "").as_bytes())
}
