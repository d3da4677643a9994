use crate::{Focus, Question, Search, TrackFilter};
use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};

/// How many calls match, over the whole run on the tracks shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchCountQuestion {
    pub search: Search,
    pub tracks: TrackFilter,
}

impl Question for MatchCountQuestion {
    const TOPIC: &'static str = "match count";
    /// Or what is wrong with the regular expression.
    type Answer = Result<u64, String>;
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

impl Question for NextMatchQuestion {
    const TOPIC: &'static str = "next match";
    type Answer = Option<Focus>;
}
