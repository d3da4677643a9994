use std::io;

/// Why a command ends with status 1.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Unread(#[from] rankline_formats::Error),
    #[error("{reason}; choose one with --run NAME:")]
    Choice { reason: String, runs: Vec<String> },
    #[error(transparent)]
    Unanswered(rankline_engine::Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl From<rankline_engine::Error> for Failure {
    fn from(error: rankline_engine::Error) -> Self {
        match error {
            rankline_engine::Error::Output(error) => Self::Output(error),
            other => Self::Unanswered(other),
        }
    }
}
