//! A datatype's size, and its tree spelled out.

use crate::fields::Fields;
use std::fmt::{self, Arguments, Display};

const DEEPEST: usize = 100;
const MOST_LINES: usize = 60;

// The kinds of inner node. A leaf has the code of a basic type in their place.
const CONTIGUOUS: i32 = 0;
const VECTOR: i32 = 1;
const HVECTOR: i32 = 2;
const INDEXED: i32 = 3;
const HINDEXED: i32 = 4;
const STRUCT: i32 = 5;

#[derive(Clone, Copy)]
enum Size {
    Fixed(u8),
    /// The size differs between machines, and this is the one on 64-bit Linux.
    Assumed(u8),
}

use Size::{Assumed, Fixed};

/// The code, name and size of each basic type.
#[rustfmt::skip]
const BASIC: [(i32, &str, Size); 45] = [
    (6, "BYTE", Fixed(1)), (7, "CHAR", Fixed(1)), (8, "UNSIGNED_CHAR", Fixed(1)),
    (9, "SHORT", Fixed(2)), (10, "UNSIGNED_SHORT", Fixed(2)),
    (11, "INT", Fixed(4)), (12, "UNSIGNED", Fixed(4)), (13, "LOGICAL", Fixed(4)),
    (14, "LONG", Assumed(8)), (15, "UNSIGNED_LONG", Assumed(8)),
    (16, "FLOAT", Fixed(4)), (17, "DOUBLE", Fixed(8)), (18, "COMPLEX", Fixed(8)),
    (19, "UB", Fixed(0)), (20, "LB", Fixed(0)), (21, "PACKED", Fixed(1)), (22, "2INT", Fixed(8)),
    (25, "FLOAT_INT", Fixed(8)), (26, "DOUBLE_INT", Fixed(12)), (27, "LONG_INT", Assumed(12)),
    (28, "SHORT_INT", Fixed(6)), (29, "LONG_DOUBLE", Assumed(16)), (30, "LONG_DOUBLE_INT", Assumed(20)),
    (31, "INTEGER", Fixed(4)), (32, "INTEGER1", Fixed(1)), (33, "INTEGER2", Fixed(2)),
    (34, "INTEGER4", Fixed(4)), (35, "INTEGER8", Fixed(8)), (36, "CHARACTER", Fixed(1)),
    (37, "REAL", Fixed(4)), (38, "REAL4", Fixed(4)), (39, "REAL8", Fixed(8)), (40, "REAL16", Fixed(16)),
    (41, "DOUBLE_PRECISION", Fixed(8)), (42, "DOUBLE_COMPLEX", Fixed(16)),
    (43, "2INTEGER", Fixed(8)), (44, "2REAL", Fixed(8)), (45, "2DOUBLE_PRECISION", Fixed(16)),
    (46, "LONG_LONG_INT", Fixed(8)), (47, "UNSIGNED_LONG_LONG", Fixed(8)), (48, "WCHAR", Assumed(4)),
    (49, "CXX_FLOAT_COMPLEX", Fixed(8)), (50, "CXX_DOUBLE_COMPLEX", Fixed(16)),
    (51, "CXX_LONG_DOUBLE_COMPLEX", Assumed(32)), (52, "CXX_BOOL", Assumed(1)),
];

#[derive(Clone, Default)]
pub(super) struct Datatype {
    pub bytes: u64,
    /// Part of it has a size that differs between machines, and the file does not name its machine.
    pub assumed: bool,
    /// One line for each node, indented by its depth.
    pub tree: String,
    lines: usize,
}

/// What a stride or a displacement counts.
#[derive(Clone, Copy)]
enum Unit {
    Bytes,
    Elements,
}

struct Distance(i32, Unit);

impl Datatype {
    /// The basic types, which have no records, by their codes.
    pub fn basics() -> impl Iterator<Item = (i32, Self)> {
        BASIC.iter().filter_map(|&(code, ..)| {
            let mut datatype = Self::default();
            datatype.bytes = datatype.basic(code, 0)?;
            Some((code, datatype))
        })
    }

    /// `None` if the tree is damaged, too deep, or larger than any message.
    pub fn parse(tree: &[u8]) -> Option<Self> {
        let mut datatype = Self::default();
        datatype.bytes = datatype.node(&mut Fields::big_endian(tree), 0)?;
        if datatype.lines > MOST_LINES {
            datatype.tree += &format!("\n… and {} more lines", datatype.lines - MOST_LINES);
        }
        Some(datatype)
    }

    /// Spells out a node with all that lies below it, and returns its size in bytes.
    fn node(&mut self, fields: &mut Fields<'_>, depth: usize) -> Option<u64> {
        let kind = fields.i32()?;
        let count = natural(fields)?;
        let elements = match kind {
            _ if depth > DEEPEST => return None,
            CONTIGUOUS => {
                self.line(depth, format_args!("contiguous: {count} ×"));
                count
            }
            VECTOR => self.vector("vector", Unit::Elements, count, fields, depth)?,
            HVECTOR => self.vector("hvector", Unit::Bytes, count, fields, depth)?,
            INDEXED => self.indexed("indexed", Unit::Elements, count, fields, depth)?,
            HINDEXED => self.indexed("hindexed", Unit::Bytes, count, fields, depth)?,
            STRUCT => return self.structure(count, fields, depth),
            code => return self.basic(code, depth),
        };
        elements.checked_mul(self.node(fields, depth + 1)?)
    }

    /// Returns the number of elements.
    fn vector(&mut self, name: &str, unit: Unit, blocks: u64, fields: &mut Fields<'_>, depth: usize) -> Option<u64> {
        let stride = Distance(fields.i32()?, unit);
        let length = natural(fields)?;
        self.line(depth, format_args!("{name}, stride {stride}: {blocks} blocks of {length} ×"));
        Some(blocks * length)
    }

    /// Returns the number of elements.
    fn indexed(&mut self, name: &str, unit: Unit, blocks: u64, fields: &mut Fields<'_>, depth: usize) -> Option<u64> {
        self.line(depth, format_args!("{name}: {blocks} blocks"));
        (0..blocks).map(|_| self.block(unit, fields, depth + 1)).sum()
    }

    /// Returns the size in bytes.
    fn structure(&mut self, blocks: u64, fields: &mut Fields<'_>, depth: usize) -> Option<u64> {
        self.line(depth, format_args!("struct: {blocks} blocks"));
        let mut bytes = 0_u64;
        for _ in 0..blocks {
            let elements = self.block(Unit::Bytes, fields, depth + 1)?;
            let element_bytes = self.node(fields, depth + 2)?;
            bytes = bytes.checked_add(elements.checked_mul(element_bytes)?)?;
        }
        Some(bytes)
    }

    /// Returns the number of elements.
    fn block(&mut self, unit: Unit, fields: &mut Fields<'_>, depth: usize) -> Option<u64> {
        let displacement = Distance(fields.i32()?, unit);
        let length = natural(fields)?;
        self.line(depth, format_args!("at {displacement}: {length} ×"));
        Some(length)
    }

    /// Returns the size in bytes.
    fn basic(&mut self, code: i32, depth: usize) -> Option<u64> {
        let &(_, name, size) = BASIC.iter().find(|&&(known, ..)| known == code)?;
        self.line(depth, format_args!("MPI_{name}"));
        self.assumed |= matches!(size, Assumed(_));
        let (Fixed(bytes) | Assumed(bytes)) = size;
        Some(bytes.into())
    }

    fn line(&mut self, depth: usize, text: Arguments<'_>) {
        if self.lines < MOST_LINES {
            let newline = if self.lines == 0 { "" } else { "\n" };
            self.tree += &format!("{newline}{}{text}", "  ".repeat(depth));
        }
        self.lines += 1;
    }
}

fn natural(fields: &mut Fields<'_>) -> Option<u64> {
    fields.i32()?.try_into().ok()
}

impl Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(bytes, Unit::Bytes) => write!(out, "{bytes} B"),
            // The high half holds the extent of an element.
            Self(packed, Unit::Elements) => write!(out, "{}", packed as u16),
        }
    }
}
