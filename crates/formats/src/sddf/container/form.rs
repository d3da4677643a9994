//! Tells the forms of a file apart by its first bytes.

use super::layout::Layout;
use super::{ascii, binary};
use crate::lines::without_byte_order_mark;
use std::fmt;

const ASCII_MAGIC: &[u8] = b"SDDFA";

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Binary(Layout),
    Ascii { has_magic: bool, first_item: usize },
}

impl Form {
    /// `None` if it is no SDDF at all. An error names a kind that is not read.
    pub fn of(head: &[u8]) -> Option<Result<Self, String>> {
        if let Some(layout) = Layout::of_header(head) {
            return Some(layout.map(Self::Binary));
        }
        Self::of_text(head).or_else(|| binary::headerless_layout(head).map(Self::Binary)).map(Ok)
    }

    fn of_text(head: &[u8]) -> Option<Self> {
        let text = without_byte_order_mark(head).trim_ascii_start();
        let start = head.len() - text.len();
        if text.starts_with(ASCII_MAGIC) {
            return Some(Self::Ascii { has_magic: true, first_item: start + ASCII_MAGIC.len() });
        }
        ascii::starts_with_items(text).then_some(Self::Ascii { has_magic: false, first_item: start })
    }

    /// Pablo's own library writes a file for each process. The other writers leave the magic out.
    pub fn is_pablos(self) -> bool {
        !matches!(self, Self::Ascii { has_magic: false, .. })
    }

    pub(super) fn first_item(self) -> usize {
        match self {
            Self::Binary(layout) => layout.header_bytes,
            Self::Ascii { first_item, .. } => first_item,
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary(layout) => layout.fmt(out),
            Self::Ascii { .. } => out.write_str("ASCII"),
        }
    }
}
