//! The files that lie beside one that the user has named, such as the rest of an archive beside its anchor.

use crate::error::Result;
use crate::file::File;
use async_trait::async_trait;
use rustc_hash::FxHashMap;

/// A host that can reach the folders of the named files: a disk, or a web server.
///
/// `named` is a place in the list of named files. A path is relative to that file's folder, has `/` between its parts,
/// and never leads out of the folder. A file that is returned has that folder and that path as its own path.
#[async_trait(?Send)]
pub trait Neighbours {
    /// `None` if there is no such file.
    async fn open(&self, named: usize, path: &str) -> Result<Option<File>>;

    /// All files in a folder, or `None` if this host cannot list folders.
    fn list(&self, named: usize, folder: &str) -> Option<Vec<File>>;
}

/// The folder of one named file, as its format sees it.
pub(crate) struct Beside<'a> {
    pub host: &'a dyn Neighbours,
    /// The named file's place in the list.
    pub named: usize,
    /// The named file as it is, compressed or not.
    pub file: &'a File,
    /// Such as `.gz` if the named file is compressed, since its companions may be too.
    pub extension: &'a str,
    /// All named files by their paths. They are not asked for again.
    pub by_path: &'a FxHashMap<&'a str, &'a File>,
}

impl Beside<'_> {
    /// Opens a companion under its usual name, or under the name that it has if it was treated like the named file.
    pub async fn open(&self, path: &str) -> Result<Option<File>> {
        if !stays_in_folder(path) {
            return Ok(None);
        }
        let is_upper_case = !self.file.name().chars().any(char::is_lowercase);
        let path = if is_upper_case { path.to_uppercase() } else { path.to_owned() };
        if !self.extension.is_empty()
            && let Some(file) = self.open_exactly(&format!("{path}{}", self.extension)).await?
        {
            return Ok(Some(file));
        }
        self.open_exactly(&path).await
    }

    /// `None` if the host cannot list folders.
    pub fn list(&self, folder: &str) -> Option<Vec<File>> {
        if stays_in_folder(folder) { self.host.list(self.named, folder) } else { Some(Vec::new()) }
    }

    async fn open_exactly(&self, path: &str) -> Result<Option<File>> {
        match self.by_path.get(self.file.path_beside(path).as_str()) {
            Some(&named) => Ok(Some(named.clone())),
            None => self.host.open(self.named, path).await,
        }
    }
}

/// A path is made from a file's name, which someone else may have chosen.
fn stays_in_folder(path: &str) -> bool {
    path.split(['/', '\\']).all(|part| !matches!(part, "" | "." | ".."))
}
