//! The text of an `.edf` file, in TAU's dynamic dialect or pC++'s static one.

use super::ids;
use super::layout::{Record, SAMPLE_BYTES};
use super::metadata;
use crate::reader::Reader;
use crate::{File, Result};
use rustc_hash::FxHashMap;
use std::ops::Range;

const LARGEST_MIB: u64 = 128;
/// The kinds of event in the dynamic dialect.
pub const STATE: &str = "EntryExit";
pub const COUNTER: &str = "TriggerValue";
/// The names of the record with which a thread starts.
pub const INIT_NAMES: [&str; 2] = ["EV_INIT", "FLUSH_INITM"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Dynamic,
    Static,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub id: u64,
    pub group: &'a str,
    pub tag: i64,
    /// This is not trimmed.
    pub name: &'a str,
    /// The kind of event or, in the static dialect, the label of its parameter.
    pub last_word: &'a str,
}

impl Dialect {
    /// `None` unless these are the first bytes of definitions.
    pub fn of(head: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(&head[..head.len().min(SAMPLE_BYTES)]);
        let mut lines = lines(&text);
        let (count, rest) = first_word(lines.next()?)?;
        count.parse::<u32>().ok()?;
        if !rest.is_empty() {
            return (rest == "dynamic_trace_events").then_some(Self::Dynamic);
        }
        // A table of numbers may start with a count too, so most lines must have words in the right places.
        let is_a_word = |text: &str| text.parse::<f64>().is_err();
        let has_words = |definition: Definition<'_>| is_a_word(definition.group) && is_a_word(definition.name);
        let sound_lines = lines.clone().filter(|line| Self::Static.parse(line).is_some_and(has_words)).count();
        (2 * sound_lines > lines.count()).then_some(Self::Static)
    }

    fn parse(self, line: &str) -> Option<Definition<'_>> {
        let (id, rest) = first_word(line)?;
        let (group, rest) = first_word(rest)?;
        let (tag, rest) = first_word(rest)?;
        let (name, last_word) = match self {
            // Quotes within the name are not escaped.
            Self::Dynamic => rest.split_once('"')?.1.rsplit_once('"')?,
            Self::Static => first_word(rest)?,
        };
        let last_word = last_word.trim_ascii();
        if self == Self::Dynamic && last_word.is_empty() {
            return None;
        }
        Some(Definition { id: id.parse().ok()?, group, tag: tag.parse().ok()?, name, last_word })
    }
}

/// Most definitions are never used, so only the place of each in the text is kept.
#[derive(Default)]
pub struct Definitions {
    pub dialect: Dialect,
    text: String,
    places: FxHashMap<u64, Range<usize>>,
    /// How many lines define nothing, and where in the text the first of them starts.
    unread_lines: usize,
    first_unread: Option<usize>,
}

impl Definitions {
    /// `reader` stands at the start of the file.
    pub async fn read(file: &File, mut reader: Reader) -> Result<Self> {
        if file.size() > LARGEST_MIB << 20 {
            let cause = format!("has more than {LARGEST_MIB} MiB of definitions, which is Rankline's limit");
            return Err(file.error(cause));
        }
        reader.fill(file.size() as usize).await?;
        let dialect = Dialect::of(reader.bytes()).ok_or_else(|| file.error("changed while it was read"))?;
        let text = String::from_utf8_lossy(reader.bytes()).into_owned();
        let mut definitions = Self { dialect, ..Self::default() };
        for line in lines(&text).skip(1) {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            match dialect.parse(line) {
                Some(Definition { id: ids::LIMIT.., .. }) => {}
                Some(definition) => _ = definitions.places.insert(definition.id, start..start + line.len()),
                None => {
                    definitions.unread_lines += 1;
                    definitions.first_unread.get_or_insert(start);
                }
            }
        }
        definitions.text = text;
        Ok(definitions)
    }

    pub fn are_the_same_as(&self, other: &Self) -> bool {
        self.text == other.text
    }

    pub fn get(&self, id: u64) -> Option<Definition<'_>> {
        self.dialect.parse(&self.text[self.places.get(&id)?.clone()])
    }

    /// False if they take a file's first record for anything but the start of a thread.
    pub fn fit_first_record(&self, first: &Record) -> bool {
        match self.get(first.id) {
            _ if self.dialect == Dialect::Static => true,
            Some(definition) => INIT_NAMES.contains(&definition.name.trim()),
            None => first.has_tracer_ids(),
        }
    }

    /// The values that they give a key of the metadata. Those of a merged run may give several.
    pub fn metadata<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let definitions =
            lines(&self.text).filter(move |line| line.contains(key)).filter_map(|line| self.dialect.parse(line));
        let entries = definitions.filter_map(|definition| metadata::split(definition.name));
        entries.filter(move |&(own_key, _)| own_key == key).map(|(_, value)| value)
    }

    pub fn loss(&self) -> Option<String> {
        let line = self.text[..self.first_unread?].matches('\n').count() + 1;
        Some(format!("lines that define nothing skipped: {}, the first at line {line}", self.unread_lines))
    }
}

/// The lines that are neither empty nor comments.
fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_ascii);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The first word, and all that follows it.
fn first_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (!word.is_empty()).then(|| (word, rest.trim_ascii_start()))
}
