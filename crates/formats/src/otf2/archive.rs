//! Finds the files of each anchor `NAME.otf2`.
//!
//! They are `NAME.def` beside it, and `NAME/L.evt` and `NAME/L.def` for each location L. Where files were renamed or
//! their paths lost, they are the only ones that can be meant.

use super::anchor::{self, Anchor};
use super::definitions::Definitions;
use super::numbers::location_kind;
use crate::format::{Claimed, Group};
use crate::{Error, File, Result};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Events,
    Definitions,
}

impl Kind {
    /// By the extension, which the mark of a second download may follow, as in `12.evt (2)`.
    pub fn of(file: &File) -> Option<Self> {
        let (_, extension) = file.name().rsplit_once('.')?;
        match extension.split(' ').next()?.to_ascii_lowercase().as_str() {
            "evt" => Some(Self::Events),
            "def" => Some(Self::Definitions),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct LocationFiles<'a> {
    pub events: Option<&'a File>,
    pub definitions: Option<&'a File>,
}

pub(super) fn by_location(files: &[File]) -> BTreeMap<u64, LocationFiles<'_>> {
    let mut found = BTreeMap::<u64, LocationFiles<'_>>::new();
    for file in files {
        let Some(location) = location(file) else { continue };
        let own = found.entry(location).or_default();
        match Kind::of(file) {
            Some(Kind::Events) => own.events = Some(file),
            _ => own.definitions = Some(file),
        }
    }
    found
}

/// Whether the writer fills in the locations' counts of events. If it does not, any location may have some.
pub(super) fn counts_events(definitions: &Definitions) -> bool {
    definitions.locations.values().any(|location| location.event_count > 0)
}

/// How many processes lack the file of a thread or stream that may have events, and so may have delayed the others.
pub(super) fn missing_ranks(definitions: &Definitions, files: &[File]) -> u32 {
    let found = by_location(files);
    let counts_events = counts_events(definitions);
    let lacking = definitions.locations.iter().filter(|(id, location)| {
        let may_have_calls = (location.event_count > 0 || !counts_events) && location.kind != location_kind::METRICS;
        may_have_calls && found.get(id).is_none_or(|own| own.events.is_none())
    });
    lacking.map(|(_, location)| location.group).collect::<BTreeSet<u32>>().len() as u32
}

/// The number in `12.evt`, or in a browser's `12 (1).evt`.
fn location(file: &File) -> Option<u64> {
    let (stem, _) = file.name().rsplit_once('.')?;
    stem.split_once('(').map_or(stem, |(number, _)| number.trim_end()).parse().ok()
}

/// No two files of an archive's locations have the same.
fn purpose(file: &File) -> (Option<u64>, Option<Kind>) {
    (location(file), Kind::of(file))
}

/// The path without its extension, in lower case. For an anchor or its definitions, that is the locations' folder.
fn stem(file: &File) -> String {
    let extension_length = file.name().rfind('.').map_or(0, |dot| file.name().len() - dot);
    file.path()[..file.path().len() - extension_length].to_lowercase()
}

/// An anchor, and the files that have been found for it.
struct Archive {
    anchor: Claimed,
    global_definitions: Option<File>,
    location_files: Option<Vec<File>>,
}

/// The files that no anchor has taken yet.
#[derive(Default)]
struct Unassigned {
    /// By their stems.
    global_definitions: BTreeMap<String, File>,
    /// By their folders, in lower case.
    location_files: BTreeMap<String, Vec<File>>,
}

pub(super) fn group(files: Vec<Claimed>) -> Vec<Result<Group>> {
    let (anchors, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| anchor::is_anchor(&file.head));
    let (mut archives, mut unassigned) = assign_by_name(anchors, others);
    if archives.is_empty() {
        return unassigned.without_anchor().map(Err).into_iter().collect();
    }
    let is_alone = archives.len() == 1;
    for archive in &mut archives {
        let folder = if is_alone { String::new() } else { archive.anchor.file.folder().to_lowercase() };
        unassigned.complete(archive, &folder);
        if is_alone {
            unassigned.add_loose_files(archive);
        }
    }
    archives.into_iter().map(Archive::into_group).collect()
}

/// Gives each anchor the files that have the names which the format prescribes.
fn assign_by_name(anchors: Vec<Claimed>, others: Vec<Claimed>) -> (Vec<Archive>, Unassigned) {
    let mut named_definitions: BTreeMap<String, Option<File>> =
        anchors.iter().map(|anchor| (stem(&anchor.file), None)).collect();
    let mut unassigned = Unassigned::default();
    for Claimed { file, .. } in others {
        let is_definitions = Kind::of(&file) == Some(Kind::Definitions);
        if is_definitions && let Some(slot) = named_definitions.get_mut(&stem(&file)) {
            *slot = Some(file);
        } else if location(&file).is_some() {
            unassigned.location_files.entry(file.folder().to_lowercase()).or_default().push(file);
        } else if is_definitions {
            unassigned.global_definitions.insert(stem(&file), file);
        }
    }
    let mut archives = Vec::new();
    for anchor in anchors {
        let stem = stem(&anchor.file);
        let global_definitions = named_definitions[&stem].clone();
        archives.push(Archive { anchor, global_definitions, location_files: unassigned.location_files.remove(&stem) });
    }
    (archives, unassigned)
}

impl Unassigned {
    /// Gives an archive what it lacks, if only one file or folder in or below `folder` can be meant.
    fn complete(&mut self, archive: &mut Archive, folder: &str) {
        if archive.global_definitions.is_none() {
            archive.global_definitions = take_only(&mut self.global_definitions, folder);
        }
        if archive.location_files.is_none() {
            let definitions = archive.global_definitions.as_ref();
            let named_alike = definitions.and_then(|file| self.location_files.remove(&stem(file)));
            archive.location_files = named_alike.or_else(|| take_only(&mut self.location_files, folder));
        }
    }

    /// Gives an archive the files that it lacks and that were added later, outside any folder.
    fn add_loose_files(&mut self, archive: &mut Archive) {
        let Some(loose) = self.location_files.remove("") else { return };
        let files = archive.location_files.get_or_insert_default();
        let present: BTreeSet<_> = files.iter().map(purpose).collect();
        files.extend(loose.into_iter().filter(|file| !present.contains(&purpose(file))));
    }

    fn without_anchor(self) -> Option<Error> {
        let location_files = self.location_files.into_values().flatten();
        let first = self.global_definitions.into_values().chain(location_files).next()?;
        Some(first.error(
            "is part of an OTF2 archive, but the anchor (such as traces.otf2) is missing. Open the whole folder that \
             holds the anchor. A run that crashed leaves none, and cannot be read",
        ))
    }
}

/// Removes the entry in or below a folder, if there is just one.
fn take_only<T>(entries: &mut BTreeMap<String, T>, folder: &str) -> Option<T> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let below = entries.range(prefix.clone()..).map(|(path, _)| path).take_while(|path| path.starts_with(&prefix));
    let within = entries.get_key_value(folder).map(|(path, _)| path).filter(|_| !folder.is_empty());
    let candidates: Vec<String> = within.into_iter().chain(below).take(2).cloned().collect();
    let [only] = &candidates[..] else { return None };
    entries.remove(only)
}

impl Archive {
    /// The group's files are the anchor, the global definitions, and then those of the locations.
    fn into_group(self) -> Result<Group> {
        let Claimed { file, head, .. } = self.anchor;
        let anchor = Anchor::parse(&file, &head)?;
        let mut location_files = self.location_files.unwrap_or_default();
        let has_events = location_files.iter().any(|file| Kind::of(file) == Some(Kind::Events));
        let lacks_events = anchor.locations > 0 && !has_events;
        let name = file.name().rsplit_once('.').map_or(file.name(), |(name, _)| name);
        let cause = match (self.global_definitions, lacks_events) {
            (Some(global_definitions), false) => {
                sort_by_location(&mut location_files)?;
                let files = [file.clone(), global_definitions].into_iter().chain(location_files);
                return Ok(Group::of(file.path().into(), files.collect()));
            }
            (Some(_), true) => format!(
                "is an OTF2 archive without its events: there is no .evt file in a folder {name} beside it. Add those \
                 files if they were left out of a copy. If there are none, the run ended before it wrote them"
            ),
            (None, false) => {
                format!("is an OTF2 archive without its definitions; add {name}.def, which lies beside it")
            }
            (None, true) => {
                format!(
                    "is only the anchor of an OTF2 archive; drop the whole folder, with {name}.def and the \
                     folder {name}"
                )
            }
        };
        Err(file.error(cause))
    }
}

/// Fails if a location has two files of one kind.
fn sort_by_location(files: &mut [File]) -> Result<()> {
    files.sort_by_cached_key(purpose);
    match files.windows(2).find(|pair| purpose(&pair[0]) == purpose(&pair[1])) {
        Some([one, other]) => Err(other.error(format_args!(
            "is for the same location as {}; open each OTF2 archive as a folder of its own",
            one.path()
        ))),
        _ => Ok(()),
    }
}
