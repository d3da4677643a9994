use serde::Serialize;
use serde::de::DeserializeOwned;

/// Something that the page asks about the open trace.
pub trait Question: Serialize + DeserializeOwned + 'static {
    /// Tells the worker which type this is.
    const TOPIC: &'static str;
    type Answer: Serialize + DeserializeOwned + 'static;
}
