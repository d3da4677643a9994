//! The header, which says where each section of the file lies.

use crate::fields::Fields;
use crate::mpe::TABLE_BYTES;
use crate::{File, Result};

/// A section's offset is 0 if the file lacks it.
pub(super) struct Header {
    pub major_version: u32,
    pub minor_version: u32,
    pub frame_bytes: u32,
    /// How many frames the directory has room for.
    pub frame_slots: u32,
    /// The records were written in the order of their starts, and not of their ends.
    pub by_start_time: bool,
    pub statistics: u64,
    pub text: u64,
    pub profile: u64,
    pub threads: u64,
    pub definitions: u64,
    pub directory: u64,
}

impl Header {
    pub const BYTES: usize = 74;
    /// The head of a frame and one record.
    const SMALLEST_FRAME: u32 = 62;

    /// There is no magic number, so this takes only what is plausible.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields::big_endian(bytes);
        let major_version = fields.u32()?;
        let minor_version = fields.u32()?;
        let frame_bytes = fields.u32().filter(|&bytes| bytes >= Self::SMALLEST_FRAME)?;
        let _bytes_kept_free = fields.u32()?;
        let frame_slots = fields.u32()?;
        let by_start_time = flag(&mut fields)?;
        let _by_end_time = flag(&mut fields)?;
        let _announces_states = flag(&mut fields)?;
        Some(Self {
            major_version,
            minor_version,
            frame_bytes,
            frame_slots,
            by_start_time,
            statistics: fields.u64()?,
            text: fields.u64()?,
            profile: fields.u64().filter(|&offset| offset >= Self::BYTES as u64)?,
            threads: fields.u64()?,
            definitions: fields.u64()?,
            directory: fields.u64()?,
        })
    }

    /// Version 0.9 has wider names, labels for arguments, and the caller's address in each record.
    pub fn is_extended(&self) -> bool {
        self.minor_version == 9
    }

    /// The bytes from a section's start to the next section.
    pub async fn section(&self, file: &File, offset: u64) -> Result<Vec<u8>> {
        if offset == 0 {
            return Ok(Vec::new());
        }
        let starts = [self.statistics, self.text, self.profile, self.threads, self.definitions, self.directory];
        let end = starts.into_iter().filter(|&start| start > offset).min().unwrap_or(u64::MAX);
        file.read_at(offset, (end - offset).min(TABLE_BYTES) as usize).await
    }

    /// Reads a section that is a count and as many entries. Returns false if some of them cannot be read.
    pub async fn table(
        &self,
        file: &File,
        offset: u64,
        mut entry: impl FnMut(&mut Fields<'_>) -> Option<()>,
    ) -> Result<bool> {
        let bytes = self.section(file, offset).await?;
        let mut fields = Fields::big_endian(&bytes);
        Ok(fields.u32().is_some_and(|count| (0..count).all(|_| entry(&mut fields).is_some())))
    }
}

fn flag(fields: &mut Fields<'_>) -> Option<bool> {
    match fields.u16()? {
        0 => Some(false),
        1 => Some(true),
        _ => None,
    }
}
