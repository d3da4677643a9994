//! Which trace files make a run.

use super::definitions::Dialect;
use super::ids;
use super::layout::{Layout, Record, USUAL};
use super::name::{MERGED_STEM, Name};
use super::pairing::{Catalogue, Edf, Paired, Trc};
use crate::damage::first_few;
use crate::format::{Claimed, Group};
use crate::{Error, File, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::path::Path;

/// The trace files of one run: one that is merged, or those of its nodes.
struct RunFiles<'a> {
    traces: Vec<Paired<'a>>,
    is_merged: bool,
}

/// By folder, the warnings about files that were left out.
type LeftOut<'a> = FxHashMap<&'a str, Vec<String>>;

pub fn group(files: &[Claimed]) -> Vec<Result<Group>> {
    let (traces, definitions) = recognise(files);
    let mut left_out = LeftOut::default();
    let traces = without_copies(traces, &mut left_out);
    if traces.is_empty() {
        return definitions.first().map(|edf| Err(without_trace(edf))).into_iter().collect();
    }

    let catalogue = Catalogue::new(&definitions, &traces);
    let (merged, per_node): (Vec<&Trc>, Vec<&Trc>) = traces.iter().partition(|trc| is_merged(trc, &catalogue));
    let mut runs = Vec::new();
    for traces in divide(per_node, Division::ByFolder) {
        runs.push(RunFiles { traces: catalogue.pair_nodes(&traces), is_merged: false });
    }
    add_merged(&merged, &catalogue, &mut runs, &mut left_out);
    into_groups(&runs, &definitions, &catalogue, left_out)
}

fn recognise(files: &[Claimed]) -> (Vec<Trc<'_>>, Vec<Edf<'_>>) {
    let mut traces = Vec::new();
    let mut definitions = Vec::new();
    for Claimed { file, head, digest, .. } in files {
        let name = Name::of(file);
        if let Some(dialect) = Dialect::of(head) {
            definitions.push(Edf { file, digest: *digest, name, dialect });
        } else if let Some((layout, first)) = Layout::of(head) {
            traces.push(Trc { file, head, digest: *digest, name, layout, first });
        }
    }
    (traces, definitions)
}

/// Of the files in one folder that have the same bytes, this keeps the one with the most telling name.
fn without_copies<'a>(mut traces: Vec<Trc<'a>>, left_out: &mut LeftOut<'a>) -> Vec<Trc<'a>> {
    traces.sort_by_key(|trc| (!trc.name.copy.is_empty(), trc.name.node.is_none()));
    let mut originals: FxHashMap<(&str, u64), &File> = FxHashMap::default();
    traces.retain(|&Trc { file, digest, .. }| match originals.entry((file.folder(), digest)) {
        Entry::Vacant(slot) => {
            slot.insert(file);
            true
        }
        Entry::Occupied(original) => {
            let warning = format!("{}: left out, as a copy of {}", file.path(), original.get().path());
            left_out.entry(file.folder()).or_default().push(warning);
            false
        }
    });
    traces
}

fn without_trace(edf: &Edf<'_>) -> Error {
    let wanted = edf.name.node.map_or(format!("{}.trc", edf.name.stem), |node| format!("tautrace.{node}.0.0.trc"));
    let cause = format!("holds only the definitions of a TAU trace; add the run's .trc files, such as {wanted}");
    Error { is_companion: true, ..edf.file.error(cause) }
}

fn is_merged<'a>(trc: &Trc<'a>, catalogue: &Catalogue<'a>) -> bool {
    if trc.first.id != ids::INIT || trc.layout.shows_merging(trc.head, &trc.first) {
        return true;
    }
    // `tau_multimerge` keeps the tracer's ids, and writes this layout on every machine.
    let is_as_multimerge_writes = trc.layout == Layout { size: USUAL, big_endian: true };
    let seems_multimerged = is_as_multimerge_writes && !catalogue.has_definitions_for_node_of(trc);
    trc.name.node.is_none() && (trc.name.stem == MERGED_STEM || seems_multimerged)
}

/// The ways in which the per-node files of several runs are told apart, in the order in which they are tried.
#[derive(Clone, Copy)]
enum Division {
    ByFolder,
    ByName,
    EachAlone,
}

/// Per-node files are one run as long as no thread appears twice. Each run is sorted by node and thread.
fn divide<'a>(mut traces: Vec<&'a Trc<'a>>, division: Division) -> Vec<Vec<&'a Trc<'a>>> {
    let thread = |trc: &Trc<'_>| (trc.node(), trc.name.context, trc.first.thread);
    traces.sort_by_key(|trc| thread(trc));
    if traces.is_empty() {
        return Vec::new();
    }
    if traces.windows(2).all(|pair| thread(pair[0]) != thread(pair[1])) {
        return vec![traces];
    }
    let next_division = match division {
        Division::ByFolder => Division::ByName,
        Division::ByName => Division::EachAlone,
        Division::EachAlone => return traces.into_iter().map(|trc| vec![trc]).collect(),
    };
    let mut parts: BTreeMap<String, Vec<&Trc>> = BTreeMap::new();
    for trc in traces {
        let key = match division {
            Division::ByFolder => trc.file.folder().into(),
            _ => {
                let without_numbers = trc.name.stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
                format!("{without_numbers}{}", trc.name.copy)
            }
        };
        parts.entry(key).or_default().push(trc);
    }
    parts.into_values().flat_map(|part| divide(part, next_division)).collect()
}

/// Makes a run of each merged file. If it was merged from a run in the same folder, only the better form is kept.
fn add_merged<'a>(
    merged: &[&'a Trc<'a>],
    catalogue: &Catalogue<'a>,
    runs: &mut Vec<RunFiles<'a>>,
    left_out: &mut LeftOut<'a>,
) {
    // Merging changes only the id of a record.
    let mark = |trc: &Trc<'a>, record: Record| (trc.file.folder(), Record { id: 0, ..record });
    let mut runs_by_start = FxHashMap::default();
    for (index, run) in runs.iter().enumerate() {
        runs_by_start.extend(run.traces.iter().map(|paired| (mark(paired.trc, paired.trc.first), index)));
    }
    for &trc in merged {
        let mut run = RunFiles { traces: vec![catalogue.pair_merged(trc)], is_merged: true };
        let Some(&index) = trc.layout.records(trc.head).find_map(|record| runs_by_start.get(&mark(trc, record))) else {
            runs.push(run);
            continue;
        };
        let kept = &mut runs[index];
        if (run.has_all_definitions(), run.record_count()) > (kept.has_all_definitions(), kept.record_count()) {
            std::mem::swap(&mut run, kept);
        }
        let warning = format!("{}: left out, as the same run as {}", run.describe(), kept.describe());
        left_out.entry(kept.first_file().folder()).or_default().push(warning);
    }
}

fn into_groups<'a>(
    runs: &[RunFiles<'a>],
    definitions: &[Edf<'_>],
    catalogue: &Catalogue<'a>,
    mut left_out: LeftOut<'a>,
) -> Vec<Result<Group>> {
    let candidates = runs.iter().flat_map(|run| &run.traces).flat_map(|paired| &paired.candidates);
    let used: FxHashSet<&str> = candidates.map(|edf| edf.file.path()).collect();
    let is_unused = |edf: &&Edf<'_>| !used.contains(edf.file.path());
    let unpaired = definitions.iter().filter(is_unused).find(|edf| edf.name.node.is_none());
    let mut run_counts: FxHashMap<&str, usize> = FxHashMap::default();
    for run in runs {
        *run_counts.entry(run.shared_folder()).or_default() += 1;
    }

    let mut groups = Vec::new();
    for run in runs {
        let folder = run.shared_folder();
        let has_the_folder = run_counts[folder] == 1 && !run.is_merged;
        let name = if has_the_folder && !folder.is_empty() { folder } else { run.first_file().path() };
        let mut group = Group::of(name.into(), run.in_reading_order());
        if has_the_folder {
            // Definitions whose trace file is missing tell the decoder of the run's ranks.
            let nodes: FxHashSet<u16> = run.traces.iter().map(|paired| paired.trc.node()).collect();
            let lacks_trace = |edf: &&Edf<'_>| edf.name.node.is_some_and(|node| !nodes.contains(&node));
            let spare = catalogue.per_node_in(folder).filter(is_unused).filter(lacks_trace);
            group.files.extend(spare.map(|edf| edf.file.clone()));
        }
        group.warnings = left_out.remove(run.first_file().folder()).unwrap_or_default();
        if let Some(edf) = unpaired.filter(|_| !run.has_all_definitions()) {
            let cause = "not used, because its name does not say which trace file it is for";
            group.warnings.push(format!("{}: {cause}", edf.file.path()));
        }
        groups.push(Ok(group));
    }
    groups
}

impl<'a> RunFiles<'a> {
    fn first_file(&self) -> &'a File {
        self.traces[0].trc.file
    }

    fn has_all_definitions(&self) -> bool {
        self.traces.iter().all(|paired| !paired.candidates.is_empty())
    }

    fn record_count(&self) -> u64 {
        self.traces.iter().map(|Paired { trc, .. }| trc.file.size() / trc.layout.size as u64).sum()
    }

    fn describe(&self) -> String {
        first_few(self.traces.iter().map(|paired| paired.trc.file.path()), 1).unwrap_or_default()
    }

    /// The innermost folder that holds all its trace files.
    fn shared_folder(&self) -> &'a str {
        let mut shared = self.first_file().folder();
        for folder in self.traces.iter().map(|paired| paired.trc.file.folder()) {
            while !shared.is_empty() && !Path::new(folder).starts_with(shared) {
                shared = shared.rsplit_once('/').map_or("", |(above, _)| above);
            }
        }
        shared
    }

    /// First come the trace files without definitions. Each of the others follows the definitions that it may go by.
    fn in_reading_order(&self) -> Vec<File> {
        let (nameless, named): (Vec<_>, Vec<_>) = self.traces.iter().partition(|paired| paired.candidates.is_empty());
        let mut files: Vec<File> = nameless.iter().map(|paired| paired.trc.file.clone()).collect();
        let mut in_force: Vec<&str> = Vec::new();
        for Paired { trc, candidates } in named {
            let paths: Vec<&str> = candidates.iter().map(|edf| edf.file.path()).collect();
            if paths != in_force {
                files.extend(candidates.iter().map(|edf| edf.file.clone()));
                in_force = paths;
            }
            files.push(trc.file.clone());
        }
        files
    }
}
