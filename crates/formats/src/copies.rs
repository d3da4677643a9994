//! Tells which files of a drop have the same bytes, and gives each of the others a path of its own.

use crate::error::Result;
use crate::file::File;
use crate::format::{Claimed, HEAD_BYTES};
use crate::problem::{ProblemKind, Problems};
use crate::registry::FORMATS;
use rustc_hash::FxHashMap;
use std::hash::Hasher;
use twox_hash::XxHash64;

/// How many different files may be given under one path.
const MAX_NAMESAKES: u32 = 100;

/// A file that a format claims. Its digest covers only its size and its head so far.
pub(crate) struct Candidate {
    format: usize,
    claimed: Claimed,
    given: usize,
}

impl Candidate {
    pub fn new(format: usize, file: File, head: &[u8], given: usize) -> Self {
        let digest = XxHash64::oneshot(file.size(), head);
        let head = head[..head.len().min(Claimed::HEAD_BYTES)].to_vec();
        Self { format, claimed: Claimed { file, head, digest }, given }
    }

    pub fn file(&self) -> &File {
        &self.claimed.file
    }
}

/// What is known of the claimed file at some path.
pub(crate) struct Identity {
    pub digest: u64,
    /// The places of the given files that it comes from. It may have been given more than once.
    pub given: Vec<usize>,
}

pub(crate) struct DistinctFiles {
    /// For each of [`FORMATS`], its files in the order of their paths.
    pub by_format: Vec<Vec<Claimed>>,
    pub by_path: FxHashMap<String, Identity>,
}

impl DistinctFiles {
    pub async fn of(candidates: Vec<Candidate>, problems: &mut Problems) -> Self {
        let mut distinct =
            Self { by_format: FORMATS.iter().map(|_| Vec::new()).collect(), by_path: Default::default() };
        let mut alike: FxHashMap<u64, usize> = FxHashMap::default();
        for candidate in candidates.iter().filter(|candidate| candidate.file().size() > HEAD_BYTES as u64) {
            *alike.entry(candidate.claimed.digest).or_default() += 1;
        }
        for mut candidate in candidates {
            // Two runs of one program may have files of the same size that differ only in the middle.
            if alike.get(&candidate.claimed.digest).is_some_and(|&count| count > 1) {
                match digest_in_full(candidate.file()).await {
                    Ok(digest) => candidate.claimed.digest = digest,
                    Err(error) => {
                        problems.add(ProblemKind::Loss, error, candidate.given);
                        continue;
                    }
                }
            }
            distinct.add(candidate, problems);
        }
        for files in &mut distinct.by_format {
            files.sort_by(|one, other| one.file.path().cmp(other.file.path()));
        }
        distinct
    }

    /// A file that was given twice is kept once. One that only shares its path is named as a second download would be.
    fn add(&mut self, Candidate { format, mut claimed, given }: Candidate, problems: &mut Problems) {
        let own_path = claimed.file.path().to_owned();
        let numbered = (2..=MAX_NAMESAKES).map(|number| format!("{own_path} ({number})"));
        for path in std::iter::once(own_path.clone()).chain(numbered) {
            match self.by_path.get_mut(&path) {
                Some(known) if known.digest == claimed.digest => return known.given.push(given),
                Some(_) => {}
                None => {
                    claimed.file = claimed.file.renamed(&path);
                    self.by_path.insert(path, Identity { digest: claimed.digest, given: vec![given] });
                    return self.by_format[format].push(claimed);
                }
            }
        }
        let error = claimed.file.error(format_args!("is left out: {MAX_NAMESAKES} other files have its name"));
        problems.add(ProblemKind::Loss, error, given);
    }
}

async fn digest_in_full(file: &File) -> Result<u64> {
    let mut hasher = XxHash64::with_seed(file.size());
    let mut reader = file.reader(0..file.size());
    while reader.fill(1).await? {
        hasher.write(reader.bytes());
        reader.consume(reader.bytes().len());
    }
    Ok(hasher.finish())
}
