//! A datatype's size, and its tree spelled out.

use crate::fields::Fields;
use std::fmt::{Arguments, Write};

const DEEPEST: usize = 100;
const MOST_LINES: usize = 60;

const FIRST_BASIC: i32 = 6;
/// Names and sizes on 64-bit Linux, from [`FIRST_BASIC`] on. Two codes are unused.
#[rustfmt::skip]
const BASIC: [(&str, u8); 47] = [
    ("BYTE", 1), ("CHAR", 1), ("UNSIGNED_CHAR", 1), ("SHORT", 2), ("UNSIGNED_SHORT", 2), ("INT", 4), ("UNSIGNED", 4),
    ("LOGICAL", 4), ("LONG", 8), ("UNSIGNED_LONG", 8), ("FLOAT", 4), ("DOUBLE", 8), ("COMPLEX", 8), ("UB", 0),
    ("LB", 0), ("PACKED", 1), ("2INT", 8), ("", 0), ("", 0), ("FLOAT_INT", 8), ("DOUBLE_INT", 12), ("LONG_INT", 12),
    ("SHORT_INT", 6), ("LONG_DOUBLE", 16), ("LONG_DOUBLE_INT", 20), ("INTEGER", 4), ("INTEGER1", 1), ("INTEGER2", 2),
    ("INTEGER4", 4), ("INTEGER8", 8), ("CHARACTER", 1), ("REAL", 4), ("REAL4", 4), ("REAL8", 8), ("REAL16", 16),
    ("DOUBLE_PRECISION", 8), ("DOUBLE_COMPLEX", 16), ("2INTEGER", 8), ("2REAL", 8), ("2DOUBLE_PRECISION", 16),
    ("LONG_LONG_INT", 8), ("UNSIGNED_LONG_LONG", 8), ("WCHAR", 4), ("CXX_FLOAT_COMPLEX", 8),
    ("CXX_DOUBLE_COMPLEX", 16), ("CXX_LONG_DOUBLE_COMPLEX", 32), ("CXX_BOOL", 1),
];

#[derive(Clone, Default)]
pub(super) struct Datatype {
    pub bytes: u64,
    /// Part of it has a size that differs between machines, and the file does not name its machine.
    pub assumed: bool,
    /// One line a node, indented by depth.
    pub tree: String,
    lines: usize,
}

impl Datatype {
    pub fn basics() -> impl Iterator<Item = (i32, Self)> {
        (FIRST_BASIC..)
            .take(BASIC.len())
            .filter_map(|code| Some((code, Self::parse(&[code, 1].map(i32::to_be_bytes).concat())?)))
    }

    /// `None` if the tree is damaged, too deep, or larger than any message.
    pub fn parse(tree: &[u8]) -> Option<Self> {
        let mut datatype = Self::default();
        datatype.bytes = datatype.node(&mut Fields::big_endian(tree), 0)?;
        if datatype.lines > MOST_LINES {
            write!(datatype.tree, "\n… and {} more lines", datatype.lines - MOST_LINES).ok()?;
        }
        Some(datatype)
    }

    fn node(&mut self, fields: &mut Fields<'_>, depth: usize) -> Option<u64> {
        let (kind, count) = (fields.i32()?, natural(fields)?);
        let elements = match kind {
            _ if depth > DEEPEST => return None,
            0 => {
                self.line(depth, format_args!("contiguous: {count} ×"));
                count
            }
            1 | 2 => {
                let (stride, length) = (Distance(fields.i32()?, kind == 2), natural(fields)?);
                let name = if kind == 1 { "vector" } else { "hvector" };
                self.line(depth, format_args!("{name}, stride {stride}: {count} blocks of {length} ×"));
                count * length
            }
            3 | 4 => {
                self.line(depth, format_args!("{}: {count} blocks", if kind == 3 { "indexed" } else { "hindexed" }));
                (0..count).map(|_| self.block(fields, depth + 1, kind == 4)).sum::<Option<u64>>()?
            }
            5 => {
                self.line(depth, format_args!("struct: {count} blocks"));
                return (0..count).try_fold(0u64, |sum, _| {
                    let length = self.block(fields, depth + 1, true)?;
                    sum.checked_add(length.checked_mul(self.node(fields, depth + 2)?)?)
                });
            }
            code => {
                let index = usize::try_from(code.checked_sub(FIRST_BASIC)?).ok()?;
                let &(name, bytes) = BASIC.get(index).filter(|(name, _)| !name.is_empty())?;
                self.assumed |= matches!(code, 14 | 15 | 27 | 29 | 30 | 48 | 51 | 52);
                self.line(depth, format_args!("MPI_{name}"));
                return Some(bytes.into());
            }
        };
        elements.checked_mul(self.node(fields, depth + 1)?)
    }

    fn block(&mut self, fields: &mut Fields<'_>, depth: usize, in_bytes: bool) -> Option<u64> {
        let (displacement, length) = (Distance(fields.i32()?, in_bytes), natural(fields)?);
        self.line(depth, format_args!("at {displacement}: {length} ×"));
        Some(length)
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

/// In bytes if the flag is set. If not, the low half counts elements.
struct Distance(i32, bool);

impl std::fmt::Display for Distance {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self(bytes, true) => write!(out, "{bytes} B"),
            Self(packed, false) => write!(out, "{}", packed as u16),
        }
    }
}
