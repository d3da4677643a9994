//! A file's own records.

use rankline_trace::RawRecord;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordTypesQuestion {
    pub file: u32,
}

/// Asks for all records of a file, or `only` those of one type, as CSV. That comes as the attachment of the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordsCsvQuestion {
    pub file: u32,
    pub only: Option<u32>,
}

/// Which of the files' own records are listed. All three count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordPlace {
    /// Among [`About::files`](rankline_trace::About::files).
    pub file: u32,
    /// One of the file's types, or all.
    pub only: Option<u32>,
    pub page: u32,
}

/// The page that was asked for or, if there are fewer, the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberedPage {
    pub number: u32,
    /// How many records the earlier pages hold.
    pub before: u64,
    pub records: Vec<RawRecord>,
    pub is_last: bool,
}
