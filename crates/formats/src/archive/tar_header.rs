//! What the headers of a tar say of its members. The `tar` crate reads their fields.

use tar::{EntryType, Header};

pub(super) const BLOCK_BYTES: usize = 512;

/// The header that these bytes start with, if its checksum is right.
pub(super) fn parse(bytes: &[u8]) -> Option<&Header> {
    let header = Header::from_byte_slice(bytes.get(..BLOCK_BYTES)?);
    let stated = header.cksum().ok()?;
    let mut summed = header.clone();
    summed.set_cksum();
    (summed.cksum().ok()? == stated).then_some(header)
}

/// The size of the data after a header. A volume label leaves the field blank.
pub(super) fn size(header: &Header) -> Option<u64> {
    let is_blank = header.as_old().size.iter().all(|byte| matches!(byte, 0 | b' '));
    if is_blank { Some(0) } else { header.entry_size().ok() }
}

/// The room that data of this size takes.
pub(super) fn padded(size: u64) -> u64 {
    size.div_ceil(BLOCK_BYTES as u64).saturating_mul(BLOCK_BYTES as u64)
}

/// What the entries before a member say of it.
#[derive(Default)]
pub(super) struct Extended {
    pub path: Option<Vec<u8>>,
    pub link: Option<Vec<u8>>,
    pub size: Option<u64>,
    pub is_sparse: bool,
}

impl Extended {
    /// Whether an entry of this kind describes the next member.
    pub fn comes_from(kind: EntryType) -> bool {
        matches!(kind, EntryType::GNULongName | EntryType::GNULongLink | EntryType::XHeader)
    }

    pub fn add(&mut self, kind: EntryType, text: &[u8]) {
        let up_to_nul = || text.split(|&byte| byte == 0).next().map(Vec::from);
        match kind {
            EntryType::GNULongName => self.path = up_to_nul(),
            EntryType::GNULongLink => self.link = up_to_nul(),
            _ => self.add_pax_records(text),
        }
    }

    fn add_pax_records(&mut self, mut text: &[u8]) {
        while let Some(PaxRecord { key, value }) = PaxRecord::take(&mut text) {
            match key {
                b"path" => self.path = Some(value.into()),
                b"linkpath" => self.link = Some(value.into()),
                b"size" => self.size = decimal(value),
                b"GNU.sparse.name" => self.path = Some(value.into()),
                _ => {}
            }
            self.is_sparse |= key.starts_with(b"GNU.sparse.");
        }
    }
}

/// A record is `LENGTH KEY=VALUE\n`. The `tar` crate splits records at line ends, which a value may hold too.
struct PaxRecord<'a> {
    key: &'a [u8],
    value: &'a [u8],
}

impl<'a> PaxRecord<'a> {
    fn take(text: &mut &'a [u8]) -> Option<Self> {
        let space = text.iter().position(|&byte| byte == b' ')?;
        let length = usize::try_from(decimal(&text[..space])?).ok()?;
        let assignment = text.split_off(..length)?.get(space + 1..)?.strip_suffix(b"\n")?;
        let equals = assignment.iter().position(|&byte| byte == b'=')?;
        Some(Self { key: &assignment[..equals], value: &assignment[equals + 1..] })
    }
}

fn decimal(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok()?.parse().ok()
}
