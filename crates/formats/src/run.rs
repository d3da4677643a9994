//! One run among the files of a drop, and reading it.

use crate::damage::first_few;
use crate::error::{Error, Result};
use crate::file::File;
use crate::format::{Format, Group, Listener, Records};
use crate::problem::{Problem, ProblemKind};
use crate::read_ahead::reading_ahead;
use crate::registry::FORMATS;
use rankline_trace::{About, Builder, Trace, limits};
use rustc_hash::FxHashSet;
use std::path::Path;
use std::rc::Rc;

/// How many of the files that are damaged or left out a run's warnings name.
const LISTED_PROBLEMS: usize = 20;

/// Files that make one trace together.
pub struct Run {
    /// Its place in [`FORMATS`].
    format: usize,
    group: Group,
    given: Vec<usize>,
    /// The names of the runs that were left out because all their bytes are the same.
    copies: Vec<String>,
    /// Files that the host could not read, or has no other way to tell of.
    further_problems: Vec<Error>,
    pub(crate) surroundings: Rc<Surroundings>,
}

/// What else the drop holds, of which a run may have to warn.
#[derive(Default)]
pub(crate) struct Surroundings {
    pub problems: Vec<Problem>,
    pub unopened: Vec<File>,
    /// The places of the given files that some run comes from.
    pub given_with_runs: FxHashSet<usize>,
    pub run_count: usize,
}

impl Run {
    pub fn name(&self) -> &str {
        &self.group.name
    }

    /// Its own name, and then those of its copies.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.name()).chain(self.copies.iter().map(String::as_str))
    }

    /// Whether `ending` is one of its [`names`](Self::names), or the last parts of such a path.
    pub fn name_ends_with(&self, ending: &str) -> bool {
        self.names().any(|name| Path::new(name).ends_with(ending))
    }

    pub fn format_name(&self) -> &'static str {
        self.format().name()
    }

    pub fn files(&self) -> &[File] {
        &self.group.files
    }

    /// Its files, less those that turned out to be another run's when it was read. A link's fingerprint is of these.
    pub fn own_files(&self, about: &About) -> Vec<File> {
        let foreign: FxHashSet<&str> = about.foreign_files.iter().map(String::as_str).collect();
        self.files().iter().filter(|file| !foreign.contains(file.path())).cloned().collect()
    }

    /// The places, among the files that were given, of those that the run or a copy of it comes from. They ascend.
    pub fn given(&self) -> &[usize] {
        &self.given
    }

    /// The records of the file at this place in [`files`](Self::files), if its format lists them.
    pub fn records(&self, file: usize) -> Option<Box<dyn Records>> {
        self.format().records(self.files().get(file)?)
    }

    /// Adds to the warnings that the trace will have. A file of which it warns anyway is not named again.
    pub fn warn_of(&mut self, errors: impl IntoIterator<Item = Error>) {
        let known: FxHashSet<String> = self.problems().iter().map(|error| error.file.clone()).collect();
        self.further_problems.extend(errors.into_iter().filter(|error| !known.contains(&error.file)));
    }

    /// Names the archives beside the run that were not searched. The trace has this among its remarks.
    pub fn remark_on_unopened(&self) -> Option<String> {
        let archives = first_few(self.surroundings.unopened.iter().map(File::path), 1)?;
        Some(format!(
            "{archives}: not unpacked, since the first bytes show no trace. To search such an archive, open it by itself"
        ))
    }

    pub async fn read(&self, listener: &dyn Listener) -> Result<Trace> {
        let mut builder = Builder::new();
        self.format().decode(&reading_ahead(self.files()), &mut builder, listener).await?;
        let mut trace = builder.finish().map_err(|limit| Error::new(self.name(), limit))?;
        if is_empty(&trace) {
            trace.about.warnings.push(format!("{}: holds no events", self.name()));
        }
        let about = &mut trace.about;
        about.format = self.format().id().into();
        about.format_name = self.format_name().into();
        about.missing_ranks = about.missing_ranks.max(self.group.missing_ranks);
        about.has_records = self.records(0).is_some();
        about.files = self.own_files(about).iter().map(|file| (file.path().into(), file.size())).collect();
        about.warnings.splice(..0, self.warnings().take(limits::WARNINGS));
        about.remarks.extend(self.remark_on_unopened());
        Ok(trace)
    }

    /// Passes on the rows of the stream's share of the ranks, and reads little of the others' files.
    #[cfg(not(target_family = "wasm"))]
    pub async fn stream(&self, stream: &mut crate::Stream) -> Result<(), crate::Halt> {
        stream.warn(self.warnings());
        self.format().stream(self.files(), stream).await
    }

    pub(crate) fn new(format: usize, group: Group, given: impl Iterator<Item = usize>) -> Self {
        Self {
            format,
            group,
            given: given.collect(),
            copies: Vec::new(),
            further_problems: Vec::new(),
            surroundings: Rc::default(),
        }
    }

    pub(crate) fn add_copy(&mut self, name: String, given: impl Iterator<Item = usize>) {
        self.copies.push(name);
        self.given.extend(given);
    }

    /// This is called once all copies have been added.
    pub(crate) fn sort_given(&mut self) {
        self.given.sort_unstable();
        self.given.dedup();
    }

    fn format(&self) -> &'static dyn Format {
        FORMATS[self.format]
    }

    /// Says what is missing from the run's files, and what was left out.
    fn warnings(&self) -> impl Iterator<Item = String> {
        let mut problems = self.problems();
        problems.extend(&self.further_problems);
        let listed: Vec<String> = problems.iter().take(LISTED_PROBLEMS).map(|error| error.to_string()).collect();
        let unlisted = problems.len() - listed.len();
        let more = (unlisted > 0).then(|| format!("Further files that are damaged or left out: {unlisted}"));
        let copies = self.copies.iter().map(|copy| format!("{copy}: left out, as a copy of {}", self.name()));
        listed.into_iter().chain(more).chain(self.group.warnings.iter().cloned()).chain(copies)
    }

    /// The problems of files that may belong to this run. Of several runs, only those hear of a file that lie in its
    /// folder or below.
    fn problems(&self) -> Vec<&Error> {
        let Surroundings { problems, run_count, .. } = &*self.surroundings;
        if problems.is_empty() {
            return Vec::new();
        }
        let folders: FxHashSet<&Path> =
            self.files().iter().flat_map(|file| Path::new(file.folder()).ancestors()).collect();
        let is_near = |error: &&Error| {
            let folder = error.file.rsplit_once('/').map_or("", |(folder, _)| folder);
            *run_count == 1 || folders.contains(Path::new(folder))
        };
        let related = problems.iter().filter(|problem| self.may_belong(problem));
        related.map(|problem| &problem.error).filter(is_near).collect()
    }

    fn may_belong(&self, problem: &Problem) -> bool {
        let is_of_other_run = |given: &usize| {
            self.surroundings.given_with_runs.contains(given) && self.given.binary_search(given).is_err()
        };
        match problem.kind {
            ProblemKind::Loss => !problem.given.iter().all(is_of_other_run),
            ProblemKind::Refusal { format } => format == self.format,
            ProblemKind::OtherRun => false,
        }
    }
}

fn is_empty(trace: &Trace) -> bool {
    trace.interval_count() == 0
        && trace.stored_totals.is_empty()
        && trace.about.tables.is_empty()
        && trace.messages.count() == 0
        && trace.tracks.iter().all(|track| track.instants.is_empty() && track.series.is_empty())
}
