use crate::Scope;
use serde::{Deserialize, Serialize};

/// Asks for Chrome Trace Event JSON, which comes as the attachment of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChromeQuestion(pub Scope);
