//! The fields that a writer adds to a record, as the details of a state or an event.

use super::layout::Record;
use rankline_trace::{Builder, DetailsId, Value};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// SimGrid writes this where a call has no size.
const NO_VALUE: &[u8] = b"NA";
/// How many different lists are kept to be used again.
const REMEMBERED: usize = 1 << 14;

/// Most states repeat the fields of an earlier one, and then share its list.
#[derive(Default)]
pub(super) struct DetailLists {
    /// By the names and words of the fields, each on a line.
    known: FxHashMap<Box<[u8]>, Option<DetailsId>>,
    /// Working space for such a key.
    key: Vec<u8>,
}

impl DetailLists {
    /// `value` is the value of an event, which comes first.
    pub fn of(&mut self, record: Record<'_>, value: Option<&str>, builder: &mut Builder) -> Option<DetailsId> {
        let first = value.map(|value| ("Value", value.as_bytes()));
        let fields = || first.into_iter().chain(record.extras().filter(|&(_, word)| word != NO_VALUE));
        self.key.clear();
        for part in fields().flat_map(|(name, word)| [name.as_bytes(), word]) {
            self.key.extend_from_slice(part);
            self.key.push(b'\n');
        }
        if let Some(&known) = self.known.get(self.key.as_slice()) {
            return known;
        }
        let texts: Vec<(&str, Cow<'_, str>)> =
            fields().map(|(name, word)| (name, String::from_utf8_lossy(word))).collect();
        let details = builder.details(texts.iter().map(|(name, text)| (*name, read_value(text))));
        if self.known.len() == REMEMBERED {
            self.known.clear();
        }
        self.known.insert(self.key.as_slice().into(), details);
        details
    }
}

/// The declared types of fields cannot be trusted. StarPU's hexadecimal tags may look like numbers with leading zeros
/// or with an exponent, and stay text.
fn read_value(text: &str) -> Value<&str> {
    let integer = text.parse::<i64>().ok().filter(|integer| integer.to_string() == text).map(Value::Integer);
    let real = || text.parse().ok().filter(|_| text.contains('.')).map(Value::Real);
    integer.or_else(real).unwrap_or(Value::Text(text))
}
