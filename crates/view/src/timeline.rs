use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How the timeline is laid out and what it draws.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TimelineSettings {
    /// Not drawn: their callers show in their place.
    pub hidden_procedures: BTreeSet<String>,
    /// If there are any, all other procedures are dimmed.
    pub highlighted_procedures: BTreeSet<String>,
    /// Only arrows from the first range of processes to the second, both inclusive.
    pub arrows_between: Option<((u32, u32), (u32, u32))>,
    /// Draw waiting over the calls.
    pub shows_waits: bool,
}
