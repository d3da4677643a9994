//! Pablo writes a file for each process, and nothing in one names its run.
//!
//! The files of a folder are one run if their first records show that each is of another process. Where records
//! do not show it, those are one run whose names differ only in a process's number, as `hdf.nd0` and `hdf.nd1` do.

use super::container::{Container, Form, Item};
use super::family::PROCESSOR;
use crate::File;
use crate::format::{Claimed, Group};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

struct Part {
    file: File,
    first_process: Option<i64>,
    name: Numbered,
}

/// A file's name around the number that may be its process's.
struct Numbered {
    pattern: String,
    number: Option<u32>,
    /// The number follows `nd`, a dot or the like, and so is hardly that of a run.
    is_of_process: bool,
}

pub(super) fn group(files: Vec<Claimed>) -> Vec<Group> {
    let (mut runs, mut folders) = (Vec::new(), BTreeMap::<_, Vec<Part>>::new());
    for Claimed { file, head, .. } in files {
        let form = Form::of(&head).and_then(Result::ok).filter(|form| form.is_pablos());
        let part = Part {
            first_process: form.and_then(|form| first_process(form, &head)),
            name: Numbered::of(file.name()),
            file,
        };
        match form {
            Some(form) => {
                folders.entry((part.file.folder().to_owned(), matches!(form, Form::Binary(_)))).or_default().push(part)
            }
            None => runs.push(vec![part]),
        }
    }
    for parts in folders.into_values() {
        if parts.iter().all(|part| part.first_process.is_some()) && are_distinct(&parts) {
            runs.push(parts);
            continue;
        }
        let mut alike = BTreeMap::<String, Vec<Part>>::new();
        parts.into_iter().for_each(|part| alike.entry(part.name.pattern.clone()).or_default().push(part));
        for parts in alike.into_values() {
            match are_distinct(&parts)
                && parts.iter().all(|part| part.name.is_of_process || part.first_process.is_some())
            {
                true => runs.push(parts),
                false => runs.extend(parts.into_iter().map(|part| vec![part])),
            }
        }
    }
    let mut groups: Vec<Group> = runs.into_iter().map(run).collect();
    groups.sort_by(|one, other| one.name.cmp(&other.name));
    groups
}

fn first_process(form: Form, head: &[u8]) -> Option<i64> {
    let mut process = None;
    Container::new(form).peek(head, |item| {
        if let Item::Record(record) = item {
            process = record.descriptor.find_number(&[PROCESSOR]).and_then(|field| record.values.integer(field));
        }
        if process.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    process
}

fn are_distinct(parts: &[Part]) -> bool {
    let mut seen = BTreeSet::new();
    parts.iter().filter_map(|part| part.first_process).all(|process| seen.insert(process))
}

fn run(parts: Vec<Part>) -> Group {
    let first = &parts[0];
    let by_name = |part: &Part| part.name.number.filter(|_| part.name.is_of_process).map(i64::from);
    let processes: Option<BTreeSet<i64>> = parts.iter().map(|part| part.first_process.or(by_name(part))).collect();
    let is_per_process = parts.len() > 1 || first.file.name().to_ascii_lowercase().contains(".nd");
    let missing =
        processes.filter(|_| is_per_process).and_then(|found| (0..).zip(found).find(|(wanted, found)| wanted < found));
    let name = first.file.path().to_owned();
    let warnings = missing.map(|(process, _)| {
        format!("{name}: there is no file for process {process}; drop those of all processes together")
    });
    Group { name, files: parts.into_iter().map(|part| part.file).collect(), warnings: warnings.into_iter().collect() }
}

impl Numbered {
    fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let starts_number = |at: &usize| {
            name.as_bytes()[*at].is_ascii_digit() && !name[..*at].ends_with(|before: char| before.is_ascii_digit())
        };
        let starts = (0..name.len()).rev().filter(starts_number);
        let marked =
            starts.clone().find(|&at| ["nd", "node", "rank", "."].iter().any(|mark| name[..at].ends_with(mark)));
        let Some(start) = marked.or(starts.clone().next()) else {
            return Self { pattern: name, number: None, is_of_process: false };
        };
        let after = name[start..].trim_start_matches(|letter: char| letter.is_ascii_digit());
        let number = name[start..name.len() - after.len()].parse().ok();
        Self { pattern: format!("{}/{after}", &name[..start]), number, is_of_process: marked.is_some() }
    }
}
