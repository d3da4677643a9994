//! Unrelated archives beside a run, or unrelated files beside it in its archive, cost little time and no room.

use crate::testing::{Files, assert_warns, figures, gzip, one, open, recorded, tar, within, zip};
use crate::{ByteStream, File, Found, Memory, Result, Sink, Source, Store, Unheard, find_runs};
use async_trait::async_trait;
use rankline_trace::Trace;
use rawzip::CompressionMethod;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Temporary storage that takes only so many bytes.
struct SmallStore(usize);

struct SmallSink {
    bytes: Vec<u8>,
    room: usize,
}

impl Store for SmallStore {
    fn create(&self) -> io::Result<Box<dyn Sink>> {
        Ok(Box::new(SmallSink { bytes: Vec::new(), room: self.0 }))
    }
}

#[async_trait(?Send)]
impl Sink for SmallSink {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.bytes.len() + bytes.len() > self.room {
            return Err(io::Error::other("it is full"));
        }
        self.bytes.write(bytes).await
    }

    async fn finish(self: Box<Self>) -> io::Result<Arc<dyn Source>> {
        Box::new(self.bytes).finish().await
    }
}

/// Counts the bytes that are asked of it. A stream counts in full.
struct Counted {
    memory: Memory,
    asked: AtomicU64,
}

#[async_trait(?Send)]
impl Source for Counted {
    fn size(&self) -> u64 {
        self.memory.size()
    }

    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        self.asked.fetch_add(range.end - range.start, Relaxed);
        self.memory.read(range).await
    }

    fn stream(&self, range: Range<u64>) -> Box<dyn ByteStream> {
        self.asked.fetch_add(range.end - range.start, Relaxed);
        self.memory.stream(range)
    }
}

fn ring() -> Files {
    recorded("tau-ring-pernode")
}

fn noise() -> Vec<u8> {
    let mut bytes = vec![0; 3 << 19];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

fn in_memory(files: &Files) -> Vec<File> {
    files.iter().map(|(path, bytes)| File::in_memory(path, bytes.as_slice())).collect()
}

fn find(files: Vec<File>, room: usize, wanted: Option<&str>) -> Result<Found> {
    pollster::block_on(find_runs(files, &SmallStore(room), wanted))
}

fn names(found: &Found) -> Vec<&str> {
    found.runs.iter().map(|run| run.name()).collect()
}

#[track_caller]
fn read_the_ring(found: &Found) -> Trace {
    assert_eq!(found.runs.len(), 1);
    let trace = pollster::block_on(found.runs[0].read(&Unheard)).unwrap();
    assert_eq!(figures(&trace), figures(&open(&ring()).unwrap()));
    trace
}

#[test]
fn only_the_start_of_a_checkpoint_is_read() {
    for (checkpoint, remarks) in [(gzip(&noise()), 0), (gzip(&tar(&one("state.bin", noise()))), 1)] {
        let source = Arc::new(Counted { memory: Memory::new(checkpoint, 1 << 16), asked: AtomicU64::new(0) });
        let mut files = in_memory(&within("run", &ring()));
        files.push(File::new("run/checkpoint.gz", source.clone()));
        let trace = read_the_ring(&find(files, 0, None).unwrap());
        assert_eq!(source.asked.load(Relaxed), 64 << 10);
        assert_eq!(trace.about.warnings, [""; 0]);
        let on_checkpoint = |remark: &&String| remark.starts_with("run/checkpoint.gz: not unpacked");
        assert_eq!(trace.about.remarks.iter().filter(on_checkpoint).count(), remarks);
    }
}

#[test]
fn unrelated_members_take_no_room() {
    let members = [one("a.out", noise()), one("state.gz", gzip(&noise())), ring()].concat();
    let room = ring().iter().map(|(_, bytes)| bytes.len()).sum();
    for archive in [gzip(&tar(&members)), zip(&members, CompressionMethod::DEFLATE)] {
        let found = find(in_memory(&one("jobs/run", archive)), room, None).unwrap();
        assert_eq!(read_the_ring(&found).about.warnings, [""; 0]);
    }
    read_the_ring(&find(in_memory(&one("run.tar", tar(&members))), 0, None).unwrap());
}

#[test]
fn an_archive_whose_start_shows_no_trace_is_searched_if_it_is_named_or_its_run_is_wanted() {
    let late = gzip(&tar(&[one("a.out", noise()), recorded("alog-ring")].concat()));
    let beside_ring = |path| in_memory(&[within("jobs/ring", &ring()), one(path, late.as_slice())].concat());
    assert_eq!(names(&find(beside_ring("jobs/late.tgz"), usize::MAX, None).unwrap()), ["jobs/ring"]);
    assert_eq!(find(beside_ring("late.tgz"), usize::MAX, None).unwrap().runs.len(), 2);
    let wanted = format!("jobs/late.tgz/{}", recorded("alog-ring")[0].0);
    assert_eq!(names(&find(beside_ring("jobs/late.tgz"), usize::MAX, Some(&wanted)).unwrap()), [&wanted, "jobs/ring"]);
}

#[test]
fn an_archive_for_which_there_is_no_room_blocks_no_other_run() {
    let other = one("old.tgz", gzip(&tar(&recorded("alog-ring"))));
    let found = find(in_memory(&[ring(), other].concat()), 100, None).unwrap();
    assert_warns(&read_the_ring(&found), "old.tgz: cannot be unpacked into temporary storage: it is full");
    assert_eq!(found.unreadable[0].given, [ring().len()]);
}
