//! A file is named by its place in [`About::files`](rankline_trace::About::files). An error says why it could not
//! be read again.

use crate::protocol::Question;
use rankline_trace::{RecordPage, RecordType};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordTypesQuestion {
    pub file: usize,
}

impl Question for RecordTypesQuestion {
    const TOPIC: &'static str = "record-types";
    type Answer = Result<Vec<RecordType>, String>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordPageQuestion {
    pub file: usize,
    /// 0, or the `next` of another page.
    pub from: u64,
    /// A place among the file's types.
    pub only: Option<u32>,
}

impl RecordPageQuestion {
    pub const MOST_RECORDS: usize = 100;
}

impl Question for RecordPageQuestion {
    const TOPIC: &'static str = "record-page";
    type Answer = Result<RecordPage, String>;
}
