//! What a file is made of.

use super::descriptor::{Attributes, Descriptor, Descriptors};
use super::values::Values;

/// No descriptor or record that is longer than this is read.
pub(super) const LONGEST_ITEM: usize = 1 << 20;

pub(crate) enum Item<'a> {
    Attributes(&'a Attributes),
    Record(Record<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub offset: u64,
    /// The descriptor's place among those of the file.
    pub kind: usize,
    pub descriptor: &'a Descriptor,
    pub values: &'a Values,
}

/// What a form's parser is given.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    /// They start with an item, and are at most [`LONGEST_ITEM`] long.
    pub bytes: &'a [u8],
    /// The bytes from the window's start to the end of the file.
    pub left_in_file: u64,
    /// The descriptors that are in force.
    pub descriptors: &'a Descriptors,
}

/// What a form's parser made of the start of a window.
pub(super) struct Step {
    pub parsed: Parsed,
    /// The bytes from there to the next item.
    pub length: u64,
}

pub(super) enum Parsed {
    Attributes(Attributes),
    Descriptor(Box<Descriptor>),
    /// A record of the descriptor with this place. Its values have been filled in.
    Record(usize),
    Nothing,
    /// Something that cannot be read. The text says what it is.
    Skipped(&'static str),
    /// The same, but nothing after it can be found.
    Fatal(&'static str),
}

impl Step {
    pub fn fatal(what: &'static str) -> Self {
        Self { parsed: Parsed::Fatal(what), length: 0 }
    }
}
