//! How [messages](crate::messages) travel between a page and `rankline serve`: over one WebSocket for each run.
//!
//! The page sends a [`Hello`] and then requests, one to a message. The server sends compressed [`Parcel`]s, which it cuts
//! into short messages so that a slow line is never silent for long. An empty message only shows that it is alive.

use crate::messages::{Reply, encode};
use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};

/// The line's path on the server.
pub const PATH: &str = "line";
/// The page offers this subprotocol and, as a second one, the secret. A browser lets it set no other header.
pub const PROTOCOL: &str = "rankline";
/// What stands before the secret in the address that the server prints.
pub const SECRET_KEY: &str = "#secret=";

const MESSAGE_BYTES: usize = 64 << 10;

#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: String,
    /// A random number that stays the same when the page connects again.
    pub caller: u64,
    /// The name of the run that the page will ask for, which the server may hold already.
    pub run: Option<String>,
}

/// An attachment travels ahead of its answer, as the load of one or more parcels.
#[derive(Debug, Serialize, Deserialize)]
pub enum Parcel<R = Reply> {
    Reply(R),
    WrongSecret,
    /// The load is a picture, as [`distinct_rows`] gives it.
    Rows {
        ticket: u32,
        repeats: Vec<u32>,
    },
    /// The load is the next piece of a file.
    Piece {
        ticket: u32,
    },
}

impl Parcel<&Reply> {
    pub fn pack(&self, load: &[u8]) -> Vec<u8> {
        let mut packed = DeflateEncoder::new(Vec::new(), Compression::fast());
        let written = packed.write_all(&encode(self)).and_then(|()| packed.write_all(load));
        written.and_then(|()| packed.finish()).expect("memory can be written")
    }
}

/// Cuts a packed parcel into messages. The first byte of each says whether it is the last.
pub fn messages(packed: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let count = packed.len().div_ceil(MESSAGE_BYTES);
    packed.chunks(MESSAGE_BYTES).zip(1..).map(move |(bytes, number)| [&[u8::from(number == count)], bytes].concat())
}

/// Puts messages together again.
#[derive(Default)]
pub struct Unpacker {
    packed: Vec<u8>,
}

impl Unpacker {
    /// Gives the parcel that this message completes, with its load.
    pub fn take(&mut self, message: &[u8]) -> Option<(Parcel, Vec<u8>)> {
        let (&is_last, bytes) = message.split_first()?;
        self.packed.extend_from_slice(bytes);
        if is_last == 0 {
            return None;
        }
        let mut whole = Vec::new();
        let packed = std::mem::take(&mut self.packed);
        DeflateDecoder::new(packed.as_slice()).read_to_end(&mut whole).expect("the line loses nothing");
        let (parcel, load) = postcard::take_from_bytes(&whole).expect("both sides have the same version");
        Some((parcel, load.to_vec()))
    }
}

/// A picture's rows without those that repeat the one above, and how often each occurs. Most rows of a timeline repeat,
/// and leaving them out is far quicker than compressing them.
pub fn distinct_rows(pixels: &[u8], row_bytes: usize) -> (Vec<u8>, Vec<u32>) {
    let rows: Vec<&[u8]> = pixels.chunks(row_bytes).collect();
    let mut distinct = Vec::new();
    let mut repeats = Vec::new();
    for alike in rows.chunk_by(|above, below| above == below) {
        distinct.extend_from_slice(alike[0]);
        repeats.push(alike.len() as u32);
    }
    (distinct, repeats)
}

/// Undoes [`distinct_rows`].
pub fn all_rows<'a>(distinct: &'a [u8], repeats: &'a [u32]) -> impl Iterator<Item = &'a [u8]> {
    let rows = distinct.chunks((distinct.len() / repeats.len().max(1)).max(1));
    rows.zip(repeats).flat_map(|(row, &count)| std::iter::repeat_n(row, count as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parcel_of_many_messages_arrives_whole_between_signs_of_life() {
        let noise: Vec<u8> =
            (0..50_000_u32).flat_map(|number| crc32fast::hash(&number.to_le_bytes()).to_le_bytes()).collect();
        let messages: Vec<Vec<u8>> = messages(&Parcel::Piece { ticket: 7 }.pack(&noise)).collect();
        assert!(messages.len() > 2);
        let mut unpacker = Unpacker::default();
        let with_signs = messages.iter().flat_map(|message| [&[][..], message]);
        let parcels: Vec<_> = with_signs.filter_map(|message| unpacker.take(message)).collect();
        assert!(matches!(&parcels[..], [(Parcel::Piece { ticket: 7 }, load)] if *load == noise));
    }

    #[test]
    fn rows_that_repeat_travel_once() {
        let pixels = b"aaaaaabbaacccc";
        let (distinct, repeats) = distinct_rows(pixels, 2);
        assert_eq!((&distinct[..], &repeats[..]), (&b"aabbaacc"[..], &[3, 1, 1, 2][..]));
        assert_eq!(all_rows(&distinct, &repeats).collect::<Vec<_>>().concat(), pixels);
    }
}
