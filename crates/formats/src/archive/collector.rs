//! Keeps those members of one layer of archives that may be part of a trace.

use super::budget::Budget;
use super::contents::Contents;
use super::kind::Archive;
use super::preview::{Prospect, prospect};
use crate::error::{Error, Result};
use crate::file::File;
use crate::format::HEAD_BYTES;
use crate::kept::Kept;
use crate::problem::{ProblemKind, Problems};
use crate::recognition::{Recognised, recognise};
use crate::store::{Sink, Store};
use std::fmt::Display;
use std::ops::Range;

/// Only the end of a longer path within an archive is kept.
const MAX_PATH_BYTES: usize = 1024;

/// A file that was given, or one that was taken from an archive.
#[derive(Clone)]
pub(crate) struct Entry {
    pub file: File,
    /// The place, among the files that were given, of this file or of its outermost archive.
    pub given: usize,
    /// How many archives lie around it.
    pub layers: usize,
}

/// Where a member's bytes are.
#[derive(Clone)]
pub(super) enum Place {
    /// In the archive itself, or in memory.
    InFile(File),
    InSink(Range<u64>),
}

impl Place {
    pub fn size(&self) -> u64 {
        match self {
            Self::InFile(part) => part.size(),
            Self::InSink(range) => range.end - range.start,
        }
    }
}

struct Member {
    path: String,
    place: Place,
    given: usize,
    layers: usize,
}

pub(super) struct Collector<'a> {
    store: &'a dyn Store,
    budget: &'a Budget,
    kept: &'a mut Kept,
    pub problems: &'a mut Problems,
    /// One serves a whole layer, since each may hold a file descriptor.
    sink: Option<Box<dyn Sink>>,
    sink_bytes: u64,
    /// How much of a failed write arrived is unknown, so nothing may be placed after it.
    sink_failure: Option<String>,
    members: Vec<Member>,
    /// The archives that have members in the sink.
    stored_from: Vec<Entry>,
}

impl<'a> Collector<'a> {
    pub fn new(store: &'a dyn Store, budget: &'a Budget, kept: &'a mut Kept, problems: &'a mut Problems) -> Self {
        Self {
            store,
            budget,
            kept,
            problems,
            sink: None,
            sink_bytes: 0,
            sink_failure: None,
            members: Vec::new(),
            stored_from: Vec::new(),
        }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    pub fn warn(&mut self, archive: &Entry, path: &str, loss: impl Display) {
        self.problems.add(ProblemKind::Loss, Error::new(path, loss), archive.given);
    }

    /// Looks at the member of up to `size` bytes that `contents` starts with. If it is of use, this keeps it and moves
    /// past it. Otherwise it leaves the window where it was.
    pub async fn offer(
        &mut self,
        archive: &Entry,
        path: &str,
        contents: &mut Contents<'_>,
        size: u64,
    ) -> Result<Option<Place>> {
        if !self.is_of_use(archive, path, contents, size).await? {
            return Ok(None);
        }
        let place = if let Some(file) = self.keep_if_small(archive, path, contents, size)? {
            Place::InFile(file)
        } else if contents.is_in_place() {
            let start = contents.offset();
            contents.skip(size).await?;
            Place::InFile(archive.file.part(path, start..contents.offset()))
        } else {
            Place::InSink(self.store(archive, contents, size).await?)
        };
        self.add(archive, path, place.clone())?;
        Ok(Some(place))
    }

    /// Adds a further name for a member, which counts as a copy of it.
    pub fn link(&mut self, archive: &Entry, path: &str, place: Place) -> Result<()> {
        self.budget.spend_stored(place.size()).map_err(|cause| archive.file.error(cause))?;
        self.add(archive, path, place)
    }

    pub fn member_count(&self) -> usize {
        self.members.len()
    }

    /// Forgets the members after the first `count`.
    pub fn keep_only(&mut self, count: usize) {
        self.budget.return_files(self.members.len() - count);
        self.members.truncate(count);
    }

    pub async fn finish(self) -> Vec<Entry> {
        let stored = match self.sink {
            Some(sink) => sink.finish().await.map(|source| File::new("", source)),
            None => Ok(File::in_memory("", [])),
        };
        if let Err(error) = &stored {
            for archive in &self.stored_from {
                self.problems.add(ProblemKind::Loss, no_room(archive, error), archive.given);
            }
        }
        let entry = |Member { path, place, given, layers }| {
            let file = match place {
                Place::InFile(part) => part.renamed(&path),
                Place::InSink(range) => stored.as_ref().ok()?.part(&path, range),
            };
            Some(Entry { file, given, layers })
        };
        self.members.into_iter().filter_map(entry).collect()
    }

    async fn is_of_use(&mut self, archive: &Entry, path: &str, contents: &mut Contents<'_>, size: u64) -> Result<bool> {
        let head_bytes = size.min(HEAD_BYTES as u64);
        contents.fill(head_bytes as usize).await?;
        let head = contents.first(head_bytes);
        let start = File::in_memory(path, head);
        Ok(match recognise(&start, head) {
            Recognised::Archive(Archive::Compressed(codec)) => {
                let start_bytes = size.min(codec.start_bytes() as u64);
                contents.fill(start_bytes as usize).await?;
                prospect(path, contents.first(start_bytes), codec).await? != Prospect::Unrelated
            }
            Recognised::Archive(_) | Recognised::Trace(_) => true,
            Recognised::Refused(refusal) => {
                self.problems.add_refusal(refusal, &start, archive.given);
                false
            }
            Recognised::Unrelated => false,
        })
    }

    /// Takes a member into memory if the window holds all of it, and reading it from elsewhere would be slow.
    fn keep_if_small(
        &mut self,
        archive: &Entry,
        path: &str,
        contents: &mut Contents<'_>,
        size: u64,
    ) -> Result<Option<File>> {
        let bytes = contents.first(size);
        let count = bytes.len();
        let is_small = count <= HEAD_BYTES && (count as u64 == size || contents.has_ended());
        if !(is_small && archive.file.is_slow_to_reach() && self.kept.takes(count as u64, &archive.file)) {
            return Ok(None);
        }
        self.budget.spend_stored(count as u64).map_err(|cause| archive.file.error(cause))?;
        let file = File::in_memory(path, bytes);
        contents.consume(count);
        Ok(Some(file))
    }

    fn add(&mut self, archive: &Entry, path: &str, place: Place) -> Result<()> {
        // A few packed bytes can stand for a long path too.
        let spent = self.budget.spend_stored(path.len() as u64).and_then(|()| self.budget.spend_file());
        spent.map_err(|cause| archive.file.error(cause))?;
        self.members.push(Member { path: path.into(), place, given: archive.given, layers: archive.layers + 1 });
        Ok(())
    }

    /// Copies up to `size` bytes into the sink, and says where they are.
    async fn store(&mut self, archive: &Entry, contents: &mut Contents<'_>, size: u64) -> Result<Range<u64>> {
        let start = self.sink_bytes;
        let mut left = size;
        while left > 0 && contents.fill(1).await? {
            let bytes = contents.first(left);
            self.budget.spend_stored(bytes.len() as u64).map_err(|cause| archive.file.error(cause))?;
            self.write(bytes).await.map_err(|failure| no_room(archive, failure))?;
            left -= bytes.len() as u64;
            contents.consume(bytes.len());
        }
        if self.stored_from.last().is_none_or(|last| last.file.path() != archive.file.path()) {
            self.stored_from.push(archive.clone());
        }
        Ok(start..self.sink_bytes)
    }

    async fn write(&mut self, bytes: &[u8]) -> std::result::Result<(), String> {
        if let Some(failure) = &self.sink_failure {
            return Err(failure.clone());
        }
        let sink = match &mut self.sink {
            Some(sink) => sink,
            None => self.sink.insert(self.store.create().map_err(|error| error.to_string())?),
        };
        if let Err(error) = sink.write(bytes).await {
            return Err(self.sink_failure.insert(error.to_string()).clone());
        }
        self.sink_bytes += bytes.len() as u64;
        Ok(())
    }
}

fn no_room(archive: &Entry, failure: impl Display) -> Error {
    archive.file.error(format_args!("cannot be unpacked into temporary storage: {failure}"))
}

/// A member's path under that of its archive. It is only ever a label, so `..` does no harm.
pub(super) fn member_path(archive: &File, name: &[u8]) -> String {
    let name = String::from_utf8_lossy(&name[name.len().saturating_sub(MAX_PATH_BYTES)..]);
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    std::iter::once(archive.path()).chain(parts).collect::<Vec<_>>().join("/")
}
