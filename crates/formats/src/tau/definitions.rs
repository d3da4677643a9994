//! The text of an `.edf` file, in TAU's dynamic dialect or pC++'s static one.

use super::layout::IDS;
use rustc_hash::FxHashMap;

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
    /// Not trimmed.
    pub name: &'a str,
    /// The kind of event or, in the static dialect, the label of its parameter.
    pub last_word: &'a str,
}

impl Dialect {
    /// `None` unless these are the first bytes of definitions.
    pub fn of(head: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(&head[..head.len().min(super::layout::SAMPLE_BYTES)]);
        let mut lines = lines(&text);
        let (count, rest) = word(lines.next()?)?;
        count.parse::<u32>().ok()?;
        if !rest.is_empty() {
            return (rest == "dynamic_trace_events").then_some(Self::Dynamic);
        }
        let is_wordy = |Definition { group, name, .. }| group.parse::<f64>().is_err() && name.parse::<f64>().is_err();
        let sound: Vec<bool> = lines.map(|line| Self::Static.parse(line).is_some_and(is_wordy)).collect();
        (2 * sound.iter().filter(|&&sound| sound).count() > sound.len()).then_some(Self::Static)
    }

    fn parse(self, line: &str) -> Option<Definition<'_>> {
        let (id, rest) = word(line)?;
        let (group, rest) = word(rest)?;
        let (tag, rest) = word(rest)?;
        let (name, last_word) = match self {
            Self::Dynamic => rest.split_once('"')?.1.rsplit_once('"')?,
            Self::Static => word(rest)?,
        };
        let (id, tag, last_word) = (id.parse().ok()?, tag.parse().ok()?, last_word.trim_ascii());
        (self == Self::Static || !last_word.is_empty()).then_some(Definition { id, group, tag, name, last_word })
    }
}

/// Most definitions are never used, so only where each stands is kept.
#[derive(Default)]
pub struct Definitions {
    pub dialect: Dialect,
    text: String,
    places: FxHashMap<u64, std::ops::Range<usize>>,
    /// Where the first line that defines nothing starts, and how many there are.
    unread: Option<(usize, usize)>,
}

impl Definitions {
    pub const LARGEST: u64 = 128 << 20;

    pub fn new(dialect: Dialect, bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes).into_owned();
        let (mut places, mut unread) = (FxHashMap::default(), None);
        for line in lines(&text).skip(1) {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            match dialect.parse(line) {
                Some(Definition { id: IDS.., .. }) => {}
                Some(definition) => _ = places.insert(definition.id, start..start + line.len()),
                None => unread.get_or_insert((start, 0)).1 += 1,
            }
        }
        Self { dialect, text, places, unread }
    }

    pub fn were_read_from(&self, bytes: &[u8]) -> bool {
        self.text.as_bytes() == bytes
    }

    pub fn get(&self, id: u64) -> Option<Definition<'_>> {
        self.dialect.parse(&self.text[self.places.get(&id)?.clone()])
    }

    pub fn loss(&self) -> Option<String> {
        let (start, count) = self.unread?;
        let line = self.text[..start].matches('\n').count() + 1;
        Some(format!("lines that define nothing skipped: {count}, the first at line {line}"))
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_ascii);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The first word, and all after it.
fn word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (!word.is_empty()).then(|| (word, rest.trim_ascii_start()))
}
