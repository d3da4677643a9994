//! The `tar` crate reads the headers. Its walk over them blocks, which a browser's sources cannot, so that is here.

use super::{Place, Unpacker, member_path};
use crate::{File, Result};
use rustc_hash::FxHashMap;
use tar::{EntryType, Header, PaxExtensions};

const BLOCK: u64 = 512;
/// Read at once, so that small members cost no read each and large ones are never read through.
const WINDOW: usize = 64 << 10;

/// The header that these bytes start with, if its checksum is right.
pub fn header(bytes: &[u8]) -> Option<&Header> {
    let header = Header::from_byte_slice(bytes.get(..BLOCK as usize)?);
    let (stated, mut summed) = (header.cksum().ok()?, header.clone());
    summed.set_cksum();
    (summed.cksum().ok()? == stated).then_some(header)
}

/// What the entries before a member say of it.
#[derive(Default)]
struct Extended {
    path: Option<Vec<u8>>,
    link: Option<Vec<u8>>,
    size: Option<u64>,
    is_sparse: bool,
}

impl Extended {
    fn add(&mut self, kind: EntryType, text: &[u8]) {
        let up_to_nul = || text.split(|&byte| byte == 0).next().map(Vec::from);
        match kind {
            EntryType::GNULongName => self.path = up_to_nul(),
            EntryType::GNULongLink => self.link = up_to_nul(),
            _ => PaxExtensions::new(text).map_while(|field| field.ok()).for_each(|field| match field.key_bytes() {
                b"path" => self.path = Some(field.value_bytes().into()),
                b"linkpath" => self.link = Some(field.value_bytes().into()),
                b"size" => self.size = field.value().ok().and_then(|size| size.parse().ok()),
                key => self.is_sparse |= key.starts_with(b"GNU.sparse."),
            }),
        }
    }
}

pub async fn unpack(file: &File, unpacker: &mut Unpacker<'_>) -> Result<()> {
    let (mut offset, mut window, mut window_start) = (0, Vec::new(), 0);
    let (mut extended, mut members) = (Extended::default(), FxHashMap::<String, File>::default());
    let (mut has_ended, mut is_lost) = (false, false);
    while file.size().saturating_sub(offset) >= BLOCK {
        if offset + BLOCK > window_start + window.len() as u64 {
            (window, window_start) = (file.read_at(offset, WINDOW).await?, offset);
        }
        let block = &window[(offset - window_start) as usize..][..BLOCK as usize];
        has_ended = block == [0; BLOCK as usize];
        offset += BLOCK;
        let Some((header, size)) = header(block).and_then(|header| Some((header, header.entry_size().ok()?))) else {
            if !has_ended && !std::mem::replace(&mut is_lost, true) {
                unpacker.warn(
                    file.path(),
                    format_args!("is damaged at byte {}; all up to the next file is lost", offset - BLOCK),
                );
            }
            continue;
        };
        is_lost = false;
        let (kind, mut size) = (header.entry_type(), size);
        if matches!(kind, EntryType::GNULongName | EntryType::GNULongLink | EntryType::XHeader) {
            let length = size.min(WINDOW as u64) as usize;
            match window[(offset - window_start) as usize..].get(..length) {
                Some(text) => extended.add(kind, text),
                None => extended.add(kind, &file.read_at(offset, length).await?),
            }
        } else {
            let Extended { path, link, size: long_size, is_sparse } = std::mem::take(&mut extended);
            let path = member_path(file, &path.unwrap_or_else(|| header.path_bytes().into()));
            size = long_size.unwrap_or(size);
            let member = match kind {
                _ if is_sparse || kind == EntryType::GNUSparse => {
                    unpacker.warn(&path, "is left out, being a sparse file; unpack the archive first");
                    None
                }
                EntryType::Regular | EntryType::Continuous => {
                    Some(file.part(&path, offset..offset.saturating_add(size)))
                }
                EntryType::Link => {
                    let target = link.or_else(|| header.link_name_bytes().map(Vec::from)).unwrap_or_default();
                    let member = members.get(&member_path(file, &target)).cloned();
                    unpacker.count(file, member.as_ref().map_or(0, File::size))?;
                    member
                }
                _ => None,
            };
            if let Some(member) = member {
                members.insert(path.clone(), member.clone());
                unpacker.add(file, path, Place::Archive(member))?;
            }
        }
        offset = offset.saturating_add(size.div_ceil(BLOCK).saturating_mul(BLOCK));
    }
    if !has_ended {
        unpacker.warn(
            file.path(),
            format_args!("ends early, after {} bytes of tar; any files from there on are lost", file.size()),
        );
    }
    Ok(())
}
