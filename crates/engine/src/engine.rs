//! One open trace, and the ways to ask about it.

use crate::answers::{Canvas, Context};
use crate::clocked::ClockedTrace;
use crate::jobs::Jobs;
use crate::records::RecordLists;
use crate::{Error, Host};
use futures::lock::Mutex;
use rankline_formats::{Listener, Run};
use rankline_protocol::{Answer, LinkError, Presentation, Query, Question};
use rankline_trace::{About, Clocks, Pace, Trace};
use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

/// Holds one trace. Asking never changes it, so an answer depends only on its query and its presentation.
pub struct Engine {
    host: Rc<dyn Host>,
    /// The trace as the files give it.
    recorded: Rc<ClockedTrace>,
    /// The copy on the corrected clocks that were last asked for.
    corrected: Mutex<Option<Rc<ClockedTrace>>>,
    records: RecordLists,
    canvas: RefCell<Canvas>,
    jobs: Jobs,
}

impl Engine {
    /// Reads a run. The listener hears of what is worth showing meanwhile.
    pub async fn open(run: &Run, host: Rc<dyn Host>, listener: &dyn Listener) -> rankline_formats::Result<Self> {
        let trace = run.read(listener).await?;
        Ok(Self { records: RecordLists::of(run), ..Self::new(trace, host) })
    }

    /// Opens the excerpt that a link carries.
    pub fn open_excerpt(packed: &str, host: Rc<dyn Host>) -> Result<Self, LinkError> {
        Ok(Self::new(rankline_export::excerpt::open(packed)?, host))
    }

    pub(crate) fn about(&self) -> &About {
        &self.recorded.trace.about
    }

    /// Holds a trace that comes without its files.
    pub fn new(trace: Trace, host: Rc<dyn Host>) -> Self {
        Self {
            jobs: Jobs::new(host.clone()),
            host,
            recorded: Rc::new(ClockedTrace::on_file_clocks(trace)),
            corrected: Mutex::new(None),
            records: RecordLists::default(),
            canvas: RefCell::default(),
        }
    }

    /// Answers a question without a pause. An attachment, if the answer has one, is thrown away.
    pub async fn ask<Q: Question>(&self, question: Q, presentation: &Presentation) -> Result<Q::Answer, Error> {
        self.ask_into(question, presentation, &mut io::sink()).await
    }

    /// Answers a question without a pause. The pixels of a picture, or a large export, go to `attachment`.
    pub async fn ask_into<Q: Question>(
        &self,
        question: Q,
        presentation: &Presentation,
        attachment: &mut dyn Write,
    ) -> Result<Q::Answer, Error> {
        self.ask_at_pace(question, presentation, attachment, &Pace::default()).await
    }

    /// The same, and tells a pace how far the work has come.
    pub async fn ask_at_pace<Q: Question>(
        &self,
        question: Q,
        presentation: &Presentation,
        attachment: &mut dyn Write,
        pace: &Pace,
    ) -> Result<Q::Answer, Error> {
        let answer = self.answer(&question.into(), presentation, attachment, pace).await?;
        Ok(Q::answer_from(answer).expect("an answer is of its query's kind"))
    }

    /// Answers a query as a job, which takes turns with the others and tells now and then what fraction it has done.
    /// The result is `None` if the job was [withdrawn](Self::withdraw).
    pub async fn run_job(
        &self,
        ticket: u32,
        query: &Query,
        presentation: &Presentation,
        attachment: &mut dyn Write,
        on_progress: impl Fn(f32) + 'static,
    ) -> Option<Result<Answer, Error>> {
        if matches!(query, Query::Picture(_)) {
            self.jobs.note_picture();
        }
        let pace = self.jobs.pace(on_progress);
        self.jobs.run(ticket, self.answer(query, presentation, attachment, &pace)).await
    }

    /// Ends a job at its next pause.
    pub fn withdraw(&self, ticket: u32) {
        self.jobs.withdraw(ticket);
    }

    async fn answer(
        &self,
        query: &Query,
        presentation: &Presentation,
        attachment: &mut dyn Write,
        pace: &Pace,
    ) -> Result<Answer, Error> {
        let clocked = self.on_clocks(&presentation.clocks, pace).await?;
        let context = Context {
            host: self.host.as_ref(),
            recorded: &self.recorded,
            clocked: &clocked,
            records: &self.records,
            canvas: &self.canvas,
            presentation,
            pace,
        };
        context.answer(query, attachment).await
    }

    async fn on_clocks(&self, clocks: &Clocks, pace: &Pace) -> Result<Rc<ClockedTrace>, Error> {
        if clocks.is_empty() {
            return Ok(self.recorded.clone());
        }
        let mut kept = self.corrected.lock().await;
        if let Some(copy) = kept.as_ref().filter(|copy| copy.clocks == *clocks) {
            return Ok(copy.clone());
        }
        let copy = self.recorded.corrected(clocks, kept.take(), self.host.as_ref(), pace).await?;
        Ok(kept.insert(Rc::new(copy)).clone())
    }
}
