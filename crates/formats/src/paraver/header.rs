//! The first line of the records.
//!
//! ```text
//! #Paraver (09/10/2019 at 16:08):6082352213_ns:2(4,4):1:4(1:1,1:1,2:2,2:2),5
//!           date                 duration      nodes  applications, and each task's threads:node
//! ```
//!
//! Writers differ in all that follows the duration, so whatever cannot be made out there is done without.

use rankline_trace::Nanos;

/// ovni writes this in place of the date.
const DATE_OF_OVNI: &str = "19/01/38 at 03:14";

#[derive(Debug, PartialEq)]
pub(super) struct Header {
    pub date: String,
    pub unit: Unit,
    pub duration: Nanos,
    /// There is at least one, which may list no task.
    applications: Vec<Application>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unit {
    pub name: &'static str,
    pub nanos: Nanos,
}

#[derive(Debug, Default, PartialEq)]
struct Application {
    /// The processes of all applications are numbered in one row.
    first_process: u32,
    tasks: Vec<Task>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Task {
    /// The place of its first thread among all threads.
    pub first_row: usize,
    pub threads: usize,
    /// It counts from 1, and is 0 if it is not known.
    pub node: usize,
}

pub(super) fn is_from_ovni(line: &[u8]) -> bool {
    String::from_utf8_lossy(line).contains(DATE_OF_OVNI)
}

impl Header {
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = String::from_utf8_lossy(line);
        let (date, rest) = line.split_once('(')?.1.split_once(')')?;
        let (duration, rest) = rest.trim_start().strip_prefix(':')?.split_once(':')?;
        let (count, suffix) = duration.trim().split_once('_').unwrap_or((duration.trim(), ""));
        let unit = match suffix.to_ascii_lowercase().as_str() {
            "ns" => Unit { name: "nanoseconds", nanos: 1 },
            "ms" => Unit { name: "milliseconds", nanos: 1_000_000 },
            _ => Unit { name: "microseconds", nanos: 1000 },
        };
        let duration = Nanos::try_from(count.parse::<u64>().ok()?).ok()?.saturating_mul(unit.nanos);
        Some(Self { date: date.into(), unit, duration, applications: applications(rest) })
    }

    pub fn is_from_ovni(&self) -> bool {
        self.date == DATE_OF_OVNI
    }

    /// In the first application this is the task's rank. The last may have more tasks than the header lists.
    pub fn process(&self, application: i64, task: i64) -> Option<u32> {
        let index = from_one(application)?;
        let Application { first_process, tasks } = self.applications.get(index)?;
        let place = from_one(task).filter(|&place| place < tasks.len() || index + 1 == self.applications.len())?;
        first_process.checked_add(place.try_into().ok()?)
    }

    pub fn task(&self, application: i64, task: i64) -> Option<Task> {
        self.applications.get(from_one(application)?)?.tasks.get(from_one(task)?).copied()
    }

    pub fn has_several_nodes(&self) -> bool {
        self.applications.iter().flat_map(|application| &application.tasks).any(|task| task.node > 1)
    }
}

fn from_one(number: i64) -> Option<usize> {
    usize::try_from(number).ok()?.checked_sub(1)
}

/// `rest` starts with the nodes, whose list of CPUs has no colon.
fn applications(rest: &str) -> Vec<Application> {
    let mut applications = Vec::new();
    let mut processes = 0;
    let mut rows: usize = 0;
    let after_nodes = rest.split_once(':').map_or("", |(_, after)| after);
    for (_, list) in after_nodes.split(')').filter_map(|piece| piece.split_once('(')) {
        let mut application = Application { first_process: processes, tasks: Vec::new() };
        for (threads, node) in list.split(',').filter_map(|task| task.split_once(':')) {
            let threads = threads.trim().parse().unwrap_or(0);
            application.tasks.push(Task { first_row: rows, threads, node: node.trim().parse().unwrap_or(0) });
            rows = rows.saturating_add(threads);
            processes += 1;
        }
        applications.push(application);
    }
    if applications.is_empty() {
        applications.push(Application::default());
    }
    applications
}
