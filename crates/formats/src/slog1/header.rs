use crate::fields::Fields;
use crate::mpe::TABLE_BYTES;
use crate::{File, Result};

/// A section's offset is 0 if the file lacks it.
pub(super) struct Header {
    pub version: (u32, u32),
    pub frame_bytes: u32,
    pub frame_slots: u32,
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
    const SMALLEST_FRAME: u32 = 62;

    /// There is no magic number, so this takes only what is plausible.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields::big_endian(bytes);
        let (version, frame_bytes) = ((fields.u32()?, fields.u32()?), fields.u32()?);
        let (_kept_free, frame_slots) = (fields.u32()?, fields.u32()?);
        let flags = [fields.u16()?, fields.u16()?, fields.u16()?];
        let header = Self {
            version,
            frame_bytes,
            frame_slots,
            by_start_time: flags[0] == 1,
            statistics: fields.u64()?,
            text: fields.u64()?,
            profile: fields.u64()?,
            threads: fields.u64()?,
            definitions: fields.u64()?,
            directory: fields.u64()?,
        };
        let plausible = frame_bytes >= Self::SMALLEST_FRAME && header.profile >= Self::BYTES as u64;
        (plausible && flags.iter().all(|&flag| flag <= 1)).then_some(header)
    }

    /// Version 0.9 has wider names, labels for arguments, and the caller's address in each record.
    pub fn is_extended(&self) -> bool {
        self.version.1 == 9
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

    /// Reads a section that is a count and as many entries. False if some of them cannot be read.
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
