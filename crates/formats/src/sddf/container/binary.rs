//! The binary form: a header that describes the machine, then packets that each give their length, type and tag.
//!
//! Nothing here depends on what is unknown of real files: the type code of `long`, whether a string counts its NUL,
//! and the values of tags.

use super::descriptor::{Attributes, Descriptor, Descriptors, Field, Type, text};
use super::{Datum, Parsed, Values};
use crate::fields::Fields;
use std::fmt;

const ATTRIBUTES: i64 = 1;
const DESCRIPTOR: i64 = 2;
const DATA: i64 = 3;

#[derive(Clone, Copy)]
pub(in crate::sddf) struct Layout {
    /// Lengths and widths in bytes.
    pub(super) header: usize,
    int: usize,
    long: usize,
    float: usize,
    double: usize,
    big_endian: bool,
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.big_endian { "big" } else { "little" };
        let header = if self.header == 0 { ", no header (Pablo 1)" } else { "" };
        write!(out, "binary, {order}-endian, {}-byte long{header}", self.long)
    }
}

impl Layout {
    pub(super) fn of_header(head: &[u8]) -> Option<Result<Self, String>> {
        let (header, order) = match *head.strip_prefix(b"SDDFB")? {
            [length @ (19..), order @ (0 | 1), ..] => (usize::from(length), order),
            [] | [(19..)] => (19, 0),
            _ => {
                return Some(Err(
                    "is a Dimemas binary, which Rankline does not read, although it starts as SDDF does".into()
                ));
            }
        };
        if head.len() < header {
            return Some(Err("is cut short inside its SDDF header, so it holds no events".into()));
        }
        // The longer header has one more size in the middle.
        let [float, double] = match header {
            19 | 20 => [head[header - 3], head[header - 2]],
            _ => [4, 8],
        };
        let [int, long, float, double] = [head[14], head[15], float, double].map(usize::from);
        let foreign = match (head[7], head[8] | head[9], head[11]) {
            (1.., ..) => "integers that are not in two's complement",
            (_, 1.., _) => "VAX, IBM or Cray floating-point numbers",
            (.., 1..) => "EBCDIC text",
            _ if matches!((int, long, float, double), (2 | 4 | 8, 4 | 8, 4 | 8, 4 | 8)) => {
                return Some(Ok(Self { header, int, long, float, double, big_endian: order == 0 }));
            }
            _ => "numbers of unusual sizes",
        };
        Some(Err(format!("is binary SDDF with {foreign}, which Rankline does not read")))
    }

    /// Pablo 1 starts with its packets: any attributes, and then a sound descriptor.
    pub(super) fn of_headerless(head: &[u8]) -> Option<Self> {
        let layouts =
            [true, false].map(|big_endian| Self { header: 0, int: 4, long: 4, float: 4, double: 8, big_endian });
        layouts.into_iter().find(|layout| {
            let mut rest = head;
            loop {
                match layout.parse(rest, rest.len() as u64, &Descriptors::default(), &mut Values::default()) {
                    (Parsed::Attributes(_), length) => rest = &rest[length as usize..],
                    (Parsed::Descriptor(found), _) => return !found.name.is_empty() && !found.fields.is_empty(),
                    _ => return false,
                }
            }
        })
    }

    pub(super) fn doubt(&self) -> Option<String> {
        let doubt = "its header is longer than any known, so float is taken to have 4 bytes and double 8";
        (self.header > 20).then(|| doubt.into())
    }

    /// The packet at the start of `bytes`, and its length. `left` is what remains of the file.
    pub(super) fn parse(
        &self,
        bytes: &[u8],
        left: u64,
        descriptors: &Descriptors,
        values: &mut Values,
    ) -> (Parsed, u64) {
        let mut fields = Fields::new(bytes, self.big_endian);
        let mut int = || integer(&mut fields, self.int);
        let (length, kind, tag) = match (int(), int(), int()) {
            (Some(length), ..) if length < 3 * self.int as i64 => {
                return (Parsed::Fatal("a packet of impossible length"), 0);
            }
            (Some(length), Some(kind), Some(tag)) if length as u64 <= left => (length as u64, kind, tag),
            _ => return (Parsed::Fatal("cut short or damaged in the packet"), 0),
        };
        let Some(body) = usize::try_from(length).ok().and_then(|length| bytes.get(3 * self.int..length)) else {
            return (Parsed::Skipped("a packet of more than 1 MiB"), length);
        };
        let mut body = Fields::new(body, self.big_endian);
        let parsed = match kind {
            ATTRIBUTES => self.attributes(&mut body).map_or(Parsed::Nothing, Parsed::Attributes),
            DESCRIPTOR => {
                self.descriptor(tag, body).map_or(Parsed::Skipped("a damaged descriptor"), Parsed::Descriptor)
            }
            DATA => match descriptors.with_tag(tag) {
                Some(kind) if self.record(&descriptors.all[kind], body, values).is_some() => Parsed::Record(kind),
                Some(_) => Parsed::Skipped("a record whose fields overrun its packet"),
                None => Parsed::Skipped("a record with no descriptor"),
            },
            _ => Parsed::Nothing,
        };
        (parsed, length)
    }

    fn count(&self, fields: &mut Fields<'_>) -> Option<usize> {
        integer(fields, self.int)?.try_into().ok()
    }

    fn string<'a>(&self, fields: &mut Fields<'a>) -> Option<&'a [u8]> {
        let length = self.count(fields)?;
        fields.bytes(length)?.split(|&byte| byte == 0).next()
    }

    fn attributes(&self, fields: &mut Fields<'_>) -> Option<Attributes> {
        (0..self.count(fields)?).map(|_| Some((text(self.string(fields)?), text(self.string(fields)?)))).collect()
    }

    fn description(&self, fields: &mut Fields<'_>) -> Option<String> {
        Some(self.attributes(fields)?.into_iter().next().unwrap_or_default().1)
    }

    fn descriptor(&self, tag: i64, mut body: Fields<'_>) -> Option<Descriptor> {
        let (name, description) = (self.string(&mut body)?, self.description(&mut body)?);
        let fields = (0..self.count(&mut body)?).map(|_| {
            let (name, description) = (text(self.string(&mut body)?), self.description(&mut body)?);
            let kind =
                *[Type::Char, Type::Int, Type::Float, Type::Double].get(self.count(&mut body)?).unwrap_or(&Type::Wide);
            Some(Field { name, description, kind, dimensions: self.count(&mut body)? })
        });
        Some(Descriptor::new(tag, name, description, fields.collect::<Option<_>>()?))
    }

    fn record(&self, descriptor: &Descriptor, body: Fields<'_>, values: &mut Values) -> Option<usize> {
        // Writers dump whole structs, so a packet may end in a few bytes of padding.
        let wide = descriptor.wide_bytes.get().or_else(|| {
            let tails = [self.long, 8].map(|wide| (self.values(descriptor, body, wide, values), wide));
            let fitting = |most: usize| tails.iter().find(|(tail, _)| tail.is_some_and(|tail| tail <= most));
            fitting(0).or(fitting(7)).or(fitting(usize::MAX)).map(|&(_, wide)| wide)
        })?;
        descriptor.wide_bytes.set(Some(wide));
        self.values(descriptor, body, wide, values)
    }

    /// Returns how many bytes are left over.
    fn values(&self, descriptor: &Descriptor, mut body: Fields<'_>, wide: usize, values: &mut Values) -> Option<usize> {
        values.clear();
        for field in &descriptor.fields {
            let width = match field.kind {
                Type::Char => 1,
                Type::Int => self.int,
                Type::Float => self.float,
                Type::Double => self.double,
                Type::Wide if matches!(field.name.as_str(), "HDF ID" | "Xref ID" | "Bytes" | "count") => self.long,
                Type::Wide => wide,
            };
            let (mut cells, mut row) = (1usize, 1);
            for _ in 0..field.dimensions {
                row = self.count(&mut body)?;
                cells = cells.checked_mul(row)?;
            }
            let first = values.cells.len();
            let datum = match (field.kind, field.dimensions) {
                (Type::Char, 0 | 1) => values.add_text(body.bytes(cells)?),
                (_, 0) => number(&mut body, field.kind, width)?,
                (Type::Char, _) => {
                    for letters in body.bytes(cells)?.chunks(row.max(1)) {
                        let cell = values.add_text(letters);
                        values.cells.push(cell);
                    }
                    Datum::Array(first..values.cells.len())
                }
                _ => {
                    for _ in 0..cells {
                        values.cells.push(number(&mut body, field.kind, width)?);
                    }
                    Datum::Array(first..values.cells.len())
                }
            };
            values.fields.push(datum);
        }
        Some(body.rest.len())
    }
}

fn integer(fields: &mut Fields<'_>, width: usize) -> Option<i64> {
    match width {
        2 => fields.i16().map(i64::from),
        4 => fields.i32().map(i64::from),
        _ => fields.i64(),
    }
}

fn number(fields: &mut Fields<'_>, kind: Type, width: usize) -> Option<Datum> {
    match (kind, width) {
        (Type::Float | Type::Double, 4) => fields.f32().map(|value| Datum::Real(value.into())),
        (Type::Float | Type::Double, _) => fields.f64().map(Datum::Real),
        _ => integer(fields, width).map(Datum::Integer),
    }
}
