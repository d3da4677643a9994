//! Puts records on tracks: one for each thread, or one for each CPU.

use super::profile::{IntervalType, Look, Piece, Profile};
use super::record::{Record, Task};
use super::sizes::{SIZE_SENT, Send, SentSizes};
use super::threads::Threads;
use crate::File;
use crate::damage::warn_of;
use crate::id_map::IdMap;
use crate::mpe::{Evidence, State, x11_colour};
use rankline_trace::TimeRange;
use rankline_trace::{Builder, DetailsId, Message, Note, ProcedureId, TrackId, TrackKey, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

// The classes that writers give their states. MPE has only the first.
const PLAIN_CLASS: &str = "state";
const MPI_CLASS: &str = "MPI_state";
const PROGRAM_CLASSES: [&str; 2] = ["User_Marker", "Program_state"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Threads,
    Cpus,
}

/// The arguments of one piece of a state.
pub(super) struct Arguments<'a> {
    pub piece: Piece,
    pub values: &'a [i32],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Row {
    node: u16,
    thread_or_cpu: u32,
}

pub(super) struct Rows<'a> {
    layout: Layout,
    threads: &'a Threads,
    profile: &'a Profile,
    /// What the names of all the states say of each of them.
    evidence_of_names: Evidence,
    tracks: FxHashMap<Row, TrackId>,
    described_ranks: FxHashSet<u32>,
    /// By interval type.
    procedures: IdMap,
    /// Some rank is not the number of its node.
    pub ranks_differ: bool,
    /// It is set if the arrows are to get their sizes from the states that send them.
    pub sizes: Option<SentSizes>,
    unlisted_threads: u64,
    unnamed_types: FxHashSet<IntervalType>,
}

impl<'a> Rows<'a> {
    pub fn new(layout: Layout, threads: &'a Threads, profile: &'a Profile) -> Self {
        // A file that keeps MPE's own numbers tells the wrappers' states by those alone.
        let keeps_numbers =
            profile.looks.iter().any(|(&number, look)| evidence_of_number(number, look) == Evidence::Wrapper);
        let labels = profile.looks.values().map(|look| look.label.as_str());
        Self {
            layout,
            threads,
            profile,
            evidence_of_names: if keeps_numbers { Evidence::None } else { Evidence::of_all_names(labels) },
            tracks: FxHashMap::default(),
            described_ranks: FxHashSet::default(),
            procedures: IdMap::default(),
            ranks_differ: false,
            sizes: None,
            unlisted_threads: 0,
            unnamed_types: FxHashSet::default(),
        }
    }

    /// A state or a piece becomes one interval, and an arrow one message.
    pub fn add(&mut self, record: &Record<'_>, builder: &mut Builder) {
        match record.other_task {
            None => self.add_state(record, builder),
            Some(other_task) => self.add_arrow(record, other_task, builder),
        }
    }

    pub fn track(&mut self, task: Task, builder: &mut Builder) -> TrackId {
        let thread_or_cpu = if self.layout == Layout::Cpus { task.cpu.into() } else { task.thread };
        let row = Row { node: task.node, thread_or_cpu };
        if let Some(&track) = self.tracks.get(&row) {
            return track;
        }
        let track = match self.layout {
            Layout::Threads => self.new_thread(task, builder),
            Layout::Cpus => new_cpu(task, builder),
        };
        self.tracks.insert(row, track);
        track
    }

    pub fn procedure(&mut self, interval_type: IntervalType, builder: &mut Builder) -> ProcedureId {
        if let Some(procedure) = self.procedures.get(interval_type.into()) {
            return ProcedureId(procedure);
        }
        let procedure = self.new_procedure(interval_type, builder);
        self.procedures.insert(interval_type.into(), procedure.0);
        procedure
    }

    /// Lists the arguments of a state's pieces under their labels, then the caller's address and whatever else is given.
    pub fn details<'b>(
        &self,
        interval_type: IntervalType,
        pieces: impl IntoIterator<Item = Arguments<'b>>,
        address: u32,
        more: &[(&str, Value<&str>)],
        builder: &mut Builder,
    ) -> Option<DetailsId> {
        let mut labelled: Vec<(Cow<'_, str>, i32)> = Vec::new();
        for arguments in pieces.into_iter().filter(|arguments| !arguments.values.is_empty()) {
            let mut labels = self.profile.argument_labels(interval_type, arguments.piece).iter();
            for &value in arguments.values {
                let label = labels.next().map_or_else(|| format!("Argument {}", labelled.len() + 1).into(), Cow::from);
                labelled.push((label, value));
            }
        }
        let address = (address != 0).then(|| format!("{address:#x}"));
        let arguments = labelled.iter().map(|(label, value)| (label.as_ref(), Value::Integer((*value).into())));
        let caller = address.as_deref().map(|address| ("Called from", Value::Text(address)));
        builder.details(arguments.chain(caller).chain(more.iter().copied()))
    }

    /// Remembers the size that a state has sent, if its arguments give one.
    pub fn note_size<'b>(
        &mut self,
        track: TrackId,
        interval_type: IntervalType,
        range: TimeRange,
        pieces: impl IntoIterator<Item = Arguments<'b>>,
    ) {
        let Some(sizes) = &mut self.sizes else { return };
        let bytes = pieces.into_iter().find_map(|Arguments { piece, values }| {
            let place =
                self.profile.argument_labels(interval_type, piece).iter().position(|label| label == SIZE_SENT)?;
            u64::try_from(*values.get(place)?).ok()
        });
        sizes.sends.extend(bytes.map(|bytes| Send { track, range, bytes }));
    }

    pub fn report(&self, file: &File, builder: &mut Builder) {
        let unlisted = "threads with no rank in the thread table, shown under their node";
        warn_of(self.unlisted_threads, unlisted, file, builder);
        let unnamed = "interval types that the display profile does not name";
        warn_of(self.unnamed_types.len() as u64, unnamed, file, builder);
    }

    fn add_state(&mut self, record: &Record<'_>, builder: &mut Builder) {
        let track = self.track(record.task, builder);
        // The details name what the row does not.
        let place = match self.layout {
            Layout::Cpus => Some(("Thread", Value::Integer(record.task.thread.into()))),
            Layout::Threads if record.piece != Piece::Whole => Some(("CPU", Value::Integer(record.task.cpu.into()))),
            Layout::Threads => None,
        };
        let mut note = Note::default();
        if !record.arguments.is_empty() || record.address != 0 || place.is_some() {
            let arguments = [Arguments { piece: record.piece, values: record.arguments }];
            note.details = self.details(record.interval_type, arguments, record.address, place.as_slice(), builder);
        }
        let procedure = self.procedure(record.interval_type, builder);
        builder.interval(track, procedure, record.range, note);
        self.note_size(
            track,
            record.interval_type,
            record.range,
            [Arguments { piece: record.piece, values: record.arguments }],
        );
    }

    fn add_arrow(&mut self, record: &Record<'_>, other_task: Task, builder: &mut Builder) {
        let mut message = Message {
            from: self.track(record.task, builder),
            to: self.track(other_task, builder),
            sent: record.range.start,
            received: record.range.end,
            tag: None,
            bytes: None,
            posted: None,
            send_completed: None,
        };
        match self.profile.looks.get(&record.interval_type) {
            Some(look) if look.backward => {
                std::mem::swap(&mut message.from, &mut message.to);
                std::mem::swap(&mut message.sent, &mut message.received);
            }
            Some(_) => {}
            None => {
                self.unnamed_types.insert(record.interval_type);
            }
        }
        match &mut self.sizes {
            Some(sizes) => sizes.arrows.push(message),
            None => builder.message(message),
        }
    }

    #[cold]
    fn new_procedure(&mut self, interval_type: IntervalType, builder: &mut Builder) -> ProcedureId {
        let Some(look) = self.profile.looks.get(&interval_type).filter(|look| !look.label.is_empty()) else {
            self.unnamed_types.insert(interval_type);
            return builder.procedure(&format!("type {interval_type}"), "");
        };
        let class = look.class.as_str();
        let group = match class {
            PLAIN_CLASS => "",
            MPI_CLASS => "MPI",
            _ => class,
        };
        let evidence = match evidence_of_number(interval_type, look) {
            _ if class == MPI_CLASS => Evidence::Wrapper,
            _ if PROGRAM_CLASSES.contains(&class) => Evidence::Program,
            Evidence::None => self.evidence_of_names,
            evidence => evidence,
        };
        let state = State::new(&look.label, group, evidence, builder);
        builder.colour(state.procedure, x11_colour(&look.colour));
        state.procedure
    }

    #[cold]
    fn new_thread(&mut self, task: Task, builder: &mut Builder) -> TrackId {
        let process = self.threads.process(task);
        self.ranks_differ |= process != u32::from(task.node);
        match self.threads.get(task) {
            // MPE writes no process ids, and puts the rank in place of the node.
            Some(thread) if thread.process_id != 0 && self.described_ranks.insert(process) => {
                builder.name_node(process, &node_name(task));
                builder.property(Some(process), "Node", task.node.to_string());
                builder.property(Some(process), "Process id", thread.process_id.to_string());
            }
            Some(_) => {}
            None => {
                self.unlisted_threads += 1;
                builder.name_process(process, node_name(task));
            }
        }
        builder.track(TrackKey::new(process, task.thread))
    }
}

#[cold]
fn new_cpu(task: Task, builder: &mut Builder) -> TrackId {
    let track = builder.track(TrackKey::new(task.node.into(), task.cpu.into()));
    builder.name_process(task.node.into(), node_name(task));
    builder.name_thread(track, format!("CPU {}", task.cpu));
    track
}

fn node_name(task: Task) -> String {
    format!("node {}", task.node)
}

fn evidence_of_number(interval_type: IntervalType, look: &Look) -> Evidence {
    Evidence::of_old_number(interval_type.into(), &look.label)
}
