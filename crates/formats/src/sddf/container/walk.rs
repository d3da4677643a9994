//! The walk through a file's items, which keeps its descriptors and what could not be read.

use super::descriptor::Descriptors;
use super::form::Form;
use super::item::{Item, LONGEST_ITEM, Parsed, Record, Step, Window};
use super::values::Values;
use super::{ascii, binary};
use crate::damage::warn_of;
use crate::format::HEAD_BYTES;
use crate::{File, Result, padding};
use rankline_trace::Builder;
use std::ops::ControlFlow::{self, Break, Continue};

const MOST_DESCRIPTORS: usize = 200_000;
const LISTED_PROBLEMS: usize = 5;
/// Reading gives up once the bytes searched in vain pass the file's size by this much.
const SEARCH_ALLOWANCE: u64 = 64 << 20;

pub(crate) struct Container {
    pub form: Form,
    pub descriptors: Descriptors,
    /// The values of the latest record.
    values: Values,
    file_size: u64,
    /// What cannot be read from this offset on is only padding.
    padding_start: u64,
    /// The bytes that were searched for the end of something that then proved to be damaged.
    searched_in_vain: u64,
    problems: Vec<String>,
    unlisted_problems: u64,
}

impl Container {
    pub fn new(form: Form) -> Self {
        Self {
            form,
            descriptors: Descriptors::default(),
            values: Values::default(),
            file_size: 0,
            padding_start: u64::MAX,
            searched_in_vain: 0,
            problems: Vec::new(),
            unlisted_problems: 0,
        }
    }

    pub async fn open(file: &File) -> Result<Self> {
        let head = file.read_at(0, HEAD_BYTES).await?;
        let form = Form::of(&head).ok_or_else(|| file.error("changed while it was read"))?;
        let form = form.map_err(|cause| file.error(cause))?;
        Ok(Self { file_size: file.size(), padding_start: padding::start(file).await?, ..Self::new(form) })
    }

    /// Gives the items from an offset on. That is 0, or the offset of a record that this container has given before.
    pub async fn read(
        &mut self,
        file: &File,
        from: u64,
        mut take: impl FnMut(Item<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.descriptors.rewind(from);
        self.searched_in_vain = 0;
        let mut reader = file.reader(from.max(self.form.first_item() as u64)..file.size());
        while reader.remaining() > 0 {
            // An item is parsed only if the longest would fit in the bytes at hand, so none is parsed in pieces.
            let more_follows = reader.fill(2 * LONGEST_ITEM).await?;
            let last_start = reader.bytes().len() - if more_follows { LONGEST_ITEM } else { 0 };
            match self.scan(reader.bytes(), reader.offset(), last_start, &mut take) {
                Continue(used) => reader.skip(used).await?,
                Break(()) => break,
            }
        }
        Ok(())
    }

    /// Gives the items within a file's first bytes.
    pub fn peek(mut self, head: &[u8], mut take: impl FnMut(Item<'_>) -> ControlFlow<()>) {
        let first_item = self.form.first_item();
        let bytes = head.get(first_item..).unwrap_or_default();
        self.file_size = head.len() as u64;
        let _ending = self.scan(bytes, first_item as u64, bytes.len(), &mut take);
    }

    /// Warns of what could not be read.
    pub fn warn(&self, file: &File, builder: &mut Builder) {
        let doubt = match self.form {
            Form::Binary(layout) => layout.doubt(),
            Form::Ascii { .. } => None,
        };
        for problem in doubt.into_iter().chain(self.problems.iter().map(String::as_str)) {
            builder.warn(format!("{}: {problem}", file.path()));
        }
        warn_of(self.unlisted_problems, "further places that are skipped", file, builder);
    }

    /// Parses the items that start within the first `until` of some bytes, and returns where the next one starts.
    fn scan(
        &mut self,
        bytes: &[u8],
        offset_of_bytes: u64,
        until: usize,
        take: &mut impl FnMut(Item<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<(), u64> {
        let mut used = 0;
        while used < until as u64 {
            let offset = offset_of_bytes + used;
            let rest = &bytes[used as usize..];
            let window = Window {
                bytes: &rest[..rest.len().min(LONGEST_ITEM)],
                left_in_file: self.file_size - offset,
                descriptors: &self.descriptors,
            };
            let step = match &self.form {
                Form::Binary(layout) => binary::parse(layout, window, &mut self.values),
                Form::Ascii { .. } => ascii::parse(window, &mut self.values, &mut self.searched_in_vain),
            };
            used += step.length;
            self.follow(step, offset, take)?;
        }
        Continue(used)
    }

    #[inline]
    fn follow(
        &mut self,
        step: Step,
        offset: u64,
        take: &mut impl FnMut(Item<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match step.parsed {
            Parsed::Record(kind) => take(Item::Record(Record {
                offset,
                kind,
                descriptor: &self.descriptors.all[kind],
                values: &self.values,
            })),
            Parsed::Attributes(attributes) => take(Item::Attributes(&attributes)),
            Parsed::Descriptor(_) if self.descriptors.all.len() == MOST_DESCRIPTORS => {
                self.give_up(&format!("more than {MOST_DESCRIPTORS} descriptors, Rankline's limit"), offset)
            }
            Parsed::Descriptor(descriptor) => {
                self.descriptors.declare(offset, *descriptor);
                Continue(())
            }
            Parsed::Nothing => Continue(()),
            Parsed::Skipped(_) | Parsed::Fatal(_) if offset >= self.padding_start => Break(()),
            Parsed::Skipped(what) => self.skip(what, offset, step.length),
            Parsed::Fatal(what) => self.give_up(what, offset),
        }
    }

    fn skip(&mut self, what: &str, offset: u64, length: u64) -> ControlFlow<()> {
        if self.searched_in_vain > self.file_size + SEARCH_ALLOWANCE {
            return self.give_up("too much damage", offset);
        }
        if self.problems.len() < LISTED_PROBLEMS {
            self.problems.push(format!("{what} at byte {offset}; {length} bytes are skipped"));
        } else {
            self.unlisted_problems += 1;
        }
        Continue(())
    }

    fn give_up(&mut self, why: &str, offset: u64) -> ControlFlow<()> {
        self.problems.push(format!("{why} at byte {offset}; the last {} bytes are lost", self.file_size - offset));
        Break(())
    }
}
