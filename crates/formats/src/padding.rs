//! Bytes that an editor, a transfer or a block device adds to the end of a file. They hold nothing and lose nothing.

use crate::{File, Result};

/// A longer stretch of zeros is more likely what a crash left of the data.
const LONGEST_PADDING: u64 = 64 << 10;
/// Ctrl-Z, with which DOS ends a text file.
const END_OF_TEXT: u8 = 0x1a;

pub(crate) fn is_padding(byte: u8) -> bool {
    byte == 0 || byte == END_OF_TEXT || byte.is_ascii_whitespace()
}

/// Whether the file holds only padding, or nothing, from this offset on.
pub(crate) async fn only_padding_from(file: &File, offset: u64) -> Result<bool> {
    let length = file.size().saturating_sub(offset);
    if length > LONGEST_PADDING {
        return Ok(false);
    }
    let rest = file.read_at(offset, length as usize).await?;
    Ok(rest.into_iter().all(is_padding))
}
