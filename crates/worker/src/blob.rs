//! `Blob`s as sources of bytes, and as room for unpacked ones outside the wasm heap.

use crate::progress;
use async_trait::async_trait;
use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, ArrayBuffer, Promise, Uint8Array};
use rankline_formats::{ByteStream, Sink, Source, Store};
use std::io;
use std::ops::Range;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

/// The bytes that are read as one slice, or written as one part.
const CHUNK: u32 = 4 << 20;
/// The size of the buffer that a stream is read into.
const STREAMED_CHUNK: u32 = 1 << 20;
/// Chromium's stream of a very large file has been seen to stop without a word.
const STALL_MS: u32 = 1000;

pub struct BlobSource(pub Blob);

#[async_trait(?Send)]
impl Source for BlobSource {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    async fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        Ok(read_slice(&self.0, range).await?.to_vec())
    }

    fn stream(&self, left: Range<u64>) -> Box<dyn ByteStream> {
        Box::new(BlobStream { blob: self.0.clone(), left, reading: None, watch: None })
    }

    fn is_slow_to_reach(&self) -> bool {
        true
    }
}

/// Reads into one buffer again and again, which is twice as quick as slices and leaves no garbage.
/// Short ranges, and browsers that cannot do that, use slices.
struct BlobStream {
    blob: Blob,
    left: Range<u64>,
    /// The stream's reader, with the read that is under way.
    reading: Option<(ReadableStreamByobReader, Promise)>,
    /// The timer that notices a stall. It serves one read after another until it runs out, since a timer for
    /// each would slow them.
    watch: Option<TimeoutFuture>,
}

#[async_trait(?Send)]
impl ByteStream for BlobStream {
    async fn append_to(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let chunk = self.next_chunk().await?;
        let size = chunk.length() as usize;
        append(buffer, &chunk);
        self.left.start += size as u64;
        if let Some((reader, read)) = &mut self.reading {
            *read = reader.read_with_array_buffer_view(&Uint8Array::new(&chunk.buffer()));
        }
        progress::advance(size as u64);
        Ok(size)
    }
}

impl BlobStream {
    async fn next_chunk(&mut self) -> io::Result<Uint8Array> {
        if self.reading.is_none() && self.left.end - self.left.start > CHUNK.into() {
            self.start_reading()?;
        }
        if let Some(chunk) = self.streamed_chunk().await? {
            return Ok(chunk);
        }
        self.stop_reading();
        read_slice(&self.blob, self.left.start..self.left.end.min(self.left.start + u64::from(CHUNK))).await
    }

    /// Does nothing in a browser that cannot read a stream into a given buffer.
    fn start_reading(&mut self) -> io::Result<()> {
        if let Ok(reader) = ReadableStreamByobReader::new(&slice(&self.blob, self.left.clone())?.stream()) {
            let read = reader.read_with_array_buffer_view(&Uint8Array::new(&ArrayBuffer::new(STREAMED_CHUNK)));
            self.reading = Some((reader, read));
        }
        Ok(())
    }

    /// Returns `None` if there is no stream, or if it has ended or stalled.
    async fn streamed_chunk(&mut self) -> io::Result<Option<Uint8Array>> {
        let Some((_, read)) = &self.reading else { return Ok(None) };
        let mut read = JsFuture::from(read.clone());
        // The first timer may have been set for an earlier read, so only the second proves a stall.
        for _ in 0..2 {
            let watch = self.watch.get_or_insert_with(|| TimeoutFuture::new(STALL_MS));
            if let Either::Left((result, _)) = select(&mut read, watch).await {
                let result: ReadableStreamReadResult = result.map_err(io_error)?.unchecked_into();
                return Ok((result.get_done() != Some(true)).then(|| result.get_value().unchecked_into()));
            }
            self.watch = None;
        }
        Ok(None)
    }

    fn stop_reading(&mut self) {
        if let Some((reader, _)) = self.reading.take() {
            let _ = reader.cancel();
        }
    }
}

impl Drop for BlobStream {
    fn drop(&mut self) {
        self.stop_reading();
    }
}

#[expect(unsafe_code, reason = "filling the room with zeros first takes a tenth of a load's time")]
fn append(buffer: &mut Vec<u8>, bytes: &Uint8Array) {
    let size = bytes.length() as usize;
    buffer.reserve(size);
    bytes.copy_to_uninit(&mut buffer.spare_capacity_mut()[..size]);
    // SAFETY: just these bytes have been written.
    unsafe { buffer.set_len(buffer.len() + size) };
}

fn slice(blob: &Blob, range: Range<u64>) -> io::Result<Blob> {
    if range == (0..blob.size() as u64) {
        return Ok(blob.clone());
    }
    blob.slice_with_f64_and_f64(range.start as f64, range.end as f64).map_err(io_error)
}

pub async fn read_slice(blob: &Blob, range: Range<u64>) -> io::Result<Uint8Array> {
    Ok(Uint8Array::new(&JsFuture::from(slice(blob, range)?.array_buffer()).await.map_err(io_error)?))
}

pub fn io_error(error: JsValue) -> io::Error {
    io::Error::other(String::from(error.unchecked_into::<js_sys::Error>().message()))
}

/// Collects bytes into one `Blob`, which the browser may keep on disk.
#[derive(Default)]
pub struct BlobWriter {
    parts: Array,
    waiting: Vec<u8>,
}

impl BlobWriter {
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.waiting.extend_from_slice(bytes);
        if self.waiting.len() >= CHUNK as usize { self.add_part() } else { Ok(()) }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.parts.length() == 0
    }

    pub fn into_blob(mut self) -> io::Result<Blob> {
        self.add_part()?;
        Blob::new_with_blob_sequence(&self.parts).map_err(io_error)
    }

    fn add_part(&mut self) -> io::Result<()> {
        let part = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(self.waiting.as_slice())));
        self.parts.push(&part.map_err(io_error)?.into());
        self.waiting.clear();
        Ok(())
    }
}

#[async_trait(?Send)]
impl Sink for BlobWriter {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.append(bytes)
    }

    async fn finish(self: Box<Self>) -> io::Result<Arc<dyn Source>> {
        Ok(Arc::new(BlobSource(self.into_blob()?)))
    }
}

pub struct BlobStore;

impl Store for BlobStore {
    fn create(&self) -> io::Result<Box<dyn Sink>> {
        Ok(Box::<BlobWriter>::default())
    }
}
