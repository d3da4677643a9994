use crate::{ByteStream, File, Result};
use std::ops::Range;

/// A window that moves through part of a file, so that records can be parsed in a plain loop wherever chunks end:
///
/// ```text
/// while reader.fill(RECORD).await? {
///     let used = parse_whole_records(reader.bytes());
///     reader.consume(used);
/// }
/// // What is left in reader.bytes() is a record cut short, at reader.offset().
/// ```
pub(crate) struct Reader {
    file: File,
    /// From the window's start to the end of the part.
    left: Range<u64>,
    stream: Box<dyn ByteStream>,
    buffer: Vec<u8>,
    consumed: usize,
}

impl Reader {
    pub(crate) fn new(file: File, range: Range<u64>, stream: Box<dyn ByteStream>) -> Self {
        Self { file, left: range, stream, buffer: Vec::new(), consumed: 0 }
    }

    /// Reads on until the window holds at least `wanted` bytes. False if the part ends first; the window then holds
    /// all that is left, so check a length taken from the file against [`remaining`](Self::remaining) beforehand.
    pub async fn fill(&mut self, wanted: usize) -> Result<bool> {
        while self.bytes().len() < wanted {
            if self.bytes().len() as u64 >= self.remaining() {
                return Ok(false);
            }
            self.buffer.drain(..std::mem::take(&mut self.consumed));
            match self.stream.append_to(&mut self.buffer).await {
                Ok(0) => return Err(self.file.error("became shorter while it was read")),
                Ok(_) => {}
                Err(error) => return Err(self.file.unreadable(&error)),
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    /// Moves the window's start past bytes that it holds.
    #[inline]
    pub fn consume(&mut self, count: usize) {
        assert!(count <= self.bytes().len());
        self.consumed += count;
        self.left.start += count as u64;
    }

    /// Moves on by any number of bytes, or to the end.
    pub async fn skip(&mut self, mut count: u64) -> Result<()> {
        while count > 0 && self.fill(1).await? {
            let step = count.min(self.bytes().len() as u64);
            self.consume(step as usize);
            count -= step;
        }
        Ok(())
    }

    /// Of the window's start, in the file.
    pub fn offset(&self) -> u64 {
        self.left.start
    }

    /// Bytes from the window's start to the end of the part.
    pub fn remaining(&self) -> u64 {
        self.left.end - self.left.start
    }
}
