//! Walks a tar from the front, plain or compressed, and reads on past damage.

use super::collector::{Collector, Entry, Place, member_path};
use super::contents::Contents;
use super::tar_header::{self, BLOCK_BYTES, Extended};
use crate::error::Result;
use rustc_hash::FxHashMap;
use tar::{EntryType, Header};

/// As much as is read of a long name or of a member's extended attributes.
const EXTENDED_BYTES: u64 = 1 << 20;

pub(super) async fn unpack(archive: &Entry, contents: &mut Contents<'_>, collector: &mut Collector<'_>) -> Result<()> {
    let mut walk = Walk { archive, collector, extended: Extended::default(), kept: FxHashMap::default() };
    let mut has_end_mark = false;
    let mut is_lost = false;
    while contents.fill(BLOCK_BYTES).await? {
        let block = &contents.bytes()[..BLOCK_BYTES];
        let offset = contents.offset();
        has_end_mark = block == [0; BLOCK_BYTES];
        let header = tar_header::parse(block).and_then(|header| Some((header.clone(), tar_header::size(header)?)));
        contents.consume(BLOCK_BYTES);
        if let Some((header, size)) = header {
            is_lost = false;
            walk.take_entry(&header, size, contents).await?;
        } else if !has_end_mark && !is_lost {
            is_lost = true;
            let loss = format!("is damaged at byte {offset}; all up to the next file is lost");
            walk.collector.warn(archive, archive.file.path(), loss);
        }
    }
    if !has_end_mark {
        let size = contents.offset() + contents.bytes().len() as u64;
        let loss = format!("ends early, after {size} bytes of tar; any files from there on are lost");
        collector.warn(archive, archive.file.path(), loss);
    }
    Ok(())
}

struct Walk<'a, 'store> {
    archive: &'a Entry,
    collector: &'a mut Collector<'store>,
    extended: Extended,
    /// The members so far by their paths, for hard links to refer to.
    kept: FxHashMap<String, Place>,
}

impl Walk<'_, '_> {
    /// Moves past the data that follows a header.
    async fn take_entry(&mut self, header: &Header, stated_size: u64, contents: &mut Contents<'_>) -> Result<()> {
        let start = contents.offset();
        let mut size = stated_size;
        if Extended::comes_from(header.entry_type()) {
            let text_bytes = size.min(EXTENDED_BYTES);
            contents.fill(text_bytes as usize).await?;
            self.extended.add(header.entry_type(), contents.first(text_bytes));
        } else {
            size = self.extended.size.unwrap_or(size);
            self.take_member(header, size, contents).await?;
        }
        contents.skip(tar_header::padded(size) - (contents.offset() - start)).await
    }

    async fn take_member(&mut self, header: &Header, size: u64, contents: &mut Contents<'_>) -> Result<()> {
        let archive = self.archive;
        let extended = std::mem::take(&mut self.extended);
        let path = member_path(&archive.file, &extended.path.unwrap_or_else(|| header.path_bytes().into()));
        let place = match header.entry_type() {
            kind if extended.is_sparse || kind == EntryType::GNUSparse => {
                self.collector.warn(archive, &path, "is left out, being a sparse file; unpack the archive first");
                None
            }
            EntryType::Regular | EntryType::Continuous => self.collector.offer(archive, &path, contents, size).await?,
            EntryType::Link => {
                let target = extended.link.or_else(|| header.link_name_bytes().map(Vec::from)).unwrap_or_default();
                let place = self.kept.get(&member_path(&archive.file, &target)).cloned();
                if let Some(place) = &place {
                    self.collector.link(archive, &path, place.clone())?;
                }
                place
            }
            _ => None,
        };
        if let Some(place) = place {
            self.kept.insert(path, place);
        }
        Ok(())
    }
}
