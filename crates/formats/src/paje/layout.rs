//! The definitions of records. Ids and the order of fields differ between writers, so fields are found by name.
//!
//! ```text
//! %EventDef PajePushState 12
//! %   Time date
//! %   Type string
//! %   Container string
//! %   Value string
//! %EndEventDef
//! 12 0.001000 2 1 8
//! ```

use super::names::Words;
use super::variables::Change;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    DefineType,
    DefineValue,
    CreateContainer,
    DestroyContainer,
    SetState,
    PushState,
    PopState,
    ResetState,
    Variable(Change),
    Event,
    StartLink,
    EndLink,
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) enum Field {
    Time,
    Alias,
    Name,
    Type,
    Container,
    Value,
    Colour,
    Key,
    /// The container in which a link starts or ends.
    Endpoint,
}

const FIELD_COUNT: usize = Field::Endpoint as usize + 1;

pub(super) struct Layout {
    kind: Kind,
    /// By [`Field`], its place among a record's words.
    places: [Option<usize>; FIELD_COUNT],
    /// The names and places of the writer's own fields.
    extras: Vec<(String, usize)>,
    /// The id counts as one.
    word_count: usize,
}

#[derive(Default)]
pub(super) struct Layouts {
    list: Vec<Layout>,
    ids: Words,
    /// The last layout of the list still takes fields.
    is_defining: bool,
}

impl Layouts {
    /// Takes a line that starts with `%`, less that sign.
    pub fn define(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_ascii_whitespace();
        match words.next()? {
            "EventDef" => {
                self.is_defining = false;
                let kind = Kind::named(words.next()?);
                self.ids.insert(words.next()?.as_bytes(), self.list.len());
                self.list.push(Layout { kind, places: [None; FIELD_COUNT], extras: Vec::new(), word_count: 1 });
                self.is_defining = true;
            }
            "EndEventDef" => self.is_defining = false,
            field if self.is_defining => self.list.last_mut()?.add_field(field.trim_matches('"')),
            _ => return None,
        }
        Some(())
    }

    #[inline]
    pub fn record<'a>(&'a self, line: &'a [u8], words: &'a [Range<usize>]) -> Option<Record<'a>> {
        let layout = &self.list[self.ids.get(&line[words.first()?.clone()])?];
        Some(Record { layout, line, words })
    }
}

impl Layout {
    fn add_field(&mut self, name: &str) {
        match Field::named(name).filter(|&field| self.places[field as usize].is_none()) {
            Some(field) => self.places[field as usize] = Some(self.word_count),
            None => self.extras.push((name.into(), self.word_count)),
        }
        self.word_count += 1;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    layout: &'a Layout,
    line: &'a [u8],
    words: &'a [Range<usize>],
}

impl<'a> Record<'a> {
    #[inline]
    pub fn kind(&self) -> Kind {
        self.layout.kind
    }

    #[inline]
    pub fn get(&self, field: Field) -> Option<&'a [u8]> {
        self.word(self.layout.places[field as usize]?)
    }

    /// What a definition is referred to by. Without an alias, that is its name.
    pub fn alias(&self) -> Option<&'a [u8]> {
        self.get(Field::Alias).or_else(|| self.get(Field::Name))
    }

    #[inline]
    pub fn has_extras(&self) -> bool {
        !self.layout.extras.is_empty()
    }

    /// The names and words of the writer's own fields.
    pub fn extras(self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.layout.extras.iter().map_while(move |(name, place)| Some((name.as_str(), self.word(*place)?)))
    }

    /// How its number of words compares with the definition's.
    #[inline]
    pub fn length(&self) -> std::cmp::Ordering {
        self.words.len().cmp(&self.layout.word_count)
    }

    #[inline]
    fn word(&self, place: usize) -> Option<&'a [u8]> {
        Some(&self.line[self.words.get(place)?.clone()])
    }
}

impl Kind {
    fn named(name: &str) -> Self {
        match name.strip_prefix("Paje").unwrap_or(name) {
            "DefineContainerType" | "DefineStateType" | "DefineEventType" | "DefineVariableType" | "DefineLinkType" => {
                Self::DefineType
            }
            "DefineEntityValue" => Self::DefineValue,
            "CreateContainer" => Self::CreateContainer,
            "DestroyContainer" => Self::DestroyContainer,
            "SetState" => Self::SetState,
            "PushState" => Self::PushState,
            "PopState" => Self::PopState,
            "ResetState" => Self::ResetState,
            "SetVariable" => Self::Variable(Change::Set),
            "AddVariable" => Self::Variable(Change::Add),
            "SubVariable" => Self::Variable(Change::Subtract),
            "NewEvent" => Self::Event,
            "StartLink" => Self::StartLink,
            "EndLink" => Self::EndLink,
            _ => Self::Unknown,
        }
    }
}

impl Field {
    /// The further names are those of the format's first version.
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Time" => Self::Time,
            "Alias" => Self::Alias,
            "Name" => Self::Name,
            "Type" | "ContainerType" | "EntityType" => Self::Type,
            "Container" => Self::Container,
            "Value" => Self::Value,
            "Color" => Self::Colour,
            "Key" => Self::Key,
            "StartContainer" | "EndContainer" | "SourceContainer" | "DestContainer" => Self::Endpoint,
            _ => return None,
        })
    }
}
