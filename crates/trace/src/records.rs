//! The records of a file that describes its own, as they are and with no meaning given to them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordType {
    pub name: String,
    /// May be empty.
    pub description: String,
    pub fields: Vec<RecordField>,
    /// How many records of this type the file holds.
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordField {
    pub name: String,
    /// Such as `int` or `char[]`.
    pub kind: String,
    /// May be empty.
    pub description: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordPage {
    pub records: Vec<RawRecord>,
    /// The offset at which the next page starts, if there is one.
    pub next: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RawRecord {
    /// In the file.
    pub offset: u64,
    /// Its place among the file's types.
    pub kind: u32,
    /// By field.
    pub values: Vec<String>,
}
