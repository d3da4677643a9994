//! The replay itself.

use super::history::History;
use super::ramp::Ramp;
use crate::graph::{ArrivalId, Graph, Moment};
use rankline_trace::{Nanos, Pace, Trace};

struct Replay<'a> {
    graph: &'a Graph,
    /// By track, the time that the change takes out of its work.
    savings: &'a [Ramp],
    /// By track and for each dependency so far, how much of the saved time the waits up to there have given back.
    given_back: Vec<History<'a, Nanos>>,
    /// By arrival, the latest new time of those of its group up to it; [`Nanos::MIN`] until it is needed.
    latest: Vec<Nanos>,
}

/// How much sooner the run ends if each track's work is shorter by its savings. None of those lies in a wait.
pub async fn time_saved_by(trace: &Trace, graph: &Graph, savings: &[Ramp], pace: &Pace) -> Nanos {
    let mut replay = Replay {
        graph,
        savings,
        given_back: graph.lists.iter().map(History::new).collect(),
        latest: vec![Nanos::MIN; graph.arrivals.count()],
    };
    for (done, &track) in graph.order.iter().enumerate() {
        let given_back = &replay.given_back[track.index()];
        let dependency = given_back.next();
        let saved = savings[track.index()].at(dependency.range.start);
        let ready = dependency.range.start - saved + given_back.latest().0;
        let awaited = match dependency.group {
            Some(group) => replay.latest_arrival(group),
            None => replay.new_time(dependency.awaited),
        };
        replay.given_back[track.index()].push(&dependency, ready.max(awaited) - (dependency.range.end - saved));
        if pace.is_due(3) {
            pace.pause(done as f32 / graph.order.len() as f32).await;
        }
    }
    let ends = graph.ends(trace);
    let old_end = ends.iter().map(|end| end.time).max().unwrap_or(0);
    old_end - ends.into_iter().map(|end| replay.new_time(end)).max().unwrap_or(0)
}

impl Replay<'_> {
    #[inline]
    fn new_time(&self, moment: Moment) -> Nanos {
        let (given_back, _) = self.given_back[moment.track.index()].before(moment.time);
        moment.time - self.savings[moment.track.index()].at(moment.time) + given_back
    }

    fn latest_arrival(&mut self, group: ArrivalId) -> Nanos {
        let needed = self.graph.arrivals.up_to(group);
        let known = needed.clone().rev().find(|&index| self.latest[index] != Nanos::MIN);
        let mut latest = known.map_or(Nanos::MIN, |index| self.latest[index]);
        for index in known.map_or(needed.start, |index| index + 1)..needed.end {
            let arrival = self.graph.arrivals.get(index);
            latest = latest.max(self.new_time(Moment::new(arrival.track, arrival.time)));
            self.latest[index] = latest;
        }
        latest
    }
}
