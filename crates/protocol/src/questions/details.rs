use crate::Focus;
use rankline_trace::Rgb;
use serde::{Deserialize, Serialize};

/// The answer is `None` if the trace holds no such thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DetailsQuestion(pub Focus);

/// All that is known of one call, message or instant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub title: String,
    pub colour: Option<Rgb>,
    /// Labels and values that every format has.
    pub facts: Vec<(String, String)>,
    /// Labels and values that the file adds.
    pub arguments: Vec<(String, String)>,
    pub relations: Vec<Relation>,
    pub caller: Option<Focus>,
    /// The neighbours on the same track: calls of the same procedure, or any instants.
    pub previous: Option<Focus>,
    pub next: Option<Focus>,
    /// The call at the far end of the message, or of the call's first message, launch or flow.
    pub other_end: Option<Focus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub title: String,
    pub entries: Vec<Related>,
    /// How many more there are.
    pub unlisted: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Related {
    pub label: String,
    pub figures: String,
    pub colour: Option<Rgb>,
    /// Where a click leads.
    pub focus: Option<Focus>,
}
