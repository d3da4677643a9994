//! Sorts whatever was dropped into runs, and reads one of them.

use crate::format::{Format, Group, HEAD_BYTES, Records};
use crate::intake::Intake;
use crate::{Error, FORMATS, File, Result, Store};
use rankline_trace::{Builder, StoredPreview, Trace, limits};
use rustc_hash::{FxHashMap, FxHashSet};

/// Hears of what is worth showing before a load has ended.
pub trait Listener {
    /// The file's own preview, with its frames.
    fn preview(&self, _preview: &StoredPreview, _frames: &[(f64, f64)]) {}
}

pub struct Unheard;

impl Listener for Unheard {}

/// Files that make one trace together.
pub struct Run {
    format: &'static dyn Format,
    group: Group,
}

/// The runs among some files and in their archives: at least one, each with a name of its own.
pub async fn find_runs(files: Vec<File>, store: &dyn Store) -> Result<Vec<Run>> {
    let no_trace = no_trace_among(&files);
    let Intake { claimed, fingerprints, mut problems, hint, .. } = Intake::of(files, store).await?;
    let (mut runs, mut by_content, mut names) = (Vec::<Run>::new(), FxHashMap::default(), FxHashSet::default());
    for (&format, files) in FORMATS.iter().zip(claimed).filter(|(_, files)| !files.is_empty()) {
        for group in format.group(files) {
            let Ok(mut group) = group.map_err(|error| problems.push(error)) else { continue };
            let content: Vec<_> = group.files.iter().map(|file| fingerprints.get(file.path())).collect();
            let index = *by_content.entry(content).or_insert(runs.len());
            if let Some(Run { group: original, .. }) = runs.get_mut(index)
                && end_alike(&original.files, &group.files).await
            {
                original.warnings.push(format!("{}: left out, as a copy of {}", group.name, original.name));
                continue;
            }
            if !names.insert(group.name.clone()) {
                group.name = format!("{} (run {})", group.name, runs.len() + 1);
            }
            runs.push(Run { format, group });
        }
    }
    if runs.is_empty() {
        problems.sort_by_key(|problem| problem.is_companion);
        return Err(problems.into_iter().next().or(hint).unwrap_or(no_trace));
    }
    warn_of(&problems, &mut runs);
    Ok(runs)
}

/// Two runs of one program may have files of the same sizes that start with the same definitions.
async fn end_alike(ones: &[File], others: &[File]) -> bool {
    let end = async |file: &File| file.read_at(file.size().saturating_sub(HEAD_BYTES as u64), HEAD_BYTES).await;
    for (one, other) in ones.iter().zip(others).filter(|(one, _)| one.size() > HEAD_BYTES as u64) {
        if end(one).await != end(other).await {
            return false;
        }
    }
    true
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

/// Of several runs, only those hear of a file that lie in its folder or below.
fn warn_of(problems: &[Error], runs: &mut [Run]) {
    const LISTED: usize = 20;
    let (listed, unlisted) = problems.split_at(problems.len().min(LISTED));
    let is_alone = runs.len() == 1;
    for Run { group, .. } in runs {
        let is_near = |problem: &&Error| {
            let folder = problem.file.rfind('/').map_or("", |slash| &problem.file[..=slash]);
            is_alone || group.files.iter().any(|file| file.path().starts_with(folder))
        };
        let more =
            (!unlisted.is_empty()).then(|| format!("Further files that are damaged or left out: {}", unlisted.len()));
        group.warnings.splice(..0, listed.iter().filter(is_near).map(Error::to_string).chain(more));
    }
}

impl Run {
    pub fn name(&self) -> &str {
        &self.group.name
    }

    pub fn format_name(&self) -> &'static str {
        self.format.name()
    }

    pub fn files(&self) -> &[File] {
        &self.group.files
    }

    /// Of the file at this place in [`files`](Self::files), if its format lists them.
    pub fn records(&self, file: usize) -> Option<Box<dyn Records>> {
        self.format.records(self.files().get(file)?)
    }

    pub async fn read(&self, listener: &dyn Listener) -> Result<Trace> {
        let mut builder = Builder::new();
        self.format.decode(self.files(), &mut builder, listener).await?;
        let mut trace = builder.finish().map_err(|limit| Error::new(self.name(), limit))?;
        let is_empty = trace.interval_count() == 0
            && trace.stored_totals.is_empty()
            && trace.about.tables.is_empty()
            && trace.messages.count() == 0
            && trace.tracks.iter().all(|track| track.instants.is_empty() && track.series.is_empty());
        let about = &mut trace.about;
        about.warnings.extend(is_empty.then(|| format!("{}: holds no events", self.name())));
        (about.format, about.format_name) = (self.format.id().into(), self.format.name().into());
        about.has_records = self.records(0).is_some();
        about.files = self.files().iter().map(|file| (file.path().into(), file.size())).collect();
        about.warnings.splice(..0, self.group.warnings.iter().take(limits::WARNINGS).cloned());
        Ok(trace)
    }
}
