//! From what the page was given to the trace that the worker holds.

use crate::blob::{BlobSource, BlobStore};
use crate::records::Listings;
use crate::{fetch, jobs, page, progress};
use js_sys::Array;
use rankline_formats::{Error, File, Listener, Result, Run, find_runs, fingerprint};
use rankline_protocol::messages::{Failure, Input, Reply, RunChoice};
use rankline_trace::{StoredPreview, Trace};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

pub struct Loaded {
    pub trace: Trace,
    pub records: Listings,
}

pub async fn open(input: Input, attachment: JsValue, run: Option<String>) {
    let failed = |error: Error| Reply::Failed(Failure { message: error.to_string(), is_companion: error.is_companion });
    page::tell(&read(input, attachment, run).await.unwrap_or_else(failed));
}

async fn read(input: Input, attachment: JsValue, chosen: Option<String>) -> Result<Reply> {
    let is_local = matches!(input, Input::Files(_));
    let files = match input {
        Input::Files(paths) => attached(&paths, attachment),
        Input::Hosted(urls) => fetch::hosted(&urls).await?,
        Input::Sample(url) => vec![fetch::sample(&url).await?],
        Input::Excerpt(packed) => return Ok(open_excerpt(&packed).await),
    };
    progress::begin("Looking through", size(&files));
    let mut runs = find_runs(files, &BlobStore, chosen.as_deref()).await?.runs;
    let only = (runs.len() == 1).then_some(0);
    let Some(index) = runs.iter().position(|run| Some(run.name()) == chosen.as_deref()).or(only) else {
        return Ok(Reply::Choose(runs.iter().map(choice).collect()));
    };
    let run = runs.swap_remove(index);
    progress::begin("Reading", size(run.files()));
    jobs::hold(Loaded { trace: run.read(&Page).await?, records: Listings::of(&run) });
    let fingerprint = if is_local { Some(fingerprint(run.files()).await?) } else { None };
    Ok(Reply::Opened { name: run.name().into(), fingerprint })
}

fn attached(paths: &[String], blobs: JsValue) -> Vec<File> {
    let sources = blobs.unchecked_into::<Array>().into_iter().map(|blob| BlobSource(blob.unchecked_into()));
    paths.iter().zip(sources).map(|(path, source)| File::new(path, Rc::new(source))).collect()
}

async fn open_excerpt(packed: &str) -> Reply {
    match rankline_export::excerpt::open(packed) {
        Ok(trace) => {
            jobs::hold(Loaded { trace, records: Listings::default() });
            Reply::Opened { name: "From a link".into(), fingerprint: None }
        }
        Err(error) => Reply::Failed(Failure { message: error.to_string(), is_companion: false }),
    }
}

fn size(files: &[File]) -> u64 {
    files.iter().map(File::size).sum()
}

fn choice(run: &Run) -> RunChoice {
    RunChoice {
        name: run.name().into(),
        format: run.format_name().into(),
        files: run.files().len(),
        bytes: size(run.files()),
    }
}

struct Page;

impl Listener for Page {
    fn preview(&self, preview: &StoredPreview, frames: &[(f64, f64)]) {
        page::tell(&Reply::Preview(preview.clone(), frames.to_vec()));
    }
}
