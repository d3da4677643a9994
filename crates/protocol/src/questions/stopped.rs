//! The end of a run that hung or was killed.

use super::processes::ProcessNames;
use crate::Focus;
use crate::table::Target;
use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stopped {
    /// Those that are in an open call come first, and then the larger.
    pub groups: Vec<StoppedRanks>,
    /// Ranks of which each awaits the next, and the last the first. If there are any, the run is deadlocked.
    pub cycle: Vec<u32>,
}

/// Ranks that ended alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoppedRanks {
    pub ranks: Vec<u32>,
    /// The call that is open or, if none is, the last that ended.
    pub procedure: String,
    pub is_open: bool,
    /// When the first of them entered that call or, if it is not open, left it.
    pub since: Nanos,
    pub awaited: Awaited,
    /// Of these processes and those that they await.
    pub names: ProcessNames,
    /// The call of the first of them.
    pub call: Focus,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Awaited {
    /// Empty if the trace does not say.
    Ranks(Vec<u32>),
    /// Each awaits the rank after its own.
    Next,
    Previous,
}

impl StoppedRanks {
    pub fn target(&self) -> Target {
        Target::Scene(self.call.clone(), self.call.range())
    }
}
