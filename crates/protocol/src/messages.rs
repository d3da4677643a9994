//! What the page and the host of an engine say to each other. This is no stored format.
//!
//! A message is one of these in `postcard`'s encoding. Files, pixels and large exports go beside it, as an attachment.

use crate::{Answer, Presentation, Query, QueryError};
use rankline_trace::StoredPreview;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Both sides must come from one release, since the encoding does not name its fields.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Looks for the runs in an input, and forgets those of any earlier input.
    Survey {
        input: Input,
        /// The name of a run to look out for.
        wanted: Option<String>,
    },
    /// Opens the run at this place in the latest [`Survey`].
    Read {
        run: usize,
    },
    Ask {
        /// The asker's number for this query, which the replies repeat.
        ticket: u32,
        presentation: Presentation,
        query: Box<Query>,
    },
    Withdraw {
        ticket: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// The paths of the user's files. The attachment is an array of as many `Blob`s.
    Files(Vec<String>),
    /// Absolute http(s) URLs.
    Hosted(Vec<String>),
    /// The absolute URL of one of the site's own files.
    Sample(String),
    /// An excerpt, as a link holds it.
    Excerpt(String),
    /// The paths that `rankline serve` was started with.
    Served,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The handshake. Requests sent before it would be lost. It stays the first variant, so that any version reads it.
    Started {
        version: String,
    },
    /// The host could not be started, or has another [`VERSION`]. The page's connection says this in its place.
    Unreachable,
    Progress(Progress),
    Surveyed(Survey),
    /// The file's own preview and frames, ahead of the trace.
    Preview(StoredPreview, Vec<(f64, f64)>),
    Opened {
        /// The fingerprint of the run's files, unless they cannot change.
        fingerprint: Option<u32>,
    },
    /// The input holds no run, or the run could not be read.
    Failed(Failure),
    /// The host has no memory left, and must be stopped.
    OutOfMemory,
    /// The host has met a fault of its own, and must be stopped.
    Crashed {
        cause: String,
    },
    /// The server will not go on with this page, and says why.
    TurnedAway {
        message: String,
    },
    Working {
        ticket: u32,
        /// The fraction of the work that is done.
        done: f32,
    },
    Answer {
        ticket: u32,
        answer: Result<Box<Answer>, QueryError>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// `Reading`, `Fetching` and so on.
    pub activity: String,
    pub bytes: u64,
    /// This is 0 if the total is not known.
    pub total: u64,
}

/// What an input holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// There is at least one.
    pub runs: Vec<RunChoice>,
    pub unreadable: Vec<Unreadable>,
    /// The place among `runs` of the one that was asked for by name, if it is there.
    pub wanted: Option<usize>,
}

impl Survey {
    /// The folder in which all runs lie, with its last slash. It is empty if they share none.
    pub fn shared_folder(&self) -> &str {
        let Some(first) = self.runs.first() else { return "" };
        let mut folders = first.name.rmatch_indices('/').map(|(slash, _)| &first.name[..=slash]);
        folders.find(|folder| self.runs.iter().all(|run| run.name.starts_with(folder))).unwrap_or("")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunChoice {
    pub name: String,
    pub format: String,
    pub files: usize,
    pub bytes: u64,
    /// The places in the input of the files or archives that the run comes from.
    pub given: Vec<u32>,
}

/// Files that look like a run, but make none that can be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unreadable {
    pub name: String,
    pub cause: String,
    /// The places in the input of the files or archives that they come from.
    pub given: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Names the file and the cause.
    pub message: String,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every message has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("both sides have the same version")
}
