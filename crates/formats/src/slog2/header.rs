//! The header, and the notation that all parts of the file share.

use crate::fields::Fields;
use crate::mpe::TABLE_BYTES;
use crate::{File, Result};

/// The length of the version's text, and the start of that text.
pub(super) const MAGIC: &[u8] = b"\0\x0aSLOG 2";
pub(super) const BYTES: usize = 108;
const VERSION: &str = "SLOG 2.0.6";

pub(super) struct Header {
    /// The depth of the tree.
    pub depth: i16,
    pub categories: Pointer,
    pub line_maps: Pointer,
    pub directory: Pointer,
}

impl Header {
    /// An error is the cause for which the file is refused.
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, String> {
        let mut fields = Fields::big_endian(bytes);
        match string(&mut fields) {
            Some(version) if version != VERSION => Err(format!("is of version {version}; Rankline reads {VERSION}")),
            _ => Self::after_version(fields).ok_or_else(|| "is a SLOG-2 file cut short within its header".into()),
        }
    }

    fn after_version(mut fields: Fields<'_>) -> Option<Self> {
        let _children_of_a_node = fields.i16()?;
        let _leaf_bytes = fields.i32()?;
        let depth = fields.i16()?;
        let _largest_block = fields.i32()?;
        let categories = Pointer::parse(&mut fields)?;
        let _methods = Pointer::parse(&mut fields)?;
        let line_maps = Pointer::parse(&mut fields)?;
        let _root = Pointer::parse(&mut fields)?;
        let directory = Pointer::parse(&mut fields)?;
        Some(Self { depth, categories, line_maps, directory })
    }
}

/// Where a part of the file lies. Both numbers are 0 if the conversion did not finish.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub offset: u64,
    pub size: u32,
}

/// The entries of a table that could be read.
pub(super) struct Table<Entry> {
    pub entries: Vec<Entry>,
    pub is_whole: bool,
}

impl Pointer {
    pub const BYTES: usize = 12;

    pub fn parse(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self { offset: fields.u64()?, size: fields.u32()? })
    }

    pub fn end(self) -> u64 {
        self.offset.saturating_add(self.size.into())
    }

    /// Reads a count and as many entries.
    pub async fn table<Entry>(
        self,
        file: &File,
        mut entry: impl FnMut(&mut Fields<'_>) -> Option<Entry>,
    ) -> Result<Table<Entry>> {
        let bytes = file.read_at(self.offset, u64::from(self.size).min(TABLE_BYTES) as usize).await?;
        let mut fields = Fields::big_endian(&bytes);
        let count = fields.u32();
        let entries: Vec<Entry> = (0..count.unwrap_or(0)).map_while(|_| entry(&mut fields)).collect();
        Ok(Table { is_whole: count == Some(entries.len() as u32), entries })
    }
}

pub(super) fn string(fields: &mut Fields<'_>) -> Option<String> {
    counted(fields, 1).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

/// Reads a count of two bytes, and returns the bytes of as many items.
#[inline]
pub(super) fn counted<'a>(fields: &mut Fields<'a>, item_bytes: usize) -> Option<&'a [u8]> {
    let count = fields.u16()?;
    fields.bytes(usize::from(count) * item_bytes)
}

/// Skips a list of the methods that the viewer offers for an object.
pub(super) fn skip_methods(fields: &mut Fields<'_>) -> Option<()> {
    counted(fields, size_of::<i32>()).map(|_methods| ())
}
