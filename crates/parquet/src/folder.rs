//! The folder that the parts of an export share, perhaps from many machines at once.
//!
//! ```text
//! _export.json                            what the parts are of; the first to finish writes it
//! _SUCCESS                                all parts are there
//! intervals/part-00002-of-00004.parquet   and likewise in messages/ and counters/
//! .part-00003-of-00004.x7Kq2p/            a part that is being written, or was killed
//! ```
//!
//! Readers take every file in a table's folder, so nothing lies there that is not whole and of this export.

use crate::error::Error;
use crate::tables::TABLES;
use rankline_formats::Share;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const MANIFEST: &str = "_export.json";
/// Spark and Hadoop mark a complete output so.
const SUCCESS: &str = "_SUCCESS";

/// All that must agree among the parts of one export.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub rankline: String,
    pub fingerprint: String,
    pub parts: u32,
    pub from_ns: Option<i64>,
    pub to_ns: Option<i64>,
    pub align_clocks: bool,
}

impl Manifest {
    /// What this stands for, as far as it is not what is wanted.
    fn difference_from(&self, wanted: &Self) -> Option<String> {
        if self.fingerprint != wanted.fingerprint {
            Some("the export of another run".into())
        } else if self.parts != wanted.parts {
            Some(format!("an export in {} {}", self.parts, if self.parts == 1 { "part" } else { "parts" }))
        } else if self.rankline != wanted.rankline {
            Some(format!("an export by Rankline {}", self.rankline))
        } else {
            (self != wanted).then(|| "an export with another --from, --to or --align-clocks".into())
        }
    }
}

pub struct Folder<'a> {
    path: &'a Path,
    manifest: Manifest,
    share: Share,
}

impl<'a> Folder<'a> {
    /// Fails at once if the folder holds anything else.
    pub fn open(path: &'a Path, manifest: Manifest, share: Share) -> Result<Self, Error> {
        fs::create_dir_all(path).map_err(Error::writing_to(path))?;
        let folder = Self { path, manifest, share };
        folder.check()?;
        // Somebody has deleted files of an export that was complete.
        if path.join(SUCCESS).exists() && !folder.is_complete() {
            _ = fs::remove_file(path.join(SUCCESS));
        }
        Ok(folder)
    }

    /// A hidden folder in which to write the part's files, each named as its table is.
    pub fn draft(&self) -> io::Result<TempDir> {
        TempDir::with_prefix_in(self.draft_prefix(), self.path)
    }

    /// Moves the files to their places. Returns whether the export is then complete.
    pub fn publish(&self, draft: TempDir) -> Result<bool, Error> {
        self.claim(draft.path()).map_err(Error::writing_to(self.path))?;
        self.check()?;
        if let Err(error) = self.move_files(draft.path()) {
            // Another try at this part may have placed its files, and then cleared away this draft.
            if !self.has_part(self.share.index()) {
                let own_files = TABLES.map(|table| self.file(table, self.share.index()));
                for path in own_files.iter().chain([&self.path.join(SUCCESS)]) {
                    _ = fs::remove_file(path);
                }
            }
            return Err(Error::writing_to(self.path)(error));
        }
        self.remove_drafts();
        self.mark_if_complete().map_err(Error::writing_to(self.path))
    }

    fn check(&self) -> Result<(), Error> {
        // Files come after the manifest, so they must be looked for before it.
        let has_files =
            |table: &&str| fs::read_dir(self.path.join(table)).is_ok_and(|mut files| files.next().is_some());
        let has_tables = TABLES.iter().any(has_files);
        let what = match fs::read(self.path.join(MANIFEST)) {
            Ok(json) => match serde_json::from_slice::<Manifest>(&json) {
                Ok(found) => found.difference_from(&self.manifest),
                Err(_) => Some(format!("an export whose {MANIFEST} cannot be read")),
            },
            Err(error) if error.kind() == ErrorKind::NotFound => has_tables.then(|| "tables of unknown origin".into()),
            Err(error) => return Err(Error::writing_to(self.path)(error)),
        };
        what.map_or(Ok(()), |what| Err(Error::Occupied { folder: self.path.into(), what }))
    }

    /// Writes the manifest in one step, unless another part has.
    fn claim(&self, draft: &Path) -> io::Result<()> {
        let mut file = tempfile::Builder::new().make_in(draft, |path| File::create_new(path))?;
        writeln!(file, "{}", serde_json::to_string_pretty(&self.manifest)?)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(self.path.join(MANIFEST)) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
            _ => Ok(()),
        }
    }

    fn move_files(&self, draft: &Path) -> io::Result<()> {
        for table in TABLES {
            fs::create_dir_all(self.path.join(table))?;
            fs::rename(draft.join(table), self.file(table, self.share.index()))?;
        }
        Ok(())
    }

    /// Clears away what earlier tries at this part have left when they were killed.
    fn remove_drafts(&self) {
        for entry in fs::read_dir(self.path).into_iter().flatten().map_while(Result::ok) {
            if entry.file_name().to_string_lossy().starts_with(&self.draft_prefix()) {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    fn mark_if_complete(&self) -> io::Result<bool> {
        let is_complete = self.is_complete();
        if is_complete {
            File::create(self.path.join(SUCCESS))?;
        }
        Ok(is_complete)
    }

    fn is_complete(&self) -> bool {
        (0..self.share.count()).rev().all(|index| self.has_part(index))
    }

    fn has_part(&self, index: u32) -> bool {
        TABLES.iter().all(|table| self.file(table, index).is_file())
    }

    fn file(&self, table: &str, index: u32) -> PathBuf {
        self.path.join(table).join(format!("{}.parquet", self.stem(index)))
    }

    fn draft_prefix(&self) -> String {
        format!(".{}.", self.stem(self.share.index()))
    }

    fn stem(&self, index: u32) -> String {
        format!("part-{index:05}-of-{:05}", self.share.count())
    }
}
