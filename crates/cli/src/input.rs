//! From the paths on the command line to one run, for every subcommand.

use crate::disk::TemporaryFiles;
use crate::failure::Failure;
use crate::walk::{Walk, spelled};
use crate::{progress, terminal};
use clap::Args;
use pollster::block_on;
use rankline_formats::{Error, Found, Run, find_runs};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Input {
    /// The run to read, if the paths hold several
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// Files, folders and archives
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Input {
    pub fn of(path: &Path, run: Option<String>) -> Self {
        Self { run, paths: vec![path.into()] }
    }

    /// What a message calls the input: its first path, and how many more there are.
    pub fn name(&self) -> String {
        match self.paths.len() - 1 {
            0 => spelled(&self.paths[0]),
            more => format!("{} and {more} more", spelled(&self.paths[0])),
        }
    }

    /// The only run among the paths, or the one that `--run` names.
    pub fn run(&self) -> Result<Run, Failure> {
        let Walk { files, unreadable, .. } = Walk::of(&self.paths)?;
        if files.is_empty() {
            let empty = || Error::new(spelled(&self.paths[0]), "holds no files");
            return Err(unreadable.into_iter().next().unwrap_or_else(empty).into());
        }
        let wanted = self.run.as_deref().map(|name| name.trim_end_matches('/'));
        let bytes = progress::bytes_of(&files);
        let mut found = progress::reading("Searching", bytes, || block_on(find_runs(files, &TemporaryFiles, wanted)))?;
        let place = choose(&found, wanted)?;
        let mut run = found.runs.swap_remove(place);
        // Where there is no list of runs to show, only a warning can tell of those that cannot be read.
        if found.runs.is_empty() {
            run.warn_of(found.unreadable.into_iter().map(|unreadable| unreadable.error));
        }
        run.warn_of(unreadable);
        if let Some(remark) = run.remark_on_unopened() {
            terminal::report(format_args!("note: {remark}"));
        }
        Ok(run)
    }
}

/// Finds a run by its whole name or, failing that, by the last parts of its path.
fn choose(found: &Found, wanted: Option<&str>) -> Result<usize, Failure> {
    if let Some(place) = wanted.and_then(|name| found.position(name)) {
        return Ok(place);
    }
    let fits = |place: &usize| wanted.is_none_or(|name| found.runs[*place].name_ends_with(name));
    let fitting: Vec<usize> = (0..found.runs.len()).filter(fits).collect();
    let mut errors = found.unreadable.iter().map(|unreadable| &unreadable.error);
    let reason = match (fitting.as_slice(), wanted) {
        (&[place], _) => return Ok(place),
        ([], Some(name)) => match errors.find(|error| Path::new(&error.file).ends_with(name)) {
            Some(error) => return Err(error.clone().into()),
            None => format!("no run is named {name}"),
        },
        (several, Some(name)) => format!("{} runs are named {name}", several.len()),
        (several, None) => format!("the files hold {} runs", several.len()),
    };
    Err(Failure::Choice { reason, runs: listing(found) })
}

fn listing(found: &Found) -> Vec<String> {
    let readable = found.runs.iter().map(|run| format!("{}  ({})", run.name(), run.format_name()));
    let errors = found.unreadable.iter().map(|unreadable| &unreadable.error);
    readable.chain(errors.map(|error| format!("{}  (not read: {})", error.file, error.cause))).collect()
}
