//! Sorts whatever was dropped into runs, and reads one of them.

use crate::format::{Claim, Claimed, Format, Group, HEAD_BYTES};
use crate::{Error, FORMATS, File, Result, Store};
use rankline_trace::{Builder, StoredPreview, Trace};

/// Files in one drop, the members of its archives included.
pub const MAX_FILES: usize = 500_000;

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

/// The runs among some files, at least one.
pub async fn find_runs(mut files: Vec<File>, _store: &dyn Store) -> Result<Vec<Run>> {
    files.sort_by(|one, other| one.path().cmp(other.path()));
    let mut problem = None;
    let mut claimed: Vec<Vec<Claimed>> = FORMATS.iter().map(|_| Vec::new()).collect();
    for file in &files {
        let mut head = file.read_at(0, HEAD_BYTES).await?;
        match FORMATS.iter().enumerate().find_map(|(index, format)| Some((index, format.claim(file, &head)?))) {
            Some((index, Claim::Read)) => {
                head.truncate(Claimed::HEAD_BYTES);
                head.shrink_to_fit();
                claimed[index].push(Claimed { file: file.clone(), head });
            }
            Some((_, Claim::Refuse(cause))) => problem = Some(file.error(cause)),
            None => {}
        }
    }
    let mut runs = Vec::new();
    for (&format, files) in FORMATS.iter().zip(claimed).filter(|(_, files)| !files.is_empty()) {
        for group in format.group(files) {
            match group {
                Ok(group) => runs.push(Run { format, group }),
                Err(error) => problem = Some(error),
            }
        }
    }
    if runs.is_empty() {
        let name = files.first().map_or("", File::path);
        return Err(problem.unwrap_or_else(|| Error::new(name, "is not a trace in a format that Rankline reads")));
    }
    Ok(runs)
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

    pub async fn read(&self, listener: &dyn Listener) -> Result<Trace> {
        let mut builder = Builder::new();
        self.format.decode(self.files(), &mut builder, listener).await?;
        let mut trace = builder.finish().map_err(|limit| Error::new(self.name(), limit))?;
        let about = &mut trace.about;
        (about.format, about.format_name) = (self.format.id().into(), self.format.name().into());
        about.files = self.files().iter().map(|file| (file.path().into(), file.size())).collect();
        about.warnings.splice(..0, self.group.warnings.iter().cloned());
        Ok(trace)
    }
}
