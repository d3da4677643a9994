//! Bytes that are read a piece at a time, wherever they are kept.

use crate::reader::Reader;
use crate::{Error, Result};
use async_trait::async_trait;
use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::rc::Rc;

/// A file on disk, a browser's `Blob`, or bytes in memory. Ranges asked for always lie within its size.
#[async_trait(?Send)]
pub trait Source {
    fn size(&self) -> u64;

    /// All the bytes of a range.
    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>>;

    /// The quickest way through a long range.
    fn stream(&self, range: Range<u64>) -> Box<dyn ByteStream>;

    /// Reading it again costs nothing.
    fn is_in_memory(&self) -> bool {
        false
    }
}

#[async_trait(?Send)]
pub trait ByteStream {
    /// Appends the next chunk, of any size, and returns that size; 0 at the end.
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize>;
}

/// A named source, or a part of one such as the member of an archive.
#[derive(Clone)]
pub struct File {
    /// With `/` between folders.
    path: Rc<str>,
    source: Rc<dyn Source>,
    range: Range<u64>,
}

impl File {
    pub fn new(path: &str, source: Rc<dyn Source>) -> Self {
        Self { path: path.into(), range: 0..source.size(), source }
    }

    pub fn in_memory(path: &str, bytes: impl Into<Rc<[u8]>>) -> Self {
        Self::new(path, Rc::new(Memory::new(bytes, Memory::USUAL_CHUNK)))
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The path without its folders.
    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    /// The path without the name and the `/` before it.
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// As much of a range as there is, under another name.
    pub fn part(&self, path: &str, range: Range<u64>) -> Self {
        Self { path: path.into(), source: self.source.clone(), range: self.in_source(range) }
    }

    /// Up to `length` bytes; fewer only where the file ends. A call costs about a millisecond in a browser.
    pub async fn read_at(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let range = self.in_source(offset..offset.saturating_add(length as u64));
        self.source.read(range).await.map_err(|error| self.unreadable(&error))
    }

    /// Streams as much of a range as there is.
    pub(crate) fn reader(&self, range: Range<u64>) -> Reader {
        let range = self.in_source(range);
        Reader::new(
            self.clone(),
            range.start - self.range.start..range.end - self.range.start,
            self.source.stream(range),
        )
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.source.is_in_memory()
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::new(self.path(), cause)
    }

    pub(crate) fn unreadable(&self, error: &io::Error) -> Error {
        self.error(format_args!("cannot be read: {error}"))
    }

    fn in_source(&self, range: Range<u64>) -> Range<u64> {
        let end = range.end.min(self.size());
        self.range.start + range.start.min(end)..self.range.start + end
    }
}

/// Bytes in memory, streamed in chunks of a chosen size.
#[derive(Clone)]
pub struct Memory {
    bytes: Rc<[u8]>,
    chunk: usize,
}

impl Memory {
    pub(crate) const USUAL_CHUNK: usize = 1 << 20;

    pub fn new(bytes: impl Into<Rc<[u8]>>, chunk: usize) -> Self {
        Self { bytes: bytes.into(), chunk }
    }
}

#[async_trait(?Send)]
impl Source for Memory {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        Ok(self.bytes[range.start as usize..range.end as usize].to_vec())
    }

    fn stream(&self, range: Range<u64>) -> Box<dyn ByteStream> {
        Box::new((self.clone(), range.start as usize..range.end as usize))
    }

    fn is_in_memory(&self) -> bool {
        true
    }
}

#[async_trait(?Send)]
impl ByteStream for (Memory, Range<usize>) {
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let (memory, left) = self;
        let size = left.len().min(memory.chunk);
        buffer.extend_from_slice(&memory.bytes[left.start..][..size]);
        left.start += size;
        Ok(size)
    }
}
