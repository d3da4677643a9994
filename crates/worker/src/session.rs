//! Turns the page's requests into calls of the engine, and their results into replies.

use crate::attachment::Attachment;
use crate::blob::BlobSource;
use crate::host::BrowserHost;
use crate::{fetch, page, progress};
use futures::future::{AbortHandle, abortable};
use js_sys::Array;
use rankline_engine::{Contents, Engine, failure};
use rankline_formats::{File, Listener};
use rankline_protocol::messages::{Failure, Input, Reply, Request};
use rankline_protocol::{Answer, Presentation, Query, QueryError};
use rankline_trace::StoredPreview;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

#[derive(Default)]
pub struct Session {
    /// The means to end the survey, the reading or the rehearsal that is under way.
    work: RefCell<Option<AbortHandle>>,
    surveyed: RefCell<Option<Surveyed>>,
    engine: RefCell<Option<Rc<Engine>>>,
}

struct Surveyed {
    contents: Rc<Contents>,
    /// The files are the user's own or hosted, so a link knows them again by their fingerprint.
    may_change: bool,
}

impl Session {
    pub fn hear(self: &Rc<Self>, request: Request, attachment: JsValue) {
        let session = self.clone();
        match request {
            Request::Survey { input, wanted } => self.begin_work(async move {
                page::tell(&session.survey(input, wanted, attachment).await.unwrap_or_else(Reply::Failed));
            }),
            Request::Read { run } => self.begin_work(async move {
                page::tell(&session.read(run).await.unwrap_or_else(Reply::Failed));
            }),
            Request::Ask { ticket, presentation, query } => {
                spawn_local(async move { session.answer(ticket, &query, &presentation, attachment).await });
            }
            Request::Withdraw { ticket } => {
                if let Some(engine) = self.engine.borrow().as_ref() {
                    engine.withdraw(ticket);
                }
            }
        }
    }

    /// Starts work in place of any that is still under way.
    pub fn begin_work(&self, work: impl Future<Output = ()> + 'static) {
        let (work, handle) = abortable(work);
        if let Some(earlier) = self.work.replace(Some(handle)) {
            earlier.abort();
        }
        spawn_local(async { work.await.unwrap_or_default() });
    }

    async fn survey(&self, input: Input, wanted: Option<String>, attachment: JsValue) -> Result<Reply, Failure> {
        self.surveyed.take();
        let may_change = matches!(input, Input::Files(_) | Input::Hosted(_));
        let contents = match input {
            Input::Files(paths) => look_through(attached_files(&paths, attachment), wanted).await?,
            Input::Hosted(urls) => look_through(fetch::hosted(&urls).await.map_err(failure)?, wanted).await?,
            Input::Sample(url) => look_through(vec![fetch::sample(&url).await.map_err(failure)?], wanted).await?,
            Input::Excerpt(packed) => Contents::of_excerpt(packed),
        };
        let reply = Reply::Surveyed(contents.survey().clone());
        self.surveyed.replace(Some(Surveyed { contents: Rc::new(contents), may_change }));
        Ok(reply)
    }

    async fn read(&self, run: usize) -> Result<Reply, Failure> {
        // Taking the contents lets go of the other runs' unpacked files once this one is read.
        let Surveyed { contents, may_change } = self.surveyed.take().expect("the page reads once after each survey");
        let chosen = &contents.survey().runs[run];
        progress::begin("Reading", chosen.bytes);
        let engine = contents.open(run, Rc::new(BrowserHost), &EarlyPreview).await?;
        let fingerprint = if may_change { contents.fingerprint(run, &engine).await? } else { None };
        self.engine.replace(Some(Rc::new(engine)));
        Ok(Reply::Opened { name: chosen.name.clone(), fingerprint })
    }

    async fn answer(&self, ticket: u32, query: &Query, presentation: &Presentation, given: JsValue) {
        let Some(engine) = self.engine.borrow().clone() else {
            return tell_answer(ticket, Err(QueryError("No trace is open.".into())));
        };
        let mut attachment = Attachment::for_query(query, given);
        let on_progress = move |done| page::tell(&Reply::Working { ticket, done });
        let Some(answer) = engine.run_job(ticket, query, presentation, &mut attachment, on_progress).await else {
            return;
        };
        let outcome = async { Ok::<_, rankline_engine::Error>((answer?, attachment.finish().await?)) };
        tell_answer(ticket, outcome.await.map_err(QueryError::from));
    }
}

fn tell_answer(ticket: u32, outcome: Result<(Answer, JsValue), QueryError>) {
    match outcome {
        Ok((answer, attachment)) => {
            page::tell_with(&Reply::Answer { ticket, answer: Ok(Box::new(answer)) }, &attachment);
        }
        Err(error) => page::tell(&Reply::Answer { ticket, answer: Err(error) }),
    }
}

async fn look_through(files: Vec<File>, wanted: Option<String>) -> Result<Contents, Failure> {
    progress::begin("Looking through", files.iter().map(File::size).sum());
    Contents::of_files(files, wanted.as_deref(), &BrowserHost).await
}

fn attached_files(paths: &[String], blobs: JsValue) -> Vec<File> {
    let sources = blobs.unchecked_into::<Array>().into_iter().map(|blob| BlobSource(blob.unchecked_into()));
    paths.iter().zip(sources).map(|(path, source)| File::new(path, Rc::new(source))).collect()
}

/// Sends a file's own preview to the page while the rest is read.
struct EarlyPreview;

impl Listener for EarlyPreview {
    fn preview(&self, preview: &StoredPreview, frames: &[(f64, f64)]) {
        page::tell(&Reply::Preview(preview.clone(), frames.to_vec()));
    }
}
