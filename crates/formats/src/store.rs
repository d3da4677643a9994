use crate::source::{Memory, Source};
use async_trait::async_trait;
use std::io;
use std::sync::Arc;

/// Seekable room for unpacked bytes outside the program's own memory: temporary files, or a browser's `Blob`s.
pub trait Store {
    fn create(&self) -> io::Result<Box<dyn Sink>>;
}

#[async_trait(?Send)]
pub trait Sink {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    async fn finish(self: Box<Self>) -> io::Result<Arc<dyn Source>>;
}

/// Keeps unpacked bytes in memory after all, which suits tests.
pub struct MemoryStore;

impl Store for MemoryStore {
    fn create(&self) -> io::Result<Box<dyn Sink>> {
        Ok(Box::<Vec<u8>>::default())
    }
}

#[async_trait(?Send)]
impl Sink for Vec<u8> {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.extend_from_slice(bytes);
        Ok(())
    }

    async fn finish(self: Box<Self>) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(Memory::new(*self, Memory::USUAL_CHUNK)))
    }
}
