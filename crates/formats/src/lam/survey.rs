//! The first pass: all but the calls.

use super::communicators::Communicators;
use super::datatype::Datatype;
use super::function;
use super::marks::Marks;
use super::record::{Event, Operation, Record};
use rankline_trace::{Builder, Gap, Nanos, TimeRange, TrackKey, limits, nanos_from_seconds};
use rustc_hash::FxHashMap;

pub(super) struct Survey {
    /// Microseconds since 1970.
    origin: Option<i64>,
    pub processes: Vec<Process>,
    pub communicators: Communicators,
    basic_types: FxHashMap<i32, Datatype>,
    damaged_types: u64,
}

#[derive(Default)]
pub(super) struct Process {
    skew: Nanos,
    program: Option<String>,
    /// While tracing was on. One that was never switched off ends at `Nanos::MAX`.
    segments: Vec<TimeRange>,
    /// From the first to the last of the records that pass through the process's buffer.
    recorded: Option<TimeRange>,
    finalized: bool,
    datatypes: FxHashMap<i32, Datatype>,
    pub marks: Marks,
}

impl Survey {
    pub fn new(ranks: usize) -> Self {
        Self {
            origin: None,
            processes: (0..ranks).map(|_| Process::default()).collect(),
            communicators: Communicators::new(ranks),
            basic_types: Datatype::basics().collect(),
            damaged_types: 0,
        }
    }

    pub fn origin_seconds(&self) -> f64 {
        self.origin.unwrap_or(0) as f64 / 1e6
    }

    /// On rank 0's clock.
    pub fn time(&self, rank: u32, microseconds: i64) -> Nanos {
        (microseconds - self.origin.unwrap_or(0)) * 1000 + self.processes[rank as usize].skew
    }

    pub fn datatype(&self, rank: u32, label: i32) -> Option<&Datatype> {
        self.basic_types.get(&label).or_else(|| self.processes[rank as usize].datatypes.get(&label))
    }

    pub fn bytes(&self, rank: u32, operation: &Operation) -> Option<u64> {
        match u64::try_from(operation.count).ok()? {
            0 => Some(0),
            count => count.checked_mul(self.datatype(rank, operation.datatype)?.bytes),
        }
    }

    pub fn take(&mut self, rank: u32, record: Record<'_>) {
        match record {
            Record::Communicator { cid, local, remote } => self.communicators.declare(rank, cid, local, remote),
            Record::Datatype { label, tree } => match Datatype::parse(tree) {
                Some(datatype) => drop(self.processes[rank as usize].datatypes.insert(label, datatype)),
                None => self.damaged_types += 1,
            },
            Record::Timed { in_run, microseconds, event } => {
                self.origin.get_or_insert(microseconds);
                self.take_event(rank, in_run, self.time(rank, microseconds), event);
            }
        }
    }

    fn take_event(&mut self, rank: u32, in_run: bool, time: Nanos, event: Event) {
        let process = &mut self.processes[rank as usize];
        let last_end = process.segments.last().map_or(Nanos::MIN, |last| last.end);
        match event {
            // Times that have been taken rest on the skew, so only the first record of a process may set it.
            Event::Init { .. } if process.program.is_some() || !process.segments.is_empty() => {}
            Event::Init { skew_s, program } => {
                process.skew = nanos_from_seconds(skew_s).unwrap_or(0).clamp(-limits::TIME, limits::TIME);
                process.program = Some(program);
            }
            Event::On if !in_run => {
                process.segments.extend((last_end <= time).then(|| TimeRange::new(time, Nanos::MAX)))
            }
            Event::Off if !in_run => {
                let open = process.segments.last_mut().filter(|last| last.end == Nanos::MAX);
                open.into_iter().for_each(|open| open.end = time.max(open.start));
            }
            Event::Name { cid, name } => self.communicators.name(rank, cid, time, name),
            Event::Buoy(label) => process.marks.buoys.push((time, label)),
            Event::Colour(colour) => process.marks.colours.push((time, colour)),
            Event::Call(call) => {
                process.cover(TimeRange::new(time, time + call.length()));
                process.finalized |= call.operation.function == function::FINALIZE;
                self.communicators.notice(rank, call.operation.cid);
            }
            Event::On | Event::Off | Event::Enter { .. } | Event::Leave => process.cover(TimeRange::new(time, time)),
        }
    }

    /// Makes the tracks, and returns what is missing or unclear.
    pub fn finish(&mut self, builder: &mut Builder) -> Vec<String> {
        for (process, rank) in self.processes.iter_mut().zip(0..) {
            process.marks.colours.sort_by_key(|&(time, _)| time);
            if let Some(program) = &process.program {
                builder.property(Some(rank), "Program", program);
                builder.property(
                    Some(rank),
                    "Clock skew, added to its times",
                    format!("{} s", process.skew as f64 / 1e9),
                );
            }
            process.add_track(rank, builder);
        }
        let ranks_where = |holds: fn(&Process) -> bool| -> Vec<i32> {
            self.processes.iter().zip(0..).filter(|(process, _)| holds(process)).map(|(_, rank)| rank).collect()
        };
        let problems = [
            (
                "tracing was never switched on (`mpirun -ton`, MPIL_Trace_on) for rank",
                ranks_where(|process| process.start().is_none()),
            ),
            (
                "LAM's trace buffer overflowed, and the earliest calls are lost, on rank",
                ranks_where(Process::lost_start),
            ),
            (
                "the run hung, was aborted or was dumped early; a call that never returned is not recorded. \
                 The end is unknown on rank",
                ranks_where(Process::lost_end),
            ),
            (
                "a free is missing from the trace, so calls may show an earlier communicator with the context id",
                self.communicators.finish(builder),
            ),
        ];
        let listed = problems.into_iter().filter(|(_, numbers)| !numbers.is_empty()).map(|(what, numbers)| {
            let first: Vec<String> = numbers.iter().take(8).map(i32::to_string).collect();
            match numbers.len() - first.len() {
                0 => format!("{what} {}", first.join(", ")),
                more => format!("{what} {} and {more} more", first.join(", ")),
            }
        });
        let damaged = self.damaged_types;
        let types =
            format!("datatypes that are damaged or nested too deeply, so that their size is unknown: {damaged}");
        listed.chain((damaged > 0).then_some(types)).collect()
    }
}

impl Process {
    /// When tracing was first switched on. Earlier records come from inside MPI_Init.
    pub fn start(&self) -> Option<Nanos> {
        self.segments.first().map(|first| first.start)
    }

    /// The stretches in which every call was recorded.
    pub fn known(&self) -> impl Iterator<Item = TimeRange> {
        let clipped = self.segments.iter().filter_map(|&segment| Some(self.recorded?.clip(segment)));
        clipped.filter(|known| known.length() > 0)
    }

    /// Makes the track, in the trace or in one of its aspects, with the stretches of which nothing is known.
    pub fn add_track(&self, rank: u32, builder: &mut Builder) {
        if self.segments.is_empty() {
            return;
        }
        let track = builder.track(TrackKey::new(rank, 0));
        for time in self.segments.iter().flat_map(|segment| [segment.start, segment.end]) {
            if time != Nanos::MAX {
                builder.observe(track, time);
            }
        }
        self.gaps().into_iter().for_each(|gap| builder.gap(track, gap.range, gap.reason));
    }

    fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        let mut add = |start: Nanos, end: Nanos, reason: &str| {
            gaps.extend((start < end).then(|| Gap { range: TimeRange::new(start, end), reason: reason.into() }));
        };
        for (index, &segment) in self.segments.iter().enumerate() {
            match self.recorded.map(|recorded| segment.clip(recorded)) {
                Some(known) => {
                    add(segment.start, known.start, "lost when LAM's trace buffer overflowed");
                    add(known.end, segment.end, "no more records: hung in a call, aborted, or not dumped");
                }
                None => add(segment.start, segment.end, "no records: they were not dumped, or were lost"),
            }
            match self.segments.get(index + 1) {
                None if self.finalized => {}
                next => add(segment.end, next.map_or(Nanos::MAX, |next| next.start), "tracing was off"),
            }
        }
        gaps
    }

    fn cover(&mut self, range: TimeRange) {
        self.recorded = Some(self.recorded.map_or(range, |recorded| recorded.union(range)));
    }

    fn lost_start(&self) -> bool {
        self.start().zip(self.recorded).is_some_and(|(start, recorded)| start < recorded.start)
    }

    fn lost_end(&self) -> bool {
        self.segments.last().is_some_and(|last| self.recorded.is_none_or(|recorded| recorded.end < last.end))
    }
}
