//! Hands the page's requests to the engine's session, with the browser's files and attachments.

use crate::attachment::Attachment;
use crate::blob::BlobSource;
use crate::host::BrowserHost;
use crate::{fetch, page, progress};
use futures::future::{AbortHandle, abortable};
use js_sys::Array;
use rankline_engine::{Contents, Error, Session, failure};
use rankline_formats::File;
use rankline_protocol::messages::{Failure, Input, Reply, Request};
use rankline_protocol::{Presentation, Query};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

pub struct Worker {
    session: Session,
    /// The means to end the survey, the reading or the rehearsal that is under way.
    work: RefCell<Option<AbortHandle>>,
}

impl Worker {
    pub fn new() -> Self {
        Self { session: Session::new(Rc::new(BrowserHost), page::tell), work: RefCell::default() }
    }

    pub fn hear(self: &Rc<Self>, request: Request, attachment: JsValue) {
        let worker = self.clone();
        match request {
            Request::Survey { input, wanted } => self.begin_work(async move {
                let may_change = matches!(input, Input::Files(_) | Input::Hosted(_));
                page::tell(&worker.session.survey(contents(input, wanted, attachment), may_change).await);
            }),
            Request::Read { run } => self.begin_work(async move {
                page::tell(&worker.session.read(run, |chosen| progress::begin("Reading", chosen.bytes)).await);
            }),
            Request::Ask { ticket, presentation, query } => {
                spawn_local(async move { worker.answer(ticket, &query, &presentation, attachment).await });
            }
            Request::Withdraw { ticket } => self.session.withdraw(ticket),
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

    async fn answer(&self, ticket: u32, query: &Query, presentation: &Presentation, given: JsValue) {
        let mut attachment = Attachment::for_query(query, given);
        let Some(answer) = self.session.answer(ticket, query, presentation, &mut attachment).await else { return };
        let outcome = async { Ok((answer?, attachment.finish().await.map_err(Error::from)?)) };
        match outcome.await {
            Ok((answer, attachment)) => page::tell_with(&Reply::Answer { ticket, answer: Ok(answer) }, &attachment),
            Err(error) => page::tell(&Reply::Answer { ticket, answer: Err(error) }),
        }
    }
}

async fn contents(input: Input, wanted: Option<String>, attachment: JsValue) -> Result<Contents, Failure> {
    let files = match input {
        Input::Files(paths) => attached_files(&paths, attachment),
        Input::Hosted(urls) => fetch::hosted(&urls).await.map_err(failure)?,
        Input::Sample(url) => vec![fetch::sample(&url).await.map_err(failure)?],
        Input::Excerpt(packed) => return Ok(Contents::of_excerpt(packed)),
        Input::Served => unreachable!("the page asks the server for its runs"),
    };
    progress::begin("Looking through", files.iter().map(File::size).sum());
    Contents::of_files(files, wanted.as_deref(), &BrowserHost).await
}

fn attached_files(paths: &[String], blobs: JsValue) -> Vec<File> {
    let sources = blobs.unchecked_into::<Array>().into_iter().map(|blob| BlobSource(blob.unchecked_into()));
    paths.iter().zip(sources).map(|(path, source)| File::new(path, Arc::new(source))).collect()
}
