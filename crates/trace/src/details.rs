use crate::ids::counted_from_one;
use crate::{DetailsId, Nanos, TextId};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// One argument or other fact about an interval or instant. Text may hold several lines.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

impl<Text: AsRef<str>> Value<Text> {
    pub fn borrowed(&self) -> Value<&str> {
        self.map_text(Text::as_ref)
    }
}

/// The lists of labelled values of a whole trace, and the texts that they and the instants use, each kept once.
#[derive(Clone, Debug, Default)]
pub struct Details {
    texts: IndexSet<Box<str>, FxBuildHasher>,
    /// All lists, one after another. Each [`Entry`] is packed, usually into four bytes.
    entries: Vec<u8>,
    /// Where each list starts in `entries`.
    list_starts: Vec<usize>,
    /// No list is kept, as if all were empty.
    pub(crate) are_discarded: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Entry {
    label: TextId,
    value: Value<TextId>,
}

impl Entry {
    /// Five for the label, one for the kind of value and ten for the value.
    const MOST_BYTES: usize = 16;
}

impl Details {
    pub fn text(&self, id: TextId) -> &str {
        &self.texts[id.index()]
    }

    pub fn list(&self, id: DetailsId) -> impl Iterator<Item = (&str, Value<&str>)> {
        self.entries_of(id).map(|entry| (self.text(entry.label), entry.value.map_text(|&text| self.text(text))))
    }

    fn entries_of(&self, id: DetailsId) -> impl Iterator<Item = Entry> {
        let mut rest = &self.entries[self.extent(id)];
        std::iter::from_fn(move || {
            let (entry, after) = postcard::take_from_bytes::<Entry>(rest).ok()?;
            rest = after;
            Some(entry)
        })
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
        if self.are_discarded {
            return None;
        }
        let start = self.entries.len();
        if let Some(earlier) = earlier {
            self.entries.extend_from_within(self.extent(earlier));
        }
        for (label, value) in list {
            let entry = Entry { label: self.intern(label), value: value.map_text(|text| self.intern(text)) };
            self.push(entry);
        }
        self.close_list(start)
    }

    /// Adds a list that is a copy of two others.
    pub(crate) fn join(&mut self, first: DetailsId, second: DetailsId) -> Option<DetailsId> {
        let start = self.entries.len();
        for extent in [self.extent(first), self.extent(second)] {
            self.entries.extend_from_within(extent);
        }
        self.close_list(start)
    }

    pub(crate) fn list_count(&self) -> u32 {
        self.list_starts.len() as u32
    }

    /// Adds all lists of another after its own, and returns the id here of each of the other's texts.
    pub(crate) fn absorb(&mut self, other: Self) -> Vec<TextId> {
        if self.texts.is_empty() {
            *self = other;
            return (0..self.texts.len() as u32).map(TextId).collect();
        }
        let texts: Vec<TextId> = other.texts.iter().map(|text| self.intern(text)).collect();
        for index in 0..other.list_starts.len() {
            self.list_starts.push(self.entries.len());
            for Entry { label, value } in other.entries_of(DetailsId(counted_from_one(index))) {
                self.push(Entry { label: texts[label.index()], value: value.map_text(|text| texts[text.index()]) });
            }
        }
        texts
    }

    fn push(&mut self, entry: Entry) {
        let mut room = [0; Entry::MOST_BYTES];
        self.entries.extend_from_slice(postcard::to_slice(&entry, &mut room).expect("an entry fits its room"));
    }

    fn close_list(&mut self, start: usize) -> Option<DetailsId> {
        if self.entries.len() == start {
            return None;
        }
        self.list_starts.push(start);
        Some(DetailsId(counted_from_one(self.list_starts.len() - 1)))
    }
}
