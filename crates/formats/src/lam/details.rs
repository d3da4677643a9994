//! What is shown of a selected call.

use super::function::{self, Function};
use super::record::{Call, Operation, WORLD};
use super::survey::Survey;
use rankline_trace::{Builder, DetailsId, Nanos, Value};
use rustc_hash::FxHashMap;

/// So many operations of one call are spelled out, and the rest are counted.
const MOST_OPERATIONS: usize = 16;
const MOST_REMEMBERED: usize = 1 << 16;
const ANY_TAG: i32 = -1;
const NO_DATATYPE: i32 = 0;

type List = Vec<(&'static str, Value<String>)>;

/// All that decides a call's details, so that calls that are alike can share one list.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Summary<'a> {
    rank: u32,
    pub function: Function,
    pub length: Nanos,
    blocked: Nanos,
    overflowed: bool,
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
}

/// The lists that have been made lately.
#[derive(Default)]
pub(super) struct Details<'a> {
    remembered: FxHashMap<Summary<'a>, Option<DetailsId>>,
}

impl<'a> Details<'a> {
    pub fn of(&mut self, summary: Summary<'a>, survey: &Survey, builder: &mut Builder) -> Option<DetailsId> {
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        *self.remembered.entry(summary).or_insert_with_key(|summary| {
            let list = summary.list(survey);
            builder.details(list.iter().map(|(label, value)| (*label, value.borrowed())))
        })
    }
}

impl<'a> Summary<'a> {
    pub fn new(rank: u32, function: Function) -> Self {
        Self { rank, function, ..Self::default() }
    }

    pub fn add(&mut self, time: Nanos, call: &Call, survey: &'a Survey) {
        self.blocked = self.blocked.saturating_add(call.blocked());
        self.overflowed |= call.overflowed();
        if !self.lists(call) {
            return;
        }
        if self.parts.len() == MOST_OPERATIONS {
            self.further_parts += 1;
            return;
        }
        let operation = call.operation;
        let membership = survey.communicators.at(self.rank, operation.cid, time);
        self.parts.push(Part {
            operation,
            completed: function::completes(call.wrapper),
            partner: membership.and_then(|membership| membership.world_rank(operation.actual_peer())),
            communicator: membership.map(|membership| membership.shared),
            own_name: survey.communicators.own_name(self.rank, operation.cid, time),
        });
    }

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
        let mut list = self.times();
        for part in &self.parts {
            if part.operation.function != self.function {
                list.push((self.label_of(part), Value::Text(function::name(part.operation.function))));
            }
            part.add_peer(&mut list);
            part.add_communicator(survey, &mut list);
            part.add_data(self.rank, survey, &mut list);
        }
        if self.further_parts > 0 {
            list.push(("Further operations", Value::Integer(self.further_parts as i64)));
        }
        list
    }

    fn times(&self) -> List {
        if self.overflowed {
            return vec![("System and blocked time", Value::Text("unknown: LAM counts only up to 2147 s".into()))];
        }
        let system = (self.length - self.blocked).max(0);
        vec![("System time", Value::Duration(system)), ("Blocked time", Value::Duration(self.blocked))]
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

    fn add_data(&self, rank: u32, survey: &Survey, list: &mut List) {
        if self.operation.datatype == NO_DATATYPE {
            return;
        }
        // What arrives may be less than the buffer holds.
        let is_capacity = function::receives(self.operation.function);
        let datatype = survey.datatype(rank, self.operation.datatype);
        list.push((if is_capacity { "Buffer count" } else { "Count" }, Value::Integer(self.operation.count.into())));
        list.push(("Datatype", Value::Text(datatype.map_or("unknown", |datatype| &datatype.tree).into())));
        if let Some(bytes) = survey.bytes(rank, &self.operation) {
            list.push((if is_capacity { "Buffer size" } else { "Size" }, Value::Bytes(bytes)));
        }
        if datatype.is_some_and(|datatype| datatype.assumed) {
            list.push(("Size assumes", Value::Text("64-bit Linux; the file holds no sizes".into())));
        }
    }
}
