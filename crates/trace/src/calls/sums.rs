//! Calls and their times, summed up by call path or by procedure.

use crate::{CallPaths, Nanos, PathId, ProcedureId};
use rustc_hash::FxHashMap;

/// The figures of some intervals, each clipped to the range that was asked for.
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
    pub(super) fn of_one(length: Nanos) -> Self {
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

#[derive(Default)]
struct ProcedureSum {
    total: Total,
    in_children: Nanos,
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
        for path in self.met.drain(..) {
            self.by_path[path.index()] = Total::default();
        }
    }

    /// The procedures that have calls, by rising id.
    pub fn by_procedure(&self, paths: &CallPaths) -> Vec<ProcedureTotal> {
        let mut sums: FxHashMap<ProcedureId, ProcedureSum> = FxHashMap::default();
        for (path, total) in self.iter() {
            sums.entry(paths.procedure(path)).or_default().total.add(total);
            let parent = paths.parent(path);
            if parent != PathId::ROOT {
                let caller = sums.entry(paths.procedure(parent)).or_default();
                caller.in_children = caller.in_children.saturating_add(total.inclusive);
            }
        }
        let mut rows = Vec::with_capacity(sums.len());
        for (procedure, ProcedureSum { total, in_children }) in sums {
            if total.calls > 0 {
                rows.push(ProcedureTotal { procedure, total, exclusive: (total.inclusive - in_children).max(0) });
            }
        }
        rows.sort_by_key(|row| row.procedure);
        rows
    }

    #[inline(always)]
    pub(super) fn add(&mut self, path: PathId, total: Total) {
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
