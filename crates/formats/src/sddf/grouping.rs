//! Divides files into runs. Pablo writes a file for each process, and nothing in one names its run.
//!
//! The files of a folder are one run if their first records show that each is of another process. Where the records
//! do not show that, files are one run if their names differ only in a process's number, as `hdf.nd0` and `hdf.nd1` do.

use super::container::{Container, Form, Item};
use super::family::PROCESSOR;
use crate::File;
use crate::format::{Claimed, Group};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

/// A number that follows one of these in a file's name is hardly that of a run.
const PROCESS_MARKS: [&str; 4] = ["nd", "node", "rank", "."];

struct Part {
    file: File,
    /// `None` unless Pablo's own library can have written it.
    form: Option<Form>,
    /// The process of its first record that names one.
    first_process: Option<i64>,
    name: NumberedName,
}

/// A file's name, taken apart at the number that may be its process's.
struct NumberedName {
    /// The name in lower case, with a slash in place of the number.
    pattern: String,
    /// The number, if it follows one of the [`PROCESS_MARKS`].
    process: Option<u32>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FolderAndForm {
    folder: String,
    is_binary: bool,
}

pub(super) fn group(files: Vec<Claimed>) -> Vec<Group> {
    let mut runs = Vec::new();
    let mut neighbours = BTreeMap::<FolderAndForm, Vec<Part>>::new();
    for Claimed { file, head, .. } in files {
        let part = Part::of(file, &head);
        match part.form {
            Some(form) => {
                let key =
                    FolderAndForm { folder: part.file.folder().into(), is_binary: matches!(form, Form::Binary(_)) };
                neighbours.entry(key).or_default().push(part);
            }
            None => runs.push(vec![part]),
        }
    }
    for parts in neighbours.into_values() {
        if parts.iter().all(|part| part.first_process.is_some()) && are_of_distinct_processes(&parts) {
            runs.push(parts);
        } else {
            runs.extend(divide_by_name(parts));
        }
    }
    let mut groups: Vec<Group> = runs.into_iter().map(into_group).collect();
    groups.sort_by(|one, other| one.name.cmp(&other.name));
    groups
}

/// The process that wrote a file, by its first records or else by its name.
pub(super) fn process_of(file: &File, head: &[u8]) -> Option<i64> {
    Part::of(file.clone(), head).process()
}

fn divide_by_name(parts: Vec<Part>) -> Vec<Vec<Part>> {
    let mut by_pattern = BTreeMap::<String, Vec<Part>>::new();
    for part in parts {
        by_pattern.entry(part.name.pattern.clone()).or_default().push(part);
    }
    let mut runs = Vec::new();
    for parts in by_pattern.into_values() {
        if are_of_distinct_processes(&parts) && parts.iter().all(|part| part.process().is_some()) {
            runs.push(parts);
        } else {
            runs.extend(parts.into_iter().map(|part| vec![part]));
        }
    }
    runs
}

fn are_of_distinct_processes(parts: &[Part]) -> bool {
    let mut seen = BTreeSet::new();
    parts.iter().filter_map(|part| part.first_process).all(|process| seen.insert(process))
}

fn into_group(parts: Vec<Part>) -> Group {
    let missing = missing_processes(&parts);
    let mut group = Group::of(parts[0].file.path().into(), parts.into_iter().map(|part| part.file).collect());
    if let Some((first, count)) = missing {
        let loss = format!("there is no file for process {first}; drop those of all processes together");
        group.warnings.push(format!("{}: {loss}", group.name));
        group.missing_ranks = count;
    }
    group
}

/// The first of the processes that have no file although a later one has, and how many those are.
fn missing_processes(parts: &[Part]) -> Option<(i64, u32)> {
    let is_per_process = parts.len() > 1 || parts[0].name.pattern.contains(".nd");
    if !is_per_process {
        return None;
    }
    let processes: BTreeSet<i64> = parts.iter().map(Part::process).collect::<Option<_>>()?;
    let (first, _) = (0..).zip(&processes).find(|&(wanted, &found)| wanted < found)?;
    let last = *processes.last()?;
    let count = last - processes.range(0..last).count() as i64;
    Some((first, count.try_into().unwrap_or(u32::MAX)))
}

impl Part {
    fn of(file: File, head: &[u8]) -> Self {
        let form = Form::of(head).and_then(Result::ok).filter(|form| form.is_pablos());
        let first_process = form.and_then(|form| first_process(form, head));
        Self { name: NumberedName::of(file.name()), file, form, first_process }
    }

    fn process(&self) -> Option<i64> {
        self.first_process.or(self.name.process.map(i64::from))
    }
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

impl NumberedName {
    /// Takes the last number that follows a mark, or else the last number.
    fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let is_digit = |letter: char| letter.is_ascii_digit();
        let digits = name.match_indices(is_digit).map(|(at, _)| at);
        let number_starts: Vec<usize> = digits.filter(|&at| !name[..at].ends_with(is_digit)).collect();
        let marked = number_starts.iter().rfind(|&&at| PROCESS_MARKS.iter().any(|mark| name[..at].ends_with(mark)));
        let Some(&start) = marked.or(number_starts.last()) else { return Self { pattern: name, process: None } };
        let after = name[start..].trim_start_matches(is_digit);
        let number = &name[start..name.len() - after.len()];
        Self { pattern: format!("{}/{after}", &name[..start]), process: marked.and(number.parse().ok()) }
    }
}
