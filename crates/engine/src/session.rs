//! What a host keeps for one page, and the replies to that page's requests.
//!
//! The host finds the files, carries the messages and runs the futures. All else is the same in a worker and on a server.

use crate::{Contents, Engine, Error, Host};
use rankline_formats::Listener;
use rankline_protocol::messages::{Failure, Reply, RunChoice};
use rankline_protocol::{Answer, Presentation, Query, QueryError};
use rankline_trace::StoredPreview;
use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

pub struct Session {
    host: Rc<dyn Host>,
    /// Sends a reply that comes ahead of a request's result.
    tell: Rc<dyn Fn(&Reply)>,
    surveyed: RefCell<Option<Surveyed>>,
    engine: RefCell<Option<Rc<Engine>>>,
}

struct Surveyed {
    contents: Contents,
    may_change: bool,
}

impl Session {
    pub fn new(host: Rc<dyn Host>, tell: impl Fn(&Reply) + 'static) -> Self {
        Self { host, tell: Rc::new(tell), surveyed: RefCell::default(), engine: RefCell::default() }
    }

    /// Forgets all earlier runs, and keeps those that `finding` gives. If their files `may_change`, a link needs a
    /// fingerprint to know them again.
    pub async fn survey(&self, finding: impl Future<Output = Result<Contents, Failure>>, may_change: bool) -> Reply {
        self.surveyed.take();
        self.engine.take();
        match finding.await {
            Ok(contents) => {
                let reply = Reply::Surveyed(contents.survey().clone());
                self.surveyed.replace(Some(Surveyed { contents, may_change }));
                reply
            }
            Err(failure) => Reply::Failed(failure),
        }
    }

    /// Opens the run at this place in the latest survey. `on_start` is told which that is.
    pub async fn read(&self, run: usize, on_start: impl FnOnce(&RunChoice)) -> Reply {
        self.try_to_read(run, on_start).await.unwrap_or_else(Reply::Failed)
    }

    async fn try_to_read(&self, run: usize, on_start: impl FnOnce(&RunChoice)) -> Result<Reply, Failure> {
        // Taking the contents lets go of the other runs' unpacked files once this one is read.
        let surveyed = self.surveyed.take().filter(|surveyed| run < surveyed.contents.survey().runs.len());
        let Surveyed { contents, may_change } =
            surveyed.ok_or_else(|| Failure { message: "That run has not been listed.".into() })?;
        on_start(&contents.survey().runs[run]);
        let engine = contents.open(run, self.host.clone(), self).await?;
        let fingerprint = if may_change { contents.fingerprint(run, &engine).await? } else { None };
        self.engine.replace(Some(Rc::new(engine)));
        Ok(Reply::Opened { fingerprint })
    }

    /// Answers a query as a job. The result is `None` if it was [withdrawn](Self::withdraw).
    pub async fn answer(
        &self,
        ticket: u32,
        query: &Query,
        presentation: &Presentation,
        attachment: &mut dyn Write,
    ) -> Option<Result<Box<Answer>, QueryError>> {
        let Some(engine) = self.engine.borrow().clone() else { return Some(Err(Error::NoTrace.into())) };
        let tell = self.tell.clone();
        let on_progress = move |done| tell(&Reply::Working { ticket, done });
        let outcome = engine.run_job(ticket, query, presentation, attachment, on_progress).await?;
        Some(outcome.map(Box::new).map_err(QueryError::from))
    }

    pub fn withdraw(&self, ticket: u32) {
        if let Some(engine) = self.engine.borrow().as_ref() {
            engine.withdraw(ticket);
        }
    }
}

/// Sends a file's own preview to the page while the rest is read.
impl Listener for Session {
    fn preview(&self, preview: &StoredPreview, frames: &[(f64, f64)]) {
        (self.tell)(&Reply::Preview(preview.clone(), frames.to_vec()));
    }
}
