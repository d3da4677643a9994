//! Looks at the start of every file of a drop, and into its archives, to learn what each is.

use crate::archive::{Archive, MAX_LAYERS, Unpacker};
use crate::foreign::Foreign;
use crate::format::{Claim, Claimed, HEAD_BYTES};
use crate::{Error, FORMATS, File, Result, Store};
use futures::future::join_all;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// Files in one drop, the members of its archives included.
pub const MAX_FILES: usize = 200_000;
/// A read takes a browser a millisecond, nearly all of it waiting.
const READS_AT_ONCE: usize = 32;
/// How much is kept of files so small that their start is all of them, to spare reading them again.
const KEPT_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Intake {
    /// For each of [`FORMATS`], in the order of their paths.
    pub claimed: Vec<Vec<Claimed>>,
    /// Of each claimed file's size and start, by its path.
    pub fingerprints: FxHashMap<String, u64>,
    /// Traces that cannot be read, and damage to archives.
    pub problems: Vec<Error>,
    /// The first file that explains, if there is no trace at all, why not.
    pub hint: Option<Error>,
    archives: Vec<(File, Archive)>,
    kept: usize,
}

impl Intake {
    pub async fn of(mut files: Vec<File>, store: &dyn Store) -> Result<Self> {
        if files.len() > MAX_FILES {
            return Err(files[0].error(format_args!("is among more than {MAX_FILES} files, which is Rankline's limit")));
        }
        let mut intake = Self { claimed: FORMATS.iter().map(|_| Vec::new()).collect(), ..Self::default() };
        let mut unpacker = Unpacker::new(store, files.len());
        for layer in 0.. {
            // macOS puts a `._` file beside each, with the same name and none of the content.
            files.retain(|file| !file.name().starts_with("._"));
            files.sort_by(|one, other| one.path().cmp(other.path()));
            for batch in files.chunks(READS_AT_ONCE) {
                let heads = join_all(batch.iter().map(|file| file.read_at(0, HEAD_BYTES))).await;
                for (file, head) in batch.iter().zip(heads) {
                    match head {
                        Ok(head) => intake.recognise(file, head),
                        Err(error) => intake.problems.push(error),
                    }
                }
            }
            let archives = std::mem::take(&mut intake.archives);
            let Some((first, _)) = archives.first() else { break };
            if layer == MAX_LAYERS {
                let cause = format!("lies within {MAX_LAYERS} layers of archives, which is Rankline's limit");
                intake.problems.push(first.error(cause));
                break;
            }
            let (members, problems) = unpacker.unpack(&archives).await?;
            intake.problems.extend(problems);
            files = members;
        }
        intake.claimed.iter_mut().for_each(|files| files.sort_by(|one, other| one.file.path().cmp(other.file.path())));
        Ok(intake)
    }

    fn recognise(&mut self, file: &File, head: Vec<u8>) {
        if let Some(archive) = Archive::of(&head) {
            return self.archives.push((file.clone(), archive));
        }
        match FORMATS.iter().enumerate().find_map(|(index, format)| Some((index, format.claim(file, &head)?))) {
            Some((format, Claim::Read)) => self.keep(format, file, head),
            Some((_, Claim::Refuse(cause))) => self.problems.push(file.error(cause)),
            None => match Foreign::of(file, &head) {
                Some(Foreign { cause, is_trace: true }) => self.problems.push(file.error(cause)),
                Some(Foreign { cause, .. }) => _ = self.hint.get_or_insert_with(|| file.error(cause)),
                None => {}
            },
        }
    }

    /// A file that was given twice is kept once. One that only shares its path is named as a second download would be.
    fn keep(&mut self, format: usize, file: &File, head: Vec<u8>) {
        const NAMESAKES: u32 = 100;
        let fingerprint = FxBuildHasher.hash_one((file.size(), &head));
        let numbered = (2..=NAMESAKES).map(|number| format!("{} ({number})", file.path()));
        let mut paths = std::iter::once(file.path().to_owned()).chain(numbered);
        let Some(path) = paths.find(|path| self.fingerprints.get(path).is_none_or(|&known| known == fingerprint))
        else {
            return self.problems.push(file.error(format_args!("is left out: {NAMESAKES} other files have its name")));
        };
        let is_kept = !file.is_in_memory() && head.len() as u64 == file.size() && self.kept + head.len() <= KEPT_BYTES;
        let file = if is_kept { File::in_memory(&path, head.as_slice()) } else { file.part(&path, 0..file.size()) };
        self.kept += if is_kept { head.len() } else { 0 };
        if self.fingerprints.insert(path, fingerprint).is_none() {
            self.claimed[format].push(Claimed { file, head: head[..head.len().min(Claimed::HEAD_BYTES)].into() });
        }
    }
}
