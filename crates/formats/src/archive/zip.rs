//! Members are unpacked in one pass from the front. The directory at the end says where they are and how long;
//! an archive that was cut has none, and then each member's own header must do.

use super::{Place, Unpacker, member_path};
use crate::fields::Fields;
use crate::reader::Reader;
use crate::{File, MAX_FILES, Result};
use flate2::Crc;
use flate2::write::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ReaderAt, ZipLocator};
use std::io;
use std::mem::take;

pub const MAGIC: &[u8] = b"PK\x03\x04";
const HEADER_BYTES: usize = 30;
/// The most that follows a member to give its sizes afterwards.
const DESCRIPTOR_BYTES: usize = 24;

#[derive(Clone, Copy)]
struct Entry {
    offset: u64,
    packed_size: u64,
    checksum: u32,
}

pub async fn unpack(file: &File, unpacker: &mut Unpacker<'_>) -> Result<()> {
    let mut reader = file.reader(0..file.size());
    if let Some(entries) = directory(file).await? {
        for entry in entries {
            reader.skip(entry.offset.saturating_sub(reader.offset())).await?;
            if reader.offset() != entry.offset || !member(file, &mut reader, Some(entry), unpacker).await? {
                unpacker.warn(
                    file.path(),
                    format_args!("is damaged at byte {}; the file that starts there is lost", entry.offset),
                );
            }
        }
        return Ok(());
    }
    let first_problem = unpacker.problems.len();
    while member(file, &mut reader, None, unpacker).await? {
        reader.fill(DESCRIPTOR_BYTES + MAGIC.len()).await?;
        let next = reader.bytes().windows(MAGIC.len()).take(DESCRIPTOR_BYTES + 1).position(|bytes| bytes == MAGIC);
        reader.consume(next.unwrap_or(0));
    }
    let loss = format!(
        "is cut short or damaged: it has no directory, and any files from byte {} on are lost",
        reader.offset()
    );
    unpacker.problems.insert(first_problem, file.error(loss));
    Ok(())
}

/// False if no member starts here.
async fn member(file: &File, reader: &mut Reader, listed: Option<Entry>, unpacker: &mut Unpacker<'_>) -> Result<bool> {
    reader.fill(HEADER_BYTES).await?;
    let Some(header) = Header::parse(reader.bytes(), reader.offset()) else { return Ok(false) };
    if !reader.fill(HEADER_BYTES + header.name_bytes).await? {
        return Ok(false);
    }
    let name = &reader.bytes()[HEADER_BYTES..][..header.name_bytes];
    let (path, is_folder) = (member_path(file, name), name.ends_with(b"/"));
    reader.skip((HEADER_BYTES + header.name_bytes + header.extra_bytes) as u64).await?;

    let entry = listed.or(header.entry);
    let end = entry.map_or(u64::MAX, |entry| reader.offset().saturating_add(entry.packed_size));
    let (start, mut checksum) = (unpacker.in_sink, Crc::new());
    let mut summed = |output: &mut Vec<u8>| {
        checksum.update(output);
        take(output)
    };
    let is_sound = match header.method {
        CompressionMethod::DEFLATE if !header.is_encrypted => {
            let mut decoder = DeflateDecoder::new(Vec::new());
            unpacker.pump(file, (reader, end), &mut decoder, |decoder| summed(decoder.get_mut())).await?
        }
        CompressionMethod::STORE if !header.is_encrypted && entry.is_some() => {
            unpacker.pump(file, (reader, end), &mut Vec::new(), summed).await?
        }
        CompressionMethod::STORE if !header.is_encrypted => return Ok(is_folder),
        method => {
            let how = if header.is_encrypted { "encrypted".into() } else { format!("packed by method {method}") };
            unpacker.warn(&path, format_args!("is left out, being {how}; unpack the archive first"));
            reader.skip(entry.map_or(0, |entry| entry.packed_size)).await?;
            return Ok(true);
        }
    };
    if !is_sound || entry.is_some_and(|entry| entry.checksum != checksum.sum()) {
        unpacker.warn(&path, "fails its checksum, so part of it is lost or wrong");
    }
    if !is_folder {
        unpacker.add(file, path, Place::Sink(start..unpacker.in_sink))?;
    }
    Ok(true)
}

struct Header {
    is_encrypted: bool,
    method: CompressionMethod,
    /// `None` if the sizes follow the data, or are too large to stand here.
    entry: Option<Entry>,
    name_bytes: usize,
    extra_bytes: usize,
}

impl Header {
    fn parse(bytes: &[u8], offset: u64) -> Option<Self> {
        let mut fields = Fields::new(bytes.strip_prefix(MAGIC)?, false);
        let (_version, flags, method, _modified) = (fields.u16()?, fields.u16()?, fields.u16()?, fields.u32()?);
        let (checksum, packed_size, _size) = (fields.u32()?, fields.u32()?, fields.u32()?);
        let has_sizes = flags & 8 == 0 && packed_size != u32::MAX;
        Some(Self {
            is_encrypted: flags & 1 != 0,
            method: method.into(),
            entry: has_sizes.then_some(Entry { offset, packed_size: packed_size.into(), checksum }),
            name_bytes: fields.u16()?.into(),
            extra_bytes: fields.u16()?.into(),
        })
    }
}

/// In the order of their offsets. The end of the file is read, and more of it if the directory turns out longer.
async fn directory(file: &File) -> Result<Option<Vec<Entry>>> {
    const LONGEST: u64 = 128 << 20;
    let mut start = file.size().saturating_sub(128 << 10);
    loop {
        let tail = Tail { start, bytes: file.read_at(start, (file.size() - start) as usize).await? };
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let locator = ZipLocator::new().max_search_space(tail.bytes.len() as u64);
        let Ok(archive) = locator.locate_in_reader(tail, &mut buffer, file.size()) else { return Ok(None) };
        match archive.directory_offset() {
            offset if offset >= start => {}
            offset if file.size() - offset > LONGEST => return Ok(None),
            offset => {
                start = offset;
                continue;
            }
        }
        let (mut records, mut entries) = (archive.entries(&mut buffer), Vec::new());
        while entries.len() <= 2 * MAX_FILES {
            let Ok(record) = records.next_entry() else { return Ok(None) };
            let Some(record) = record else {
                entries.sort_by_key(|entry: &Entry| entry.offset);
                // A cut archive may end with a whole one that it stores, whose directory is not its own.
                return Ok(entries.first().is_some_and(|first| first.offset == 0).then_some(entries));
            };
            let (offset, packed_size) = (record.local_header_offset(), record.compressed_size_hint());
            entries.push(Entry { offset, packed_size, checksum: record.crc32() });
        }
        return Ok(None);
    }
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
