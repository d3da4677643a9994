//! The kinds of compression that are read.

use super::decompressor::{Decompressor, MAX_WINDOW_BYTES, Stored};
use super::zstd;
use crate::format::HEAD_BYTES;
use flate2::write::GzDecoder;
use lzma_rust2::XzStream;

/// The longest magic number of any codec.
pub(super) const MAGIC_BYTES: usize = 6;
/// What the xz decoder needs besides its window.
const XZ_OVERHEAD_KIB: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Codec {
    Stored,
    /// Only the members of a zip have it bare.
    Deflate,
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Codec {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub(super) fn decompressor(self) -> Box<dyn Decompressor> {
        match self {
            Self::Stored => Box::new(Stored),
            Self::Deflate => Box::new(flate2::Decompress::new(false)),
            Self::Gzip => Box::new(GzDecoder::new(Vec::new())),
            Self::Bzip2 => Box::new(bzip2::Decompress::new(false)),
            Self::Xz => Box::new(XzStream::new_mem_limit(false, (MAX_WINDOW_BYTES >> 10) as u32 + XZ_OVERHEAD_KIB)),
            Self::Zstd => Box::<zstd::Frame>::default(),
        }
    }

    /// How much of a compressed file gives the start of its contents. Most codecs put out only whole blocks.
    pub fn start_bytes(self) -> usize {
        match self {
            Self::Stored | Self::Deflate | Self::Gzip => HEAD_BYTES,
            Self::Xz => 3 * HEAD_BYTES,
            Self::Zstd => HEAD_BYTES + zstd::BLOCK_BYTES,
            Self::Bzip2 => 1 << 20,
        }
    }

    /// The path of a compressed file's contents. A tar keeps the whole name, so that messages name the file that the
    /// user has.
    pub(super) fn unpacked_path(self, path: &str) -> &str {
        let extensions: &[&str] = match self {
            Self::Stored | Self::Deflate => &[],
            Self::Gzip => &["gz"],
            Self::Bzip2 => &["bz2"],
            Self::Xz => &["xz"],
            Self::Zstd => &["zst", "zstd"],
        };
        let Some((stem, extension)) = path.rsplit_once('.') else { return path };
        let is_own = extensions.iter().any(|own| extension.eq_ignore_ascii_case(own));
        if is_own && !stem.to_ascii_lowercase().ends_with(".tar") { stem } else { path }
    }
}
