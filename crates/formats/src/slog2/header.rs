//! The header, and the notation that all parts of the file share.

use crate::fields::Fields;
use crate::mpe::TABLE_BYTES;
use crate::{File, Result};

pub(super) const MAGIC: &[u8] = b"\0\x0aSLOG 2";
pub(super) const BYTES: usize = 108;
const VERSION: &str = "SLOG 2.0.6";

pub(super) struct Header {
    pub depth: i16,
    pub categories: Pointer,
    pub line_maps: Pointer,
    pub directory: Pointer,
}

impl Header {
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, String> {
        let mut fields = Fields::big_endian(bytes);
        match string(&mut fields) {
            Some(version) if version != VERSION => Err(format!("is of version {version}; Rankline reads {VERSION}")),
            _ => Self::after_version(fields).ok_or_else(|| "is a SLOG-2 file cut short within its header".into()),
        }
    }

    fn after_version(mut fields: Fields<'_>) -> Option<Self> {
        let (_children, _leaf_bytes, depth, _largest_block) =
            (fields.i16()?, fields.i32()?, fields.i16()?, fields.i32()?);
        let mut pointer = || Pointer::parse(&mut fields);
        let (categories, _methods, line_maps, _root) = (pointer()?, pointer()?, pointer()?, pointer()?);
        Some(Self { depth, categories, line_maps, directory: pointer()? })
    }
}

/// Both numbers are 0 where the conversion did not finish.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub offset: u64,
    pub size: u32,
}

impl Pointer {
    pub fn parse(fields: &mut Fields<'_>) -> Option<Self> {
        Some(Self { offset: fields.u64()?, size: fields.u32()? })
    }

    /// Reads a count and as many entries. Returns those that can be read, and whether that is all.
    pub async fn table<Entry>(
        self,
        file: &File,
        mut entry: impl FnMut(&mut Fields<'_>) -> Option<Entry>,
    ) -> Result<(Vec<Entry>, bool)> {
        let bytes = file.read_at(self.offset, u64::from(self.size).min(TABLE_BYTES) as usize).await?;
        let mut fields = Fields::big_endian(&bytes);
        let count = fields.u32();
        let entries: Vec<Entry> = (0..count.unwrap_or(0)).map_while(|_| entry(&mut fields)).collect();
        let is_whole = count == Some(entries.len() as u32);
        Ok((entries, is_whole))
    }
}

pub(super) fn string(fields: &mut Fields<'_>) -> Option<String> {
    counted(fields, 1).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

/// A count of two bytes, and as many items of a size.
#[inline]
pub(super) fn counted<'a>(fields: &mut Fields<'a>, item_bytes: usize) -> Option<&'a [u8]> {
    let count = fields.u16()?;
    fields.bytes(usize::from(count) * item_bytes)
}
