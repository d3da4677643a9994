//! How OTF2 encodes the fields of a record.

use crate::fields::Fields;

/// An id or a rank that is not given.
pub(super) const UNDEFINED_ID: u32 = u32::MAX;
/// In place of a count of bytes, this marks an undefined number or a length that takes eight bytes.
const ESCAPE: u8 = 0xff;

/// The byte order that the start of a file or chunk gives, or `None` if the bytes are not OTF2's.
pub(super) fn is_big_endian(start: &[u8]) -> Option<bool> {
    const CHUNK_MARK: u8 = 3;
    const LITTLE_ENDIAN: u8 = 0x42;
    const BIG_ENDIAN: u8 = 0x23;
    match start {
        [CHUNK_MARK, LITTLE_ENDIAN, ..] => Some(false),
        [CHUNK_MARK, BIG_ENDIAN, ..] => Some(true),
        _ => None,
    }
}

/// `None` for a number that is undefined.
pub(super) fn defined(number: u64) -> Option<u64> {
    (number != u64::MAX).then_some(number)
}

/// `None` for an id that is undefined.
pub(super) fn defined_id(id: u32) -> Option<u32> {
    (id != UNDEFINED_ID).then_some(id)
}

/// Each method gives `None` if the field is damaged or cut short.
pub(super) trait Encoding<'a> {
    /// A compressed integer, which is a count of bytes and then those bytes. It is all ones if it is undefined.
    fn number(&mut self) -> Option<u64>;
    /// A compressed integer of 32 bits.
    fn id(&mut self) -> Option<u32>;
    /// Text up to a NUL.
    fn string(&mut self) -> Option<String>;
    /// A length, and then that many bytes.
    fn body(&mut self) -> Option<Fields<'a>>;
}

impl<'a> Encoding<'a> for Fields<'a> {
    #[inline]
    fn number(&mut self) -> Option<u64> {
        let bytes = match self.u8()? {
            count @ ..=8 => self.bytes(count.into())?,
            ESCAPE => return Some(u64::MAX),
            _ => return None,
        };
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        Some(if self.big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) })
    }

    #[inline(always)]
    fn id(&mut self) -> Option<u32> {
        // Most ids take one byte.
        if let [1, id, rest @ ..] = self.rest {
            self.rest = rest;
            return Some((*id).into());
        }
        self.number().map(|number| number as u32)
    }

    fn string(&mut self) -> Option<String> {
        let length = self.rest.iter().position(|&byte| byte == 0)?;
        self.text(length + 1)
    }

    #[inline]
    fn body(&mut self) -> Option<Fields<'a>> {
        let length = match self.u8()? {
            ESCAPE => self.u64()?.try_into().ok()?,
            length => length.into(),
        };
        Some(Fields::new(self.bytes(length)?, self.big_endian))
    }
}
