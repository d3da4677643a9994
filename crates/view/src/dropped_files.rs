//! The files that the user has dropped or chosen. They add up until the user starts afresh.
//!
//! Two runs often have files of the same names. A drop that would clash with an earlier one is therefore kept in a
//! folder of its own, `drop 2/`, so that neither displaces the other and the two are never mixed.

use std::collections::{BTreeSet, HashMap, HashSet};

/// `Handle` is whatever reads the file, which in a browser is a `File`.
#[derive(Clone, Debug, PartialEq)]
pub struct DroppedFile<Handle> {
    /// The path within the drop.
    pub path: String,
    pub size: u64,
    /// When it was last changed, in milliseconds since 1970.
    pub modified: i64,
    pub handle: Handle,
}

/// Files with the same path, size and time of change are taken for the same file.
type Identity<'a> = (&'a str, u64, i64);

impl<Handle> DroppedFile<Handle> {
    fn identity(&self) -> Identity<'_> {
        (&self.path, self.size, self.modified)
    }

    /// The identities that the file has when it is dropped with fewer of the folders around it, down to none.
    fn inner_identities(&self) -> impl Iterator<Item = Identity<'_>> {
        self.path.match_indices('/').map(|(slash, _)| (&self.path[slash + 1..], self.size, self.modified))
    }
}

#[derive(Clone, Debug)]
pub struct DroppedFiles<Handle> {
    entries: Vec<Entry<Handle>>,
    /// The folder that the next drop joins if it can, which is that of the run that was read last.
    present_folder: usize,
}

#[derive(Clone, Debug)]
struct Entry<Handle> {
    file: DroppedFile<Handle>,
    /// Folder 0 adds nothing to the path, and folder 1 adds `drop 2/`.
    folder: usize,
    age: Age,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Age {
    /// It came with a drop that has not been answered yet.
    New,
    /// It was here before, and came again with such a drop.
    Repeated,
    Settled,
}

impl<Handle> Default for DroppedFiles<Handle> {
    fn default() -> Self {
        Self { entries: Vec::new(), present_folder: 0 }
    }
}

impl<Handle: Clone> DroppedFiles<Handle> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each file with the path under which it is sorted into runs. A survey names a file by its place in this order.
    pub fn iter(&self) -> impl Iterator<Item = (String, &DroppedFile<Handle>)> {
        self.entries.iter().map(|entry| match entry.folder {
            0 => (entry.file.path.clone(), &entry.file),
            folder => (format!("drop {}/{}", folder + 1, entry.file.path), &entry.file),
        })
    }

    /// The files at these places.
    pub fn at(&self, places: &[u32]) -> Vec<DroppedFile<Handle>> {
        places.iter().filter_map(|&place| self.entries.get(place as usize)).map(|entry| entry.file.clone()).collect()
    }

    /// The places of the files that the drops brought which have not been answered yet.
    pub fn newest(&self) -> Vec<u32> {
        (0..self.entries.len() as u32).filter(|&place| self.entries[place as usize].age != Age::Settled).collect()
    }

    pub fn add(&mut self, files: Vec<DroppedFile<Handle>>) {
        if let Some(places) = self.places_within_folders(&files) {
            for place in places {
                self.repeat(place);
            }
            return;
        }
        // A folder takes the place of those of its files that came earlier by themselves.
        let brought_again: HashSet<Identity> = files.iter().flat_map(DroppedFile::inner_identities).collect();
        self.entries.retain(|entry| !brought_again.contains(&entry.file.identity()));

        let folder = self.folder_for(&files);
        let in_folder = self.entries.iter().enumerate().filter(|(_, entry)| entry.folder == folder);
        let places: HashMap<Identity, usize> = in_folder.map(|(place, entry)| (entry.file.identity(), place)).collect();
        let known_places: Vec<Option<usize>> = files.iter().map(|file| places.get(&file.identity()).copied()).collect();
        for (file, known_place) in files.into_iter().zip(known_places) {
            match known_place {
                None => self.entries.push(Entry { file, folder, age: Age::New }),
                Some(place) => self.repeat(place),
            }
        }
    }

    fn repeat(&mut self, place: usize) {
        if self.entries[place].age == Age::Settled {
            self.entries[place].age = Age::Repeated;
        }
    }

    /// The places of these files, if all of them came earlier within a folder, and each is there only once.
    fn places_within_folders(&self, files: &[DroppedFile<Handle>]) -> Option<Vec<usize>> {
        let mut places: HashMap<Identity, Vec<usize>> =
            files.iter().map(|file| (file.identity(), Vec::new())).collect();
        for (place, entry) in self.entries.iter().enumerate() {
            for identity in entry.file.inner_identities() {
                places.entry(identity).and_modify(|found| found.push(place));
            }
        }
        places.values().map(|found| (found.len() == 1).then(|| found[0])).collect()
    }

    /// A drop goes to the first of these folders in which it does not clash: one that has some of its files already,
    /// the present one, the last one, a new one.
    fn folder_for(&self, files: &[DroppedFile<Handle>]) -> usize {
        let paths: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let identities: HashSet<Identity> = files.iter().map(DroppedFile::identity).collect();
        let mut sharing = BTreeSet::new();
        let mut clashing = BTreeSet::new();
        for entry in &self.entries {
            if identities.contains(&entry.file.identity()) {
                sharing.insert(entry.folder);
            } else if paths.contains(entry.file.path.as_str()) {
                clashing.insert(entry.folder);
            }
        }
        let last = self.entries.iter().map(|entry| entry.folder).max().unwrap_or(0);
        let mut candidates = sharing.into_iter().chain([self.present_folder, last]);
        candidates.find(|folder| !clashing.contains(folder)).unwrap_or(last + 1)
    }

    /// The files here that have the path of one of these, but are another file or an earlier state of it.
    pub fn namesakes(&self, files: &[DroppedFile<Handle>]) -> Vec<DroppedFile<Handle>> {
        let paths: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let identities: HashSet<Identity> = files.iter().map(DroppedFile::identity).collect();
        let kept = self.entries.iter().map(|entry| &entry.file);
        kept.filter(|file| paths.contains(file.path.as_str()) && !identities.contains(&file.identity()))
            .cloned()
            .collect()
    }

    pub fn remove(&mut self, files: &[DroppedFile<Handle>]) {
        let identities: HashSet<Identity> = files.iter().map(DroppedFile::identity).collect();
        self.entries.retain(|entry| !identities.contains(&entry.file.identity()));
    }

    /// The drops so far have been answered.
    pub fn settle(&mut self) {
        for entry in &mut self.entries {
            entry.age = Age::Settled;
        }
    }

    /// Forgets the drops that have not been answered.
    pub fn take_back(&mut self) {
        self.entries.retain(|entry| entry.age != Age::New);
        self.settle();
    }

    /// Lets later drops join the files at these places, which they may complete.
    pub fn continue_at(&mut self, places: &[u32]) {
        if let Some(entry) = places.first().and_then(|&place| self.entries.get(place as usize)) {
            self.present_folder = entry.folder;
        }
    }

    /// Whether these files are all of `earlier` and more, as when a run has got a rank that it lacked.
    pub fn completes(files: &[DroppedFile<Handle>], earlier: &[DroppedFile<Handle>]) -> bool {
        let identities: HashSet<Identity> = files.iter().map(DroppedFile::identity).collect();
        let has_all = earlier.iter().all(|file| identities.contains(&file.identity()));
        has_all && !earlier.is_empty() && files.len() > earlier.len()
    }
}
