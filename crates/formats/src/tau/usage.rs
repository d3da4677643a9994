//! How a trace file uses its ids. That shows which are states where the definitions are missing, and which of several
//! files of definitions is the right one.

use super::layout::{ENTRY, EXIT, Record};
use super::records::TraceFile;
use crate::Result;
use rustc_hash::FxHashMap;

/// The kinds of parameter that the records of one id have.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub has_entries: bool,
    pub has_exits: bool,
    pub has_zeros: bool,
    pub has_other_values: bool,
}

impl Usage {
    pub fn could_be_a_state(self) -> bool {
        !self.has_zeros && !self.has_other_values
    }

    pub fn is_a_state(self) -> bool {
        self.could_be_a_state() && self.has_entries && self.has_exits
    }

    pub fn is_always_zero(self) -> bool {
        !self.has_entries && !self.has_exits && !self.has_other_values
    }
}

/// By id.
pub type Usages = FxHashMap<u64, Usage>;

/// Makes a pass of its own over the first bytes of a file.
pub async fn survey(trace: TraceFile<'_>, bytes: u64) -> Result<Usages> {
    let mut usages = Usages::default();
    let mut note = |record: Record, _| {
        let usage = usages.entry(record.id).or_default();
        match record.parameter {
            ENTRY => usage.has_entries = true,
            EXIT => usage.has_exits = true,
            0 => usage.has_zeros = true,
            _ => usage.has_other_values = true,
        }
        true
    };
    let mut records = trace.records(trace.file.reader(0..bytes), trace.first.microseconds);
    while records.fill().await? {
        records.offer(&mut note);
    }
    Ok(usages)
}
