//! What is shown of a selected call.

use super::function::{self, Function};
use super::record::{Call, Operation, WORLD};
use super::survey::Survey;
use rankline_trace::{Builder, DetailsId, Nanos, Value};
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// So many operations of one call are spelled out, and the rest are counted.
const MOST_OPERATIONS: usize = 16;
const MOST_REMEMBERED: usize = 1 << 16;
const ANY_TAG: i32 = -1;
const NO_DATATYPE: i32 = 0;

type List = Vec<(&'static str, Value<String>)>;

/// All that decides a call's details, so that calls that are alike can share one list.
#[derive(Default)]
pub(super) struct Summary<'a> {
    rank: u32,
    times: Times,
    operations: Operations<'a>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Times {
    length: Nanos,
    blocked: Nanos,
    overflowed: bool,
}

/// Calls that differ in their times mostly agree in this, which takes far longer to spell.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Operations<'a> {
    function: Function,
    parts: Vec<Part<'a>>,
    further_parts: u64,
}

/// One operation of a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part<'a> {
    operation: Operation,
    completed: bool,
    /// The world rank of the peer or the root.
    partner: Option<u32>,
    /// A place among the shared communicators.
    communicator: Option<usize>,
    /// What this process calls the communicator.
    own_name: Option<&'a str>,
    /// The process whose datatype it names, or 0 if it names none.
    rank: u32,
}

/// The lists that have been made lately.
#[derive(Default)]
pub(super) struct Details<'a> {
    of_times: FxHashMap<Times, Option<DetailsId>>,
    of_operations: FxHashMap<Operations<'a>, Option<DetailsId>>,
    of_both: FxHashMap<(Times, Option<DetailsId>), Option<DetailsId>>,
}

impl<'a> Details<'a> {
    /// The details of a call that has lasted for `length`.
    pub fn of(
        &mut self,
        summary: &Summary<'a>,
        length: Nanos,
        survey: &Survey,
        builder: &mut Builder,
    ) -> Option<DetailsId> {
        let times = Times { length, ..summary.times };
        let operations =
            remembered(&mut self.of_operations, &summary.operations, || add(summary.operations.list(survey), builder));
        remembered(&mut self.of_both, &(times, operations), || {
            let times = remembered(&mut self.of_times, &times, || add(times.list(), builder));
            builder.joined_details(times, operations)
        })
    }
}

#[inline]
fn remembered<Key: Clone + Eq + Hash>(
    known: &mut FxHashMap<Key, Option<DetailsId>>,
    key: &Key,
    make: impl FnOnce() -> Option<DetailsId>,
) -> Option<DetailsId> {
    if let Some(&details) = known.get(key) {
        return details;
    }
    if known.len() == MOST_REMEMBERED {
        known.clear();
    }
    *known.entry(key.clone()).or_insert(make())
}

fn add(list: List, builder: &mut Builder) -> Option<DetailsId> {
    builder.details(list.iter().map(|(label, value)| (*label, value.borrowed())))
}

impl<'a> Summary<'a> {
    /// Forgets the call before, but keeps its memory.
    pub fn begin(&mut self, rank: u32, function: Function) {
        self.rank = rank;
        self.times = Times::default();
        self.operations.function = function;
        self.operations.parts.clear();
        self.operations.further_parts = 0;
    }

    pub fn add(&mut self, time: Nanos, call: &Call, survey: &'a Survey) {
        self.times.blocked = self.times.blocked.saturating_add(call.blocked());
        self.times.overflowed |= call.overflowed();
        if !self.operations.lists(call) {
            return;
        }
        if self.operations.parts.len() == MOST_OPERATIONS {
            self.operations.further_parts += 1;
            return;
        }
        let operation = call.operation;
        let membership = survey.communicators.at(self.rank, operation.cid, time);
        self.operations.parts.push(Part {
            operation,
            completed: function::completes(call.wrapper),
            partner: membership.and_then(|membership| membership.world_rank(operation.actual_peer())),
            communicator: membership.map(|membership| membership.shared),
            own_name: survey.communicators.own_name(self.rank, operation.cid, time),
            rank: if operation.datatype == NO_DATATYPE { 0 } else { self.rank },
        });
    }
}

impl Times {
    fn list(&self) -> List {
        if self.overflowed {
            return vec![("System and blocked time", Value::Text("unknown: LAM counts only up to 2147 s".into()))];
        }
        let system = (self.length - self.blocked).max(0);
        vec![("System time", Value::Duration(system)), ("Blocked time", Value::Duration(self.blocked))]
    }
}

impl Operations<'_> {
    /// Whether a record stands for an operation that is worth listing.
    fn lists(&self, call: &Call) -> bool {
        match call.operation.function {
            // An MPI_Sendrecv posts its receive and then waits for it. Only the wait is listed.
            function::IRECV => call.wrapper != Call::UNWRAPPED || self.function == function::IRECV,
            // The one only counts the requests before it, and the other has no arguments.
            function::STARTALL | function::FINALIZE => false,
            _ => true,
        }
    }

    fn list(&self, survey: &Survey) -> List {
        let mut list = List::with_capacity(8);
        for part in &self.parts {
            if part.operation.function != self.function {
                list.push((self.label_of(part), Value::Text(function::name(part.operation.function))));
            }
            part.add_peer(&mut list);
            part.add_communicator(survey, &mut list);
            part.add_data(survey, &mut list);
        }
        if self.further_parts > 0 {
            list.push(("Further operations", Value::Integer(self.further_parts as i64)));
        }
        list
    }

    fn label_of(&self, part: &Part<'_>) -> &'static str {
        match self.function {
            function::STARTALL => "Starts",
            function if function::completes(function) && part.completed => "Completes",
            _ => "Operation",
        }
    }
}

impl Part<'_> {
    fn add_peer(&self, list: &mut List) {
        match self.operation.function {
            function if function::has_root(function) => list.push(("Root", self.peer())),
            function if function::sends(function) => list.extend([("To", self.peer()), ("Tag", self.tag())]),
            function if function::receives(function) => list.extend([("From", self.peer()), ("Tag", self.tag())]),
            _ => {}
        }
    }

    fn peer(&self) -> Value<String> {
        let peer = self.operation.actual_peer();
        let mut text = match self.partner {
            _ if peer < 0 => "any rank".into(),
            Some(rank) if rank == peer as u32 => format!("rank {rank}"),
            Some(rank) => format!("rank {rank} ({peer} in the communicator)"),
            None => format!("{peer} in the communicator"),
        };
        if peer != self.operation.peer {
            text += ", by MPI_ANY_SOURCE";
        }
        Value::Text(text)
    }

    fn tag(&self) -> Value<String> {
        match self.operation.actual_tag() {
            ANY_TAG => Value::Text("any".into()),
            tag if tag != self.operation.tag => Value::Text(format!("{tag}, by MPI_ANY_TAG")),
            tag => Value::Integer(tag.into()),
        }
    }

    fn add_communicator(&self, survey: &Survey, list: &mut List) {
        let Some(shared) = self.communicator.map(|place| &survey.communicators.shared[place]) else {
            list.push(("Communicator", Value::Text(format!("context id {}", self.operation.cid))));
            return;
        };
        list.push(("Communicator", Value::Text(self.own_name.unwrap_or(&shared.name).into())));
        if self.operation.cid != WORLD {
            list.push(("Its ranks", Value::Text(shared.members.clone())));
        }
    }

    fn add_data(&self, survey: &Survey, list: &mut List) {
        if self.operation.datatype == NO_DATATYPE {
            return;
        }
        // What arrives may be less than the buffer holds.
        let is_capacity = function::receives(self.operation.function);
        let datatype = survey.datatype(self.rank, self.operation.datatype);
        list.push((if is_capacity { "Buffer count" } else { "Count" }, Value::Integer(self.operation.count.into())));
        list.push(("Datatype", Value::Text(datatype.map_or("unknown", |datatype| &datatype.tree).into())));
        if let Some(bytes) = survey.bytes(self.rank, &self.operation) {
            list.push((if is_capacity { "Buffer size" } else { "Size" }, Value::Bytes(bytes)));
        }
        if datatype.is_some_and(|datatype| datatype.assumed) {
            list.push(("Size assumes", Value::Text("64-bit Linux; the file holds no sizes".into())));
        }
    }
}
