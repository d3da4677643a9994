use std::fmt::Display;

/// Why no trace could be read: one sentence that names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct Error {
    pub file: String,
    pub cause: String,
    /// The files only complete a run, as definitions do, so they may belong to the trace that is already open.
    pub is_companion: bool,
}

impl Error {
    pub fn new(file: impl Into<String>, cause: impl Display) -> Self {
        Self { file: file.into(), cause: cause.to_string(), is_companion: false }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
