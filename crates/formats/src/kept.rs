//! Files so small that their start is all of them are kept in memory, to spare reading them again.

use crate::file::File;

const KEPT_BYTES: u64 = 16 << 20;
/// In a browser, reading a few kilobytes again takes twenty times as long as decoding them.
const KEPT_BYTES_OF_SLOW_FILES: u64 = 128 << 20;

/// Counts what is kept of one drop.
#[derive(Default)]
pub(crate) struct Kept {
    bytes: u64,
}

impl Kept {
    /// Takes room for so many bytes that come from a file, if there is any.
    pub fn takes(&mut self, bytes: u64, from: &File) -> bool {
        let limit = if from.is_slow_to_reach() { KEPT_BYTES_OF_SLOW_FILES } else { KEPT_BYTES };
        let fits = self.bytes + bytes <= limit;
        self.bytes += if fits { bytes } else { 0 };
        fits
    }
}
