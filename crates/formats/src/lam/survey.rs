//! The first pass, which takes in everything but the calls.

use super::communicators::{Communicators, Declarations};
use super::datatype::Datatype;
use super::function;
use super::process::{Buoy, ColourChange, Process};
use super::record::{Body, Event, Operation};
use super::world::World;
use crate::damage::{first_few, warn_of};
use crate::{File, Result};
use rankline_trace::{Builder, Nanos, Origin, TimeRange, limits, nanos_from_seconds, seconds};
use rustc_hash::FxHashMap;

/// A warning names so many ranks or context ids, and counts the rest.
const MOST_NAMED: usize = 8;

pub(super) struct Survey {
    /// In the order of their ranks.
    pub processes: Vec<Process>,
    pub communicators: Communicators,
    /// The time of the first record, in microseconds since 1970.
    origin: Option<i64>,
    basic_types: FxHashMap<i32, Datatype>,
    damaged_types: u64,
}

impl Survey {
    /// Also makes the tracks, and warns of what is missing or unclear.
    pub async fn read(file: &File, world: &World, builder: &mut Builder) -> Result<Self> {
        let mut survey = Self {
            processes: (0..world.size()).map(|_| Process::default()).collect(),
            communicators: Communicators::default(),
            origin: None,
            basic_types: Datatype::basics().collect(),
            damaged_types: 0,
        };
        let mut declarations = Declarations::new(world.size());
        let losses = world.each_record(file, |rank, body| survey.take(rank, body, world, &mut declarations)).await?;
        survey.communicators = declarations.join(builder);
        for process in &mut survey.processes {
            process.colour_changes.sort_by_key(|change| change.time);
        }
        survey.describe(builder);
        losses.warn(file, builder);
        survey.warn(file, builder);
        Ok(survey)
    }

    /// A process's time on rank 0's clock.
    pub fn time(&self, rank: u32, microseconds: i64) -> Nanos {
        (microseconds - self.origin.unwrap_or(0)) * 1000 + self.processes[rank as usize].skew
    }

    pub fn datatype(&self, rank: u32, label: i32) -> Option<&Datatype> {
        self.basic_types.get(&label).or_else(|| self.processes[rank as usize].datatypes.get(&label))
    }

    /// The size of an operation's buffer, if that of its datatype is known.
    pub fn bytes(&self, rank: u32, operation: &Operation) -> Option<u64> {
        match u64::try_from(operation.count).ok()? {
            0 => Some(0),
            count => count.checked_mul(self.datatype(rank, operation.datatype)?.bytes),
        }
    }

    fn take(&mut self, rank: u32, body: Body<'_>, world: &World, declarations: &mut Declarations) {
        match body {
            Body::Communicator { cid, local, remote } => {
                declarations.declare(rank, cid, world.members(local), world.members(remote));
            }
            Body::Datatype { label, tree } => match Datatype::parse(tree) {
                Some(datatype) => {
                    self.processes[rank as usize].datatypes.insert(label, datatype);
                }
                None => self.damaged_types += 1,
            },
            Body::Timed { in_run, microseconds, event } => {
                self.origin.get_or_insert(microseconds);
                self.take_event(rank, in_run, self.time(rank, microseconds), event, declarations);
            }
            Body::Timeless => {}
        }
    }

    fn take_event(&mut self, rank: u32, in_run: bool, time: Nanos, event: Event, declarations: &mut Declarations) {
        let process = &mut self.processes[rank as usize];
        match event {
            // The times that have been taken rest on the skew, so only the first record of a process may set it.
            Event::Init { .. } if process.program.is_some() || process.start().is_some() => {}
            Event::Init { skew_s, program } => {
                process.skew = nanos_from_seconds(skew_s).unwrap_or(0).clamp(-limits::TIME, limits::TIME);
                process.program = Some(program);
            }
            Event::On if !in_run => process.switch_on(time),
            Event::Off if !in_run => process.switch_off(time),
            Event::Name { cid, name } if name.is_empty() => declarations.free(rank, cid, time),
            Event::Name { cid, name } => declarations.name(rank, cid, time, name),
            Event::Buoy(label) => process.buoys.push(Buoy { time, label }),
            Event::Colour(colour) => process.colour_changes.push(ColourChange { time, colour }),
            Event::Call(call) => {
                process.record(TimeRange::new(time, time + call.length()));
                process.finalized |= call.operation.function == function::FINALIZE;
                declarations.notice(rank, call.operation.cid);
            }
            Event::On | Event::Off | Event::Enter(_) | Event::Leave => process.record(TimeRange::new(time, time)),
        }
    }

    fn describe(&self, builder: &mut Builder) {
        builder.about.origin = Origin { seconds: self.origin.unwrap_or(0) as f64 / 1e6, since_1970: true };
        for (process, rank) in self.processes.iter().zip(0..) {
            if let Some(program) = &process.program {
                builder.property(Some(rank), "Program", program);
                builder.property(Some(rank), "Clock skew, added to its times", format!("{} s", seconds(process.skew)));
            }
        }
    }

    fn warn(&self, file: &File, builder: &mut Builder) {
        let mut warn = |warning: String| builder.warn(format!("{}: {warning}", file.path()));
        if let Some(ranks) = self.ranks_where(Process::was_never_traced) {
            warn(format!("tracing was never switched on (`mpirun -ton`, MPIL_Trace_on) for rank {ranks}"));
        }
        if let Some(ranks) = self.ranks_where(Process::was_never_flushed) {
            warn(format!(
                "the calls of rank {ranks} were never flushed to LAM's daemon, so they are not in the file. \
                 While the program still runs or hangs, dump it with `lamtrace -mpi -f 2 FILE`"
            ));
        }
        if let Some(ranks) = self.ranks_where(Process::lost_start) {
            warn(format!("LAM's trace buffer overflowed, and the earliest calls are lost, on rank {ranks}"));
        }
        if let Some(ranks) = self.ranks_where(|process| process.lost_end() && !process.was_never_flushed()) {
            warn(format!(
                "the run hung, was aborted or was dumped early; a call that never returned is not recorded. \
                 The end is unknown on rank {ranks}"
            ));
        }
        if let Some(cids) = first_few(self.communicators.unclear_cids.iter(), MOST_NAMED) {
            warn(format!(
                "a free is missing from the trace, so calls may show an earlier communicator with the context id {cids}"
            ));
        }
        let what = "datatypes that are damaged or nested too deeply, so that their size is unknown";
        warn_of(self.damaged_types, what, file, builder);
    }

    fn ranks_where(&self, holds: fn(&Process) -> bool) -> Option<String> {
        let ranks: Vec<usize> = (0..self.processes.len()).filter(|&rank| holds(&self.processes[rank])).collect();
        first_few(ranks.iter(), MOST_NAMED)
    }
}
