//! From the paths on the command line to the files that they stand for.

use crate::disk::OnDisk;
use async_trait::async_trait;
use rankline_formats::{Error, File, MAX_FILES, Neighbours, find_companions};
use std::collections::{HashSet, VecDeque};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

/// Follows links, but enters no folder and takes no file twice.
#[derive(Default)]
pub struct Walk {
    pub files: Vec<File>,
    /// The entries of folders that could not be looked at.
    pub unreadable: Vec<Error>,
    seen: HashSet<PathBuf>,
    waiting: VecDeque<PathBuf>,
    /// The real paths outside which no link is followed, if there are such.
    bounds: Option<HashSet<PathBuf>>,
}

impl Walk {
    /// A path that was named must be readable, but what is met inside a folder need not be. A file that was named
    /// brings its companions.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        Self::default().through(paths)
    }

    /// Works as [`of`](Self::of) does, but follows no link that leads out of the paths.
    pub fn within(paths: &[PathBuf]) -> Result<Self, Error> {
        let bounds = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let walk = Self { bounds: Some(bounds), ..Self::default() }.through(paths)?;
        if walk.files.is_empty() {
            let empty = || Error::new(spelled(&paths[0]), "holds no files");
            return Err(walk.unreadable.into_iter().next().unwrap_or_else(empty));
        }
        Ok(walk)
    }

    fn through(mut self, paths: &[PathBuf]) -> Result<Self, Error> {
        let mut named = NamedFiles::default();
        for path in paths {
            self.visit_named(path, &mut named)?;
        }
        self.visit_waiting();
        let companions = pollster::block_on(find_companions(&named.files, &named))?;
        if let Some(bounds) = &mut self.bounds {
            bounds.extend(named.folders.iter().filter_map(|folder| Path::new(".").join(folder).canonicalize().ok()));
        }
        self.add_companions(companions);
        Ok(self)
    }

    fn check_bounds(&self, real_path: &Path) -> io::Result<()> {
        match &self.bounds {
            Some(bounds) if !real_path.ancestors().any(|path| bounds.contains(path)) => {
                Err(io::Error::other("it is a link that leads out of the paths given; name its target too"))
            }
            _ => Ok(()),
        }
    }

    fn visit_named(&mut self, path: &Path, named: &mut NamedFiles) -> Result<(), Error> {
        let unreadable = |error| Error::unreadable(spelled(path), &error);
        let kind = path.metadata().map_err(unreadable)?;
        if !kind.is_file() && !kind.is_dir() {
            let pipe = fs::File::open(path).map_err(unreadable)?;
            let copy = OnDisk::copy_of(&spelled(path), pipe)?;
            self.files.push(File::new(&spelled(path), Arc::new(copy)).named(true));
        } else if let Some(file) = self.visit(path).map_err(unreadable)? {
            self.files.push(file.clone().named(true));
            named.files.push(file);
            named.folders.push(path.parent().unwrap_or(path).into());
        }
        Ok(())
    }

    fn visit_waiting(&mut self) {
        // One file past the limit is enough for `find_runs` to refuse.
        while self.files.len() <= MAX_FILES
            && let Some(path) = self.waiting.pop_front()
        {
            match self.visit(&path) {
                Ok(file) => self.files.extend(file),
                Err(error) => self.unreadable.push(Error::unreadable(spelled(&path), &error)),
            }
        }
    }

    /// Gives the file at a path, or queues the entries of the folder there.
    fn visit(&mut self, path: &Path) -> io::Result<Option<File>> {
        let metadata = path.metadata()?;
        let real_path = path.canonicalize()?;
        self.check_bounds(&real_path)?;
        if !self.seen.insert(real_path) {
            return Ok(None);
        }
        if metadata.is_dir() {
            self.queue_entries(path)?;
        }
        Ok(metadata.is_file().then(|| file_at(path, &metadata)))
    }

    fn queue_entries(&mut self, folder: &Path) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in folder.read_dir()? {
            match entry {
                Ok(entry) => entries.push((entry.file_type().is_ok_and(|kind| kind.is_symlink()), entry.path())),
                Err(error) => {
                    self.unreadable.push(Error::unreadable(spelled(folder), &error));
                    break;
                }
            }
        }
        // Links come last, so that a file is known by its own name rather than by a link beside it.
        entries.sort();
        self.waiting.extend(entries.into_iter().map(|(_, path)| path));
        Ok(())
    }

    /// A companion may also lie in a folder that was named.
    fn add_companions(&mut self, companions: Vec<File>) {
        for companion in companions {
            let real_path = Path::new(companion.path()).canonicalize();
            if let Some(error) = real_path.as_ref().ok().and_then(|path| self.check_bounds(path).err()) {
                self.unreadable.push(Error::unreadable(companion.path(), &error));
            } else if real_path.map_or(true, |path| self.seen.insert(path)) {
                self.files.push(companion);
            }
        }
    }
}

#[derive(Default)]
struct NamedFiles {
    files: Vec<File>,
    /// The folder of each.
    folders: Vec<PathBuf>,
}

#[async_trait(?Send)]
impl Neighbours for NamedFiles {
    async fn open(&self, named: usize, path: &str) -> Result<Option<File>, Error> {
        Ok(existing_file(&self.folders[named].join(path)))
    }

    fn list(&self, named: usize, folder: &str) -> Option<Vec<File>> {
        let entries = self.folders[named].join(folder).read_dir().into_iter().flatten().map_while(Result::ok);
        Some(entries.filter_map(|entry| existing_file(&entry.path())).take(MAX_FILES).collect())
    }
}

fn existing_file(path: &Path) -> Option<File> {
    let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
    Some(file_at(path, &metadata))
}

fn file_at(path: &Path, metadata: &fs::Metadata) -> File {
    File::new(&spelled(path), Arc::new(OnDisk::new(path.into(), metadata.len()))).named(false)
}

/// A path with `/` between folders and no `./`, so that one folder has one spelling.
pub fn spelled(path: &Path) -> String {
    let plain = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    plain.components().collect::<PathBuf>().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
