use crate::Scope;
use rankline_trace::TimeRange;
use serde::{Deserialize, Serialize};

/// Asks for a part of the trace, packed for a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExcerptQuestion {
    pub scope: Scope,
    /// The characters that the rest of the link leaves for it.
    pub room: usize,
    /// The sentence on the whole run, if that is to go along.
    pub verdict: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExcerptAnswer {
    Packed(PackedExcerpt),
    TooLong {
        /// The number of characters, which is an estimate if the scope holds far too much to try.
        length: u64,
        /// A range about the same middle that fits. There is none if the tracks or their names are too many.
        fitting: Option<TimeRange>,
    },
    /// The trace has no timeline, or no track is shown.
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackedExcerpt {
    pub text: String,
    pub tracks: u64,
    pub intervals: u64,
    pub messages: u64,
    /// Every piece of the trace's text that it holds, sorted.
    pub names: Vec<String>,
}
