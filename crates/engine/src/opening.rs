//! From what a user brings to the runs that it holds, and from one of those to an engine.

use crate::{Engine, Host};
use rankline_formats::{File, Listener, Run, find_runs, fingerprint};
use rankline_protocol::messages::{Failure, RunChoice, Survey, Unreadable};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The runs that can be opened from one input.
pub struct Contents {
    survey: Survey,
    origin: Origin,
}

enum Origin {
    /// The runs are in the order of the survey.
    Files(Vec<Run>),
    /// One excerpt, as a link holds it.
    Excerpt(String),
}

impl Contents {
    /// Looks through files and their archives. It fails if they hold no run at all.
    pub async fn of_files(files: Vec<File>, wanted: Option<&str>, host: &dyn Host) -> Result<Self, Failure> {
        let found = find_runs(files, host.scratch(), wanted).await.map_err(failure)?;
        let survey = Survey {
            runs: found.runs.iter().map(choice).collect(),
            unreadable: found.unreadable.iter().map(unreadable).collect(),
            wanted: wanted.and_then(|name| found.position(name)),
        };
        Ok(Self { survey, origin: Origin::Files(found.runs) })
    }

    pub fn of_excerpt(packed: String) -> Self {
        let only = RunChoice {
            name: "From a link".into(),
            format: "Excerpt".into(),
            files: 0,
            bytes: packed.len() as u64,
            given: Vec::new(),
        };
        Self { survey: Survey { runs: vec![only], ..Survey::default() }, origin: Origin::Excerpt(packed) }
    }

    /// Lists what the host could not look at. A run warns of those entries that may be its own: all if it is the only
    /// run, and otherwise those in the folders of its files.
    pub fn add_unreadable(&mut self, errors: &[rankline_formats::Error]) {
        let listed = |error: &rankline_formats::Error| Unreadable {
            name: error.file.clone(),
            cause: error.cause.clone(),
            given: Vec::new(),
        };
        self.survey.unreadable.extend(errors.iter().map(listed));
        let Origin::Files(runs) = &mut self.origin else { return };
        let is_only_run = runs.len() == 1;
        for run in runs {
            let folders: BTreeSet<String> = run.files().iter().map(|file| file.folder().into()).collect();
            let is_near = |path: &str| folders.contains(path.rsplit_once('/').map_or("", |(folder, _)| folder));
            run.warn_of(errors.iter().filter(|error| is_only_run || is_near(&error.file)).cloned());
        }
    }

    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Reads the run at this place in the survey.
    pub async fn open(&self, run: usize, host: Rc<dyn Host>, listener: &dyn Listener) -> Result<Engine, Failure> {
        match &self.origin {
            Origin::Files(runs) => Engine::open(&runs[run], host, listener).await.map_err(failure),
            Origin::Excerpt(packed) => {
                Engine::open_excerpt(packed, host).map_err(|error| Failure { message: error.to_string() })
            }
        }
    }

    /// The number by which a link knows the files of a run again, once an engine has opened it. An excerpt has none.
    pub async fn fingerprint(&self, run: usize, engine: &Engine) -> Result<Option<u32>, Failure> {
        match &self.origin {
            Origin::Files(runs) => fingerprint(&runs[run].own_files(engine.about())).await.map(Some).map_err(failure),
            Origin::Excerpt(_) => Ok(None),
        }
    }
}

fn choice(run: &Run) -> RunChoice {
    RunChoice {
        name: run.name().into(),
        format: run.format_name().into(),
        files: run.files().len(),
        bytes: run.files().iter().map(File::size).sum(),
        given: places(run.given()),
    }
}

fn unreadable(found: &rankline_formats::Unreadable) -> Unreadable {
    Unreadable { name: found.error.file.clone(), cause: found.error.cause.clone(), given: places(&found.given) }
}

fn places(given: &[usize]) -> Vec<u32> {
    given.iter().map(|&place| place as u32).collect()
}

/// Puts a reader's error as it is sent to the page.
pub fn failure(error: rankline_formats::Error) -> Failure {
    Failure { message: error.to_string() }
}
