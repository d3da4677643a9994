//! Lists the runs under the server's paths and reads one. A page that comes back for the run that is held gets it at
//! once, unless its files have changed.

use super::host::ServerHost;
use super::watch::Watch;
use super::{Walked, contained, output};
use crate::limits::LARGE_RUN_BYTES;
use crate::pipe::Note;
use rankline_engine::{Contents, Session, failure};
use rankline_formats::{Error, File};
use rankline_protocol::messages::{Reply, Survey};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;
use tokio::sync::mpsc;

pub struct Opener {
    session: Rc<Session>,
    host: Rc<ServerHost>,
    walk: Box<dyn Fn() -> Result<Walked, Error>>,
    watch: Watch,
    turns: mpsc::Receiver<()>,
    survey: Survey,
    /// The paths of the files that were surveyed, in the order by which a run names them.
    paths: Vec<PathBuf>,
    held: Option<Held>,
}

struct Held {
    /// Its place in the survey.
    run: usize,
    fingerprint: Option<u32>,
    /// Its files and their folders, as they were before it was read.
    stamps: Vec<(PathBuf, Stamp)>,
}

type Stamp = Option<(u64, SystemTime)>;

impl Opener {
    pub fn new(
        session: Rc<Session>,
        host: Rc<ServerHost>,
        walk: Box<dyn Fn() -> Result<Walked, Error>>,
        watch: Watch,
        turns: mpsc::Receiver<()>,
    ) -> Self {
        Self { session, host, walk, watch, turns, survey: Survey::default(), paths: Vec::new(), held: None }
    }

    pub async fn survey(&mut self, wanted: Option<String>) -> Reply {
        let is_wanted = |held: &Held| wanted.as_ref() == Some(&self.survey.runs[held.run].name);
        let is_unchanged = |held: &Held| held.stamps.iter().all(|(path, then)| stamp(path) == *then);
        self.held = self.held.take().filter(is_wanted).filter(is_unchanged);
        if let Some(held) = &self.held {
            return Reply::Surveyed(Survey { wanted: Some(held.run), ..self.survey.clone() });
        }
        self.survey = Survey::default();
        let finding = async {
            self.watch.begin("Listing the files", 0);
            let (files, unreadable) = (self.walk)().map_err(failure)?;
            self.paths = files.iter().map(|file| file.path().into()).collect();
            self.watch.begin("Looking through", files.iter().map(File::size).sum());
            let mut contents = Contents::of_files(files, wanted.as_deref(), self.host.as_ref()).await?;
            contents.add_unreadable(&unreadable);
            self.survey = contents.survey().clone();
            Ok(contents)
        };
        let reply = or_crash(self.session.survey(finding, true)).await;
        self.watch.end();
        reply
    }

    pub async fn read(&mut self, run: usize) -> Reply {
        let Some(chosen) = self.survey.runs.get(run) else { return self.session.read(run, |_| {}).await };
        if let Some(held) = self.held.as_ref().filter(|held| held.run == run) {
            return Reply::Opened { fingerprint: held.fingerprint };
        }
        output::note(&Note::Holds(chosen.name.clone()));
        let stamps = stamps(chosen.given.iter().map(|&place| self.paths[place as usize].as_path()));
        if chosen.bytes >= LARGE_RUN_BYTES {
            self.watch.begin("Waiting until the server has read another run", 0);
            output::note(&Note::WantsTurn(chosen.bytes));
            self.turns.recv().await;
        }
        let reply = or_crash(self.session.read(run, |chosen| self.watch.begin("Reading", chosen.bytes))).await;
        self.watch.end();
        output::note(&Note::EndsTurn);
        if let Reply::Opened { fingerprint } = reply {
            self.held = Some(Held { run, fingerprint, stamps });
        }
        reply
    }
}

/// A panic ends only the work, so that the turn is given back all the same.
async fn or_crash(work: impl Future<Output = Reply>) -> Reply {
    contained(work).await.unwrap_or_else(|cause| Reply::Crashed { cause })
}

/// A folder's stamp changes when a file is added to it.
fn stamps<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<(PathBuf, Stamp)> {
    let with_folders: BTreeSet<&Path> = files.flat_map(|file| file.ancestors().take(2)).collect();
    with_folders.into_iter().map(|path| (path.into(), stamp(path))).collect()
}

fn stamp(path: &Path) -> Stamp {
    let metadata = Path::new(".").join(path).metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
