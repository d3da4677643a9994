//! Gives each file of records its labels and its names of rows.

use super::header::is_from_ovni;
use super::part::Part;
use crate::format::{Claimed, Group};
use crate::lines::first_lines;
use crate::{Error, File, Result};
use rustc_hash::{FxHashMap, FxHashSet};

/// The name without its extension.
pub(super) fn stem(file: &File) -> &str {
    file.name().rsplit_once('.').map_or(file.name(), |(stem, _)| stem)
}

pub(super) fn group(files: &[Claimed]) -> Vec<Result<Group>> {
    let of_part = |part| files.iter().filter(move |claimed| Part::of(&claimed.head) == Some(part));
    let records: Vec<&Claimed> = of_part(Part::Records).collect();
    let mut groups: Vec<Group> = Vec::new();
    for Claimed { file, .. } in &records {
        groups.push(Group::of(file.path().into(), vec![file.clone()]));
    }
    let mut errors = Vec::new();
    for part in [Part::Labels, Part::Rows] {
        let companions = of_part(part).map(|claimed| &claimed.file).collect();
        errors.extend(hand_out(companions, &mut groups).into_iter().map(lacks_records));
    }
    leave_out_views_by_cpu(&records, &mut groups);
    groups.into_iter().map(Ok).chain(errors.into_iter().map(Err)).collect()
}

/// The ways in which a companion may belong to a file of records, from the surest.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    FolderAndStem,
    /// The two came apart, as when only the records were packed.
    Stem,
    /// One of them was renamed.
    Folder,
}

impl Tie {
    fn key(self, file: &File) -> String {
        match self {
            Self::FolderAndStem => file.path_beside(&stem(file).to_lowercase()),
            Self::Stem => stem(file).to_lowercase(),
            Self::Folder => file.folder().to_owned(),
        }
    }
}

/// Adds at most one of the companions to each group, and returns those that are left.
fn hand_out<'a>(mut companions: Vec<&'a File>, groups: &mut [Group]) -> Vec<&'a File> {
    let mut lacking: Vec<&mut Group> = groups.iter_mut().collect();
    for tie in [Tie::FolderAndStem, Tie::Stem, Tie::Folder] {
        let mut offered: FxHashMap<String, Vec<&File>> = FxHashMap::default();
        for &companion in &companions {
            offered.entry(tie.key(companion)).or_default().push(companion);
        }
        let mut askers: FxHashMap<String, usize> = FxHashMap::default();
        for group in &lacking {
            *askers.entry(tie.key(&group.files[0])).or_default() += 1;
        }
        let mut taken = FxHashSet::default();
        lacking.retain_mut(|group| {
            let key = tie.key(&group.files[0]);
            let Some(&[companion]) = offered.get(&key).map(Vec::as_slice) else { return true };
            if tie != Tie::FolderAndStem && askers[&key] > 1 {
                return true;
            }
            if tie == Tie::Folder {
                let warning =
                    format!("{}: taken to belong to {}, though its name differs", companion.path(), group.name);
                group.warnings.push(warning);
            }
            group.files.push(companion.clone());
            taken.insert(companion.path());
            false
        });
        companions.retain(|companion| !taken.contains(companion.path()));
    }
    companions
}

fn lacks_records(companion: &File) -> Error {
    let cause = format!("holds only the names of a Paraver trace; add {}.prv", stem(companion));
    Error { is_companion: true, ..companion.error(cause) }
}

/// ovni writes one run twice, as `thread.prv` and as `cpu.prv`. `records` has the first file of each group.
fn leave_out_views_by_cpu(records: &[&Claimed], groups: &mut Vec<Group>) {
    let folders_of_view = |view: &str| {
        let mut folders: FxHashMap<&str, usize> = FxHashMap::default();
        for (place, Claimed { file, head, .. }) in records.iter().enumerate() {
            if stem(file) == view && first_lines(head).next().is_some_and(is_from_ovni) {
                folders.insert(file.folder(), place);
            }
        }
        folders
    };
    let by_thread = folders_of_view("thread");
    let mut left_out = FxHashSet::default();
    for (folder, by_cpu) in folders_of_view("cpu") {
        if let Some(&place) = by_thread.get(folder) {
            let path = records[by_cpu].file.path();
            groups[place].warnings.push(format!("{path}: left out, as the same run by CPU; open it alone to see it"));
            left_out.insert(path);
        }
    }
    groups.retain(|group| !left_out.contains(group.name.as_str()));
}
