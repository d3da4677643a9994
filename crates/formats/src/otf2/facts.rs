//! A call's details: its attributes, its parameters and its part in a collective.
//!
//! They are gathered as numbers while the call is open, and spelled out only the first time that they occur.

use super::chunks::Encodings;
use super::communicators;
use super::definitions::Definitions;
use super::local::{Id, Local};
use crate::fields::Fields;
use rankline_trace::{Builder, DetailsId, Value};
use rustc_hash::FxHashMap;

const MOST_OF_A_CALL: usize = 64;
const MOST_REMEMBERED: usize = 1 << 16;

/// Ids are global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Attribute(u32, Raw),
    Parameter(u32, Raw),
    Collective { communicator: u32, root: Option<u32>, sent: u64, received: u64 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Raw {
    Unsigned(u64),
    Signed(i64),
    RealBits(u64),
    String(u32),
    Region(u32),
}

#[derive(Default)]
pub(super) struct Facts {
    /// Of the open calls, each with the depth of its call.
    open: Vec<(u64, Fact)>,
    /// Belong to the next event.
    pub attributes: Vec<Fact>,
    list: Vec<Fact>,
    spelled: FxHashMap<Vec<Fact>, Option<DetailsId>>,
}

impl Facts {
    /// Stops at a value whose type is unknown, since its length is too.
    pub fn read_attributes(&mut self, mut body: Fields<'_>, local: &Local) {
        let count = body.id().unwrap_or(0) as usize;
        let mut attribute = || Some(Fact::Attribute(local.global(Id::Attribute, body.id()?), value(&mut body, local)?));
        self.attributes.clear();
        self.attributes.extend((0..count.min(MOST_OF_A_CALL)).map_while(|_| attribute()));
    }

    pub fn add(&mut self, depth: u64, fact: Fact) {
        let full = self.open.iter().nth_back(MOST_OF_A_CALL - 1).is_some_and(|&(at, _)| at == depth);
        self.open.extend((depth > 0 && !full).then_some((depth, fact)));
    }

    #[inline(always)]
    pub fn keep_attributes(&mut self, depth: u64) {
        for index in 0..self.attributes.len() {
            self.add(depth, self.attributes[index]);
        }
    }

    /// Whether the call at this depth has any.
    #[inline(always)]
    pub fn are_open(&self, depth: u64) -> bool {
        self.open.last().is_some_and(|&(at, _)| at >= depth)
    }

    /// The details of the call at this depth, which is ending.
    pub fn close(&mut self, depth: u64, definitions: &Definitions, builder: &mut Builder) -> Option<DetailsId> {
        if !self.are_open(depth) {
            return None;
        }
        let first = self.open.partition_point(|&(at, _)| at < depth);
        self.list.clear();
        self.list.extend(self.open.drain(first..).map(|(_, fact)| fact));
        if let Some(&known) = self.spelled.get(&self.list) {
            return known;
        }
        let spelled: Vec<(String, Value<String>)> = self.list.iter().flat_map(|fact| fact.spell(definitions)).collect();
        let details = builder.details(spelled.iter().map(|(label, value)| (label.as_str(), value.borrowed())));
        if self.spelled.len() == MOST_REMEMBERED {
            self.spelled.clear();
        }
        self.spelled.insert(self.list.clone(), details);
        details
    }

    pub fn finish_thread(&mut self) {
        self.open.clear();
        self.attributes.clear();
    }
}

fn value(body: &mut Fields<'_>, local: &Local) -> Option<Raw> {
    Some(match body.u8()? {
        1 => Raw::Unsigned(body.u8()?.into()),
        2 => Raw::Unsigned(body.u16()?.into()),
        3 => Raw::Unsigned(body.id()?.into()),
        5 => Raw::Signed((body.u8()? as i8).into()),
        6 => Raw::Signed(body.i16()?.into()),
        7 => Raw::Signed((body.id()? as i32).into()),
        8 => Raw::Signed(body.number()? as i64),
        9 => Raw::RealBits(f64::from(body.f32()?).to_bits()),
        10 => Raw::RealBits(body.u64()?),
        11 => Raw::String(local.global(Id::String, body.id()?)),
        14 => Raw::Region(local.global(Id::Region, body.id()?)),
        4 | 12..=25 => Raw::Unsigned(body.number()?),
        _ => return None,
    })
}

impl Fact {
    fn spell(self, definitions: &Definitions) -> Vec<(String, Value<String>)> {
        match self {
            Self::Attribute(id, raw) => {
                vec![(
                    definitions.name_or(definitions.attributes.get(&id).copied(), "attribute", id),
                    raw.spell(definitions),
                )]
            }
            Self::Parameter(id, raw) => {
                vec![(
                    definitions.name_or(definitions.parameters.get(&id).copied(), "parameter", id),
                    raw.spell(definitions),
                )]
            }
            Self::Collective { communicator, root, sent, received } => {
                let entries = [
                    Some(("Communicator", Value::Text(communicators::name(definitions, communicator)))),
                    root.map(|root| ("Root", Value::Text(format!("rank {root}")))),
                    (sent != u64::MAX).then_some(("Sent", Value::Bytes(sent))),
                    (received != u64::MAX).then_some(("Received", Value::Bytes(received))),
                ];
                entries.into_iter().flatten().map(|(label, value)| (label.into(), value)).collect()
            }
        }
    }
}

impl Raw {
    fn spell(self, definitions: &Definitions) -> Value<String> {
        match self {
            Self::Unsigned(value) => value.try_into().map_or_else(|_| Value::Text(value.to_string()), Value::Integer),
            Self::Signed(value) => Value::Integer(value),
            Self::RealBits(bits) => Value::Real(f64::from_bits(bits)),
            Self::String(id) => Value::Text(definitions.string(id).chars().take(4096).collect()),
            Self::Region(id) => {
                Value::Text(definitions.name_or(definitions.regions.get(&id).map(|region| region.name), "region", id))
            }
        }
    }
}
