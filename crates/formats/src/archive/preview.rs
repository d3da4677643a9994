//! Judges a compressed file by the start of its contents, without unpacking the rest.

use super::budget::Budget;
use super::codec::Codec;
use super::contents::{Contents, Loss};
use super::kind::Archive;
use super::tar_header::{self, BLOCK_BYTES};
use crate::error::Result;
use crate::file::File;
use crate::format::HEAD_BYTES;
use crate::recognition::{Recognised, recognise};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prospect {
    /// It holds a trace, or something else that the user must be told of.
    Promising,
    /// It is an archive whose start shows no trace. One may still come later.
    Doubtful,
    Unrelated,
}

/// The start of a compressed file's contents.
pub(crate) struct Preview {
    /// It has the path of the contents, and only their start as its bytes.
    pub file: File,
    pub head: Vec<u8>,
    is_damaged: bool,
}

impl Preview {
    /// `start` holds the first [`Codec::start_bytes`] of the file at `path`, or all of it if it is shorter.
    pub async fn of(path: &str, start: &[u8], codec: Codec) -> Result<Self> {
        let packed = File::in_memory(path, start);
        let mut reader = packed.reader(0..packed.size());
        let budget = Budget::new(packed.size(), 0);
        let mut contents = Contents::of_file(&packed, &mut reader, codec, &budget);
        contents.fill(HEAD_BYTES).await?;
        let head = contents.first(HEAD_BYTES as u64).to_vec();
        let is_damaged = match contents.loss() {
            Some(Loss::Damaged(_) | Loss::WindowTooLarge) => true,
            Some(Loss::CutShort(_)) => head.is_empty() || start.len() < codec.start_bytes(),
            Some(Loss::TrailingBytes(_)) | None => false,
        };
        Ok(Self { file: File::in_memory(codec.unpacked_path(path), head.as_slice()), head, is_damaged })
    }
}

/// The arguments are those of [`Preview::of`].
pub(crate) async fn prospect(path: &str, start: &[u8], codec: Codec) -> Result<Prospect> {
    let preview = Preview::of(path, start, codec).await?;
    Ok(match recognise(&preview.file, &preview.head) {
        _ if preview.is_damaged => Prospect::Promising,
        Recognised::Trace(_) | Recognised::Refused(_) => Prospect::Promising,
        Recognised::Archive(Archive::Tar) if shows_trace(&preview.head) => Prospect::Promising,
        Recognised::Archive(_) => Prospect::Doubtful,
        Recognised::Unrelated => Prospect::Unrelated,
    })
}

/// Whether any member within the start of a tar is a trace, or a file that tracers leave beside one.
fn shows_trace(mut tar: &[u8]) -> bool {
    while let Some(header) = tar_header::parse(tar) {
        let size = tar_header::size(header).unwrap_or(0);
        let rest = &tar[BLOCK_BYTES..];
        let head = &rest[..size.min(rest.len() as u64) as usize];
        let member = File::in_memory(&String::from_utf8_lossy(&header.path_bytes()), head);
        if matches!(recognise(&member, head), Recognised::Trace(_) | Recognised::Refused(_)) {
            return true;
        }
        tar = &rest[tar_header::padded(size).min(rest.len() as u64) as usize..];
    }
    false
}
