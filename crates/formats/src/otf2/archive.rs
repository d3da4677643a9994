//! Finds each anchor's files: `NAME.def` beside it and `NAME/L.evt` and `NAME/L.def` below it or, where files were
//! renamed or their paths lost, the only ones that can be meant.

use super::anchor::{self, Anchor};
use crate::format::{Claimed, Group};
use crate::{File, Result};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Events,
    Definitions,
}

impl Kind {
    pub fn of(file: &File) -> Option<Self> {
        match file.name().rsplit_once('.')?.1.split(' ').next()?.to_ascii_lowercase().as_str() {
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
    for (file, location) in files.iter().filter_map(|file| Some((file, location(file)?))) {
        let pair = found.entry(location).or_default();
        *(if Kind::of(file) == Some(Kind::Events) { &mut pair.events } else { &mut pair.definitions }) = Some(file);
    }
    found
}

/// From `12.evt`, or from a browser's `12 (1).evt`.
fn location(file: &File) -> Option<u64> {
    let stem = file.name().rsplit_once('.')?.0;
    stem.split_once('(').map_or(stem, |(number, _)| number.trim_end()).parse().ok()
}

/// The path without its extension: the folder that an anchor's or a global file's locations are in.
fn stem(file: &File) -> String {
    let extension = file.name().rfind('.').map_or(0, |dot| file.name().len() - dot);
    file.path()[..file.path().len() - extension].to_lowercase()
}

pub(super) fn group(files: Vec<Claimed>) -> Vec<Result<Group>> {
    let (anchors, others): (Vec<Claimed>, Vec<Claimed>) =
        files.into_iter().partition(|file| anchor::is_anchor(&file.head));
    let mut owned: BTreeMap<String, Option<File>> = anchors.iter().map(|anchor| (stem(&anchor.file), None)).collect();
    let (mut globals, mut folders) = (BTreeMap::new(), BTreeMap::<String, Vec<File>>::new());
    for Claimed { file, .. } in others {
        match owned.get_mut(&stem(&file)).filter(|_| Kind::of(&file) == Some(Kind::Definitions)) {
            Some(global) => *global = Some(file),
            None if location(&file).is_some() => folders.entry(file.folder().to_lowercase()).or_default().push(file),
            None if Kind::of(&file) == Some(Kind::Definitions) => drop(globals.insert(stem(&file), file)),
            None => {}
        }
    }
    let exact: Vec<(Option<File>, Option<Vec<File>>)> = anchors
        .iter()
        .map(|anchor| stem(&anchor.file))
        .map(|stem| (owned[&stem].clone(), folders.remove(&stem)))
        .collect();
    let mut groups: Vec<Result<Group>> = Vec::new();
    for (anchor, (global, locals)) in anchors.iter().zip(exact) {
        let folder = if anchors.len() == 1 { String::new() } else { anchor.file.folder().to_lowercase() };
        let global = global.or_else(|| take_only(&mut globals, &folder));
        let locals =
            locals.or_else(|| folders.remove(&stem(global.as_ref()?))).or_else(|| take_only(&mut folders, &folder));
        groups.push(archive(anchor, global, locals.unwrap_or_default()));
    }
    // An anchor's own problem says more than that of files which it could not be given.
    let stray = globals.into_values().chain(folders.into_values().flatten()).next().filter(|_| anchors.is_empty());
    groups.extend(stray.map(|file| {
        Err(file.error(
            "is part of an OTF2 archive, but the anchor (such as traces.otf2) is missing. Drop the whole folder that holds \
             the anchor. A run that crashed leaves none, and cannot be read",
        ))
    }));
    groups
}

/// The entry in or below a folder, if there is just one.
fn take_only<T>(entries: &mut BTreeMap<String, T>, folder: &str) -> Option<T> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let below = entries.range(prefix.clone()..).map(|(path, _)| path).take_while(|path| path.starts_with(&prefix));
    let within = entries.get_key_value(folder).map(|(path, _)| path).filter(|_| !folder.is_empty());
    let [only] = &within.into_iter().chain(below).take(2).cloned().collect::<Vec<String>>()[..] else { return None };
    entries.remove(only)
}

fn archive(Claimed { file, head, .. }: &Claimed, global: Option<File>, mut locals: Vec<File>) -> Result<Group> {
    let anchor = Anchor::parse(file, head)?;
    let has_events = anchor.locations == 0 || locals.iter().any(|local| Kind::of(local) == Some(Kind::Events));
    let name = file.name().rsplit_once('.').map_or(file.name(), |(name, _)| name);
    let lacking = match (global, has_events) {
        (Some(global), true) => {
            locals.sort_by_key(|local| (location(local), Kind::of(local)));
            let twice = locals
                .windows(2)
                .find(|pair| (location(&pair[0]), Kind::of(&pair[0])) == (location(&pair[1]), Kind::of(&pair[1])));
            if let Some([one, other]) = twice {
                return Err(other.error(format_args!(
                    "is for the same location as {}; drop each OTF2 archive as a folder of its own",
                    one.path()
                )));
            }
            return Ok(Group::of(file.path().into(), [file.clone(), global].into_iter().chain(locals).collect()));
        }
        (Some(_), false) => format!("the folder {name}"),
        (None, true) => format!("{name}.def"),
        (None, false) => format!("{name}.def and the folder {name}"),
    };
    Err(file.error(format_args!("is only the anchor of an OTF2 archive; drop the whole folder, with {lacking}")))
}
