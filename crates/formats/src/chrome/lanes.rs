//! Asynchronous events. They need not nest with a thread's calls or with each other, so they get rows of their own.

use super::thread::{Call, Edge, Instant, Thread};
use rankline_trace::{Builder, Nanos, TimeRange};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The last row of a category takes whatever fits in none.
const MOST_LANES: usize = 64;

/// The asynchronous events of one category in one process.
#[derive(Default)]
pub(super) struct Operations {
    /// By id.
    open: FxHashMap<u64, Vec<Call>>,
    /// With their ids.
    closed: Vec<(u64, Call)>,
    instants: Vec<Instant>,
}

#[derive(Default)]
pub(super) struct Lanes {
    /// By pid and category.
    operations: BTreeMap<(String, String), Operations>,
}

impl Lanes {
    pub fn of(&mut self, pid: &str, category: &str) -> &mut Operations {
        self.operations.entry((pid.into(), category.into())).or_default()
    }

    pub fn count(&self) -> usize {
        self.operations.len()
    }

    /// Adds the rows to the threads of a file. Operations that never end last as long as the file.
    pub fn add_to(self, threads: &mut Vec<Thread>) {
        let ends = self.operations.values().flat_map(|operations| &operations.closed).map(|(_, call)| call.range.end);
        let file_end = threads.iter().filter_map(|thread| Some(thread.extent?.end)).chain(ends).max();
        for ((pid, category), operations) in self.operations {
            for (number, mut lane) in operations.into_lanes(file_end.unwrap_or(Nanos::MIN)).into_iter().enumerate() {
                lane.pid = pid.clone();
                lane.is_lane = true;
                lane.name = Some(format!("{category} async {}", number + 1).trim_start().into());
                threads.push(lane);
            }
        }
    }
}

impl Operations {
    /// An end closes the latest begin of its id in the file's order. Returns false if there is none.
    pub fn add_edge(&mut self, id: u64, edge: Edge, builder: &mut Builder) -> bool {
        if let Some(call) = edge.opened() {
            self.open.entry(id).or_default().push(call);
            return true;
        }
        let Some(open) = self.open.get_mut(&id) else { return false };
        self.closed.extend(open.pop().map(|call| (id, edge.close(call, builder))));
        if open.is_empty() {
            self.open.remove(&id);
        }
        true
    }

    pub fn add_instant(&mut self, instant: Instant) {
        self.instants.push(instant);
    }

    /// Each operation goes to the first row that is free, or where it lies within another of its id.
    fn into_lanes(mut self, file_end: Nanos) -> Vec<Thread> {
        for (id, calls) in self.open {
            self.closed.extend(calls.into_iter().map(|call| (id, call.unfinished_at(file_end))));
        }
        self.closed.sort_by_key(|&(id, call)| (call.range.start, Reverse(call.range.end), id));
        let mut lanes = vec![Lane::default()];
        for (id, call) in self.closed {
            let fitting = lanes.iter_mut().position(|lane| lane.has_room(id, call.range));
            if fitting.is_none() && lanes.len() < MOST_LANES {
                lanes.push(Lane::default());
            }
            let place = fitting.unwrap_or(lanes.len() - 1);
            lanes[place].open.push((id, call.range.end));
            lanes[place].thread.include(call.range);
            lanes[place].thread.calls.push(call);
        }
        for instant in &self.instants {
            lanes[0].thread.include(TimeRange::new(instant.time, instant.time));
        }
        lanes[0].thread.instants = self.instants;
        lanes.into_iter().map(|lane| lane.thread).collect()
    }
}

#[derive(Default)]
struct Lane {
    thread: Thread,
    /// The ids and the ends of the operations that are under way, outermost first.
    open: Vec<(u64, Nanos)>,
}

impl Lane {
    /// The ranges must be asked for by rising start.
    fn has_room(&mut self, id: u64, range: TimeRange) -> bool {
        while self.open.pop_if(|(_, end)| *end <= range.start).is_some() {}
        self.open.last().is_none_or(|&(outer, end)| outer == id && range.end <= end)
    }
}
