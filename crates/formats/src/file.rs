use crate::error::{Error, Result};
use crate::reader::Reader;
use crate::source::{Memory, Source};
use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

/// A named source, or a part of one such as the member of an archive.
#[derive(Clone)]
pub struct File {
    /// It has `/` between folders.
    path: Arc<str>,
    /// Where the name starts in the path. Sorting the files of a large run asks for it millions of times.
    name_start: usize,
    source: Arc<dyn Source>,
    range: Range<u64>,
    is_named: bool,
}

impl File {
    pub fn new(path: &str, source: Arc<dyn Source>) -> Self {
        let name_start = name_start(path);
        Self { path: path.into(), name_start, range: 0..source.size(), source, is_named: name_start == 0 }
    }

    pub fn in_memory(path: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(path, Arc::new(Memory::new(bytes, Memory::USUAL_CHUNK)))
    }

    /// Says whether the user chose this very file, rather than a folder that holds it. Unless this is called, a file
    /// counts as chosen if its path has no folder. An archive that was chosen is always searched to its end.
    pub fn named(self, is_named: bool) -> Self {
        Self { is_named, ..self }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The path without its folders.
    pub fn name(&self) -> &str {
        &self.path[self.name_start..]
    }

    /// The path without the name and the `/` before it.
    pub fn folder(&self) -> &str {
        &self.path[..self.name_start.saturating_sub(1)]
    }

    /// The path that another file has if `relative` leads to it from this one's folder.
    pub fn path_beside(&self, relative: &str) -> String {
        format!("{}{relative}", &self.path[..self.name_start])
    }

    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// As much of a range as there is, under another name.
    pub fn part(&self, path: &str, range: Range<u64>) -> Self {
        Self {
            path: path.into(),
            name_start: name_start(path),
            source: self.source.clone(),
            range: self.in_source(range),
            is_named: false,
        }
    }

    /// Gives `length` bytes, or fewer where the file ends. A call costs about a millisecond in a browser.
    pub async fn read_at(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let bytes = self.read_source(offset..offset.saturating_add(length as u64)).await;
        bytes.map_err(|error| Error::unreadable(self.path(), &error))
    }

    /// Gives as much of a range as there is, or the source's own error.
    pub(crate) async fn read_source(&self, range: Range<u64>) -> std::io::Result<Vec<u8>> {
        self.source.read(self.in_source(range)).await
    }

    /// Streams as much of a range as there is.
    pub(crate) fn reader(&self, range: Range<u64>) -> Reader {
        Reader::new(self.path.clone(), self.source.clone(), self.range.start, self.in_source(range))
    }

    pub(crate) fn renamed(&self, path: &str) -> Self {
        self.part(path, 0..self.size())
    }

    pub(crate) fn is_named(&self) -> bool {
        self.is_named
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.source.is_in_memory()
    }

    pub(crate) fn is_slow_to_reach(&self) -> bool {
        self.source.is_slow_to_reach()
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::new(self.path(), cause)
    }

    fn in_source(&self, range: Range<u64>) -> Range<u64> {
        let end = range.end.min(self.size());
        self.range.start + range.start.min(end)..self.range.start + end
    }
}

fn name_start(path: &str) -> usize {
    path.rfind('/').map_or(0, |slash| slash + 1)
}
