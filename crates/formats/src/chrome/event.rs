//! One event as the file spells it. Tools disagree on which values are numbers and which text, so all are kept raw.

use super::decimal::nanoseconds;
use rankline_trace::{Nanos, Value};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

#[derive(Deserialize)]
pub(super) struct Event<'a> {
    #[serde(borrow, rename = "ph")]
    pub phase: Option<Raw<'a>>,
    pub name: Option<Raw<'a>>,
    #[serde(rename = "cat")]
    pub category: Option<Raw<'a>>,
    pub pid: Option<Raw<'a>>,
    pub tid: Option<Raw<'a>>,
    #[serde(rename = "ts")]
    pub time: Option<Raw<'a>>,
    #[serde(rename = "dur")]
    pub duration: Option<Raw<'a>>,
    pub id: Option<Raw<'a>>,
    pub id2: Option<Raw<'a>>,
    /// Of an instant: `g` if it concerns all processes.
    #[serde(rename = "s")]
    pub scope: Option<Raw<'a>>,
    /// Of a flow's end: `e` if it belongs to the interval around it.
    #[serde(rename = "bp")]
    pub binding: Option<Raw<'a>>,
    #[serde(default)]
    pub args: Args<'a>,
}

/// A JSON value of any type.
#[derive(Clone, Copy, Deserialize)]
#[serde(transparent)]
pub(super) struct Raw<'a>(#[serde(borrow)] &'a RawValue);

impl<'a> Raw<'a> {
    /// A string's contents, or any other value as it is spelled.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        let spelled = self.0.get();
        match spelled.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) if inner.contains('\\') => serde_json::from_str(spelled).map_or(inner.into(), Cow::Owned),
            Some(inner) => inner.into(),
            None => spelled.into(),
        }
    }

    pub fn nanoseconds(self) -> Option<Nanos> {
        nanoseconds(&self.text())
    }

    /// A whole number may also be written as `"2"` or `2.0`.
    pub fn number<T: std::str::FromStr>(self) -> Option<T> {
        let text = self.text();
        text.strip_suffix(".0").unwrap_or(&text).parse().ok()
    }

    /// The value as a detail. Lists and objects stay JSON, and a whole number too large to hold stays exact as text.
    pub fn detail(self) -> Value<Cow<'a, str>> {
        let spelled = self.0.get();
        if let Ok(integer) = spelled.parse() {
            return Value::Integer(integer);
        }
        match spelled.parse() {
            Ok(real) if spelled.contains(['.', 'e', 'E']) => Value::Real(real),
            _ => Value::Text(self.text()),
        }
    }
}

/// The text of a field that may be missing.
#[inline]
pub(super) fn text_or<'a>(field: Option<Raw<'a>>, missing: &'a str) -> Cow<'a, str> {
    field.map_or(missing.into(), Raw::text)
}

/// An event's labelled values, in the file's order.
#[derive(Default)]
pub(super) struct Args<'a>(pub Vec<(Cow<'a, str>, Raw<'a>)>);

impl<'a> Args<'a> {
    pub fn get(&self, label: &str) -> Option<Raw<'a>> {
        self.0.iter().find(|(known, _)| known == label).map(|&(_, value)| value)
    }

    pub fn number<T: std::str::FromStr>(&self, label: &str) -> Option<T> {
        self.get(label)?.number()
    }
}

#[derive(Deserialize)]
struct Label<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Args<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(ArgsVisitor)
    }
}

/// In place of an object, some tools write `null`, an empty list or a text such as `__stripped__`.
struct ArgsVisitor;

impl<'de> de::Visitor<'de> for ArgsVisitor {
    type Value = Args<'de>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut args = Vec::new();
        while let Some((Label(label), value)) = map.next_entry()? {
            args.push((label, value));
        }
        Ok(Args(args))
    }

    fn visit_seq<S: SeqAccess<'de>>(self, list: S) -> Result<Self::Value, S::Error> {
        IgnoredAny.visit_seq(list).map(|_| Args::default())
    }

    fn visit_str<E>(self, _: &str) -> Result<Self::Value, E> {
        Ok(Args::default())
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Args::default())
    }
}
