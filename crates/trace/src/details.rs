use crate::ids::counted_from_one;
use crate::{DetailsId, Nanos, TextId};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

/// One argument or other fact about an interval or instant. Text may hold several lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<Text> {
    Integer(i64),
    Real(f64),
    Bytes(u64),
    Duration(Nanos),
    Text(Text),
}

impl<Text> Value<Text> {
    fn map_text<'a, Other>(&'a self, change: impl FnOnce(&'a Text) -> Other) -> Value<Other> {
        match *self {
            Self::Integer(value) => Value::Integer(value),
            Self::Real(value) => Value::Real(value),
            Self::Bytes(value) => Value::Bytes(value),
            Self::Duration(value) => Value::Duration(value),
            Self::Text(ref text) => Value::Text(change(text)),
        }
    }
}

impl Value<String> {
    pub fn borrowed(&self) -> Value<&str> {
        self.map_text(String::as_str)
    }
}

/// The lists of labelled values of a whole trace, and the texts that they and the instants use, each kept once.
#[derive(Clone, Debug, Default)]
pub struct Details {
    texts: IndexSet<Box<str>, FxBuildHasher>,
    /// All lists, one after another.
    entries: Vec<Entry>,
    /// Where each list starts in `entries`.
    list_starts: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    label: TextId,
    value: Value<TextId>,
}

impl Details {
    pub fn text(&self, id: TextId) -> &str {
        &self.texts[id.index()]
    }

    pub fn list(&self, id: DetailsId) -> impl Iterator<Item = (&str, Value<&str>)> {
        let entries = self.entries[self.extent(id)].iter();
        entries.map(|entry| (self.text(entry.label), entry.value.map_text(|&text| self.text(text))))
    }

    /// Where a list is in `entries`.
    fn extent(&self, id: DetailsId) -> Range<usize> {
        let index = id.0.get() as usize - 1;
        self.list_starts[index]..self.list_starts.get(index + 1).copied().unwrap_or(self.entries.len())
    }

    pub(crate) fn intern(&mut self, text: &str) -> TextId {
        let index = self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0);
        TextId(index as u32)
    }

    /// Adds a list, which starts with a copy of `earlier`. An empty list gets no id.
    pub(crate) fn add<'a>(
        &mut self,
        earlier: Option<DetailsId>,
        list: impl IntoIterator<Item = (&'a str, Value<&'a str>)>,
    ) -> Option<DetailsId> {
        let start = self.entries.len();
        if let Some(earlier) = earlier {
            self.entries.extend_from_within(self.extent(earlier));
        }
        for (label, value) in list {
            let entry = Entry { label: self.intern(label), value: value.map_text(|text| self.intern(text)) };
            self.entries.push(entry);
        }
        if self.entries.len() == start {
            return None;
        }
        self.list_starts.push(start);
        Some(DetailsId(counted_from_one(self.list_starts.len() - 1)))
    }
}
