//! What the page and the worker say to each other. Both come from one build, so this is no stored format.
//!
//! A message is an array of two: one of these in `postcard`'s encoding, and an attachment of browser objects.

use crate::Presentation;
use rankline_trace::StoredPreview;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Once in a worker's life. `run` picks one of several.
    Open {
        input: Input,
        run: Option<String>,
    },
    Ask {
        ticket: u32,
        topic: String,
        presentation: Presentation,
        question: Vec<u8>,
    },
    Withdraw {
        ticket: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Paths; the attachment is an array of as many `Blob`s.
    Files(Vec<String>),
    /// Absolute http(s) URLs.
    Hosted(Vec<String>),
    /// The absolute URL of one of the site's own files.
    Sample(String),
    /// As a link holds it.
    Excerpt(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// Messages sent before this one would be lost.
    Started,
    Progress(Progress),
    /// The file's own preview and frames, ahead of the trace.
    Preview(StoredPreview, Vec<(f64, f64)>),
    Choose(Vec<RunChoice>),
    Opened {
        name: String,
        /// Of the run's files, if they are the user's own.
        fingerprint: Option<u32>,
    },
    Failed(Failure),
    OutOfMemory,
    /// The worker's last words.
    Crashed {
        cause: String,
    },
    Working {
        ticket: u32,
        done: f32,
    },
    Answer {
        ticket: u32,
        answer: Vec<u8>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// `Reading`, `Fetching` and so on.
    pub activity: String,
    pub bytes: u64,
    /// 0 if it is not known.
    pub total: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunChoice {
    pub name: String,
    pub format: String,
    pub files: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Names the file and the cause.
    pub message: String,
    /// The files make no run by themselves, but may complete the one that is open.
    pub is_companion: bool,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every message has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the page and the worker come from one build")
}
