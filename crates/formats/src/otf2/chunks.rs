//! What the files of definitions and of events share: chunks of records, and how values are encoded.

use crate::fields::Fields;
use crate::{File, Result};

pub(super) const HEADER: usize = 18;
const PADDING: u8 = 0;
const END: u8 = 2;
const MOST_PROBLEMS: usize = 3;

/// From the start of a file or chunk; `None` if it is not OTF2's.
pub(super) fn is_big_endian(start: &[u8]) -> Option<bool> {
    match start {
        [3, 0x42, ..] => Some(false),
        [3, 0x23, ..] => Some(true),
        _ => None,
    }
}

pub(super) trait Encodings<'a> {
    /// A compressed integer; all ones if it is undefined.
    fn number(&mut self) -> Option<u64>;
    fn id(&mut self) -> Option<u32>;
    fn string(&mut self) -> Option<String>;
    /// A length and that many bytes.
    fn body(&mut self) -> Option<Fields<'a>>;
}

impl<'a> Encodings<'a> for Fields<'a> {
    #[inline]
    fn number(&mut self) -> Option<u64> {
        let bytes = match self.u8()? {
            count @ ..=8 => self.bytes(count.into())?,
            0xff => return Some(u64::MAX),
            _ => return None,
        };
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        Some(if self.big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) })
    }

    #[inline(always)]
    fn id(&mut self) -> Option<u32> {
        if let [1, id, rest @ ..] = self.rest {
            self.rest = rest;
            return Some((*id).into());
        }
        self.number().map(|number| number as u32)
    }

    fn string(&mut self) -> Option<String> {
        self.text(self.rest.iter().position(|&byte| byte == 0)? + 1)
    }

    #[inline]
    fn body(&mut self) -> Option<Fields<'a>> {
        let length = match self.u8()? {
            0xff => self.u64()?.try_into().ok()?,
            length => length.into(),
        };
        Some(Fields::new(self.bytes(length)?, self.big_endian))
    }
}

pub(super) trait Records {
    /// Reads the record that follows its type; `None` if it is damaged or cut short.
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()>;

    /// Between chunks, and `lost` if the rest of the last one was.
    fn end_chunk(&mut self, _file: &File, _lost: bool) -> Result<()> {
        Ok(())
    }
}

/// Goes through a file's records, and returns what was lost. Damage costs the rest of its chunk.
pub(super) async fn read(file: &File, chunk_size: usize, records: &mut impl Records) -> Result<Vec<String>> {
    let (mut reader, mut problems) = (file.reader(0..file.size()), Vec::new());
    loop {
        reader.fill(chunk_size).await?;
        let chunk = &reader.bytes()[..reader.bytes().len().min(chunk_size)];
        let (stop, at) = read_chunk(chunk, records);
        let (offset, is_last) = (reader.offset() + at as u64, reader.remaining() <= chunk_size as u64);
        let ended = stop == Some(END) && is_last;
        let lost = !ended && (is_last || stop != Some(PADDING));
        records.end_chunk(file, lost)?;
        match (lost, is_last) {
            (true, true) => {
                problems.push(format!("cut short or damaged at byte {offset}; all that followed is lost"));
            }
            (true, false) if problems.len() < MOST_PROBLEMS => {
                let end = reader.offset() + chunk.len() as u64;
                problems.push(format!("damaged at byte {offset}; the records up to byte {end} are lost"));
            }
            (true, false) if problems.len() == MOST_PROBLEMS => problems.push("damaged in further chunks".into()),
            _ => {}
        }
        if is_last {
            return Ok(problems);
        }
        reader.consume(chunk_size);
    }
}

/// The mark that ended the records, if one did, and where they ended.
// Browsers optimise a function as a whole once it proves hot, and a small one sooner.
#[inline(never)]
fn read_chunk(chunk: &[u8], records: &mut impl Records) -> (Option<u8>, usize) {
    let Some((big_endian, rest)) = is_big_endian(chunk).zip(chunk.get(HEADER..)) else { return (None, 0) };
    let mut fields = Fields::new(rest, big_endian);
    loop {
        let at = chunk.len() - fields.rest.len();
        match fields.u8() {
            None => return (Some(PADDING), at),
            Some(PADDING) => return (fields.rest.iter().all(|&byte| byte == 0).then_some(PADDING), at),
            Some(END) => return (fields.rest.iter().skip(1).all(|&byte| byte == 0).then_some(END), at),
            Some(kind) if records.take(kind, &mut fields).is_none() => return (None, at),
            Some(_) => {}
        }
    }
}
