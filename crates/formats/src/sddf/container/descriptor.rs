//! The types of record. A later one with the same tag or name replaces an earlier one from there on.

use rustc_hash::FxHashMap;
use std::cell::Cell;

/// Keys and their values.
pub(crate) type Attributes = Vec<(String, String)>;
/// The place of a field among those of its descriptor.
pub(crate) type Place = usize;

pub(crate) struct Descriptor {
    pub tag: i64,
    /// The name as it is written, blanks and all, since that is how ASCII records give it.
    pub spelling: Box<[u8]>,
    pub name: String,
    pub description: String,
    pub fields: Vec<Field>,
    /// The width of its integers of unknown type, once a packet has shown it.
    pub wide_bytes: Cell<Option<usize>>,
}

#[derive(PartialEq)]
pub(crate) struct Field {
    pub name: String,
    pub description: String,
    pub kind: Type,
    /// 0 for a scalar.
    pub dimensions: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Type {
    Char,
    Int,
    Float,
    Double,
    /// Long, or any other integer. The codes that binary files use for these are not known.
    Wide,
}

/// A name or description, without the blanks around it.
pub(super) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim().into()
}

/// Cuts the middle out of a long label, since it is looked up for every record. The end is kept, since TAU puts an event's kind there.
pub(crate) fn shorten(label: &mut String) {
    const KEPT: usize = 120;
    let mut starts = label.char_indices().map(|(at, _)| at);
    if let Some((from, to)) = starts.nth(KEPT).zip(starts.nth_back(KEPT)) {
        label.replace_range(from..to, "…");
    }
}

impl Descriptor {
    pub(super) fn new(tag: i64, spelling: &[u8], description: String, mut fields: Vec<Field>) -> Self {
        for field in &mut fields {
            shorten(&mut field.name);
            shorten(&mut field.description);
        }
        let name = text(spelling);
        Self { tag, spelling: spelling.into(), name, description, fields, wide_bytes: Cell::new(None) }
    }

    /// The place of the field with the first of these names that there is, in any letter case.
    pub fn find(&self, names: &[&str]) -> Option<Place> {
        names.iter().find_map(|name| self.fields.iter().position(|field| field.name.eq_ignore_ascii_case(name)))
    }

    /// As [`find`](Self::find), among the fields that are one number.
    pub fn find_number(&self, names: &[&str]) -> Option<Place> {
        names.iter().filter_map(|name| self.find(&[name])).find(|&place| self.fields[place].is_number())
    }

    /// Whether its first fields have these names.
    pub fn starts_with(&self, names: [&str; 3]) -> bool {
        self.fields.iter().map(|field| field.name.as_str()).take(3).eq(names)
    }
}

impl Field {
    pub fn is_number(&self) -> bool {
        self.dimensions == 0 && self.kind != Type::Char
    }
}

#[derive(Default)]
pub(crate) struct Descriptors {
    /// Records name their descriptor by its place here.
    pub all: Vec<Descriptor>,
    /// By rising offset.
    declarations: Vec<Declaration>,
    /// These two hold the descriptors that are in force.
    by_tag: FxHashMap<i64, usize>,
    by_spelling: FxHashMap<Box<[u8]>, usize>,
}

struct Declaration {
    offset: u64,
    /// A place in [`Descriptors::all`].
    kind: usize,
}

impl Descriptors {
    pub(super) fn with_tag(&self, tag: i64) -> Option<usize> {
        self.by_tag.get(&tag).copied()
    }

    pub(super) fn spelled(&self, name: &[u8]) -> Option<usize> {
        self.by_spelling.get(name).copied()
    }

    /// A file may be read more than once, so the declaration at this offset may be known already.
    pub(super) fn declare(&mut self, offset: u64, descriptor: Descriptor) {
        let kind = match self.declarations.binary_search_by_key(&offset, |declaration| declaration.offset) {
            Ok(known) => self.declarations[known].kind,
            Err(place) => {
                let kind = self.find_or_add(descriptor);
                self.declarations.insert(place, Declaration { offset, kind });
                kind
            }
        };
        self.bring_into_force(kind);
    }

    /// Leaves in force what was declared before an offset.
    pub(super) fn rewind(&mut self, offset: u64) {
        self.by_tag.clear();
        self.by_spelling.clear();
        for place in 0..self.declarations.partition_point(|declaration| declaration.offset < offset) {
            self.bring_into_force(self.declarations[place].kind);
        }
    }

    /// A descriptor that only repeats the one in force is no new kind.
    fn find_or_add(&mut self, descriptor: Descriptor) -> usize {
        let is_same =
            |&kind: &usize| self.all[kind].tag == descriptor.tag && self.all[kind].fields == descriptor.fields;
        if let Some(kind) = self.spelled(&descriptor.spelling).filter(is_same) {
            return kind;
        }
        self.all.push(descriptor);
        self.all.len() - 1
    }

    fn bring_into_force(&mut self, kind: usize) {
        self.by_tag.insert(self.all[kind].tag, kind);
        self.by_spelling.insert(self.all[kind].spelling.clone(), kind);
    }
}
