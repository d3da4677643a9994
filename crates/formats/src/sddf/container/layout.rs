//! The header of the binary form, which describes the machine that wrote the file. Each of its fields is one byte.

use std::fmt;

const MAGIC: &[u8] = b"SDDFB";
const SHORTEST_HEADER: usize = 19;
/// The longer of the two known headers has one more size in the middle.
const LONGEST_KNOWN_HEADER: usize = 20;

// The offsets of the fields. In those that name a representation, 0 is the one that all present machines use.
const HEADER_LENGTH: usize = 5;
const BYTE_ORDER: usize = 6;
const INTEGER_REPRESENTATION: usize = 7;
const FLOAT_REPRESENTATION: usize = 8;
const DOUBLE_REPRESENTATION: usize = 9;
const CHARACTER_SET: usize = 11;
const INT_SIZE: usize = 14;
const LONG_SIZE: usize = 15;

const BIG_ENDIAN: u8 = 0;
const LITTLE_ENDIAN: u8 = 1;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(super) header_bytes: usize,
    pub(super) int_bytes: usize,
    pub(super) long_bytes: usize,
    pub(super) float_bytes: usize,
    pub(super) double_bytes: usize,
    pub(super) big_endian: bool,
}

impl Layout {
    /// Pablo 1 writes no header.
    pub(super) fn headerless(big_endian: bool) -> Self {
        Self { header_bytes: 0, int_bytes: 4, long_bytes: 4, float_bytes: 4, double_bytes: 8, big_endian }
    }

    /// `None` if the bytes lack the magic. An error is the cause for which the file is refused.
    pub(super) fn of_header(head: &[u8]) -> Option<Result<Self, String>> {
        head.starts_with(MAGIC).then(|| Self::parse(head))
    }

    fn parse(head: &[u8]) -> Result<Self, String> {
        let length = head.get(HEADER_LENGTH).map_or(SHORTEST_HEADER, |&length| length.into());
        if length < SHORTEST_HEADER || head.get(BYTE_ORDER).is_some_and(|&order| order > LITTLE_ENDIAN) {
            return Err("is a Dimemas binary, which Rankline does not read, although it starts as SDDF does".into());
        }
        let header = head.get(..length).ok_or("is cut short inside its SDDF header, so it holds no events")?;
        let mut layout = Self {
            header_bytes: length,
            int_bytes: header[INT_SIZE].into(),
            long_bytes: header[LONG_SIZE].into(),
            ..Self::headerless(header[BYTE_ORDER] == BIG_ENDIAN)
        };
        if length <= LONGEST_KNOWN_HEADER
            && let [.., float, double, _long_double] = *header
        {
            layout.float_bytes = float.into();
            layout.double_bytes = double.into();
        }
        match layout.foreign_feature(header) {
            Some(feature) => Err(format!("is binary SDDF with {feature}, which Rankline does not read")),
            None => Ok(layout),
        }
    }

    fn foreign_feature(&self, header: &[u8]) -> Option<&'static str> {
        let wide_sizes = [self.long_bytes, self.float_bytes, self.double_bytes];
        if header[INTEGER_REPRESENTATION] != 0 {
            Some("integers that are not in two's complement")
        } else if header[FLOAT_REPRESENTATION] != 0 || header[DOUBLE_REPRESENTATION] != 0 {
            Some("VAX, IBM or Cray floating-point numbers")
        } else if header[CHARACTER_SET] != 0 {
            Some("EBCDIC text")
        } else if !matches!(self.int_bytes, 2 | 4 | 8) || wide_sizes.iter().any(|size| !matches!(size, 4 | 8)) {
            Some("numbers of unusual sizes")
        } else {
            None
        }
    }

    /// What had to be assumed, if anything.
    pub(super) fn doubt(&self) -> Option<&'static str> {
        let doubt = "its header is longer than any known, so float is taken to have 4 bytes and double 8";
        (self.header_bytes > LONGEST_KNOWN_HEADER).then_some(doubt)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.big_endian { "big" } else { "little" };
        let header = if self.header_bytes == 0 { ", no header (Pablo 1)" } else { "" };
        write!(out, "binary, {order}-endian, {}-byte long{header}", self.long_bytes)
    }
}
