use rankline_protocol::{BadPattern, QueryError};
use std::io;

/// Why a query has no answer. The engine is unharmed, and can be asked again.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("No trace is open.")]
    NoTrace,
    #[error("Waiting was not analysed: there is too little memory left.")]
    NoMemoryForWaits,
    #[error("This is not measured in an excerpt, which lacks the calls and ranks outside it.")]
    Excerpt,
    #[error("This trace has no procedure named {0}.")]
    NoSuchProcedure(String),
    #[error("Several procedures are shown as {0}, such as {1} and {2}. Give the whole name of one.")]
    SeveralProcedures(String, String, String),
    #[error("The clocks were not corrected: there is too little memory left for a corrected copy of the trace.")]
    NoMemoryForClocks,
    #[error(transparent)]
    BadPattern(#[from] BadPattern),
    #[error("This trace has no records to list.")]
    NoRecords,
    /// A file that was read before cannot be read again.
    #[error(transparent)]
    Unreadable(#[from] rankline_formats::Error),
    #[error("The result could not be written ({0}).")]
    Output(#[from] io::Error),
}

impl From<Error> for QueryError {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}
