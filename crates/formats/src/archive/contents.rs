//! A window that moves through what a file or member holds, unpacking no more than it is asked for.

use super::budget::Budget;
use super::codec::{Codec, MAGIC_BYTES};
use super::decompressor::{Decompressor, MAX_WINDOW_BYTES, Step};
use crate::error::Result;
use crate::file::File;
use crate::reader::Reader;
use std::fmt;

/// Why the contents end before the compressed bytes do. Each kind has its offset in the archive.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    CutShort(u64),
    Damaged(u64),
    TrailingBytes(u64),
    WindowTooLarge,
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort(byte) => write!(
                out,
                "is cut short at byte {byte} or fails its checksum, so part of the contents may be lost or wrong"
            ),
            Self::Damaged(byte) => write!(
                out,
                "is damaged near byte {byte} or fails its checksum; all after that is lost, and what comes before may \
                 be wrong"
            ),
            Self::TrailingBytes(byte) => {
                write!(out, "holds no compressed data from byte {byte} on; that part is skipped")
            }
            Self::WindowTooLarge => write!(
                out,
                "is packed with a window of more than {} MiB, which is Rankline's limit; unpack it first",
                MAX_WINDOW_BYTES >> 20
            ),
        }
    }
}

pub(super) struct Contents<'a> {
    archive: &'a File,
    packed: &'a mut Reader,
    budget: &'a Budget,
    codec: Codec,
    decompressor: Box<dyn Decompressor>,
    /// Only for the member of a zip, which is one stream among other bytes.
    member: Option<ZipMember>,
    buffer: Vec<u8>,
    consumed: usize,
    offset: u64,
    has_ended: bool,
    loss: Option<Loss>,
}

struct ZipMember {
    /// Where its packed bytes end in the archive.
    end: u64,
    checksum: crc32fast::Hasher,
}

impl<'a> Contents<'a> {
    /// The contents of all that `packed` has left.
    pub fn of_file(archive: &'a File, packed: &'a mut Reader, codec: Codec, budget: &'a Budget) -> Self {
        Self {
            archive,
            packed,
            budget,
            codec,
            decompressor: codec.decompressor(),
            member: None,
            buffer: Vec::new(),
            consumed: 0,
            offset: 0,
            has_ended: false,
            loss: None,
        }
    }

    /// Narrows the contents to one stream that reaches at most to the offset `end`, and keeps its checksum.
    pub fn into_zip_member(self, end: u64) -> Self {
        Self { member: Some(ZipMember { end, checksum: crc32fast::Hasher::new() }), ..self }
    }

    /// Unpacks until the window holds at least `wanted` bytes. Returns false if the contents end first.
    pub async fn fill(&mut self, wanted: usize) -> Result<bool> {
        while self.bytes().len() < wanted {
            if self.has_ended {
                return Ok(false);
            }
            self.buffer.drain(..std::mem::take(&mut self.consumed));
            self.unpack_more().await?;
        }
        Ok(true)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    /// At most `count` bytes from the window's start.
    pub fn first(&self, count: u64) -> &[u8] {
        &self.bytes()[..count.min(self.bytes().len() as u64) as usize]
    }

    pub fn consume(&mut self, count: usize) {
        self.consumed += count;
        self.offset += count as u64;
    }

    /// Moves on by any number of bytes, or to the end. Bytes that are not compressed are not even read.
    pub async fn skip(&mut self, mut count: u64) -> Result<()> {
        loop {
            let held = self.first(count).len();
            self.consume(held);
            count -= held as u64;
            if self.is_in_place() {
                self.offset += count.min(self.packed.remaining());
                return self.packed.skip(count).await;
            }
            if count == 0 || !self.fill(1).await? {
                return Ok(());
            }
        }
    }

    /// Where the window starts in the contents.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether the contents are the archive's own bytes, at the same offsets.
    pub fn is_in_place(&self) -> bool {
        self.codec == Codec::Stored && self.member.is_none()
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn loss(&self) -> Option<Loss> {
        self.loss
    }

    /// The CRC-32 of what has been unpacked of a zip's member.
    pub fn checksum(&self) -> Option<u32> {
        self.member.as_ref().map(|member| member.checksum.clone().finalize())
    }

    async fn unpack_more(&mut self) -> Result<()> {
        self.packed.fill(self.decompressor.input_bytes()).await?;
        let end = self.member.as_ref().map_or(u64::MAX, |member| member.end);
        let available = end.saturating_sub(self.packed.offset()).min(self.packed.bytes().len() as u64);
        let before = self.buffer.len();
        match self.decompressor.step(&self.packed.bytes()[..available as usize], &mut self.buffer) {
            Step::Took(0) if self.buffer.len() == before => {
                self.break_off(Loss::CutShort(self.packed.offset() + available));
            }
            Step::Took(taken) => self.packed.consume(taken),
            Step::Ended(taken) => {
                self.packed.consume(taken);
                self.start_next_stream().await?;
            }
            Step::Damaged => self.break_off(Loss::Damaged(self.packed.offset())),
            Step::NeedsTooMuchMemory => self.break_off(Loss::WindowTooLarge),
        }
        let fresh = &self.buffer[before..];
        if let Some(member) = &mut self.member {
            member.checksum.update(fresh);
        }
        self.budget.spend_unpacked(fresh.len() as u64).map_err(|cause| self.archive.error(cause))
    }

    /// Parallel compressors write several streams, one after another, which make one file.
    async fn start_next_stream(&mut self) -> Result<()> {
        if self.member.is_some() {
            self.has_ended = true;
            return Ok(());
        }
        let stream_end = self.packed.offset();
        self.skip_padding().await?;
        self.packed.fill(MAGIC_BYTES).await?;
        if Codec::of(self.packed.bytes()) == Some(self.codec) {
            self.decompressor = self.codec.decompressor();
        } else {
            self.has_ended = true;
            self.loss = (self.packed.remaining() > 0).then_some(Loss::TrailingBytes(stream_end));
        }
        Ok(())
    }

    /// Tapes add zeros to a file, and some transfers a line end.
    async fn skip_padding(&mut self) -> Result<()> {
        while self.packed.fill(1).await? {
            let padding = self.packed.bytes().iter().take_while(|byte| matches!(byte, 0 | b'\r' | b'\n')).count();
            if padding == 0 {
                break;
            }
            self.packed.consume(padding);
        }
        Ok(())
    }

    fn break_off(&mut self, loss: Loss) {
        self.decompressor.salvage(&mut self.buffer);
        self.has_ended = true;
        self.loss = Some(loss);
    }
}
