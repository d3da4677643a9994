use crate::{Focus, Search, TrackFilter};
use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How many calls match, over the whole run on the tracks shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchCountQuestion {
    pub search: Search,
    pub tracks: TrackFilter,
    /// The calls of these procedures do not match.
    pub hidden: BTreeSet<String>,
    /// If set, only the matches up to this call are counted, which gives its number. That is 0 if it is no match.
    pub until: Option<Focus>,
}

/// The match that starts next or last before, going round at the run's ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextMatchQuestion {
    pub search: Search,
    pub tracks: TrackFilter,
    /// The calls of these procedures do not match.
    pub hidden: BTreeSet<String>,
    /// The call to go on from; without one, `time`.
    pub from: Option<Focus>,
    pub time: Nanos,
    pub backwards: bool,
}
