use crate::ids::counted_from_one;
use crate::{DetailsId, Nanos, TextId};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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
    entries: Vec<(TextId, Value<TextId>)>,
    list_starts: Vec<usize>,
}

impl Details {
    pub fn text(&self, id: TextId) -> &str {
        &self.texts[id.index()]
    }

    pub fn list(&self, id: DetailsId) -> impl Iterator<Item = (&str, Value<&str>)> {
        self.entries[self.extent(id)]
            .iter()
            .map(|&(label, value)| (self.text(label), value.map_text(|&id| self.text(id))))
    }

    fn extent(&self, id: DetailsId) -> std::ops::Range<usize> {
        let next = id.0.get() as usize;
        self.list_starts[next - 1]..self.list_starts.get(next).copied().unwrap_or(self.entries.len())
    }

    pub(crate) fn intern(&mut self, text: &str) -> TextId {
        TextId(self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0) as u32)
    }

    /// A new list, which starts with a copy of `earlier`.
    pub(crate) fn add<'a>(
        &mut self,
        earlier: Option<DetailsId>,
        list: impl IntoIterator<Item = (&'a str, Value<&'a str>)>,
    ) -> Option<DetailsId> {
        let start = self.entries.len();
        self.entries.extend_from_within(earlier.map_or(0..0, |earlier| self.extent(earlier)));
        for (label, value) in list {
            let entry = (self.intern(label), value.map_text(|text| self.intern(text)));
            self.entries.push(entry);
        }
        (self.entries.len() > start).then(|| {
            self.list_starts.push(start);
            DetailsId(counted_from_one(self.list_starts.len() - 1))
        })
    }
}
