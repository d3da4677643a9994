//! How a report names processes, which it otherwise knows only by their numbers.

use crate::units;
use rankline_trace::Trace;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The names of some processes that are no ranks, such as the tasks of PVM.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProcessNames(BTreeMap<u32, String>);

impl ProcessNames {
    pub fn new(trace: &Trace, processes: impl IntoIterator<Item = u32>) -> Self {
        let named = |process: u32| {
            let first = trace.tracks.get(trace.tracks.partition_point(|track| track.key.process < process))?;
            (first.key.process == process).then(|| (process, first.process_name.clone()))
        };
        Self(processes.into_iter().filter(|&process| !units::is_rank(process)).filter_map(named).collect())
    }

    /// `3`, `t40004`.
    pub fn bare(&self, process: u32) -> String {
        self.0.get(&process).map_or_else(|| process.to_string(), |name| units::shortened(name))
    }

    /// `ranks 0–7, 12`, `process t40004`.
    pub fn spell(&self, processes: &[u32]) -> String {
        if processes.iter().all(|&process| units::is_rank(process)) {
            return units::ranks(processes);
        }
        let names: Vec<String> = processes.iter().map(|&process| self.bare(process)).collect();
        format!("{} {}", if names.len() == 1 { "process" } else { "processes" }, names.join(", "))
    }
}
