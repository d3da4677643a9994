use crate::Source;
use async_trait::async_trait;
use std::io;
use std::rc::Rc;

/// Seekable room for unpacked bytes outside the program's own memory: temporary files, or a browser's `Blob`s.
pub trait Store {
    fn create(&self) -> io::Result<Box<dyn Sink>>;
}

#[async_trait(?Send)]
pub trait Sink {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    async fn finish(self: Box<Self>) -> io::Result<Rc<dyn Source>>;
}
