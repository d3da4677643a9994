//! An order of all dependencies in which each comes after everything that it needs.
//!
//! Sorting by time would not do, because on a coarse clock a whole chain of waits may end on one tick.

use super::arrivals::Arrivals;
use super::dependency::{Dependency, Moment};
use super::list::DependencyList;
use rankline_trace::{Nanos, Pace, TimeRange, TrackId};

struct Progress<'a> {
    arrivals: &'a Arrivals,
    /// By track.
    fronts: Vec<Front>,
    /// By the first arrival of a group, how many of the group are known to have been reached.
    reached: Vec<u32>,
}

/// How far one track has been taken.
#[derive(Clone, Copy)]
struct Front {
    /// How many of its dependencies are in the order.
    taken: usize,
    /// The range of the next. If there is none, it lies after all times.
    next: TimeRange,
    /// The track is being held until another has caught up.
    is_held: bool,
}

impl Front {
    fn new(list: &DependencyList, taken: usize) -> Self {
        let next = if taken < list.count() { list.range(taken) } else { TimeRange::new(Nanos::MAX, Nanos::MAX) };
        Self { taken, next, is_held: false }
    }
}

/// The n-th mention of a track stands for its n-th dependency.
pub async fn causal_order(lists: &[DependencyList], arrivals: &Arrivals, pace: &Pace) -> Vec<TrackId> {
    let total: usize = lists.iter().map(DependencyList::count).sum();
    let mut order = Vec::with_capacity(total);
    let mut progress = Progress {
        arrivals,
        fronts: lists.iter().map(|list| Front::new(list, 0)).collect(),
        reached: vec![0; arrivals.count()],
    };
    // Each goal is a moment up to which a track must be taken before the goal under it can go on.
    let mut goals: Vec<Moment> = (0..lists.len() as u32).map(|track| Moment::new(TrackId(track), Nanos::MAX)).collect();
    while let Some(&goal) = goals.last() {
        let list = &lists[goal.track.index()];
        let front = &mut progress.fronts[goal.track.index()];
        let taken = front.taken;
        front.is_held = Dependency::is_passed(front.next, goal.time);
        if !front.is_held {
            goals.pop();
        } else if let Some(moment) = progress.unreached(list.get(taken)) {
            goals.push(moment);
        } else {
            progress.fronts[goal.track.index()] = Front::new(list, taken + 1);
            order.push(goal.track);
        }
        if pace.is_due(1) {
            pace.pause(order.len() as f32 / total as f32).await;
        }
    }
    order
}

impl Progress<'_> {
    /// A track that is being held counts as having reached any moment, which breaks the circles that wrong clocks make.
    fn is_reached(&self, moment: Moment) -> bool {
        let front = &self.fronts[moment.track.index()];
        front.is_held || !Dependency::is_passed(front.next, moment.time)
    }

    /// A moment that the dependency needs, and up to which its track has not been taken.
    fn unreached(&mut self, dependency: Dependency) -> Option<Moment> {
        let Some(group) = dependency.group else {
            return Some(dependency.awaited).filter(|&moment| !self.is_reached(moment));
        };
        let needed = self.arrivals.up_to(group);
        for index in needed.start + self.reached[needed.start] as usize..needed.end {
            let arrival = self.arrivals.get(index);
            let moment = Moment::new(arrival.track, arrival.time);
            if !self.is_reached(moment) {
                return Some(moment);
            }
            self.reached[needed.start] += 1;
        }
        None
    }
}
