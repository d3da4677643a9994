use crate::Colouring;
use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How a trace is presented. This bears on every answer, and so goes with every question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Presentation {
    /// The name of the [`Aspect`](rankline_trace::Aspect) that is shown in place of the trace itself.
    pub aspect: Option<String>,
    /// What is added to the clock of each process. It applies to the trace itself and not to its aspects.
    pub clock_offsets: BTreeMap<u32, Nanos>,
    pub colouring: Colouring,
}
