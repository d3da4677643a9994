//! Exact figures for any range of time, from a few nodes and the blocks at its ends.

use super::block::Room;
use super::{Calls, Content, Node};
use crate::{CallPaths, Nanos, PathId, ProcedureId, TimeRange};
use rustc_hash::FxHashMap;

/// Of some intervals, each clipped to the range that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Total {
    pub calls: u64,
    pub inclusive: Nanos,
    pub shortest: Nanos,
    pub longest: Nanos,
}

impl Default for Total {
    fn default() -> Self {
        Self { calls: 0, inclusive: 0, shortest: Nanos::MAX, longest: 0 }
    }
}

impl Total {
    #[inline(always)]
    fn of_one(length: Nanos) -> Self {
        Self { calls: 1, inclusive: length, shortest: length, longest: length }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.calls += other.calls;
        self.inclusive = self.inclusive.saturating_add(other.inclusive);
        self.shortest = self.shortest.min(other.shortest);
        self.longest = self.longest.max(other.longest);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProcedureTotal {
    pub procedure: ProcedureId,
    /// Recursive calls count at every level.
    pub total: Total,
    /// Inclusive time less that of direct children, and never below 0, where children that overlap could take it.
    pub exclusive: Nanos,
}

/// Totals by call path, summed over any number of tracks. Clearing and listing cost only by the paths met.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    by_path: Vec<Total>,
    met: Vec<PathId>,
}

impl Totals {
    pub fn get(&self, path: PathId) -> Total {
        self.by_path.get(path.index()).copied().unwrap_or_default()
    }

    /// The paths that have calls, in no set order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (PathId, Total)> {
        self.met.iter().map(|&path| (path, self.by_path[path.index()]))
    }

    pub fn clear(&mut self) {
        self.met.drain(..).for_each(|path| self.by_path[path.index()] = Total::default());
    }

    /// The procedures that have calls, by rising id.
    pub fn by_procedure(&self, paths: &CallPaths) -> Vec<ProcedureTotal> {
        let mut sums: FxHashMap<ProcedureId, (Total, Nanos)> = FxHashMap::default();
        for (path, total) in self.iter() {
            sums.entry(paths.procedure(path)).or_default().0.add(total);
            if paths.parent(path) != PathId::ROOT {
                let in_children = &mut sums.entry(paths.procedure(paths.parent(path))).or_default().1;
                *in_children = in_children.saturating_add(total.inclusive);
            }
        }
        let called = sums.into_iter().filter(|(_, (total, _))| total.calls > 0);
        let mut rows: Vec<ProcedureTotal> = called
            .map(|(procedure, (total, in_children))| ProcedureTotal {
                procedure,
                total,
                exclusive: (total.inclusive - in_children).max(0),
            })
            .collect();
        rows.sort_by_key(|row| row.procedure);
        rows
    }

    #[inline(always)]
    fn add(&mut self, path: PathId, total: Total) {
        match self.by_path.get_mut(path.index()) {
            Some(sum) if sum.calls > 0 => sum.add(total),
            _ => self.add_first(path, total),
        }
    }

    #[inline(never)]
    fn add_first(&mut self, path: PathId, total: Total) {
        self.by_path.resize(self.by_path.len().max(path.index() + 1), Total::default());
        self.by_path[path.index()] = total;
        self.met.push(path);
    }
}

impl Calls {
    /// Adds the intervals that [overlap](TimeRange::overlaps) the range.
    pub fn add_totals(&self, range: TimeRange, totals: &mut Totals) {
        self.root.iter().for_each(|root| root.add_totals(range, totals, &mut Room::new()));
    }
}

impl Node {
    pub(super) fn add_totals(&self, range: TimeRange, sums: &mut Totals, room: &mut Room) {
        match &self.content {
            _ if !range.touches(self.reach()) => {}
            Content::Branch { totals: Some(totals), .. } if range.encloses(self.reach()) => {
                totals.iter().for_each(|&(path, total)| sums.add(path, total));
            }
            Content::Branch { children, .. } => children.iter().for_each(|child| child.add_totals(range, sums, room)),
            Content::Block(block) if range.encloses(self.reach()) => {
                block.intervals(room, |interval, path| sums.add(path, Total::of_one(interval.end - interval.start)));
            }
            Content::Block(block) => block.intervals(room, |interval, path| {
                if range.overlaps(interval) {
                    sums.add(path, Total::of_one(interval.end.min(range.end) - interval.start.max(range.start)));
                }
            }),
        }
    }
}
