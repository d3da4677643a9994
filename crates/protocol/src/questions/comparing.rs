//! What is asked of each run to compare it with others, or to report on it.

use crate::Focus;
use rankline_trace::{Nanos, TimeRange, TrackKey};
use serde::{Deserialize, Serialize};

/// Asks for the time in every procedure and call path within a range, summed over all tracks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfileQuestion(pub TimeRange);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub ranks: u32,
    /// The threads of all ranks together.
    pub threads: u32,
    /// The machines that the trace names, sorted.
    pub nodes: Vec<String>,
    pub procedures: Vec<ProfiledProcedure>,
    /// Callers come before what they call.
    pub paths: Vec<ProfiledPath>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProfiledProcedure {
    pub name: String,
    pub communicates: bool,
    /// It belongs to the program, and not to a library or the tracer.
    pub is_own: bool,
    pub calls: u64,
    pub exclusive: Nanos,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProfiledPath {
    /// A place in [`Profile::paths`], or `None` for an outermost call.
    pub caller: Option<u32>,
    /// A place in [`Profile::procedures`].
    pub procedure: u32,
    pub calls: u64,
    pub inclusive: Nanos,
}

/// Asks how many calls of the same procedures begin on a call's track before it. The answer is `None` if the trace has
/// no such call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierCallsQuestion {
    pub call: Focus,
    pub procedures: Vec<String>,
}

/// Asks when a call begins: the one that follows so many `earlier` calls of these procedures on a track.
/// If that track makes no such calls, the first track that does stands in for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallStartQuestion {
    pub track: TrackKey,
    pub procedures: Vec<String>,
    pub earlier: u64,
}
