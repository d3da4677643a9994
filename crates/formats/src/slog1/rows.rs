//! Puts records on tracks: one for each thread, or one for each CPU.

use super::profile::Profile;
use super::record::{Piece, Record, Task};
use super::threads::Threads;
use crate::File;
use crate::damage::warn_of;
use crate::id_map::IdMap;
use crate::mpe::{calls, x11_colour};
use rankline_trace::{Builder, DetailsId, Message, Note, ProcedureId, TrackId, TrackKey, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Threads,
    Cpus,
}

pub(super) struct Rows<'a> {
    layout: Layout,
    threads: &'a Threads,
    profile: &'a Profile,
    tracks: FxHashMap<(u16, u32), TrackId>,
    described_ranks: FxHashSet<u32>,
    procedures: IdMap,
    /// Some rank is not the number of its node.
    pub ranks_differ: bool,
    unlisted_threads: u64,
    unnamed_types: FxHashSet<u16>,
}

impl<'a> Rows<'a> {
    pub fn new(layout: Layout, threads: &'a Threads, profile: &'a Profile) -> Self {
        let (tracks, described_ranks, procedures, ranks_differ, unnamed_types) = Default::default();
        Self {
            layout,
            threads,
            profile,
            tracks,
            described_ranks,
            procedures,
            ranks_differ,
            unlisted_threads: 0,
            unnamed_types,
        }
    }

    /// A state or a piece becomes one interval, an arrow one message.
    pub fn add(&mut self, record: &Record<'_>, builder: &mut Builder) {
        let track = self.track(record.task, builder);
        let Some(other_task) = record.other_task else {
            let place = [("Thread", record.task.thread), ("CPU", record.task.cpu.into())];
            let place = place.map(|(label, number)| (label, Value::Integer(number.into())));
            let more = match self.layout {
                Layout::Cpus => &place[..1],
                Layout::Threads if record.piece != Piece::Whole => &place[1..],
                Layout::Threads => &[],
            };
            let arguments = [(record.piece, record.arguments)];
            let is_bare = record.arguments.is_empty() && record.address == 0 && more.is_empty();
            let details = if is_bare {
                None
            } else {
                self.details(record.interval_type, arguments, record.address, more, builder)
            };
            let procedure = self.procedure(record.interval_type, builder);
            return builder.interval(track, procedure, record.range, Note { details, ..Note::default() });
        };
        let mut ends = [(track, record.range.start), (self.track(other_task, builder), record.range.end)];
        match self.profile.looks.get(&record.interval_type) {
            Some(look) if look.backward => ends.reverse(),
            Some(_) => {}
            None => drop(self.unnamed_types.insert(record.interval_type)),
        }
        let [(from, sent), (to, received)] = ends;
        builder.message(Message {
            from,
            to,
            sent,
            received,
            tag: None,
            bytes: None,
            posted: None,
            send_completed: None,
        });
    }

    pub fn track(&mut self, task: Task, builder: &mut Builder) -> TrackId {
        let key = (task.node, if self.layout == Layout::Cpus { task.cpu.into() } else { task.thread });
        self.tracks.get(&key).copied().unwrap_or_else(|| {
            let track = self.new_track(task, builder);
            self.tracks.insert(key, track);
            track
        })
    }

    pub fn procedure(&mut self, interval_type: u16, builder: &mut Builder) -> ProcedureId {
        self.procedures.get(interval_type.into()).map(ProcedureId).unwrap_or_else(|| {
            let procedure = self.new_procedure(interval_type, builder);
            self.procedures.insert(interval_type.into(), procedure.0);
            procedure
        })
    }

    /// The arguments of a state's pieces under their labels, then the caller's address and whatever else is given.
    pub fn details<'b>(
        &self,
        interval_type: u16,
        pieces: impl IntoIterator<Item = (Piece, &'b [i32])>,
        address: u32,
        more: &[(&str, Value<&str>)],
        builder: &mut Builder,
    ) -> Option<DetailsId> {
        let mut arguments: Vec<(Cow<'_, str>, i32)> = Vec::new();
        for (piece, values) in pieces.into_iter().filter(|(_, values)| !values.is_empty()) {
            let mut labels = self.profile.labels(interval_type, piece).iter();
            for &value in values {
                let label = labels.next().map_or_else(|| format!("Argument {}", arguments.len() + 1).into(), Cow::from);
                arguments.push((label, value));
            }
        }
        let address = (address != 0).then(|| format!("{address:#x}"));
        let arguments = arguments.iter().map(|(label, value)| (label.as_ref(), Value::Integer((*value).into())));
        let address = address.as_deref().map(|address| ("Called from", Value::Text(address)));
        builder.details(arguments.chain(address).chain(more.iter().copied()))
    }

    pub fn report(&self, file: &File, builder: &mut Builder) {
        warn_of(
            self.unlisted_threads,
            "threads with no rank in the thread table, shown under their node",
            file,
            builder,
        );
        warn_of(
            self.unnamed_types.len() as u64,
            "interval types that the display profile does not name",
            file,
            builder,
        );
    }

    #[cold]
    fn new_procedure(&mut self, interval_type: u16, builder: &mut Builder) -> ProcedureId {
        let Some(look) = self.profile.looks.get(&interval_type).filter(|look| !look.label.is_empty()) else {
            self.unnamed_types.insert(interval_type);
            return builder.procedure(&format!("type {interval_type}"), "");
        };
        let group = match look.class.as_str() {
            "state" => "",
            "MPI_state" => "MPI",
            class => class,
        };
        let (procedure, _) = calls::procedure(builder, &look.label, group);
        builder.colour(procedure, x11_colour(&look.colour));
        procedure
    }

    #[cold]
    fn new_track(&mut self, task: Task, builder: &mut Builder) -> TrackId {
        let node = format!("node {}", task.node);
        if self.layout == Layout::Cpus {
            let track = builder.track(TrackKey::new(task.node.into(), task.cpu.into()));
            builder.name_process(task.node.into(), node);
            builder.name_thread(track, format!("CPU {}", task.cpu));
            return track;
        }
        let process = self.threads.process(task);
        self.ranks_differ |= process != u32::from(task.node);
        match self.threads.get(task) {
            Some(thread) if thread.process_id != 0 && self.described_ranks.insert(process) => {
                builder.property(Some(process), "Node", task.node.to_string());
                builder.property(Some(process), "Process id", thread.process_id.to_string());
            }
            Some(_) => {}
            None => {
                self.unlisted_threads += 1;
                builder.name_process(process, node);
            }
        }
        builder.track(TrackKey::new(process, task.thread))
    }
}
