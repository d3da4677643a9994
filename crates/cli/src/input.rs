//! From the paths on the command line to one trace, for every subcommand.

use crate::disk::{OnDisk, TemporaryFiles};
use crate::failure::Failure;
use crate::terminal;
use clap::Args;
use rankline_formats::{Error, File, MAX_FILES, Run, Unheard, find_runs};
use rankline_trace::Trace;
use std::collections::{HashSet, VecDeque};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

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
    /// What a message calls the input: its first path, and how many more there are.
    pub fn name(&self) -> String {
        match self.paths.len() - 1 {
            0 => spelled(&self.paths[0]),
            more => format!("{} and {more} more", spelled(&self.paths[0])),
        }
    }

    /// Also prints the trace's warnings on standard error.
    pub fn load(&self) -> Result<Trace, Failure> {
        let Walk { files, unreadable, .. } = Walk::of(&self.paths)?;
        if files.is_empty() {
            let empty = || Error::new(spelled(&self.paths[0]), "holds no files");
            return Err(unreadable.into_iter().next().unwrap_or_else(empty).into());
        }
        let runs = pollster::block_on(find_runs(files, &TemporaryFiles, self.run.as_deref()))?.runs;
        let mut trace = pollster::block_on(self.choose(&runs)?.read(&Unheard))?;
        trace.about.warnings.extend(unreadable.iter().map(Error::to_string));
        trace.about.warnings.iter().for_each(|warning| terminal::report(format_args!("warning: {warning}")));
        Ok(trace)
    }

    /// By its whole name or, failing that, by the last parts of its path.
    fn choose<'a>(&self, runs: &'a [Run]) -> Result<&'a Run, Failure> {
        let wanted = self.run.as_deref().map(|name| name.trim_end_matches('/'));
        let fits = |run: &&Run| wanted.is_none_or(|name| Path::new(run.name()).ends_with(name));
        let fitting: Vec<&Run> = match runs.iter().find(|run| Some(run.name()) == wanted) {
            Some(run) => vec![run],
            None => runs.iter().filter(fits).collect(),
        };
        let reason = match (fitting.as_slice(), wanted) {
            (&[run], _) => return Ok(run),
            ([], Some(name)) => format!("no run is named {name}"),
            (several, Some(name)) => format!("{} runs are named {name}", several.len()),
            (several, None) => format!("the files hold {} runs", several.len()),
        };
        let runs = runs.iter().map(|run| format!("{}  ({})", run.name(), run.format_name())).collect();
        Err(Failure::Choice { reason, runs })
    }
}

/// Follows links, but enters no folder and takes no file twice.
#[derive(Default)]
struct Walk {
    files: Vec<File>,
    unreadable: Vec<Error>,
    seen: HashSet<PathBuf>,
    waiting: VecDeque<PathBuf>,
}

impl Walk {
    /// A path that was named must be readable; what is met inside a folder need not be.
    fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut walk = Self::default();
        let unreadable = |path: &Path, error| Error::new(spelled(path), format_args!("cannot be read: {error}"));
        for path in paths {
            walk.visit_named(path).map_err(|error| unreadable(path, error))?;
        }
        // One file past the limit is enough for `find_runs` to refuse.
        while let Some(path) = walk.waiting.pop_front().filter(|_| walk.files.len() <= MAX_FILES) {
            if let Err(error) = walk.visit(&path) {
                walk.unreadable.push(unreadable(&path, error));
            }
        }
        Ok(walk)
    }

    fn visit_named(&mut self, path: &Path) -> io::Result<()> {
        let kind = path.metadata()?;
        if kind.is_file() || kind.is_dir() {
            return self.visit(path);
        }
        self.files.push(File::new(&spelled(path), Rc::new(OnDisk::copy_of(fs::File::open(path)?)?)));
        Ok(())
    }

    fn visit(&mut self, path: &Path) -> io::Result<()> {
        let metadata = path.metadata()?;
        if !self.seen.insert(path.canonicalize()?) {
            return Ok(());
        }
        if metadata.is_file() {
            self.files.push(File::new(&spelled(path), Rc::new(OnDisk::new(path.into(), metadata.len()))));
        } else if metadata.is_dir() {
            let mut entries = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            // A file is known by its own name rather than by a link beside it.
            entries.sort_by_cached_key(|entry| (entry.is_symlink(), entry.clone()));
            self.waiting.extend(entries);
        }
        Ok(())
    }
}

/// With `/` between folders and no `./`, so that one folder has one spelling.
fn spelled(path: &Path) -> String {
    let plain = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    plain.components().collect::<PathBuf>().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
