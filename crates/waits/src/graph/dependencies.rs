use super::arrivals::Arrivals;
use super::dependency::Moment;
use super::layout::Layout;
use super::list::DependencyList;
use super::paths::PathRoles;
use super::repeats::Repeats;
use super::startup::StartupEnds;
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Trace, TrackId};

/// Every dependency of a trace.
#[derive(Debug)]
pub struct Graph {
    pub layout: Layout,
    pub paths: PathRoles,
    /// By track.
    pub lists: Vec<DependencyList>,
    pub repeats: Repeats,
    pub arrivals: Arrivals,
    /// See [`causal_order`](super::causal_order).
    pub order: Vec<TrackId>,
    pub startup: StartupEnds,
}

impl Graph {
    pub fn list(&self, track: TrackId) -> &DependencyList {
        &self.lists[track.index()]
    }

    /// Whether a thread works only within the parallel regions of another.
    pub fn is_worker(&self, track: TrackId) -> bool {
        self.list(track).iter().next().is_some_and(|first| first.kind == Some(WaitKind::IdleThreads))
    }

    /// The ends of the tracks on which the run's length depends. A helper thread that waits for nobody merely lasts as
    /// long as its process does, and so is left out.
    pub fn ends(&self, trace: &Trace) -> Vec<Moment> {
        let mut ends = Vec::new();
        for process in &self.layout.processes {
            let tracks = if process.threads.is_empty() { &process.streams } else { &process.threads };
            for (place, &track) in tracks.iter().enumerate() {
                let waits_for_others = || self.list(track).iter().any(|dependency| dependency.kind.is_some());
                if place == 0 || waits_for_others() {
                    ends.push(Moment::new(track, trace.track(track).extent.end));
                }
            }
        }
        ends
    }
}
