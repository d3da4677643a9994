//! Looks at the start of every file of a drop, and into its archives, to learn what each is.

use crate::archive::kind::Archive;
use crate::archive::{Budget, Entry, Prospect, prospect, unpack_all};
use crate::copies::Candidate;
use crate::error::Result;
use crate::file::File;
use crate::format::HEAD_BYTES;
use crate::kept::Kept;
use crate::problem::{ProblemKind, Problems};
use crate::recognition::{Recognised, recognise};
use crate::store::Store;
use futures::future::join_all;

/// A read takes a browser a millisecond, nearly all of it waiting.
const READS_AT_ONCE: usize = 32;
/// Doubtful archives are searched, smallest first, as long as that costs little beside reading the traces: up to this
/// size, and a share of the traces' size more.
const DOUBTFUL_BYTES: u64 = 1 << 20;
const DOUBTFUL_SHARE: u64 = 16;

/// What is done with large compressed archives whose first bytes show no trace, such as checkpoints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubtful {
    Leave,
    Search,
}

#[derive(Default)]
pub(crate) struct Intake {
    /// The files that some format claims, layer by layer and then in the order of their paths.
    pub candidates: Vec<Candidate>,
    pub problems: Problems,
    /// The doubtful archives that were left.
    pub unopened: Vec<File>,
    /// The archives of the present layer.
    promising: Vec<(Entry, Archive)>,
    doubtful: Vec<(Entry, Archive)>,
    kept: Kept,
}

impl Intake {
    pub async fn of(files: &[File], store: &dyn Store, doubtful: Doubtful) -> Self {
        let mut intake = Self::default();
        let given = files.iter().enumerate().map(|(given, file)| Entry { file: file.clone(), given, layers: 0 });
        intake.look_at(given.collect()).await;
        let mut archives = intake.archives_to_open(doubtful);
        let budget = Budget::new(total_size(archives.iter().map(|(archive, _)| &archive.file)), files.len());
        while !archives.is_empty() {
            let members = unpack_all(archives, store, &budget, &mut intake.kept, &mut intake.problems).await;
            intake.look_at(members).await;
            archives = intake.archives_to_open(doubtful);
        }
        intake
    }

    async fn look_at(&mut self, mut entries: Vec<Entry>) {
        entries.sort_by(|one, other| one.file.path().cmp(other.file.path()));
        for batch in entries.chunks(READS_AT_ONCE) {
            let heads = join_all(batch.iter().map(|entry| entry.file.read_at(0, HEAD_BYTES))).await;
            for (entry, head) in batch.iter().zip(heads) {
                let outcome = match head {
                    Ok(head) => self.sort(entry, &head).await,
                    Err(error) => Err(error),
                };
                if let Err(error) = outcome {
                    self.problems.add(ProblemKind::Loss, error, entry.given);
                }
            }
        }
    }

    async fn sort(&mut self, entry: &Entry, head: &[u8]) -> Result<()> {
        match recognise(&entry.file, head) {
            Recognised::Trace(format) => {
                let file = self.keep_if_small(&entry.file, head);
                self.candidates.push(Candidate::new(format, file, head, entry.given));
            }
            Recognised::Archive(kind) => {
                let prospect = prospect_of(&entry.file, head, kind).await?;
                if prospect == Prospect::Unrelated {
                    return Ok(());
                }
                let is_doubtful = prospect == Prospect::Doubtful && !entry.file.is_named();
                let archive = Entry { file: self.keep_if_small(&entry.file, head), ..*entry };
                let list = if is_doubtful { &mut self.doubtful } else { &mut self.promising };
                list.push((archive, kind));
            }
            Recognised::Refused(refusal) => self.problems.add_refusal(refusal, &entry.file, entry.given),
            Recognised::Unrelated => {}
        }
        Ok(())
    }

    fn keep_if_small(&mut self, file: &File, head: &[u8]) -> File {
        if file.is_in_memory() || head.len() as u64 != file.size() || !self.kept.takes(file.size(), file) {
            return file.clone();
        }
        File::in_memory(file.path(), head)
    }

    fn archives_to_open(&mut self, doubtful: Doubtful) -> Vec<(Entry, Archive)> {
        let mut archives = std::mem::take(&mut self.promising);
        let traces = self.candidates.iter().map(Candidate::file);
        let trace_bytes = total_size(traces.chain(archives.iter().map(|(archive, _)| &archive.file)));
        let mut affordable = DOUBTFUL_BYTES + trace_bytes / DOUBTFUL_SHARE;
        self.doubtful.sort_by_key(|(archive, _)| archive.file.size());
        for (archive, kind) in self.doubtful.drain(..) {
            if doubtful == Doubtful::Search || archive.file.size() <= affordable {
                affordable = affordable.saturating_sub(archive.file.size());
                archives.push((archive, kind));
            } else {
                self.unopened.push(archive.file);
            }
        }
        archives
    }
}

/// A plain tar or a zip is always looked into, since its members can be passed over unread.
async fn prospect_of(file: &File, head: &[u8], kind: Archive) -> Result<Prospect> {
    let Archive::Compressed(codec) = kind else { return Ok(Prospect::Promising) };
    if head.len() as u64 >= file.size().min(codec.start_bytes() as u64) {
        return prospect(file.path(), head, codec).await;
    }
    prospect(file.path(), &file.read_at(0, codec.start_bytes()).await?, codec).await
}

fn total_size<'a>(files: impl Iterator<Item = &'a File>) -> u64 {
    files.map(File::size).fold(0, u64::saturating_add)
}
