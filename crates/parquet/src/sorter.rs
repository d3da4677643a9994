//! Sorts more records than memory holds: sorted batches go to one nameless file, and are merged from there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

const RECORDS_IN_BATCH: usize = 32 << 10;
/// While batches are merged, this many records of each are in memory.
const RECORDS_READ_AT_ONCE: usize = 32;

/// A record is a row of numbers, and is ordered by the first that differs.
pub struct Sorter<const WORDS: usize> {
    folder: PathBuf,
    held: Vec<[i64; WORDS]>,
    /// It is made when the first batch is full.
    file: Option<File>,
    batches: Vec<Batch<WORDS>>,
}

struct Batch<const WORDS: usize> {
    /// The places in the file of the records that have not been read.
    unread: Range<usize>,
    /// The next record is the last.
    read: Vec<[i64; WORDS]>,
}

impl<const WORDS: usize> Sorter<WORDS> {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), held: Vec::new(), file: None, batches: Vec::new() }
    }

    pub fn push(&mut self, record: [i64; WORDS]) -> io::Result<()> {
        self.held.push(record);
        if self.held.len() == RECORDS_IN_BATCH { self.write_batch() } else { Ok(()) }
    }

    /// Visits the records in order, and forgets them.
    pub fn drain(&mut self, mut visit: impl FnMut([i64; WORDS]) -> io::Result<()>) -> io::Result<()> {
        if self.batches.is_empty() {
            self.held.sort_unstable();
            return self.held.drain(..).try_for_each(visit);
        }
        self.write_batch()?;
        let file = self.file.take().expect("a batch has been written");
        let mut batches = std::mem::take(&mut self.batches);
        let mut firsts = BinaryHeap::new();
        for (index, batch) in batches.iter_mut().enumerate() {
            firsts.extend(batch.next(&file)?.map(|record| Reverse((record, index))));
        }
        while let Some(Reverse((record, index))) = firsts.pop() {
            visit(record)?;
            firsts.extend(batches[index].next(&file)?.map(|record| Reverse((record, index))));
        }
        Ok(())
    }

    fn write_batch(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile_in(&self.folder)?),
        };
        self.held.sort_unstable();
        file.write_all(bytemuck::cast_slice(self.held.as_flattened()))?;
        let start = self.batches.len() * RECORDS_IN_BATCH;
        self.batches.push(Batch { unread: start..start + self.held.len(), read: Vec::new() });
        self.held.clear();
        Ok(())
    }
}

impl<const WORDS: usize> Batch<WORDS> {
    fn next(&mut self, mut file: &File) -> io::Result<Option<[i64; WORDS]>> {
        if self.read.is_empty() {
            self.read.resize(self.unread.len().min(RECORDS_READ_AT_ONCE), [0; WORDS]);
            file.seek(SeekFrom::Start(self.unread.start as u64 * size_of::<[i64; WORDS]>() as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(self.read.as_flattened_mut()))?;
            self.unread.start += self.read.len();
            self.read.reverse();
        }
        Ok(self.read.pop())
    }
}
