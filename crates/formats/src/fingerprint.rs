//! Tells whether two users have the same run, at a cost that does not grow with it. Links hold the result, so the
//! recipe, which `docs/links.md` gives, must never change.

use crate::error::Result;
use crate::file::File;
use futures::future::try_join_all;
use std::cmp::Reverse;

const SAMPLED_FILES: usize = 8;
const SAMPLE_BYTES: u64 = 16 << 10;

/// Sums the sizes of a run's files, and the start, middle and end of a few. Moving or packing them does not change it.
pub async fn fingerprint(files: &[File]) -> Result<u32> {
    let mut files: Vec<&File> = files.iter().collect();
    files.sort_by_key(|file| (Reverse(file.size()), file.name()));
    let mut sum = crc32fast::Hasher::new();
    for file in &files {
        sum.update(&file.size().to_le_bytes());
    }
    let sampled = files.iter().step_by(files.len().div_ceil(SAMPLED_FILES).max(1));
    let reads = sampled.flat_map(|file| {
        let last = file.size().saturating_sub(SAMPLE_BYTES);
        [0, last / 2, last].map(|offset| file.read_at(offset, SAMPLE_BYTES as usize))
    });
    for sample in try_join_all(reads).await? {
        sum.update(&sample);
    }
    Ok(sum.finalize())
}
