//! The `.pcf` file, which labels the numbers of states, event types and values.

use crate::damage::Damage;
use crate::lines::read_lines;
use crate::{File, Result};
use rankline_trace::{Builder, Rgb};
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;

/// Where a number is labelled twice, the first label holds.
#[derive(Default)]
pub(super) struct Labels {
    pub states: FxHashMap<i64, String>,
    pub state_colours: FxHashMap<i64, Rgb>,
    types: FxHashMap<i64, EventType>,
    /// The labels of values. One list serves all the types that are defined together.
    value_lists: Vec<FxHashMap<i64, String>>,
}

struct EventType {
    label: String,
    /// A place in [`Labels::value_lists`].
    values: usize,
}

#[derive(Clone, Copy)]
enum Section {
    States,
    StateColours,
    Types,
    Values,
    Other,
}

impl Labels {
    pub async fn read(file: &File, builder: &mut Builder) -> Result<Self> {
        let mut labels = Self::default();
        let mut section = Section::Other;
        let mut damage = Damage::default();
        let reading = read_lines(file, |line| {
            let text = String::from_utf8_lossy(line.text);
            if text.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
                section = labels.begin_section(&text);
            } else if !text.starts_with('#') && labels.take(section, &text).is_none() {
                damage.note(line.number);
            }
            ControlFlow::Continue(())
        });
        reading.await?.warn(file, builder);
        damage.warn("lines that cannot be read, skipped", "in line", file, builder);
        Ok(labels)
    }

    pub fn types(&self) -> impl Iterator<Item = i64> {
        self.types.keys().copied()
    }

    pub fn of_type(&self, kind: i64) -> Option<&str> {
        Some(self.types.get(&kind)?.label.as_str()).filter(|label| !label.is_empty())
    }

    pub fn of_value(&self, kind: i64, value: i64) -> Option<&str> {
        Some(self.value_lists[self.types.get(&kind)?.values].get(&value)?.as_str()).filter(|label| !label.is_empty())
    }

    pub fn value_count(&self, kind: i64) -> usize {
        self.types.get(&kind).map_or(0, |known| self.value_lists[known.values].len())
    }

    fn begin_section(&mut self, title: &str) -> Section {
        match title {
            "STATES" => Section::States,
            "STATES_COLOR" => Section::StateColours,
            "VALUES" => Section::Values,
            "EVENT_TYPE" => {
                self.value_lists.push(FxHashMap::default());
                Section::Types
            }
            _ => Section::Other,
        }
    }

    fn take(&mut self, section: Section, line: &str) -> Option<()> {
        match section {
            Section::Types | Section::Values if line.starts_with("PRECISION") => {}
            Section::States => {
                let (state, label) = split_number(line)?;
                self.states.entry(state).or_insert_with(|| label.into());
            }
            Section::StateColours => {
                let (state, text) = split_number(line)?;
                self.state_colours.extend(colour(text).map(|colour| (state, colour)));
            }
            Section::Types => {
                let (_gradient, rest) = split_number(line)?;
                let (kind, label) = split_number(rest)?;
                let values = self.value_lists.len() - 1;
                self.types.entry(kind).or_insert_with(|| EventType { label: label.into(), values });
            }
            Section::Values => {
                let (value, label) = split_number(line)?;
                self.value_lists.last_mut()?.entry(value).or_insert_with(|| label.into());
            }
            Section::Other => {}
        }
        Some(())
    }
}

/// A value may be unsigned, and then wraps as it does in a record.
fn split_number(line: &str) -> Option<(i64, &str)> {
    let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    Some((word.parse::<i128>().ok()? as i64, rest.trim()))
}

/// Reads a colour such as `{117,195,255}`.
fn colour(text: &str) -> Option<Rgb> {
    let mut parts = text.trim_matches(['{', '}']).split(',').map(|part| part.trim().parse().ok());
    Some(Rgb(parts.next()??, parts.next()??, parts.next()??))
}
