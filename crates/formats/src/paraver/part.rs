//! Tells the three files of a run apart by their first line.

use crate::format::Claimed;
use crate::lines::first_lines;

const MAGIC: &[u8] = b"#Paraver";
const FIRST_SECTIONS: [&[u8]; 7] = [
    b"DEFAULT_OPTIONS",
    b"DEFAULT_SEMANTIC",
    b"STATES",
    b"STATES_COLOR",
    b"EVENT_TYPE",
    b"GRADIENT_COLOR",
    b"GRADIENT_NAMES",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    /// The `.prv` file.
    Records,
    /// The `.pcf` file.
    Labels,
    /// The `.row` file.
    Rows,
}

impl Part {
    pub fn of(head: &[u8]) -> Option<Self> {
        let head = &head[..head.len().min(Claimed::HEAD_BYTES)];
        let line = first_lines(head).find(|line| is_header(line) || !line.starts_with(b"#"))?;
        if is_header(line) {
            Some(Self::Records)
        } else if FIRST_SECTIONS.contains(&line) {
            Some(Self::Labels)
        } else {
            level(&String::from_utf8_lossy(line)).map(|_| Self::Rows)
        }
    }
}

/// The bracket tells a trace from a saved view, which starts with `#ParaverCFG`.
pub(super) fn is_header(line: &[u8]) -> bool {
    line.split_at_checked(MAGIC.len())
        .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(MAGIC) && rest.trim_ascii_start().starts_with(b"("))
}

/// The level that a line such as `LEVEL THREAD SIZE 8` begins.
pub(super) fn level(line: &str) -> Option<&str> {
    let mut words = line.strip_prefix("LEVEL")?.split_ascii_whitespace();
    let level = words.next()?;
    (words.next() == Some("SIZE")).then_some(level)
}
