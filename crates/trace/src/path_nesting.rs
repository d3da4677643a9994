//! Inclusive time with each moment counted once.
//!
//! If `f` calls `f`, the paths `f` and `f › f` both have inclusive time, and the second lies within the first. A sum
//! over some paths must leave out each one that lies below another of them.

use crate::{CallPaths, Nanos, PathId, ProcedureId, Totals};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::ops::Range;

/// Tells which call paths lie below which, at a cost that does not grow with their depth.
#[derive(Debug)]
pub struct PathNesting {
    /// With the paths numbered depth first, this has for each path the numbers of itself and all below it.
    subtrees: Vec<Range<u32>>,
}

impl PathNesting {
    pub fn new(paths: &CallPaths) -> Self {
        let mut sizes = vec![1; paths.count()];
        for path in paths.ids().rev() {
            sizes[paths.parent(path).index()] += sizes[path.index()];
        }
        // A subtree's range grows as its children are numbered, so its end is the next free number.
        let mut subtrees = vec![0..1; paths.count()];
        for path in paths.ids() {
            let parent = &mut subtrees[paths.parent(path).index()];
            let number = parent.end;
            parent.end += sizes[path.index()];
            subtrees[path.index()] = number..number + 1;
        }
        Self { subtrees }
    }

    /// Sums the inclusive time of paths by their keys, leaving out a path that lies below another with the same key.
    pub fn time_once<K: Eq + Hash>(
        &self,
        totals: &Totals,
        keyed_paths: impl IntoIterator<Item = (K, PathId)>,
    ) -> FxHashMap<K, Nanos> {
        #[derive(Default)]
        struct Sum {
            time: Nanos,
            /// The end of the subtree that was counted last.
            counted_until: u32,
        }

        let mut keyed_paths: Vec<(K, PathId)> = keyed_paths.into_iter().collect();
        keyed_paths.sort_unstable_by_key(|(_, path)| self.subtrees[path.index()].start);
        let mut sums: FxHashMap<K, Sum> = FxHashMap::default();
        for (key, path) in keyed_paths {
            let sum = sums.entry(key).or_default();
            let subtree = &self.subtrees[path.index()];
            if subtree.start >= sum.counted_until {
                sum.time = sum.time.saturating_add(totals.get(path).inclusive);
                sum.counted_until = subtree.end;
            }
        }
        sums.into_iter().map(|(key, sum)| (key, sum.time)).collect()
    }

    /// The time for which each procedure that has calls is on the stack.
    pub fn time_by_procedure(&self, totals: &Totals, paths: &CallPaths) -> FxHashMap<ProcedureId, Nanos> {
        self.time_once(totals, totals.iter().map(|(path, _)| (paths.procedure(path), path)))
    }

    /// The time for which one procedure is on the stack.
    pub fn time_in(&self, procedure: ProcedureId, totals: &Totals, paths: &CallPaths) -> Nanos {
        let own = totals.iter().filter(|&(path, _)| paths.procedure(path) == procedure);
        self.time_once(totals, own.map(|(path, _)| (procedure, path))).remove(&procedure).unwrap_or(0)
    }
}
