use crate::Colouring;
use rankline_trace::Clocks;
use serde::{Deserialize, Serialize};

/// How a trace is presented. This bears on every answer, and so goes with every question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Presentation {
    /// The name of the [`Aspect`](rankline_trace::Aspect) that is shown in place of the trace itself.
    pub aspect: Option<String>,
    /// These corrections apply to the trace itself and not to its aspects.
    pub clocks: Clocks,
    pub colouring: Colouring,
}
