//! Sorts whatever was dropped into runs.

use crate::copies::{DistinctFiles, Identity};
use crate::error::{Error, Result};
use crate::file::File;
use crate::format::Group;
use crate::intake::{Doubtful, Intake};
use crate::limits::MAX_FILES;
use crate::problem::{Problem, ProblemKind, Problems};
use crate::registry::FORMATS;
use crate::run::{Run, Surroundings};
use crate::store::Store;
use alphanumeric_sort::compare_str;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What some files and their archives hold. Both lists are in natural order, so `run9` comes before `run10`.
pub struct Found {
    /// There is at least one, and each has a name of its own.
    pub runs: Vec<Run>,
    pub unreadable: Vec<Unreadable>,
}

/// A run, file or archive that cannot be read.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub error: Error,
    /// The places, among the files that were given, of those that it comes from.
    pub given: Vec<usize>,
}

impl Found {
    /// The place of the run with this name, or of the run whose copy has it.
    pub fn position(&self, name: &str) -> Option<usize> {
        let by_own_name = self.runs.iter().position(|run| run.name() == name);
        by_own_name.or_else(|| self.runs.iter().position(|run| run.names().any(|known| known == name)))
    }
}

/// Fails only if there is no run at all.
///
/// A large compressed archive whose first bytes show no trace is searched only if nothing else makes a run, or if no
/// other run has the `wanted` name.
pub async fn find_runs(files: Vec<File>, store: &dyn Store, wanted: Option<&str>) -> Result<Found> {
    if files.len() > MAX_FILES {
        return Err(files[0].error(format_args!("is among more than {MAX_FILES} files, which is Rankline's limit")));
    }
    let mut survey = Survey::of(&files, store, Doubtful::Leave).await;
    if !survey.unopened.is_empty() && !survey.has_run(wanted) {
        drop(survey);
        survey = Survey::of(&files, store, Doubtful::Search).await;
    }
    if survey.runs.is_empty() {
        return Err(why_none(survey.problems).unwrap_or_else(|| no_trace_among(&files)));
    }
    Ok(survey.into_found())
}

struct Survey {
    /// They are in the order of their formats and paths, on which the numbers in their names depend.
    runs: Vec<Run>,
    problems: Problems,
    unopened: Vec<File>,
    names: FxHashSet<String>,
    /// From the digests of a run's files to its place.
    by_content: FxHashMap<Vec<u64>, usize>,
}

impl Survey {
    async fn of(files: &[File], store: &dyn Store, doubtful: Doubtful) -> Self {
        let Intake { candidates, mut problems, unopened, .. } = Intake::of(files, store, doubtful).await;
        let DistinctFiles { by_format, by_path } = DistinctFiles::of(candidates, &mut problems).await;
        let mut survey =
            Self { runs: Vec::new(), problems, unopened, names: Default::default(), by_content: Default::default() };
        for (format, claimed) in by_format.into_iter().enumerate().filter(|(_, claimed)| !claimed.is_empty()) {
            for group in FORMATS[format].group_by_reading(claimed).await {
                match group {
                    Ok(group) => survey.add_run(format, group, &by_path),
                    Err(error) => {
                        let given = by_path.get(&error.file).map(|known| known.given.clone()).unwrap_or_default();
                        survey.problems.list.push(Problem { error, given, kind: ProblemKind::OtherRun });
                    }
                }
            }
        }
        survey
    }

    fn add_run(&mut self, format: usize, mut group: Group, by_path: &FxHashMap<String, Identity>) {
        let identities: Vec<&Identity> = group.files.iter().filter_map(|file| by_path.get(file.path())).collect();
        let given = identities.iter().flat_map(|identity| identity.given.iter().copied());
        let content = identities.iter().map(|identity| identity.digest).collect();
        let place = *self.by_content.entry(content).or_insert(self.runs.len());
        if let Some(original) = self.runs.get_mut(place) {
            return original.add_copy(group.name, given);
        }
        while !self.names.insert(group.name.clone()) {
            group.name = format!("{} (run {})", group.name, place + 1);
        }
        self.runs.push(Run::new(format, group, given));
    }

    fn has_run(&self, wanted: Option<&str>) -> bool {
        self.runs.iter().any(|run| wanted.is_none_or(|name| run.name_ends_with(name)))
    }

    fn into_found(mut self) -> Found {
        for run in &mut self.runs {
            run.sort_given();
        }
        let given_with_runs: FxHashSet<usize> = self.runs.iter().flat_map(Run::given).copied().collect();
        let mut unreadable: Vec<Unreadable> = Vec::new();
        for problem in &self.problems.list {
            // Damage to an archive that still gives a run is a warning on that run.
            let gives_run = problem.given.iter().any(|given| given_with_runs.contains(given));
            if problem.kind != ProblemKind::Loss || !gives_run {
                unreadable.push(Unreadable { error: problem.error.clone(), given: problem.given.clone() });
            }
        }
        unreadable.sort_by(|one, other| compare_str(&one.error.file, &other.error.file));
        unreadable.dedup_by(|later, first| later.error.file == first.error.file);

        self.unopened.sort_by(|one, other| compare_str(one.path(), other.path()));
        let surroundings = Rc::new(Surroundings {
            problems: self.problems.list,
            unopened: self.unopened,
            given_with_runs,
            run_count: self.runs.len(),
        });
        for run in &mut self.runs {
            run.surroundings = surroundings.clone();
        }
        self.runs.sort_by(|one, other| compare_str(one.name(), other.name()));
        Found { runs: self.runs, unreadable }
    }
}

/// A problem of files that only complete a run says the least, and so comes last.
fn why_none(problems: Problems) -> Option<Error> {
    let errors = problems.list.into_iter().map(|problem| problem.error);
    errors.min_by_key(|error| error.is_companion).or(problems.hint)
}

fn no_trace_among(files: &[File]) -> Error {
    let formats = FORMATS.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
    let known = format!("in a format that Rankline reads ({formats})");
    match files {
        [] => Error::new("The folder", "holds no files"),
        [only] if only.size() == 0 => only.error("is empty: it holds no events"),
        [only] => only.error(format_args!("is not a trace, and holds none, {known}")),
        [first, ..] => {
            first.error(format_args!("neither this nor any other of the {} files is a trace {known}", files.len()))
        }
    }
}
