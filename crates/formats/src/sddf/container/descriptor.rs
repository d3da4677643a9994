//! Record types. A later one with the same tag or name replaces an earlier one from there on.

use rustc_hash::FxHashMap;
use std::cell::Cell;

pub(in crate::sddf) type Attributes = Vec<(String, String)>;

#[derive(Clone)]
pub(in crate::sddf) struct Descriptor {
    pub tag: i64,
    /// As it is written, blanks and all, since that is how ASCII records name it.
    pub spelling: Box<[u8]>,
    pub name: String,
    pub description: String,
    pub fields: Vec<Field>,
    /// The width of its integers of unknown type, once a packet has shown it.
    pub wide_bytes: Cell<Option<usize>>,
}

#[derive(Clone, PartialEq)]
pub(in crate::sddf) struct Field {
    pub name: String,
    pub description: String,
    pub kind: Type,
    /// 0 for a scalar.
    pub dimensions: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::sddf) enum Type {
    Char,
    Int,
    Float,
    Double,
    /// Long, or any other integer. The codes that binary files use for these are not known.
    Wide,
}

pub(super) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim().into()
}

/// A label is looked up for every record. Its end is kept, since TAU puts an event's kind there.
pub(in crate::sddf) fn shorten(label: &mut String) {
    const KEPT: usize = 120;
    let mut starts = label.char_indices().map(|(at, _)| at);
    if let Some((from, to)) = starts.nth(KEPT).zip(starts.nth_back(KEPT)) {
        label.replace_range(from..to, "…");
    }
}

impl Descriptor {
    pub(super) fn new(tag: i64, spelling: &[u8], description: String, mut fields: Vec<Field>) -> Self {
        for field in &mut fields {
            [&mut field.name, &mut field.description].into_iter().for_each(shorten);
        }
        let name = text(spelling);
        Self { tag, spelling: spelling.into(), name, description, fields, wide_bytes: Cell::new(None) }
    }

    /// The place of the field with the first of these names that there is, in any letter case.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name)))
    }

    /// As [`find`](Self::find), among the fields that are one number.
    pub fn find_number(&self, names: &[&str]) -> Option<usize> {
        names.iter().filter_map(|name| self.find(&[name])).find(|&place| self.fields[place].is_number())
    }

    pub fn starts_with(&self, names: [&str; 3]) -> bool {
        self.fields.iter().map(|field| field.name.as_str()).take(3).eq(names)
    }
}

impl Field {
    pub fn is_number(&self) -> bool {
        self.dimensions == 0 && self.kind != Type::Char
    }
}

#[derive(Clone, Default)]
pub(in crate::sddf) struct Descriptors {
    pub all: Vec<Descriptor>,
    /// Where each declaration lies, and what it declares.
    history: Vec<(u64, usize)>,
    by_tag: FxHashMap<i64, usize>,
    by_spelling: FxHashMap<Box<[u8]>, usize>,
}

impl Descriptors {
    pub(super) fn with_tag(&self, tag: i64) -> Option<usize> {
        self.by_tag.get(&tag).copied()
    }

    pub(super) fn spelled(&self, name: &[u8]) -> Option<usize> {
        self.by_spelling.get(name).copied()
    }

    pub(super) fn declare(&mut self, offset: u64, descriptor: Descriptor) {
        let kind = match self.history.binary_search_by_key(&offset, |&(at, _)| at) {
            Ok(seen) => self.history[seen].1,
            Err(place) => {
                let is_same = |&kind: &usize| {
                    (self.all[kind].tag, &self.all[kind].fields) == (descriptor.tag, &descriptor.fields)
                };
                let kind = self.spelled(&descriptor.spelling).filter(is_same).unwrap_or(self.all.len());
                self.all.extend((kind == self.all.len()).then_some(descriptor));
                self.history.insert(place, (offset, kind));
                kind
            }
        };
        self.bring_into_force(kind);
    }

    /// Leaves in force what was declared before an offset.
    pub(super) fn rewind(&mut self, offset: u64) {
        self.by_tag.clear();
        self.by_spelling.clear();
        for place in 0..self.history.partition_point(|&(at, _)| at < offset) {
            self.bring_into_force(self.history[place].1);
        }
    }

    fn bring_into_force(&mut self, kind: usize) {
        self.by_tag.insert(self.all[kind].tag, kind);
        self.by_spelling.insert(self.all[kind].spelling.clone(), kind);
    }
}
