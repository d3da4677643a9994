//! Which definitions a trace file may go by, as far as the names and folders of the files tell.
//!
//! Ids differ from node to node and are renumbered by merging, so the wrong definitions give wrong names. Where several
//! files may be meant, all are passed on, and the decoder chooses by what the trace file holds.

use super::definitions::Dialect;
use super::layout::{Layout, Record};
use super::name::{MERGED_STEM, Name};
use crate::File;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// No more files of definitions are compared with one trace file.
const MOST_CANDIDATES: usize = 8;
/// No more of one kind and folder are looked at for one trace file.
const MOST_CONSIDERED: usize = 100;
/// A run may have a folder for each node, but no more of them are searched for another's definitions.
const MOST_OTHER_FOLDERS: usize = 4;

/// A trace file.
pub struct Trc<'a> {
    pub file: &'a File,
    pub head: &'a [u8],
    pub digest: u64,
    pub name: Name,
    pub layout: Layout,
    pub first: Record,
}

impl Trc<'_> {
    pub fn node(&self) -> u16 {
        self.name.node.unwrap_or(self.first.node)
    }
}

/// A file of definitions.
pub struct Edf<'a> {
    pub file: &'a File,
    pub digest: u64,
    pub name: Name,
    pub dialect: Dialect,
}

/// A trace file, and the definitions that it may go by. The one whose name suits it best comes first.
pub struct Paired<'a> {
    pub trc: &'a Trc<'a>,
    pub candidates: Vec<&'a Edf<'a>>,
}

/// The files of definitions in one folder.
#[derive(Default)]
struct Folder<'a> {
    by_node: BTreeMap<u16, Vec<&'a Edf<'a>>>,
    by_stem: FxHashMap<&'a str, Vec<&'a Edf<'a>>>,
    without_node: Vec<&'a Edf<'a>>,
}

/// All the files of definitions.
#[derive(Default)]
pub struct Catalogue<'a> {
    /// By their folder, those that lie beside a trace file.
    beside_traces: FxHashMap<&'a str, Folder<'a>>,
    /// The others, which may serve any trace file.
    loose: Folder<'a>,
    /// The folder and the mark of a copy of each trace file, alone and with its stem.
    downloads: FxHashSet<(&'a str, &'a str)>,
    trace_names: FxHashSet<(&'a str, &'a str, &'a str)>,
}

impl<'a> Catalogue<'a> {
    pub fn new(definitions: &'a [Edf<'a>], traces: &'a [Trc<'a>]) -> Self {
        let mut catalogue = Self::default();
        for Trc { file, name, .. } in traces {
            catalogue.beside_traces.entry(file.folder()).or_default();
            catalogue.downloads.insert((file.folder(), &name.copy));
            catalogue.trace_names.insert((file.folder(), &name.copy, &name.stem));
        }
        for edf in definitions {
            let folder = catalogue.beside_traces.get_mut(edf.file.folder()).unwrap_or(&mut catalogue.loose);
            folder.by_stem.entry(&edf.name.stem).or_default().push(edf);
            match edf.name.node {
                Some(node) => folder.by_node.entry(node).or_default().push(edf),
                None => folder.without_node.push(edf),
            }
        }
        catalogue
    }

    pub fn has_definitions_for_node_of(&self, trc: &Trc<'a>) -> bool {
        self.folders_for(trc).any(|folder| folder.by_node.contains_key(&trc.node()))
    }

    /// The first `events.N.edf` of each node in a folder.
    pub fn per_node_in(&self, folder: &str) -> impl Iterator<Item = &'a Edf<'a>> {
        self.beside_traces.get(folder).into_iter().flat_map(|folder| folder.by_node.values()).map(|all| all[0])
    }

    pub fn pair_merged(&self, trc: &'a Trc<'a>) -> Paired<'a> {
        let mut candidates = Vec::new();
        for folder in self.folders_for(trc) {
            let own = self.available(folder.by_stem.get(trc.name.stem.as_str()), trc);
            let usual = self.available(folder.by_stem.get(MERGED_STEM), trc);
            let others = self.available(Some(&folder.without_node), trc);
            let has_own = !own.is_empty();
            candidates.extend(own);
            // Definitions that are named after another trace file serve this one only if it has none of its own.
            let is_free = |edf: &&Edf<'_>| !has_own || !self.is_named_after_a_trace(edf);
            candidates.extend(usual.into_iter().chain(others).filter(is_free));
        }
        paired(trc, candidates)
    }

    /// `traces` are the per-node files of one run.
    pub fn pair_nodes(&self, traces: &[&'a Trc<'a>]) -> Vec<Paired<'a>> {
        let is_one_node = traces.iter().all(|trc| trc.node() == traces[0].node());
        let mut run_folders: Vec<&str> = Vec::new();
        for folder in traces.iter().map(|trc| trc.file.folder()) {
            if run_folders.len() < MOST_OTHER_FOLDERS && !run_folders.contains(&folder) {
                run_folders.push(folder);
            }
        }
        let pair = |trc: &'a Trc<'a>| {
            let in_folder = |folder: &Folder<'a>| self.for_node(folder, trc, is_one_node);
            let mut candidates: Vec<_> = self.folders_for(trc).flat_map(in_folder).collect();
            // A file that was added later lies outside the folder of its run, but its definitions may lie within.
            if candidates.is_empty() {
                candidates.extend(run_folders.iter().map(|folder| &self.beside_traces[folder]).flat_map(in_folder));
            }
            paired(trc, candidates)
        };
        traces.iter().copied().map(pair).collect()
    }

    fn for_node(&self, folder: &Folder<'a>, trc: &Trc<'a>, is_one_node: bool) -> Vec<&'a Edf<'a>> {
        let named = folder.by_node.get(&trc.node()).or(folder.by_stem.get(trc.name.stem.as_str()));
        if named.is_some() {
            return self.available(named, trc);
        }
        // Only pC++ has one file of definitions for all nodes.
        let serves_all =
            |edf: &&Edf<'_>| edf.dialect == Dialect::Static || (is_one_node && edf.name.stem != MERGED_STEM);
        self.available(Some(&folder.without_node), trc).into_iter().filter(serves_all).collect()
    }

    /// Puts first those that were downloaded together with the trace file. If there are any such, it leaves out those
    /// that came with other trace files.
    fn available(&self, files: Option<&Vec<&'a Edf<'a>>>, trc: &Trc<'a>) -> Vec<&'a Edf<'a>> {
        let files = files.into_iter().flatten().copied().take(MOST_CONSIDERED);
        let (mut together, others): (Vec<_>, Vec<_>) = files.partition(|edf| edf.name.copy == trc.name.copy);
        let has_own = !together.is_empty();
        let came_with_traces = |edf: &Edf<'a>| self.downloads.contains(&(edf.file.folder(), edf.name.copy.as_str()));
        together.extend(others.into_iter().filter(|edf| !has_own || !came_with_traces(edf)));
        together
    }

    fn is_named_after_a_trace(&self, edf: &Edf<'_>) -> bool {
        self.trace_names.contains(&(edf.file.folder(), edf.name.copy.as_str(), edf.name.stem.as_str()))
    }

    fn folders_for(&self, trc: &Trc<'a>) -> impl Iterator<Item = &Folder<'a>> {
        [&self.beside_traces[trc.file.folder()], &self.loose].into_iter()
    }
}

/// Of candidates with the same bytes, the first is kept.
fn paired<'a>(trc: &'a Trc<'a>, mut candidates: Vec<&'a Edf<'a>>) -> Paired<'a> {
    let mut seen = FxHashSet::default();
    candidates.retain(|edf| seen.insert(edf.digest));
    candidates.truncate(MOST_CANDIDATES);
    Paired { trc, candidates }
}
