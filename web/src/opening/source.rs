use super::samples::Sample;
use crate::share::Hosted;
use js_sys::Array;
use rankline_protocol::messages::Input;
use rankline_view::link::Place;
use wasm_bindgen::JsValue;
use web_sys::File;

/// Where a trace comes from.
#[derive(Clone)]
pub enum Source {
    /// With their paths.
    Files(Vec<(String, File)>),
    Sample(&'static Sample),
    Hosted(Hosted),
    /// As a link holds it.
    Excerpt(String),
}

impl Source {
    /// What the worker needs to open it.
    pub fn input(&self) -> (Input, JsValue) {
        match self {
            Self::Files(files) => {
                let (paths, blobs) = (files.iter().map(|(path, _)| path.clone()), files.iter().map(|(_, file)| file));
                (Input::Files(paths.collect()), blobs.collect::<Array>().into())
            }
            Self::Sample(sample) => (Input::Sample(sample.url()), JsValue::UNDEFINED),
            Self::Hosted(hosted) => (Input::Hosted(hosted.absolute.clone()), JsValue::UNDEFINED),
            Self::Excerpt(packed) => (Input::Excerpt(packed.clone()), JsValue::UNDEFINED),
        }
    }

    /// `None` for local files, whose fingerprint only the worker knows.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Files(_) => None,
            Self::Sample(sample) => Some(Place::Sample(sample.file.into())),
            Self::Hosted(hosted) => Some(Place::Hosted(hosted.given.clone())),
            Self::Excerpt(packed) => Some(Place::Excerpt(packed.clone())),
        }
    }

    /// For messages, until the run's own name is known.
    pub fn name(&self) -> String {
        match self {
            Self::Files(files) => match files.iter().max_by_key(|(_, file)| file.size() as u64) {
                Some((path, _)) if files.len() > 1 => format!("{path} and {} more", files.len() - 1),
                largest => largest.map(|(path, _)| path.clone()).unwrap_or_default(),
            },
            Self::Sample(sample) => sample.file.into(),
            Self::Hosted(hosted) => hosted.name(),
            Self::Excerpt(_) => "Excerpt".into(),
        }
    }
}
