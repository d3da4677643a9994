use crate::{Focus, Search, TrackFilter};
use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};

/// How many calls match, over the whole run on the tracks shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchCountQuestion {
    pub search: Search,
    pub tracks: TrackFilter,
}

/// The match that starts next or last before, going round at the run's ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextMatchQuestion {
    pub search: Search,
    pub tracks: TrackFilter,
    /// The call to go on from; without one, `time`.
    pub from: Option<Focus>,
    pub time: Nanos,
    pub backwards: bool,
}
