//! Members are unpacked in one pass from the front. The directory at the end says where they are and how long.
//! An archive that was cut has none, and then each member's own header must do.

use super::codec::Codec;
use super::collector::{Collector, Entry, member_path};
use super::contents::Contents;
use super::zip_directory::{self, Listing, MEMBER_MAGIC};
use crate::error::Result;
use crate::fields::Fields;
use crate::format::HEAD_BYTES;
use crate::reader::Reader;
use rawzip::CompressionMethod;

const HEADER_BYTES: usize = 30;
/// The most that follows a member to give its sizes afterwards.
const DESCRIPTOR_BYTES: usize = 24;
const IS_ENCRYPTED: u16 = 1;
const SIZES_FOLLOW_DATA: u16 = 8;

pub(super) async fn unpack(archive: &Entry, collector: &mut Collector<'_>) -> Result<()> {
    let file = &archive.file;
    let mut reader = file.reader(0..file.size());
    reader.fill(HEADER_BYTES).await?;
    let first_member = zip_directory::first_member(reader.bytes()).unwrap_or(0);
    reader.skip(first_member).await?;
    let mut walk = Walk { archive, reader, collector };
    match zip_directory::read(file, first_member).await? {
        Some(listings) => walk.by_directory(listings).await,
        None => walk.by_headers().await,
    }
}

struct Walk<'a, 'store> {
    archive: &'a Entry,
    reader: Reader,
    collector: &'a mut Collector<'store>,
}

impl Walk<'_, '_> {
    async fn by_directory(&mut self, listings: Vec<Listing>) -> Result<()> {
        for listing in listings {
            self.reader.skip(listing.offset.saturating_sub(self.reader.offset())).await?;
            if self.reader.offset() != listing.offset || !self.take_member(Some(listing)).await? {
                let loss = format!("is damaged at byte {}; the file that starts there is lost", listing.offset);
                self.collector.warn(self.archive, self.archive.file.path(), loss);
            }
        }
        Ok(())
    }

    async fn by_headers(&mut self) -> Result<()> {
        let first_problem = self.collector.problems.list.len();
        while self.take_member(None).await? {
            self.reader.fill(DESCRIPTOR_BYTES + MEMBER_MAGIC.len()).await?;
            let mut candidates = self.reader.bytes().windows(MEMBER_MAGIC.len()).take(DESCRIPTOR_BYTES + 1);
            let next_header = candidates.position(|bytes| bytes == MEMBER_MAGIC);
            self.reader.consume(next_header.unwrap_or(0));
        }
        let loss = self.archive.file.error(format_args!(
            "is cut short or damaged: it has no directory, and any files from byte {} on are lost",
            self.reader.offset()
        ));
        self.collector.problems.insert_loss(first_problem, loss, self.archive.given);
        Ok(())
    }

    /// Moves past one member. Returns false if none starts here, or if its end cannot be found.
    async fn take_member(&mut self, listed: Option<Listing>) -> Result<bool> {
        self.reader.fill(HEADER_BYTES).await?;
        let Some(header) = Header::parse(self.reader.bytes(), self.reader.offset()) else { return Ok(false) };
        if !self.reader.fill(HEADER_BYTES + header.name_bytes).await? {
            return Ok(false);
        }
        let name = &self.reader.bytes()[HEADER_BYTES..][..header.name_bytes];
        let path = member_path(&self.archive.file, name);
        let is_folder = name.ends_with(b"/");
        self.reader.skip((HEADER_BYTES + header.name_bytes + header.extra_bytes) as u64).await?;

        let listing = listed.or(header.listing);
        let end = listing.map(|listing| self.reader.offset().saturating_add(listing.packed_size));
        match header.codec() {
            Ok(Codec::Stored) if listing.is_none() => return Ok(is_folder),
            Ok(_) if is_folder && listing.is_some() => {}
            Ok(codec) => self.take_data(&path, codec, listing).await?,
            Err(how) => {
                let loss = format!("is left out, being {how}; unpack the archive first");
                self.collector.warn(self.archive, &path, loss);
            }
        }
        if let Some(end) = end.filter(|_| listed.is_none()) {
            self.reader.skip(end.saturating_sub(self.reader.offset())).await?;
        }
        Ok(true)
    }

    async fn take_data(&mut self, path: &str, codec: Codec, listing: Option<Listing>) -> Result<()> {
        let end = listing.map_or(u64::MAX, |listing| self.reader.offset().saturating_add(listing.packed_size));
        let budget = self.collector.budget();
        let mut contents = Contents::of_file(&self.archive.file, &mut self.reader, codec, budget).into_zip_member(end);
        // A small member is checked even if it seems unrelated, since damage may be what makes it seem so.
        contents.fill(HEAD_BYTES).await?;
        self.collector.offer(self.archive, path, &mut contents, u64::MAX).await?;
        if listing.is_none() {
            contents.skip(u64::MAX).await?;
        }
        let has_wrong_checksum = listing.is_some_and(|listing| Some(listing.checksum) != contents.checksum());
        if contents.has_ended() && (contents.loss().is_some() || has_wrong_checksum) {
            self.collector.warn(self.archive, path, "fails its checksum, so part of it is lost or wrong");
        }
        Ok(())
    }
}

/// The header that comes before a member's data.
struct Header {
    is_encrypted: bool,
    method: CompressionMethod,
    /// `None` if the sizes follow the data, or are too large to stand here.
    listing: Option<Listing>,
    name_bytes: usize,
    extra_bytes: usize,
}

impl Header {
    fn parse(bytes: &[u8], offset: u64) -> Option<Self> {
        let mut fields = Fields::new(bytes.strip_prefix(MEMBER_MAGIC)?, false);
        let _version = fields.u16()?;
        let flags = fields.u16()?;
        let method = fields.u16()?;
        let _modified = fields.u32()?;
        let checksum = fields.u32()?;
        let packed_size = fields.u32()?;
        let _size = fields.u32()?;
        let has_sizes = flags & SIZES_FOLLOW_DATA == 0 && packed_size != u32::MAX;
        Some(Self {
            is_encrypted: flags & IS_ENCRYPTED != 0,
            method: method.into(),
            listing: has_sizes.then_some(Listing { offset, packed_size: packed_size.into(), checksum }),
            name_bytes: fields.u16()?.into(),
            extra_bytes: fields.u16()?.into(),
        })
    }

    /// If the member cannot be read, the error says what it is instead.
    fn codec(&self) -> std::result::Result<Codec, String> {
        match self.method {
            _ if self.is_encrypted => Err("encrypted".into()),
            CompressionMethod::STORE => Ok(Codec::Stored),
            CompressionMethod::DEFLATE => Ok(Codec::Deflate),
            CompressionMethod::BZIP2 => Ok(Codec::Bzip2),
            CompressionMethod::XZ => Ok(Codec::Xz),
            CompressionMethod::ZSTD => Ok(Codec::Zstd),
            method => Err(format!("packed by method {method}")),
        }
    }
}
