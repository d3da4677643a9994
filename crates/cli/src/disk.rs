//! Files on disk as sources. A file is open only while it is read, so a run may have more files than a process may
//! have descriptors.

use async_trait::async_trait;
use rankline_formats::{ByteStream, Sink, Source, Store};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

/// Small enough to be parsed while it is still in the processor's cache.
const CHUNK_BYTES: u64 = 256 << 10;

#[derive(Clone)]
enum Place {
    Path(Rc<PathBuf>),
    /// Has no name, and so is gone however the program ends.
    Temporary(Rc<File>),
}

impl Place {
    fn append(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let mut file = match self {
            Self::Path(path) => &File::open(path.as_path())?,
            Self::Temporary(file) => file.as_ref(),
        };
        file.seek(SeekFrom::Start(range.start))?;
        buffer.reserve((range.end - range.start) as usize);
        file.take(range.end - range.start).read_to_end(buffer)
    }
}

pub struct OnDisk {
    place: Place,
    size: u64,
}

impl OnDisk {
    pub fn new(path: PathBuf, size: u64) -> Self {
        Self { place: Place::Path(Rc::new(path)), size }
    }

    /// A copy of what cannot seek, such as a pipe.
    pub fn copy_of(mut stream: impl Read) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        let size = io::copy(&mut stream, &mut file)?;
        Ok(Self { place: Place::Temporary(Rc::new(file)), size })
    }
}

#[async_trait(?Send)]
impl Source for OnDisk {
    fn size(&self) -> u64 {
        self.size
    }

    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self.place.append(range.clone(), &mut bytes)? as u64 == range.end - range.start {
            true => Ok(bytes),
            false => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }

    fn stream(&self, range: Range<u64>) -> Box<dyn ByteStream> {
        Box::new(Chunks { place: self.place.clone(), left: range })
    }
}

struct Chunks {
    place: Place,
    left: Range<u64>,
}

#[async_trait(?Send)]
impl ByteStream for Chunks {
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let size = self.place.append(self.left.start..self.left.end.min(self.left.start + CHUNK_BYTES), buffer)?;
        self.left.start += size as u64;
        Ok(size)
    }
}

pub struct TemporaryFiles;

impl Store for TemporaryFiles {
    fn create(&self) -> io::Result<Box<dyn Sink>> {
        Ok(Box::new(Unpacked(tempfile::tempfile()?)))
    }
}

struct Unpacked(File);

#[async_trait(?Send)]
impl Sink for Unpacked {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }

    async fn finish(self: Box<Self>) -> io::Result<Rc<dyn Source>> {
        Ok(Rc::new(OnDisk { size: self.0.metadata()?.len(), place: Place::Temporary(Rc::new(self.0)) }))
    }
}
