//! Tells whether two users have the same run, at a cost that does not grow with it. Links hold the result, so the
//! recipe, which `docs/links.md` gives, must never change.

use crate::{File, Result};
use futures::future::try_join_all;

const SAMPLED_FILES: usize = 8;
const SAMPLE_BYTES: u64 = 16 << 10;

/// Of the sizes of a run's files, and of the start, middle and end of a few. It outlasts moving and packing them.
pub async fn fingerprint(files: &[File]) -> Result<u32> {
    let mut files: Vec<&File> = files.iter().collect();
    files.sort_by(|one, other| other.size().cmp(&one.size()).then_with(|| one.name().cmp(other.name())));
    let sampled = files.iter().step_by(files.len().div_ceil(SAMPLED_FILES).max(1));
    let samples = sampled.flat_map(|file| {
        let last = file.size().saturating_sub(SAMPLE_BYTES);
        [0, last / 2, last].map(|offset| file.read_at(offset, SAMPLE_BYTES as usize))
    });
    let mut sum = crc32fast::Hasher::new();
    files.iter().for_each(|file| sum.update(&file.size().to_le_bytes()));
    try_join_all(samples).await?.iter().for_each(|sample| sum.update(sample));
    Ok(sum.finalize())
}
