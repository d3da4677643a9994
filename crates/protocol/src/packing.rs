//! Bytes as they stand in a link: raw DEFLATE, in Base64's URL alphabet.

use crate::LinkError;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use std::io::Read;

/// The most that a view or an excerpt may unpack to.
pub const UNPACKED_BYTES: usize = 2 << 20;

pub fn pack(bytes: &[u8]) -> String {
    let mut deflated = Vec::new();
    DeflateEncoder::new(bytes, Compression::best()).read_to_end(&mut deflated).expect("memory can be read");
    URL_SAFE_NO_PAD.encode(deflated)
}

pub fn unpack(text: &str) -> Result<Vec<u8>, LinkError> {
    let unwrapped: String = text.split_ascii_whitespace().collect();
    let deflated = URL_SAFE_NO_PAD.decode(unwrapped).map_err(|_| LinkError::Damaged)?;
    let mut bytes = Vec::new();
    match DeflateDecoder::new(deflated.as_slice()).take(UNPACKED_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(..=UNPACKED_BYTES) => Ok(bytes),
        Ok(_) => Err(LinkError::TooLarge),
        Err(_) => Err(LinkError::Damaged),
    }
}
