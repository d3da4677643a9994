//! The order of a table's cells.

use rankline_trace::Cell;

/// Text is sorted by this much of its start, since every row may hold the same very long name.
const KEY_BYTES: usize = 1024;
/// Fractions are compared as whole numbers of these parts.
const FRACTION_PARTS: f64 = 1e12;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SortKey {
    Number(i64),
    Text(Vec<u8>),
}

impl SortKey {
    /// An empty cell has no key.
    pub fn of(cell: Cell) -> Option<Self> {
        Some(match cell {
            Cell::Empty => return None,
            Cell::Count(number) | Cell::Bytes(number) => Self::Number(number.try_into().unwrap_or(i64::MAX)),
            Cell::Duration(time) => Self::Number(time),
            Cell::Fraction(fraction) => Self::Number((fraction * FRACTION_PARTS) as i64),
            Cell::Text(text) => Self::Text(natural_key(&text)),
        })
    }
}

/// Ignores letter case, and puts each run of digits behind its length, so that `rank 2` comes before `rank 10`.
fn natural_key(text: &str) -> Vec<u8> {
    let text = &text.as_bytes()[..text.len().min(KEY_BYTES)];
    let mut key = Vec::with_capacity(text.len() + 2);
    for run in text.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend([b'0', run.len().try_into().unwrap_or(u8::MAX)]);
        }
        key.extend(run.iter().map(u8::to_ascii_lowercase));
    }
    key
}
