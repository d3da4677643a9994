//! Finds where the members of a zip are. The `rawzip` crate reads the directory at its end.

use crate::error::Result;
use crate::file::File;
use crate::limits::MAX_FILES;
use rawzip::{RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipArchive, ZipLocator};
use std::io;

pub(super) const MEMBER_MAGIC: &[u8] = b"PK\x03\x04";
/// A zip that was meant to be split, but fits one segment, starts with one of these.
const SEGMENT_MARKS: [&[u8]; 2] = [b"PK\x07\x08", b"PK00"];
const USUAL_DIRECTORY_BYTES: u64 = 128 << 10;
const MAX_DIRECTORY_BYTES: u64 = 128 << 20;
/// Folders and unrelated files are listed too.
const MAX_LISTED: usize = 2 * MAX_FILES;

/// Where a member's header is, and what is known of its data.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    pub offset: u64,
    pub packed_size: u64,
    pub checksum: u32,
}

/// The offset of the first member, if these bytes are the start of a zip.
pub(super) fn first_member(head: &[u8]) -> Option<u64> {
    let rest = SEGMENT_MARKS.iter().find_map(|mark| head.strip_prefix(*mark)).unwrap_or(head);
    rest.starts_with(MEMBER_MAGIC).then_some((head.len() - rest.len()) as u64)
}

/// The members in the order of their offsets, or `None` if there is no sound directory.
pub(super) async fn read(file: &File, first_member: u64) -> Result<Option<Vec<Listing>>> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let Some(archive) = locate(file, &mut buffer).await? else { return Ok(None) };
    // A cut archive may end with a whole one that it stores, whose directory is not its own.
    let is_own = |listings: &Vec<Listing>| listings.first().is_some_and(|first| first.offset == first_member);
    Ok(listings(&archive, &mut buffer).filter(is_own))
}

/// Reads the end of the file, and more of it if the directory turns out longer.
async fn locate(file: &File, buffer: &mut [u8]) -> Result<Option<ZipArchive<Tail>>> {
    let mut start = file.size().saturating_sub(USUAL_DIRECTORY_BYTES);
    loop {
        let tail = Tail { start, bytes: file.read_at(start, (file.size() - start) as usize).await? };
        let locator = ZipLocator::new().max_search_space(tail.bytes.len() as u64);
        let Ok(archive) = locator.locate_in_reader(tail, buffer, file.size()) else { return Ok(None) };
        if archive.directory_offset() >= start {
            return Ok(Some(archive));
        }
        start = archive.directory_offset();
        if file.size() - start > MAX_DIRECTORY_BYTES {
            return Ok(None);
        }
    }
}

fn listings(archive: &ZipArchive<Tail>, buffer: &mut [u8]) -> Option<Vec<Listing>> {
    let mut records = archive.entries(buffer);
    let mut listings = Vec::new();
    while let Some(record) = records.next_entry().ok()? {
        if listings.len() == MAX_LISTED {
            return None;
        }
        listings.push(Listing {
            offset: record.local_header_offset(),
            packed_size: record.compressed_size_hint(),
            checksum: record.crc32(),
        });
    }
    listings.sort_by_key(|listing| listing.offset);
    Some(listings)
}

/// The end of a file, at its place in the whole.
struct Tail {
    start: u64,
    bytes: Vec<u8>,
}

impl ReaderAt for Tail {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.bytes.read_at(buffer, offset.checked_sub(self.start).ok_or(io::ErrorKind::UnexpectedEof)?)
    }
}
