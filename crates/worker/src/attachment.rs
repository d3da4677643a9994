//! The browser objects in which the large part of an answer goes to the page.

use crate::blob::{BlobWriter, read_slice};
use js_sys::{ArrayBuffer, Uint8Array};
use rankline_protocol::Query;
use std::io::{self, Write};
use wasm_bindgen::prelude::*;

const BYTES_A_PIXEL: u32 = 4;

pub enum Attachment {
    /// A picture's pixels. The page hands the buffer back with its next question, because fresh ones would pile up
    /// as garbage.
    Pixels { buffer: ArrayBuffer, filled: u32 },
    /// An export, which may be many times the size of the trace. Most answers leave it empty.
    File(BlobWriter),
}

impl Attachment {
    /// `given` is what came with the query.
    pub fn for_query(query: &Query, given: JsValue) -> Self {
        let Query::Picture(viewport) = query else { return Self::File(BlobWriter::default()) };
        let size = viewport.screen.width * viewport.screen.height * BYTES_A_PIXEL;
        let fitting = given.dyn_into::<ArrayBuffer>().ok().filter(|buffer| buffer.byte_length() == size);
        Self::Pixels { buffer: fitting.unwrap_or_else(|| ArrayBuffer::new(size)), filled: 0 }
    }

    pub async fn finish(self) -> io::Result<JsValue> {
        match self {
            Self::Pixels { buffer, .. } => Ok(buffer.into()),
            Self::File(file) if file.is_empty() => Ok(JsValue::UNDEFINED),
            Self::File(file) => {
                let blob = file.into_blob()?;
                // A browser that has no room for a blob says so only when it is read.
                let size = blob.size() as u64;
                read_slice(&blob, size - 1..size).await?;
                Ok(blob.into())
            }
        }
    }
}

impl Write for Attachment {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Pixels { buffer, filled } => {
                let size = bytes.len() as u32;
                Uint8Array::new_with_byte_offset_and_length(buffer, *filled, size).copy_from(bytes);
                *filled += size;
            }
            Self::File(file) => file.append(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
