//! Files as a browser has them, of which each read takes a turn of waiting.

use crate::testing::{Files, figures, gzip, one, open, tar, written, zip};
use crate::{ByteStream, File, Memory, MemoryStore, Run, Source, Unheard, find_runs};
use async_trait::async_trait;
use futures::FutureExt;
use rankline_writers::{Script, tau};
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Waker};

const RANKS: u32 = 100;

#[derive(Clone)]
struct Slow {
    bytes: Memory,
    has_gone: Arc<AtomicBool>,
}

impl Slow {
    async fn wait(&self) -> io::Result<()> {
        let mut has_waited = false;
        let turn = |context: &mut Context<'_>| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending }
        };
        std::future::poll_fn(turn).await;
        if self.has_gone.load(Ordering::Relaxed) { Err(io::Error::other("it has gone")) } else { Ok(()) }
    }
}

#[async_trait(?Send)]
impl Source for Slow {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        self.wait().await?;
        self.bytes.read(range).await
    }

    fn stream(&self, range: Range<u64>) -> Box<dyn ByteStream> {
        Box::new((self.clone(), self.bytes.stream(range)))
    }

    fn is_slow_to_reach(&self) -> bool {
        true
    }
}

#[async_trait(?Send)]
impl ByteStream for (Slow, Box<dyn ByteStream>) {
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        self.0.wait().await?;
        self.1.append_to(buffer).await
    }
}

fn run_of(steps: u32) -> Files {
    written(|create| tau::write(&Script { seed: 1, ranks: RANKS, steps }, create))
}

/// The run among some slow files, and for each file the switch that makes it unreadable.
fn surveyed(files: &Files) -> (Run, Vec<Arc<AtomicBool>>) {
    let switches: Vec<Arc<AtomicBool>> = files.iter().map(|_| Arc::default()).collect();
    let slow = files.iter().zip(&switches).map(|((path, bytes), has_gone)| {
        File::new(path, Arc::new(Slow { bytes: Memory::new(bytes.as_slice(), 1 << 20), has_gone: has_gone.clone() }))
    });
    let mut found = pollster::block_on(find_runs(slow.collect(), &MemoryStore, None)).unwrap();
    (found.runs.remove(0), switches)
}

/// The result of some work, and how many turns it has waited.
fn with_turns<T>(work: impl Future<Output = T>) -> (T, u32) {
    let mut work = std::pin::pin!(work);
    let mut context = Context::from_waker(Waker::noop());
    (0..)
        .find_map(
            |turns| if let Poll::Ready(done) = work.as_mut().poll(&mut context) { Some((done, turns)) } else { None },
        )
        .unwrap()
}

#[test]
fn small_members_are_read_with_no_further_waiting() {
    let files = run_of(2);
    let zipped = zip(&files, rawzip::CompressionMethod::DEFLATE);
    for archive in [one("run.tgz", gzip(&tar(&files))), one("run.tar", tar(&files)), one("run.zip", zipped)] {
        let (run, _) = surveyed(&archive);
        assert!(run.files().iter().all(|file| file.is_in_memory()));
        let trace = run.read(&Unheard).now_or_never().expect("it waits").unwrap();
        assert_eq!((figures(&trace), trace.about.warnings), (figures(&open(&files).unwrap()), Vec::new()));
    }
}

#[test]
fn files_that_are_too_large_to_keep_are_read_many_at_a_time() {
    let files = run_of(130);
    let (run, _) = surveyed(&files);
    assert_eq!(run.files().iter().filter(|file| !file.is_in_memory()).count(), RANKS as usize);
    let (trace, turns) = with_turns(run.read(&Unheard));
    assert!(turns < RANKS / 5, "{turns} turns");
    assert_eq!(figures(&trace.unwrap()), figures(&open(&files).unwrap()));
}

#[test]
fn a_file_that_has_gone_is_named_and_not_the_first_of_its_batch() {
    let files = run_of(130);
    let (run, switches) = surveyed(&files);
    let gone = files.iter().position(|(path, _)| path.ends_with("tautrace.5.0.0.trc")).unwrap();
    switches[gone].store(true, Ordering::Relaxed);
    let error = pollster::block_on(run.read(&Unheard)).unwrap_err().to_string();
    assert!(error.contains("tautrace.5.0.0.trc") && error.contains("it has gone"), "{error}");
}
