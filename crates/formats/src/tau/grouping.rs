//! Which trace files make a run, and which definitions each goes by.
//!
//! Ids differ from node to node and are renumbered by merging, so the wrong definitions give wrong names with no other
//! sign. Where the names of the files leave that open, none are used.

use super::definitions::Dialect;
use super::layout::{INIT, Layout, Record};
use super::name::Name;
use crate::format::{Claimed, Group};
use crate::{Error, File, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

struct Trc<'a> {
    file: &'a File,
    head: &'a [u8],
    name: Name,
    layout: Layout,
    first: Record,
}

struct Edf<'a> {
    file: &'a File,
    name: Name,
    dialect: Dialect,
}

/// Definitions by the folder that they serve; under `None` those that lie beside no trace file, and may serve any.
struct Shelves<'a>(FxHashMap<Option<&'a str>, Shelf<'a>>);

#[derive(Default)]
struct Shelf<'a> {
    by_node: BTreeMap<u16, Vec<&'a Edf<'a>>>,
    by_stem: FxHashMap<&'a str, Vec<&'a Edf<'a>>>,
    without_node: Vec<&'a Edf<'a>>,
}

/// Trace files, each with its definitions.
type Set<'a> = Vec<(&'a Trc<'a>, Option<&'a Edf<'a>>)>;

pub fn group(files: &[Claimed]) -> Vec<Result<Group>> {
    let (mut traces, mut definitions, mut seen) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut left_out: FxHashMap<&str, Vec<String>> = FxHashMap::default();
    for Claimed { file, head, .. } in files {
        let name = Name::of(file);
        if let Some(dialect) = Dialect::of(head) {
            definitions.push(Edf { file, name, dialect });
        } else if let Some((layout, first)) = Layout::of(head) {
            traces.push(Trc { file, head, name, layout, first });
        }
    }
    traces.sort_by_key(|trc| (!trc.name.copy.is_empty(), trc.name.node.is_none()));
    traces.retain(|&Trc { file, head, .. }| {
        let original = *seen.entry((file.folder(), file.size(), head)).or_insert(file);
        let is_original = std::ptr::eq(original, file);
        if !is_original {
            let warning = format!("{}: left out, as a copy of {}", file.path(), original.path());
            left_out.entry(file.folder()).or_default().push(warning);
        }
        is_original
    });
    if traces.is_empty() {
        return definitions.first().map(|edf| Err(lone(edf))).into_iter().collect();
    }

    let shelves = Shelves::new(&definitions, &traces);
    let (merged, per_node): (Vec<&Trc>, Vec<&Trc>) = traces.iter().partition(|trc| trc.is_merged(&shelves));
    let mut sets: Vec<Set> = divide(per_node, 0).iter().map(|set| shelves.for_nodes(set)).collect();
    let starts =
        sets.iter().enumerate().flat_map(|(index, set)| set.iter().map(move |(trc, _)| (trc.start(trc.first), index)));
    let starts: FxHashMap<_, usize> = starts.collect();
    for trc in merged {
        let mut set = vec![(trc, shelves.for_merged(trc))];
        match trc.layout.records(trc.head).find_map(|record| starts.get(&trc.start(record))) {
            Some(&index) => {
                if worth(&set) > worth(&sets[index]) {
                    std::mem::swap(&mut set, &mut sets[index]);
                }
                let warning = format!("{}: left out, as the same run as {}", describe(&set), describe(&sets[index]));
                left_out.entry(sets[index][0].0.file.folder()).or_default().push(warning);
            }
            None => sets.push(set),
        }
    }

    let used: FxHashSet<&str> = sets.iter().flatten().filter_map(|(_, edf)| edf.map(|edf| edf.file.path())).collect();
    let unpaired = definitions.iter().find(|edf| edf.name.node.is_none() && !used.contains(edf.file.path()));
    let mut sets_in: FxHashMap<&str, usize> = FxHashMap::default();
    sets.iter().for_each(|set| *sets_in.entry(shared_folder(set)).or_default() += 1);
    let groups = sets.iter().map(|set| {
        let (folder, first) = (shared_folder(set), set[0].0);
        let is_alone = sets_in[folder] == 1 && !first.is_merged(&shelves);
        let name = if is_alone && !folder.is_empty() { folder } else { first.file.path() };
        let mut files = in_reading_order(set);
        // Definitions whose trace file is missing tell the decoder of the run's ranks.
        if let Some(shelf) = shelves.0.get(&Some(folder)).filter(|_| is_alone) {
            let nodes: FxHashSet<u16> = set.iter().map(|(trc, _)| trc.node()).collect();
            let spare = shelf
                .by_node
                .iter()
                .filter(|(node, edfs)| !nodes.contains(node) && !used.contains(edfs[0].file.path()));
            files.extend(spare.map(|(_, edfs)| edfs[0].file.clone()));
        }
        let mut warnings = left_out.remove(first.file.folder()).unwrap_or_default();
        warnings.extend(unpaired.filter(|_| set.iter().any(|(_, edf)| edf.is_none())).map(|edf| {
            format!("{}: not used, because its name does not say which trace file it is for", edf.file.path())
        }));
        Ok(Group { name: name.into(), files, warnings })
    });
    groups.collect()
}

fn lone(edf: &Edf) -> Error {
    let wanted = edf.name.node.map_or(format!("{}.trc", edf.name.stem), |node| format!("tautrace.{node}.0.0.trc"));
    let cause = format!("holds only the definitions of a TAU trace; add the run's .trc files, such as {wanted}");
    Error { is_companion: true, ..edf.file.error(cause) }
}

impl<'a> Trc<'a> {
    fn node(&self) -> u16 {
        self.name.node.unwrap_or(self.first.node)
    }

    /// No two files of one run have the same.
    fn writer(&self) -> (u16, u16, u16) {
        (self.node(), self.name.context, self.first.thread)
    }

    /// What merging leaves unchanged of a record.
    fn start(&self, record: Record) -> (&'a str, Record) {
        (self.file.folder(), Record { id: 0, ..record })
    }

    fn is_merged(&self, shelves: &Shelves) -> bool {
        let as_multimerge_writes = self.layout == Layout { size: 24, big_endian: true };
        let has_node_definitions = || shelves.around(self).any(|shelf| shelf.by_node.contains_key(&self.node()));
        self.first.id != INIT
            || self.layout.shows_merging(self.head, &self.first)
            || self.name.node.is_none() && (self.name.stem == "tau" || as_multimerge_writes && !has_node_definitions())
    }
}

/// Per-node files are one run as long as no thread appears twice. Otherwise they are told apart by folder, then by
/// name, and at last each stands alone.
fn divide<'a>(mut files: Vec<&'a Trc<'a>>, attempt: u8) -> Vec<Vec<&'a Trc<'a>>> {
    files.sort_by_key(|trc| trc.writer());
    if files.is_empty() {
        return Vec::new();
    } else if files.windows(2).all(|pair| pair[0].writer() != pair[1].writer()) {
        return vec![files];
    }
    let mut parts: BTreeMap<String, Vec<&Trc>> = BTreeMap::new();
    for (index, trc) in files.into_iter().enumerate() {
        let key = match attempt {
            0 => trc.file.folder().into(),
            1 => {
                format!("{}{}", trc.name.stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'), trc.name.copy)
            }
            _ => index.to_string(),
        };
        parts.entry(key).or_default().push(trc);
    }
    parts.into_values().flat_map(|part| divide(part, attempt + 1)).collect()
}

impl<'a> Shelves<'a> {
    fn new(definitions: &'a [Edf<'a>], traces: &[Trc]) -> Self {
        let with_traces: FxHashSet<&str> = traces.iter().map(|trc| trc.file.folder()).collect();
        let mut shelves: FxHashMap<_, Shelf> = FxHashMap::default();
        for edf in definitions {
            let shelf =
                shelves.entry(Some(edf.file.folder()).filter(|folder| with_traces.contains(folder))).or_default();
            shelf.by_stem.entry(&edf.name.stem).or_default().push(edf);
            match edf.name.node {
                Some(node) => shelf.by_node.entry(node).or_default().push(edf),
                None => shelf.without_node.push(edf),
            }
        }
        Self(shelves)
    }

    fn around(&self, trc: &Trc<'a>) -> impl Iterator<Item = &Shelf<'a>> {
        [Some(trc.file.folder()), None].into_iter().filter_map(|folder| self.0.get(&folder))
    }

    fn for_merged(&self, trc: &Trc<'a>) -> Option<&'a Edf<'a>> {
        self.around(trc).find_map(|shelf| {
            let named = |stem: &str| choose(shelf.by_stem.get(stem)?, trc);
            named(&trc.name.stem).or_else(|| named("tau")).or_else(|| choose(&shelf.without_node, trc))
        })
    }

    fn for_nodes(&self, set: &[&'a Trc<'a>]) -> Set<'a> {
        let is_one_node = set.iter().all(|trc| trc.node() == set[0].node());
        let serves_all = |edf: &&Edf| edf.dialect == Dialect::Static || is_one_node && edf.name.stem != "tau";
        let definitions = |trc: &Trc<'a>| {
            self.around(trc).find_map(|shelf| {
                let own = shelf.by_node.get(&trc.node()).or(shelf.by_stem.get(trc.name.stem.as_str()));
                own.map_or_else(|| choose(&shelf.without_node, trc).filter(serves_all), |own| choose(own, trc))
            })
        };
        set.iter().map(|&trc| (trc, definitions(trc))).collect()
    }
}

/// The only candidate, or the only one of a few that was downloaded together with the trace file.
fn choose<'a>(candidates: &[&'a Edf<'a>], trc: &Trc) -> Option<&'a Edf<'a>> {
    match *candidates {
        [only] => Some(only),
        _ if candidates.len() > 100 => None,
        _ => {
            let mut alike = candidates.iter().filter(|edf| edf.name.copy == trc.name.copy);
            let first = *alike.next()?;
            alike
                .all(|other| (other.file.name(), other.file.size()) == (first.file.name(), first.file.size()))
                .then_some(first)
        }
    }
}

/// Of two forms of one run, the better has its definitions, and then the more records.
fn worth(set: &Set) -> (bool, u64) {
    let records = set.iter().map(|(trc, _)| trc.file.size() / trc.layout.size as u64);
    (set.iter().all(|(_, edf)| edf.is_some()), records.sum())
}

fn describe(set: &Set) -> String {
    match set.len() - 1 {
        0 => set[0].0.file.path().into(),
        others => format!("{} and {others} more", set[0].0.file.path()),
    }
}

fn shared_folder<'a>(set: &Set<'a>) -> &'a str {
    let mut shared = set[0].0.file.folder();
    for folder in set.iter().map(|(trc, _)| trc.file.folder()) {
        while !shared.is_empty() && !std::path::Path::new(folder).starts_with(shared) {
            shared = shared.rsplit_once('/').map_or("", |(above, _)| above);
        }
    }
    shared
}

/// Trace files without definitions, then each file of definitions before the trace files that go by it.
fn in_reading_order(set: &Set) -> Vec<File> {
    let mut files: Vec<File> = set.iter().filter(|(_, edf)| edf.is_none()).map(|(trc, _)| trc.file.clone()).collect();
    let mut in_force = None;
    for (trc, edf) in set.iter().filter_map(|&(trc, edf)| Some((trc, edf?))) {
        if in_force.replace(edf.file.path()) != Some(edf.file.path()) {
            files.push(edf.file.clone());
        }
        files.push(trc.file.clone());
    }
    files
}
