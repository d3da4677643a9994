//! The changes that a user can ask about.

use super::ramp::{Ramp, own_times};
use super::run::time_saved_by;
use crate::graph::Graph;
use rankline_protocol::questions::path::Change;
use rankline_trace::{Nanos, Operation, Pace, PathId, ProcedureId, TimeRange, Trace};

/// How much sooner the run would end with a change to the work within a range. It is negative if the run grows.
pub async fn time_saved(trace: &Trace, graph: &Graph, range: TimeRange, change: &Change, pace: &Pace) -> Nanos {
    let (paths, saved_part) = match change {
        Change::FreeNetwork => (graph.paths.select(|path| is_network(graph, path)), 1.0),
        Change::Faster { procedure, percent } => {
            let Some(procedure) = trace.find_procedure(procedure) else { return 0 };
            (paths_within(trace, graph, procedure), 1.0 - 100.0 / f64::from((*percent).max(1)))
        }
    };
    let mut savings = own_times(trace, graph, range, &paths, pace).await;
    if saved_part != 1.0 {
        let saving = |stretch: TimeRange| (stretch, (stretch.length() as f64 * saved_part).round() as Nanos);
        for ramp in &mut savings {
            *ramp = Ramp::new(ramp.stretches().map(saving));
            pace.spend(ramp.count(), || 1.0).await;
        }
    }
    time_saved_by(trace, graph, &savings, pace).await
}

fn is_network(graph: &Graph, path: PathId) -> bool {
    let role = graph.paths.role(graph.paths.owner(path));
    role.is_between_processes() && !matches!(role.operation, Operation::Local | Operation::Initialise)
}

/// A procedure's own time, and the work that it calls. The communication that it calls takes as long as before.
fn paths_within(trace: &Trace, graph: &Graph, procedure: ProcedureId) -> Vec<bool> {
    let mut is_within = vec![false; trace.paths.count()];
    for path in trace.paths.ids() {
        is_within[path.index()] =
            is_within[trace.paths.parent(path).index()] || trace.paths.procedure(path) == procedure;
    }
    let is_own = |path| graph.paths.activity(path) == Some(procedure);
    graph.paths.select(|path| is_within[path.index()] && (is_own(path) || !graph.paths.communicates(path)))
}
