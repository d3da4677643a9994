use std::io;
use std::process::ExitCode;

/// The exit status by which `--fail-above` tells a slow run from one that could not be read.
const SLOWER: u8 = 3;

/// Why a command does not end with status 0.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Unread(#[from] rankline_formats::Error),
    #[error("{reason}; choose one with --run NAME:")]
    Choice { reason: String, runs: Vec<String> },
    #[error(transparent)]
    Unanswered(rankline_engine::Error),
    #[error(transparent)]
    Unexported(#[from] rankline_parquet::Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("the last run is slower than the baseline by more than {limit}%. {reason}")]
    Slower { limit: f64, reason: String },
    #[error("--fail-above cannot judge these runs: {0}")]
    Unjudged(String),
    #[error("{0}")]
    Unserved(String),
}

impl Failure {
    pub fn status(&self) -> ExitCode {
        if matches!(self, Self::Slower { .. }) { SLOWER.into() } else { ExitCode::FAILURE }
    }
}

impl From<rankline_engine::Error> for Failure {
    fn from(error: rankline_engine::Error) -> Self {
        match error {
            rankline_engine::Error::Output(error) => Self::Output(error),
            other => Self::Unanswered(other),
        }
    }
}
