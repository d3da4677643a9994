//! An order of all dependencies in which each comes after everything that it needs.
//!
//! Sorting by time would not do, because on a coarse clock a whole chain of waits may end on one tick.

use super::arrivals::Arrivals;
use super::dependency::{Dependency, Moment};
use super::list::DependencyList;
use rankline_trace::{Nanos, Pace, TrackId};

struct Progress<'a> {
    lists: &'a [DependencyList],
    arrivals: &'a Arrivals,
    /// By track, how many of its dependencies are in the order.
    taken: Vec<usize>,
    /// By track, whether it is being held until another has caught up.
    is_held: Vec<bool>,
    /// By the first arrival of a group, how many of the group are known to have been reached.
    reached: Vec<u32>,
}

/// The n-th mention of a track stands for its n-th dependency.
pub async fn causal_order(lists: &[DependencyList], arrivals: &Arrivals, pace: &Pace) -> Vec<TrackId> {
    let total: usize = lists.iter().map(DependencyList::count).sum();
    let mut order = Vec::with_capacity(total);
    let mut progress = Progress {
        lists,
        arrivals,
        taken: vec![0; lists.len()],
        is_held: vec![false; lists.len()],
        reached: vec![0; arrivals.count()],
    };
    // Each goal is a moment up to which a track must be taken before the goal under it can go on.
    let mut goals: Vec<Moment> = (0..lists.len() as u32).map(|track| Moment::new(TrackId(track), Nanos::MAX)).collect();
    while let Some(&goal) = goals.last() {
        let next = progress.next_before(goal);
        progress.is_held[goal.track.index()] = next.is_some();
        match next.map(|dependency| progress.unreached(dependency)) {
            None => drop(goals.pop()),
            Some(Some(moment)) => goals.push(moment),
            Some(None) => {
                progress.taken[goal.track.index()] += 1;
                order.push(goal.track);
            }
        }
        if pace.is_due(1) {
            pace.pause(order.len() as f32 / total as f32).await;
        }
    }
    order
}

impl Progress<'_> {
    fn next_before(&self, moment: Moment) -> Option<Dependency> {
        let list = &self.lists[moment.track.index()];
        let index = self.taken[moment.track.index()];
        (index < list.count()).then(|| list.get(index)).filter(|dependency| dependency.precedes(moment.time))
    }

    /// A track that is being held counts as having reached any moment, which breaks the circles that wrong clocks make.
    fn is_reached(&self, moment: Moment) -> bool {
        self.is_held[moment.track.index()] || self.next_before(moment).is_none()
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
