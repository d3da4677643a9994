//! From what the page was given to the trace that the worker holds.

use crate::blob::{BlobSource, BlobStore};
use crate::{fetch, jobs, page, progress};
use js_sys::Array;
use rankline_formats::{Error, File, Listener, Result, Run, find_runs};
use rankline_trace::{StoredPreview, Trace};
use rankline_view::protocol::{Failure, Input, Reply, RunChoice};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

pub struct Loaded {
    pub trace: Trace,
}

pub async fn open(input: Input, attachment: JsValue, run: Option<String>) {
    let failed = |error: Error| Reply::Failed(Failure { message: error.to_string(), is_companion: error.is_companion });
    page::tell(&read(input, attachment, run).await.unwrap_or_else(failed));
}

async fn read(input: Input, attachment: JsValue, chosen: Option<String>) -> Result<Reply> {
    let files = files_of(input, attachment).await?;
    progress::begin("Looking through", size(&files));
    let mut runs = find_runs(files, &BlobStore).await?;
    let only = (runs.len() == 1).then_some(0);
    let Some(index) = runs.iter().position(|run| Some(run.name()) == chosen.as_deref()).or(only) else {
        return Ok(Reply::Choose(runs.iter().map(choice).collect()));
    };
    let run = runs.swap_remove(index);
    progress::begin("Reading", size(run.files()));
    jobs::hold(Loaded { trace: run.read(&Page).await? });
    Ok(Reply::Opened { name: run.name().into() })
}

async fn files_of(input: Input, attachment: JsValue) -> Result<Vec<File>> {
    match input {
        Input::Files(paths) => {
            let sources =
                attachment.unchecked_into::<Array>().into_iter().map(|blob| BlobSource(blob.unchecked_into()));
            Ok(paths.iter().zip(sources).map(|(path, source)| File::new(path, Rc::new(source))).collect())
        }
        Input::Hosted(urls) => {
            let mut files = Vec::new();
            for url in urls {
                files.push(fetch::fetch(&url).await?);
            }
            Ok(files)
        }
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
