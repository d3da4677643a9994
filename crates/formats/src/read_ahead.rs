//! Reads the small files of a run several at a time. A browser takes a millisecond for each read, nearly all of it
//! waiting, and decoders take one file after another.

use crate::file::File;
use crate::source::{ByteStream, Source};
use async_trait::async_trait;
use futures::future::join_all;
use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

const SMALL_FILE_BYTES: u64 = 256 << 10;
const FILES_AT_ONCE: usize = 32;
/// A decoder may come back to a file soon, so those of the batch before are kept too.
const KEPT_FILES: usize = 2 * FILES_AT_ONCE;

/// The same files. Streaming one that is small and slow to reach also reads those after it.
#[cfg_attr(target_family = "wasm", expect(clippy::arc_with_non_send_sync, reason = "a `File` holds an `Arc`"))]
pub(crate) fn reading_ahead(files: &[File]) -> Vec<File> {
    let is_worth_it = |file: &File| file.is_slow_to_reach() && file.size() <= SMALL_FILE_BYTES;
    let small: Vec<File> = files.iter().filter(|file| is_worth_it(file)).cloned().collect();
    let state = Mutex::new(State { was_read: vec![false; small.len()], kept: VecDeque::new() });
    let queue = Arc::new(Queue { files: small, state });
    let mut places = 0..;
    let mut queued = |file: &File| {
        let place = is_worth_it(file).then(|| places.next())??;
        Some(File::new(file.path(), Arc::new(Queued { queue: queue.clone(), place })).named(file.is_named()))
    };
    files.iter().map(|file| queued(file).unwrap_or_else(|| file.clone())).collect()
}

struct Queue {
    files: Vec<File>,
    state: Mutex<State>,
}

struct State {
    /// No file is in two batches, so a decoder that takes them in another order loses little.
    was_read: Vec<bool>,
    /// The latest files that were read, each with its place.
    kept: VecDeque<(usize, File)>,
}

impl Queue {
    /// The file in memory if it can be had, and else where it is. Reading that then tells what is wrong with it.
    async fn fetch(&self, place: usize) -> File {
        let batch = self.begin_batch(place);
        let contents = join_all(batch.iter().map(|&place| into_memory(&self.files[place]))).await;
        let mut state = self.state();
        state.kept.extend(batch.into_iter().zip(contents).filter_map(|(place, file)| Some((place, file?))));
        let excess = state.kept.len().saturating_sub(KEPT_FILES);
        state.kept.drain(..excess);
        state.kept.iter().find(|(kept, _)| *kept == place).map_or(&self.files[place], |(_, file)| file).clone()
    }

    /// The places of the files from `first` on that are to be read now.
    fn begin_batch(&self, first: usize) -> Vec<usize> {
        let mut state = self.state();
        let is_new = |&place: &usize| !std::mem::replace(&mut state.was_read[place], true);
        (first..self.files.len()).take(FILES_AT_ONCE).take_while(is_new).collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while it holds the state")
    }
}

/// It is streamed, because a host counts the bytes of streams as progress.
async fn into_memory(file: &File) -> Option<File> {
    let mut reader = file.reader(0..file.size());
    reader.fill(file.size() as usize).await.ok()?;
    Some(File::in_memory(file.path(), reader.bytes()))
}

#[derive(Clone)]
struct Queued {
    queue: Arc<Queue>,
    place: usize,
}

#[async_trait(?Send)]
impl Source for Queued {
    fn size(&self) -> u64 {
        self.queue.files[self.place].size()
    }

    /// Decoders take such looks at files long before their turn, so this starts no batch.
    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        self.queue.files[self.place].read_source(range).await
    }

    fn stream(&self, left: Range<u64>) -> Box<dyn ByteStream> {
        Box::new(AllAtOnce { source: self.clone(), left })
    }
}

struct AllAtOnce {
    source: Queued,
    left: Range<u64>,
}

#[async_trait(?Send)]
impl ByteStream for AllAtOnce {
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let Queued { queue, place } = &self.source;
        let bytes = queue.fetch(*place).await.read_source(self.left.clone()).await?;
        self.left.start += bytes.len() as u64;
        buffer.extend_from_slice(&bytes);
        Ok(bytes.len())
    }
}
