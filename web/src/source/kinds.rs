use super::hosted::Hosted;
use super::samples;
use js_sys::Array;
use rankline_protocol::messages::Input;
use rankline_view::link::Place;
use rankline_view::{DroppedFile, DroppedFiles};
use std::rc::Rc;
use wasm_bindgen::JsValue;
use web_sys::File;

pub type Files = Vec<DroppedFile<File>>;

#[derive(Clone)]
pub enum Source {
    /// Holds all that had been dropped when the trace was opened.
    Files(Rc<DroppedFiles<File>>),
    /// Holds the name of its file.
    Sample(&'static str),
    Hosted(Hosted),
    /// Holds the excerpt as a link does.
    Excerpt(String),
    /// The runs of `rankline serve`.
    Served,
}

impl Source {
    /// Just these files, as one drop.
    pub fn of_files(files: Files) -> Self {
        let mut dropped = DroppedFiles::default();
        dropped.add(files);
        Self::Files(Rc::new(dropped))
    }

    /// What an engine's host needs to open it, with the attachment to that.
    pub fn input(&self) -> (Input, JsValue) {
        match self {
            Self::Files(files) => {
                let paths = files.iter().map(|(path, _)| path).collect();
                let blobs: Array = files.iter().map(|(_, file)| &file.handle).collect();
                (Input::Files(paths), blobs.into())
            }
            Self::Sample(sample) => (Input::Sample(samples::url(sample)), JsValue::UNDEFINED),
            Self::Hosted(hosted) => (Input::Hosted(hosted.absolute.clone()), JsValue::UNDEFINED),
            Self::Excerpt(packed) => (Input::Excerpt(packed.clone()), JsValue::UNDEFINED),
            Self::Served => (Input::Served, JsValue::UNDEFINED),
        }
    }

    /// Local files have no place yet, since only the worker can take their fingerprint.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Files(_) => None,
            Self::Sample(sample) => Some(Place::Sample((*sample).into())),
            Self::Hosted(hosted) => Some(Place::Hosted(hosted.given.clone())),
            Self::Excerpt(packed) => Some(Place::Excerpt(packed.clone())),
            Self::Served => Some(Place::Served),
        }
    }

    /// A name for messages, until the run's own name is known.
    pub fn name(&self) -> String {
        match self {
            Self::Files(files) if files.newest().is_empty() => "The files that were dropped".into(),
            Self::Files(files) => name_of_files(&files.at(&files.newest())),
            Self::Sample(sample) => (*sample).into(),
            Self::Hosted(hosted) => first_and_others(hosted.given.first(), hosted.given.len()),
            Self::Excerpt(_) => "Excerpt".into(),
            Self::Served => "Runs on the server".into(),
        }
    }

    /// The places of the files that have just been dropped. Other sources have none.
    pub fn newest(&self) -> Vec<u32> {
        if let Self::Files(files) = self { files.newest() } else { Vec::new() }
    }

    /// The user's files at these places. Other sources have none.
    pub fn files_at(&self, places: &[u32]) -> Files {
        if let Self::Files(files) = self { files.at(places) } else { Files::new() }
    }
}

pub fn dropped_file(path: String, file: File) -> DroppedFile<File> {
    DroppedFile { path, size: file.size() as u64, modified: file.last_modified() as i64, handle: file }
}

/// Names some files by the largest.
pub fn name_of_files(files: &Files) -> String {
    let largest = files.iter().max_by_key(|file| file.size);
    first_and_others(largest.map(|file| &file.path), files.len())
}

fn first_and_others(first: Option<&String>, count: usize) -> String {
    match first {
        Some(first) if count > 1 => format!("{first} and {} more", count - 1),
        only => only.cloned().unwrap_or_default(),
    }
}
