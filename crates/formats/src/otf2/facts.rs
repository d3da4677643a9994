//! A call's details: its attributes, its parameters and its part in a collective operation.
//!
//! They are gathered as numbers while the call is open, and are spelled out only the first time that they occur.

use super::definitions::Definitions;
use super::encoding::{Encoding, defined};
use super::local::{Id, Local};
use super::numbers::value_type;
use crate::fields::Fields;
use rankline_trace::{Builder, DetailsId, Value};
use rustc_hash::FxHashMap;

const MOST_OF_A_CALL: usize = 64;
/// Lists of facts whose spelling is kept for the next call that has the same.
const MOST_REMEMBERED: usize = 1 << 16;
/// Characters that are shown of a string.
const LONGEST_TEXT: usize = 4096;

/// Ids are global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Attribute {
        id: u32,
        value: RawValue,
    },
    Parameter {
        id: u32,
        value: RawValue,
    },
    Collective {
        communicator: u32,
        root: Option<u32>,
        sent: u64,
        received: u64,
    },
    /// The call is known only from samples of the call stack.
    Sampled,
    /// The interval continues a call of a task that was suspended.
    Resumed,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum RawValue {
    Unsigned(u64),
    Signed(i64),
    RealBits(u64),
    String(u32),
    Region(u32),
}

#[derive(Clone, Copy)]
struct OpenFact {
    /// How many calls were open, its own included.
    depth: usize,
    fact: Fact,
}

pub(super) struct Facts<'a> {
    definitions: &'a Definitions,
    /// The facts of the open calls, by rising depth.
    open: Vec<OpenFact>,
    /// These belong to the next event.
    pub attributes: Vec<Fact>,
    /// The facts of the call that is ending. It is a field only to spare an allocation for each call.
    ending: Vec<Fact>,
    spelled: FxHashMap<Vec<Fact>, Option<DetailsId>>,
}

impl<'a> Facts<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        Self {
            definitions,
            open: Vec::new(),
            attributes: Vec::new(),
            ending: Vec::new(),
            spelled: FxHashMap::default(),
        }
    }

    /// Stops at a value whose type is unknown, since its length is unknown too.
    pub fn read_attributes(&mut self, mut body: Fields<'_>, local: &Local) {
        self.attributes.clear();
        let count = body.id().unwrap_or(0) as usize;
        for _ in 0..count.min(MOST_OF_A_CALL) {
            let Some(id) = local.read_id(Id::Attribute, &mut body) else { return };
            let Some(value) = read_value(&mut body, local) else { return };
            self.attributes.push(Fact::Attribute { id, value });
        }
    }

    /// Adds a fact to the innermost call, which lies at this depth.
    pub fn add(&mut self, depth: usize, fact: Fact) {
        let is_full = self.open.iter().nth_back(MOST_OF_A_CALL - 1).is_some_and(|open| open.depth == depth);
        if depth > 0 && !is_full {
            self.open.push(OpenFact { depth, fact });
        }
    }

    /// Gives the attributes of the present event to the innermost call, which lies at this depth.
    #[inline(always)]
    pub fn keep_attributes(&mut self, depth: usize) {
        for index in 0..self.attributes.len() {
            self.add(depth, self.attributes[index]);
        }
    }

    /// Whether the call at this depth, or one within it, has any facts.
    #[inline(always)]
    pub fn any_from(&self, depth: usize) -> bool {
        self.open.last().is_some_and(|open| open.depth >= depth)
    }

    /// The details of the call at this depth, which is ending. Calls within it that stay open move one level out.
    pub fn close(&mut self, depth: usize, builder: &mut Builder) -> Option<DetailsId> {
        let first = self.open.partition_point(|open| open.depth < depth);
        let end = self.open.partition_point(|open| open.depth <= depth);
        self.ending.clear();
        self.ending.extend(self.open.drain(first..end).map(|open| open.fact));
        for inner in &mut self.open[first..] {
            inner.depth -= 1;
        }
        if let Some(&known) = self.spelled.get(&self.ending) {
            return known;
        }
        let entries: Vec<Entry> = self.ending.iter().flat_map(|fact| fact.spell(self.definitions)).collect();
        let details = builder.details(entries.iter().map(|(label, value)| (label.as_str(), value.borrowed())));
        if self.spelled.len() == MOST_REMEMBERED {
            self.spelled.clear();
        }
        self.spelled.insert(self.ending.clone(), details);
        details
    }

    /// Forgets the facts of all open calls.
    pub fn abandon(&mut self) {
        self.open.clear();
        self.attributes.clear();
    }
}

fn read_value(body: &mut Fields<'_>, local: &Local) -> Option<RawValue> {
    Some(match body.u8()? {
        value_type::U8 => RawValue::Unsigned(body.u8()?.into()),
        value_type::U16 => RawValue::Unsigned(body.u16()?.into()),
        value_type::U32 => RawValue::Unsigned(body.id()?.into()),
        value_type::I8 => RawValue::Signed((body.u8()? as i8).into()),
        value_type::I16 => RawValue::Signed(body.i16()?.into()),
        value_type::I32 => RawValue::Signed((body.id()? as i32).into()),
        value_type::I64 => RawValue::Signed(body.number()? as i64),
        value_type::F32 => RawValue::RealBits(f64::from(body.f32()?).to_bits()),
        value_type::F64 => RawValue::RealBits(body.u64()?),
        value_type::STRING => RawValue::String(local.read_id(Id::String, body)?),
        value_type::REGION => RawValue::Region(local.read_id(Id::Region, body)?),
        value_type::U64 | value_type::FIRST_ID..=value_type::LAST_ID => RawValue::Unsigned(body.number()?),
        _ => return None,
    })
}

/// A label and its value.
type Entry = (String, Value<String>);

impl Fact {
    fn spell(self, definitions: &Definitions) -> Vec<Entry> {
        match self {
            Self::Attribute { id, value } => {
                let label = definitions.name_or(definitions.attribute_names.get(&id).copied(), "attribute", id);
                vec![(label, value.spell(definitions))]
            }
            Self::Parameter { id, value } => {
                let label = definitions.name_or(definitions.parameter_names.get(&id).copied(), "parameter", id);
                vec![(label, value.spell(definitions))]
            }
            Self::Collective { communicator, root, sent, received } => {
                let entries = [
                    ("Communicator", Some(Value::Text(definitions.communicator_name(communicator)))),
                    ("Root", root.map(|root| Value::Text(format!("rank {root}")))),
                    ("Sent", defined(sent).map(Value::Bytes)),
                    ("Received", defined(received).map(Value::Bytes)),
                ];
                entries.into_iter().filter_map(|(label, value)| Some((label.into(), value?))).collect()
            }
            Self::Sampled => vec![("Estimated".into(), Value::Text("from samples of the call stack".into()))],
            Self::Resumed => vec![("Task".into(), Value::Text("resumed after it was suspended".into()))],
        }
    }
}

impl RawValue {
    fn spell(self, definitions: &Definitions) -> Value<String> {
        match self {
            Self::Unsigned(value) => value.try_into().map_or_else(|_| Value::Text(value.to_string()), Value::Integer),
            Self::Signed(value) => Value::Integer(value),
            Self::RealBits(bits) => Value::Real(f64::from_bits(bits)),
            Self::String(id) => Value::Text(definitions.string(id).chars().take(LONGEST_TEXT).collect()),
            Self::Region(id) => {
                let name = definitions.regions.get(&id).map(|region| region.name);
                Value::Text(definitions.name_or(name, "region", id))
            }
        }
    }
}
