use crate::error::{Error, Result};
use crate::source::{ByteStream, Source};
use std::ops::Range;
use std::sync::Arc;

/// To skip more than this, starting a new stream is quicker than reading through.
const LONG_SKIP_BYTES: u64 = 1 << 20;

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
    path: Arc<str>,
    source: Arc<dyn Source>,
    /// Where the file starts in its source.
    file_start: u64,
    /// From the window's start to the end of the part, in the source.
    left: Range<u64>,
    stream: Box<dyn ByteStream>,
    buffer: Vec<u8>,
    consumed: usize,
}

impl Reader {
    pub fn new(path: Arc<str>, source: Arc<dyn Source>, file_start: u64, part: Range<u64>) -> Self {
        let stream = source.stream(part.clone());
        Self { path, source, file_start, left: part, stream, buffer: Vec::new(), consumed: 0 }
    }

    /// Reads on until the window holds at least `wanted` bytes. Returns false if the part ends first. The window then
    /// holds all that is left, so check a length taken from the file against [`remaining`](Self::remaining) beforehand.
    pub async fn fill(&mut self, wanted: usize) -> Result<bool> {
        while self.bytes().len() < wanted {
            if self.bytes().len() as u64 >= self.remaining() {
                return Ok(false);
            }
            self.buffer.drain(..std::mem::take(&mut self.consumed));
            match self.stream.append_to(&mut self.buffer).await {
                Ok(0) => return Err(Error::new(&*self.path, "became shorter while it was read")),
                Ok(_) => {}
                Err(error) => return Err(Error::unreadable(&*self.path, &error)),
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
        if count > self.bytes().len() as u64 + LONG_SKIP_BYTES {
            self.left.start += count.min(self.remaining());
            self.stream = self.source.stream(self.left.clone());
            self.consumed = self.buffer.len();
            return Ok(());
        }
        while count > 0 && self.fill(1).await? {
            let step = count.min(self.bytes().len() as u64);
            self.consume(step as usize);
            count -= step;
        }
        Ok(())
    }

    /// Where the window starts in the file.
    pub fn offset(&self) -> u64 {
        self.left.start - self.file_start
    }

    /// How many bytes lie between the window's start and the end of the part.
    pub fn remaining(&self) -> u64 {
        self.left.end - self.left.start
    }
}
