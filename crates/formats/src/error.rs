use std::fmt::Display;
use std::io;

/// Why no trace could be read: one sentence that names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct Error {
    pub file: String,
    pub cause: String,
    /// The files only complete a run, as definitions do, so any other problem of a drop says more.
    pub is_companion: bool,
}

impl Error {
    pub fn new(file: impl Into<String>, cause: impl Display) -> Self {
        Self { file: file.into(), cause: cause.to_string(), is_companion: false }
    }

    pub fn unreadable(file: impl Into<String>, error: &io::Error) -> Self {
        Self::new(file, format_args!("cannot be read: {error}"))
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
