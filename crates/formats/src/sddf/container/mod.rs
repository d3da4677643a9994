//! Descriptors and records, whichever form they are written in.

mod ascii;
mod binary;
mod descriptor;
mod values;

pub(super) use descriptor::{Descriptor, Type, shorten};
pub(super) use values::{Datum, Values};

use crate::format::HEAD_BYTES;
use crate::{File, Result};
use descriptor::{Attributes, Descriptors};
use std::fmt;
use std::ops::ControlFlow;

/// Of a descriptor or record. The window always holds this much, so nothing is parsed in pieces.
const LONGEST_ITEM: usize = 1 << 20;
const MOST_DESCRIPTORS: usize = 200_000;
const LISTED_PROBLEMS: usize = 5;

#[derive(Clone, Copy)]
pub(super) enum Form {
    Binary(binary::Layout),
    Ascii { has_magic: bool, start: usize },
}

impl Form {
    /// `None` if it is no SDDF at all; an error names a kind that is not read.
    pub fn of(head: &[u8]) -> Option<std::result::Result<Self, String>> {
        let ascii = || ascii::recognise(head).map(Ok);
        let headerless = || binary::Layout::of_headerless(head).map(|layout| Ok(Self::Binary(layout)));
        binary::Layout::of_header(head).map(|layout| layout.map(Self::Binary)).or_else(ascii).or_else(headerless)
    }

    /// Pablo's own library writes a file for each process. The other writers leave the magic out.
    pub fn is_pablos(self) -> bool {
        !matches!(self, Self::Ascii { has_magic: false, .. })
    }

    fn start(self) -> usize {
        match self {
            Self::Binary(layout) => layout.header,
            Self::Ascii { start, .. } => start,
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary(layout) => layout.fmt(out),
            Self::Ascii { .. } => out.write_str("ASCII"),
        }
    }
}

pub(super) enum Item<'a> {
    Attributes(&'a Attributes),
    Record(Record<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub offset: u64,
    /// The descriptor's place among the file's.
    pub kind: usize,
    pub descriptor: &'a Descriptor,
    pub values: &'a Values,
}

/// What a form's parser made of the start of the window.
enum Parsed {
    Attributes(Attributes),
    Descriptor(Descriptor),
    /// Of this descriptor; the values are filled in.
    Record(usize),
    Nothing,
    Skipped(&'static str),
    /// Nothing after it can be found.
    Fatal(&'static str),
}

#[derive(Clone)]
pub(super) struct Container {
    pub form: Form,
    pub descriptors: Descriptors,
    values: Values,
    /// Bytes that were searched for the end of something and then given up.
    searched_in_vain: u64,
    problems: Vec<String>,
    unlisted_problems: u64,
}

impl Container {
    pub fn new(form: Form) -> Self {
        let problems = match form {
            Form::Binary(layout) => layout.doubt().into_iter().collect(),
            Form::Ascii { .. } => Vec::new(),
        };
        Self {
            form,
            descriptors: Descriptors::default(),
            values: Values::default(),
            searched_in_vain: 0,
            problems,
            unlisted_problems: 0,
        }
    }

    pub async fn open(file: &File) -> Result<Self> {
        let form =
            Form::of(&file.read_at(0, HEAD_BYTES).await?).unwrap_or_else(|| Err("changed while it was read".into()));
        form.map(Self::new).map_err(|cause| file.error(cause))
    }

    /// Gives the items from an offset on. That is 0, or that of a record which this container has given before.
    pub async fn read(
        &mut self,
        file: &File,
        from: u64,
        mut take: impl FnMut(Item<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.descriptors.rewind(from);
        self.searched_in_vain = 0;
        let mut reader = file.reader(from.max(self.form.start() as u64)..file.size());
        while reader.remaining() > 0 {
            let is_last = !reader.fill(2 * LONGEST_ITEM).await?;
            let until = reader.bytes().len() - if is_last { 0 } else { LONGEST_ITEM };
            let ControlFlow::Continue(used) = self.scan(reader.bytes(), until, reader.offset(), file.size(), &mut take)
            else {
                break;
            };
            reader.skip(used).await?;
        }
        Ok(())
    }

    /// Gives the items within a file's first bytes.
    pub fn peek(&mut self, head: &[u8], mut take: impl FnMut(Item<'_>) -> ControlFlow<()>) {
        let window = head.get(self.form.start()..).unwrap_or_default();
        let _ = self.scan(window, window.len(), self.form.start() as u64, head.len() as u64, &mut take);
    }

    /// Parses the items that start before `until`, and returns where the next starts.
    fn scan(
        &mut self,
        window: &[u8],
        until: usize,
        window_offset: u64,
        file_size: u64,
        take: &mut impl FnMut(Item<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<(), u64> {
        let mut used = 0;
        while used < until as u64 {
            let (offset, rest) = (window_offset + used, &window[used as usize..]);
            let (bytes, left) = (&rest[..rest.len().min(LONGEST_ITEM)], file_size - offset);
            let (parsed, length) = match &self.form {
                Form::Binary(layout) => layout.parse(bytes, left, &self.descriptors, &mut self.values),
                Form::Ascii { .. } => {
                    ascii::parse(bytes, left, &self.descriptors, &mut self.values, &mut self.searched_in_vain)
                }
            };
            match parsed {
                Parsed::Attributes(attributes) => take(Item::Attributes(&attributes))?,
                Parsed::Record(kind) => {
                    take(Item::Record(Record {
                        offset,
                        kind,
                        descriptor: &self.descriptors.all[kind],
                        values: &self.values,
                    }))?;
                }
                Parsed::Descriptor(_) if self.descriptors.all.len() == MOST_DESCRIPTORS => {
                    return self.give_up(
                        offset,
                        left,
                        &format!("more than {MOST_DESCRIPTORS} descriptors, Rankline's limit"),
                    );
                }
                Parsed::Descriptor(descriptor) => self.descriptors.declare(offset, descriptor),
                Parsed::Nothing => {}
                Parsed::Skipped(_) if self.searched_in_vain > file_size + (64 << 20) => {
                    return self.give_up(offset, left, "too much damage");
                }
                Parsed::Skipped(what) if self.problems.len() < LISTED_PROBLEMS => {
                    self.problems.push(format!("{what} at byte {offset}; {length} bytes are skipped"));
                }
                Parsed::Skipped(_) => self.unlisted_problems += 1,
                Parsed::Fatal(what) => return self.give_up(offset, left, what),
            }
            used += length;
        }
        ControlFlow::Continue(used)
    }

    fn give_up(&mut self, offset: u64, left: u64, why: &str) -> ControlFlow<(), u64> {
        self.problems.push(format!("{why} at byte {offset}; the last {left} bytes are lost"));
        ControlFlow::Break(())
    }

    /// What could not be read.
    pub fn problems(&self) -> Vec<String> {
        let more = (self.unlisted_problems > 0)
            .then(|| format!("further places that are skipped: {}", self.unlisted_problems));
        self.problems.iter().cloned().chain(more).collect()
    }
}
