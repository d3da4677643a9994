//! What is shown of a selected call.

use super::function;
use super::record::{Call, Operation, Transfer};
use super::survey::Survey;
use rankline_trace::{Builder, DetailsId, Nanos, Value};
use rustc_hash::FxHashMap;

/// Operations of one call that are spelled out; the rest are counted.
const MOST_OPERATIONS: usize = 16;
const MOST_REMEMBERED: usize = 1 << 16;

/// Decides a call's details, so that calls that are alike can share one list.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Summary<'a> {
    pub rank: u32,
    pub function: i32,
    pub length: Nanos,
    pub blocked: Nanos,
    pub overflowed: bool,
    parts: Vec<Part<'a>>,
    further_parts: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part<'a> {
    operation: Operation,
    completed: bool,
    /// The peer's or root's world rank.
    partner: Option<u32>,
    communicator: Option<usize>,
    own_name: Option<&'a str>,
}

impl<'a> Summary<'a> {
    pub fn new(rank: u32, function: i32) -> Self {
        Self { rank, function, ..Self::default() }
    }

    pub fn add(&mut self, time: Nanos, call: &Call, survey: &'a Survey) {
        self.blocked = self.blocked.saturating_add(call.blocked());
        self.overflowed |= call.overflowed();
        let (operation, completed) = (call.operation, function::completes(call.wrapper));
        // An MPI_Sendrecv posts its receive and then waits for it, and the end of an MPI_Startall is no operation.
        let posts = operation.function == function::IRECV && call.wrapper == 0 && self.function != function::IRECV;
        if posts || [function::STARTALL, function::FINALIZE].contains(&operation.function) {
            return;
        }
        if self.parts.len() == MOST_OPERATIONS {
            self.further_parts += 1;
            return;
        }
        let membership = survey.communicators.at(self.rank, operation.cid, time);
        self.parts.push(Part {
            operation,
            completed,
            partner: membership.and_then(|membership| membership.world_rank(peer_and_tag(&operation).0)),
            communicator: membership.map(|membership| membership.shared),
            own_name: survey.communicators.own_name(self.rank, operation.cid, time),
        });
    }
}

#[derive(Default)]
pub(super) struct Details<'a>(FxHashMap<Summary<'a>, Option<DetailsId>>);

impl<'a> Details<'a> {
    pub fn of(&mut self, summary: Summary<'a>, survey: &Survey, builder: &mut Builder) -> Option<DetailsId> {
        if self.0.len() == MOST_REMEMBERED {
            self.0.clear();
        }
        *self.0.entry(summary).or_insert_with_key(|summary| {
            let list = list(summary, survey);
            builder.details(list.iter().map(|(label, value)| (*label, value.borrowed())))
        })
    }
}

type List = Vec<(&'static str, Value<String>)>;

fn list(summary: &Summary<'_>, survey: &Survey) -> List {
    let mut list = match summary.overflowed {
        true => vec![("System and blocked time", Value::Text("unknown: LAM counts only up to 2147 s".into()))],
        false => vec![
            ("System time", Value::Duration((summary.length - summary.blocked).max(0))),
            ("Blocked time", Value::Duration(summary.blocked)),
        ],
    };
    for part in &summary.parts {
        if part.operation.function != summary.function {
            let label = match summary.function {
                function::STARTALL => "Starts",
                function if function::completes(function) && part.completed => "Completes",
                _ => "Operation",
            };
            list.push((label, Value::Text(function::name(part.operation.function))));
        }
        part.add_peer(&mut list);
        part.add_communicator(survey, &mut list);
        part.add_data(summary.rank, survey, &mut list);
    }
    list.extend(
        (summary.further_parts > 0).then_some(("Further operations", Value::Integer(summary.further_parts as i64))),
    );
    list
}

/// As they turned out, where that is recorded.
fn peer_and_tag(operation: &Operation) -> (i32, i32) {
    match operation.transfer {
        Transfer::Received { source, tag } => (source, tag),
        _ => (operation.peer, operation.tag),
    }
}

impl Part<'_> {
    fn add_peer(&self, list: &mut List) {
        let (asked, (peer, tag)) = (self.operation, peer_and_tag(&self.operation));
        let label = match asked.function {
            function if function::has_root(function) => "Root",
            function if function::sends(function) => "To",
            function if function::receives(function) => "From",
            _ => return,
        };
        let mut text = match self.partner {
            _ if peer < 0 => "any rank".into(),
            Some(rank) if rank == peer as u32 => format!("rank {rank}"),
            Some(rank) => format!("rank {rank} ({peer} in the communicator)"),
            None => format!("{peer} in the communicator"),
        };
        if asked.peer != peer {
            text += ", by MPI_ANY_SOURCE";
        }
        list.push((label, Value::Text(text)));
        if label != "Root" {
            let tag = match tag {
                -1 => Value::Text("any".into()),
                _ if asked.tag != tag => Value::Text(format!("{tag}, by MPI_ANY_TAG")),
                _ => Value::Integer(tag.into()),
            };
            list.push(("Tag", tag));
        }
    }

    fn add_communicator(&self, survey: &Survey, list: &mut List) {
        let Some(shared) = self.communicator.map(|index| &survey.communicators.shared[index]) else {
            return list.push(("Communicator", Value::Text(format!("context id {}", self.operation.cid))));
        };
        list.push(("Communicator", Value::Text(self.own_name.unwrap_or(&shared.name).into())));
        if self.operation.cid != 0 {
            list.push(("Its ranks", Value::Text(shared.members.clone())));
        }
    }

    fn add_data(&self, rank: u32, survey: &Survey, list: &mut List) {
        if self.operation.datatype == 0 {
            return;
        }
        // What arrives may be less than the buffer holds.
        let (count, size) = match function::receives(self.operation.function) {
            true => ("Buffer count", "Buffer size"),
            false => ("Count", "Size"),
        };
        list.push((count, Value::Integer(self.operation.count.into())));
        let datatype = survey.datatype(rank, self.operation.datatype);
        list.push(("Datatype", Value::Text(datatype.map_or("unknown", |datatype| &datatype.tree).into())));
        list.extend(survey.bytes(rank, &self.operation).map(|bytes| (size, Value::Bytes(bytes))));
        if datatype.is_some_and(|datatype| datatype.assumed) {
            list.push(("Size assumes", Value::Text("64-bit Linux; the file holds no sizes".into())));
        }
    }
}
