//! Bytes that are read a piece at a time, wherever they are kept.

use async_trait::async_trait;
use std::io;
use std::ops::Range;
use std::sync::Arc;

/// Natively a run's files are read on several threads. A browser's objects cannot leave theirs, and need not.
#[cfg(not(target_family = "wasm"))]
pub trait Shareable: Send + Sync {}
#[cfg(not(target_family = "wasm"))]
impl<T: Send + Sync> Shareable for T {}

#[cfg(target_family = "wasm")]
pub trait Shareable {}
#[cfg(target_family = "wasm")]
impl<T> Shareable for T {}

/// A file on disk, a browser's `Blob`, or bytes in memory. Ranges asked for always lie within its size.
#[async_trait(?Send)]
pub trait Source: Shareable {
    fn size(&self) -> u64;

    /// All the bytes of a range.
    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>>;

    /// The quickest way through a long range.
    fn stream(&self, range: Range<u64>) -> Box<dyn ByteStream>;

    /// Whether reading it again costs nothing.
    fn is_in_memory(&self) -> bool {
        false
    }

    /// Whether each read costs much, however short it is.
    fn is_slow_to_reach(&self) -> bool {
        false
    }
}

#[async_trait(?Send)]
pub trait ByteStream {
    /// Appends the next chunk, of any size, and returns that size. At the end it returns 0.
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize>;
}

/// Bytes in memory, streamed in chunks of a chosen size.
#[derive(Clone)]
pub struct Memory {
    bytes: Arc<[u8]>,
    chunk: usize,
}

impl Memory {
    pub(crate) const USUAL_CHUNK: usize = 1 << 20;

    pub fn new(bytes: impl Into<Arc<[u8]>>, chunk: usize) -> Self {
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
        Box::new(MemoryStream { memory: self.clone(), left: range.start as usize..range.end as usize })
    }

    fn is_in_memory(&self) -> bool {
        true
    }
}

struct MemoryStream {
    memory: Memory,
    left: Range<usize>,
}

#[async_trait(?Send)]
impl ByteStream for MemoryStream {
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let size = self.left.len().min(self.memory.chunk);
        buffer.extend_from_slice(&self.memory.bytes[self.left.start..][..size]);
        self.left.start += size;
        Ok(size)
    }
}
