//! Bytes that an editor, a transfer or a block device adds to the end of a file. They hold nothing and lose nothing.

use crate::{File, Result};

/// A longer stretch of zeros is more likely what a crash left of the data.
const LONGEST_PADDING: u64 = 64 << 10;
/// Ctrl-Z, with which DOS ends a text file.
const END_OF_TEXT: u8 = 0x1a;

pub(crate) fn is_padding(byte: u8) -> bool {
    byte == 0 || byte == END_OF_TEXT || byte.is_ascii_whitespace()
}

/// The offset from which the file's bytes could be padding. Its last record may well reach beyond that.
pub(crate) async fn start(file: &File) -> Result<u64> {
    let tail = file.read_at(file.size().saturating_sub(LONGEST_PADDING), LONGEST_PADDING as usize).await?;
    let padding = tail.into_iter().rev().take_while(|&byte| is_padding(byte)).count();
    Ok(file.size() - padding as u64)
}

/// Whether the file holds only padding, or nothing, from this offset on.
pub(crate) async fn only_padding_from(file: &File, offset: u64) -> Result<bool> {
    Ok(offset >= file.size() || offset >= start(file).await?)
}

#[cfg(test)]
mod tests {
    use crate::testing::{figures, open, recorded, recording};

    #[test]
    fn padding_after_the_end_of_a_file_changes_nothing() {
        let cases = [
            "lam-ring",
            "lam-deadlock",
            "alog-ring",
            "clog-ring",
            "clog2-ring",
            "clog2-crashed-local-files",
            "slog1-mpe-ring",
            "slog2-communicators",
            "sddf-pvm-farm",
            "sddf-hdf5-ppc32-synthetic",
            "sddf-hdf5-summary-synthetic",
        ];
        for case in cases {
            let clean = recording(case);
            for padding in [&b"\n"[..], b"\r\n", b"\x1a", &[0; 3], &[0; 4096], &[b' '; 80]] {
                let mut files = recorded(case);
                for (_, bytes) in &mut files {
                    bytes.extend(padding);
                }
                let padded = open(&files).unwrap();
                assert_eq!(figures(&padded), figures(&clean), "{case}");
                assert_eq!(padded.about.warnings, clean.about.warnings, "{case}");
                assert_eq!(padded.tracks[0].gaps, clean.tracks[0].gaps, "{case}");
            }
        }
    }
}
