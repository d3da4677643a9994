//! Files on disk as sources. A file is open only while it is read, so a run may have more files than a process may
//! have descriptors.

use crate::progress;
use async_trait::async_trait;
use rankline_formats::{ByteStream, Error, HEAD_BYTES, MAX_STORED_BYTES, Sink, Source, Store, may_hold_trace};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// A chunk is small enough to be parsed while it is still in the processor's cache.
const CHUNK_BYTES: u64 = 256 << 10;

static BYTES_READ: AtomicU64 = AtomicU64::new(0);

/// All bytes that this process has streamed from files.
pub fn bytes_read() -> u64 {
    BYTES_READ.load(Ordering::Relaxed)
}

#[derive(Clone)]
enum Place {
    Path(Arc<PathBuf>),
    /// The file has no name, and so is gone however the program ends. Threads share its position, and so take turns.
    Temporary(Arc<Mutex<File>>),
}

impl Place {
    /// Appends as much of a range as there is, and returns how much that was.
    fn append(&self, range: Range<u64>, buffer: &mut Vec<u8>) -> io::Result<usize> {
        match self {
            Self::Path(path) => append(&File::open(path.as_path())?, range, buffer),
            Self::Temporary(file) => append(&file.lock().unwrap_or_else(PoisonError::into_inner), range, buffer),
        }
    }
}

fn append(mut file: &File, range: Range<u64>, buffer: &mut Vec<u8>) -> io::Result<usize> {
    let length = range.end - range.start;
    file.seek(SeekFrom::Start(range.start))?;
    buffer.reserve(length as usize);
    file.take(length).read_to_end(buffer)
}

pub struct OnDisk {
    place: Place,
    size: u64,
}

impl OnDisk {
    pub fn new(path: PathBuf, size: u64) -> Self {
        Self { place: Place::Path(Arc::new(path)), size }
    }

    /// A copy of what cannot seek, such as a pipe. If its first bytes are no trace and no archive, only they are copied.
    pub fn copy_of(name: &str, stream: impl Read) -> Result<Self, Error> {
        Self::copy_up_to(name, stream, MAX_STORED_BYTES)
    }

    fn copy_up_to(name: &str, mut stream: impl Read, limit: u64) -> Result<Self, Error> {
        let mut head = Vec::new();
        let start = stream.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head);
        start.map_err(|error| Error::unreadable(name, &error))?;
        let wanted = if may_hold_trace(name, &head) { limit + 1 } else { head.len() as u64 };

        let failed = |error| Error::new(name, format_args!("cannot be copied into temporary storage: {error}"));
        let mut copy = TemporaryFile::create().map_err(failed)?;
        let copied = io::copy(&mut head.as_slice().chain(stream).take(wanted), &mut copy);
        if copied.map_err(failed)? > limit {
            let cause = format!(
                "gives more than {} GiB, which is Rankline's limit for a pipe; save it as a file, and name that",
                limit >> 30
            );
            return Err(Error::new(name, cause));
        }
        copy.into_source().map_err(failed)
    }
}

#[async_trait(?Send)]
impl Source for OnDisk {
    fn size(&self) -> u64 {
        self.size
    }

    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let length = range.end - range.start;
        let mut bytes = Vec::new();
        if (self.place.append(range, &mut bytes)? as u64) < length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(bytes)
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
        let end = self.left.end.min(self.left.start + CHUNK_BYTES);
        let size = self.place.append(self.left.start..end, buffer)?;
        self.left.start += size as u64;
        BYTES_READ.fetch_add(size as u64, Ordering::Relaxed);
        progress::note_read(size as u64);
        Ok(size)
    }
}

pub struct TemporaryFiles;

impl Store for TemporaryFiles {
    fn create(&self) -> io::Result<Box<dyn Sink>> {
        Ok(Box::new(TemporaryFile::create()?))
    }
}

/// Its errors name the folder that it is in, since the remedy is to choose another.
struct TemporaryFile(File);

impl TemporaryFile {
    fn create() -> io::Result<Self> {
        tempfile::tempfile().map(Self).map_err(blame_folder)
    }

    fn into_source(self) -> io::Result<OnDisk> {
        Ok(OnDisk { size: self.0.metadata()?.len(), place: Place::Temporary(Arc::new(Mutex::new(self.0))) })
    }
}

impl Write for TemporaryFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(blame_folder)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[async_trait(?Send)]
impl Sink for TemporaryFile {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)
    }

    async fn finish(self: Box<Self>) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(self.into_source()?))
    }
}

fn blame_folder(error: io::Error) -> io::Error {
    let trouble = match error.kind() {
        io::ErrorKind::NotFound => "does not exist".into(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "is full".into(),
        _ => format!("cannot be written to ({error})"),
    };
    let folder = tempfile::env::temp_dir();
    io::Error::new(error.kind(), format!("the folder {} {trouble}; set TMPDIR to a folder with room", folder.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const START_OF_TRACE: &[u8] = b"-3 0 0 1 0 0\n";

    #[test]
    fn an_endless_pipe_is_refused_at_the_limit() {
        let endless = || START_OF_TRACE.chain(io::repeat(b'\n'));
        let refusal = OnDisk::copy_up_to("pipe", endless(), 1 << 20).err().unwrap();
        assert!(refusal.cause.contains("Rankline's limit for a pipe"), "{refusal}");
        assert_eq!(OnDisk::copy_up_to("pipe", endless().take(1 << 20), 1 << 20).unwrap().size, 1 << 20);
    }

    #[test]
    fn a_pipe_that_starts_like_no_trace_is_read_no_further() {
        assert_eq!(OnDisk::copy_of("pipe", io::repeat(0)).unwrap().size, HEAD_BYTES as u64);
    }
}
