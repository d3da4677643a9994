use crate::{Question, Scope};
use serde::{Deserialize, Serialize};

/// Chrome Trace Event JSON, which comes as a `Blob` attached to the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChromeQuestion(pub Scope);

impl Question for ChromeQuestion {
    const TOPIC: &'static str = "chrome";
    /// Or why it could not be written.
    type Answer = Result<(), String>;
}
