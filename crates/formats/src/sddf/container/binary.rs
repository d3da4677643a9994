//! The packets of the binary form. Each starts with its length, its kind and its tag.
//!
//! Nothing here depends on what is unknown of real files: the type code of `long`, whether a string counts its NUL,
//! and the values of tags.

use super::descriptor::{Attributes, Descriptor, Descriptors, Field, Type, text};
use super::item::{Parsed, Step, Window};
use super::layout::Layout;
use super::values::{Datum, Values};
use crate::fields::Fields;

// The kinds of packet.
const ATTRIBUTES: i64 = 1;
const DESCRIPTOR: i64 = 2;
const DATA: i64 = 3;

const INTS_IN_HEAD: usize = 3;
/// By their codes. Any further code stands for a wide integer.
const TYPES: [Type; 4] = [Type::Char, Type::Int, Type::Float, Type::Double];
/// These fields are known to be C's `long`.
const LONG_FIELDS: [&str; 4] = ["HDF ID", "Xref ID", "Bytes", "count"];
const LONG_LONG_BYTES: usize = 8;
/// Writers dump whole structs, so a packet may end in this much padding.
const MOST_PADDING: usize = 7;

/// Pablo 1 starts with its packets: any attributes, and then a sound descriptor.
pub(super) fn headerless_layout(head: &[u8]) -> Option<Layout> {
    let descriptors = Descriptors::default();
    let fits = |layout: &Layout| {
        let mut bytes = head;
        loop {
            let window = Window { bytes, left_in_file: bytes.len() as u64, descriptors: &descriptors };
            let step = parse(layout, window, &mut Values::default());
            match step.parsed {
                Parsed::Attributes(_) => bytes = &bytes[step.length as usize..],
                Parsed::Descriptor(first) => return !first.name.is_empty() && !first.fields.is_empty(),
                _ => return false,
            }
        }
    };
    [true, false].into_iter().map(Layout::headerless).find(fits)
}

/// Parses the packet at the start of a window. A record's values are left in `values`.
pub(super) fn parse(layout: &Layout, window: Window<'_>, values: &mut Values) -> Step {
    let head_bytes = INTS_IN_HEAD * layout.int_bytes;
    let mut head = Packet::new(window.bytes, layout);
    let length = head.int();
    if length.is_some_and(|length| length < head_bytes as i64) {
        return Step::fatal("a packet of impossible length");
    }
    let length = length.map(|length| length as u64).filter(|&length| length <= window.left_in_file);
    let Some((length, (kind, tag))) = length.zip(head.int().zip(head.int())) else {
        return Step::fatal("cut short or damaged in the packet");
    };
    let parsed = match usize::try_from(length).ok().and_then(|length| window.bytes.get(head_bytes..length)) {
        Some(body) => Packet::new(body, layout).parse_body(kind, tag, window.descriptors, values),
        None => Parsed::Skipped("a packet of more than 1 MiB"),
    };
    Step { parsed, length }
}

/// The bytes of a packet that have not yet been read.
#[derive(Clone, Copy)]
struct Packet<'a> {
    fields: Fields<'a>,
    layout: &'a Layout,
}

impl<'a> Packet<'a> {
    fn new(bytes: &'a [u8], layout: &'a Layout) -> Self {
        Self { fields: Fields::new(bytes, layout.big_endian), layout }
    }

    fn parse_body(mut self, kind: i64, tag: i64, descriptors: &Descriptors, values: &mut Values) -> Parsed {
        match kind {
            ATTRIBUTES => self.attributes().map_or(Parsed::Nothing, Parsed::Attributes),
            DESCRIPTOR => self.descriptor(tag).map_or(Parsed::Skipped("a damaged descriptor"), Parsed::Descriptor),
            DATA => match descriptors.with_tag(tag) {
                Some(kind) if self.record(&descriptors.all[kind], values).is_some() => Parsed::Record(kind),
                Some(_) => Parsed::Skipped("a record whose fields overrun its packet"),
                None => Parsed::Skipped("a record with no descriptor"),
            },
            _ => Parsed::Nothing,
        }
    }

    #[cold]
    fn attributes(&mut self) -> Option<Attributes> {
        (0..self.count()?).map(|_| Some((text(self.string()?), text(self.string()?)))).collect()
    }

    /// Reads attributes, and returns the value of the first.
    fn description(&mut self) -> Option<String> {
        let (_key, value) = self.attributes()?.into_iter().next().unwrap_or_default();
        Some(value)
    }

    #[cold]
    fn descriptor(&mut self, tag: i64) -> Option<Box<Descriptor>> {
        let name = self.string()?;
        let description = self.description()?;
        let fields = (0..self.count()?).map(|_| self.field()).collect::<Option<_>>()?;
        Some(Box::new(Descriptor::new(tag, name, description, fields)))
    }

    fn field(&mut self) -> Option<Field> {
        Some(Field {
            name: text(self.string()?),
            description: self.description()?,
            kind: TYPES.get(self.count()?).copied().unwrap_or(Type::Wide),
            dimensions: self.count()?,
        })
    }

    fn record(self, descriptor: &Descriptor, values: &mut Values) -> Option<()> {
        let wide_bytes = descriptor.wide_bytes.get().or_else(|| self.infer_wide_bytes(descriptor, values))?;
        descriptor.wide_bytes.set(Some(wide_bytes));
        self.fill(values, descriptor, wide_bytes).map(|_left_over| ())
    }

    /// The width of a wide integer with which the fields fit the packet best.
    fn infer_wide_bytes(self, descriptor: &Descriptor, values: &mut Values) -> Option<usize> {
        let widths = [self.layout.long_bytes, LONG_LONG_BYTES];
        let mut leaving_at_most = |most: usize| {
            widths
                .into_iter()
                .find(|&width| self.fill(values, descriptor, width).is_some_and(|left_over| left_over <= most))
        };
        leaving_at_most(0).or_else(|| leaving_at_most(MOST_PADDING)).or_else(|| leaving_at_most(usize::MAX))
    }

    /// Reads a record's values, and returns how many bytes are left over.
    fn fill(mut self, values: &mut Values, descriptor: &Descriptor, wide_bytes: usize) -> Option<usize> {
        values.clear();
        for field in &descriptor.fields {
            let width = match field.kind {
                Type::Char => 1,
                Type::Int => self.layout.int_bytes,
                Type::Float => self.layout.float_bytes,
                Type::Double => self.layout.double_bytes,
                Type::Wide if LONG_FIELDS.contains(&field.name.as_str()) => self.layout.long_bytes,
                Type::Wide => wide_bytes,
            };
            let datum = match field.kind {
                Type::Char if field.dimensions == 0 => values.add_text(self.fields.bytes(1)?),
                kind if field.dimensions == 0 => self.number(kind, width)?,
                _ => self.array(field, width, values)?,
            };
            values.fields.push(datum);
        }
        Some(self.fields.rest.len())
    }

    /// The extent of each dimension comes before the cells. Characters make a text along the last dimension.
    #[inline(never)]
    fn array(&mut self, field: &Field, width: usize, values: &mut Values) -> Option<Datum> {
        let mut cell_count = 1_usize;
        let mut last_extent = 1;
        for _ in 0..field.dimensions {
            last_extent = self.count()?;
            cell_count = cell_count.checked_mul(last_extent)?;
        }
        let first_cell = values.cells.len();
        match field.kind {
            Type::Char if field.dimensions == 1 => return Some(values.add_text(self.fields.bytes(cell_count)?)),
            Type::Char => {
                for letters in self.fields.bytes(cell_count)?.chunks(last_extent.max(1)) {
                    let cell = values.add_text(letters);
                    values.cells.push(cell);
                }
            }
            kind => {
                for _ in 0..cell_count {
                    values.cells.push(self.number(kind, width)?);
                }
            }
        }
        Some(Datum::Array(first_cell..values.cells.len()))
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.fields.bytes(length)?.split(|&byte| byte == 0).next()
    }

    fn count(&mut self) -> Option<usize> {
        self.int()?.try_into().ok()
    }

    #[inline(always)]
    fn int(&mut self) -> Option<i64> {
        self.integer(self.layout.int_bytes)
    }

    #[inline(always)]
    fn integer(&mut self, width: usize) -> Option<i64> {
        match width {
            2 => self.fields.i16().map(i64::from),
            4 => self.fields.i32().map(i64::from),
            _ => self.fields.i64(),
        }
    }

    #[inline(always)]
    fn number(&mut self, kind: Type, width: usize) -> Option<Datum> {
        match kind {
            Type::Float | Type::Double if width == 4 => self.fields.f32().map(|value| Datum::Real(value.into())),
            Type::Float | Type::Double => self.fields.f64().map(Datum::Real),
            _ => self.integer(width).map(Datum::Integer),
        }
    }
}
