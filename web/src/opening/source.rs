use super::samples::Sample;
use js_sys::Array;
use rankline_view::protocol::Input;
use wasm_bindgen::JsValue;
use web_sys::File;

/// Where a trace comes from.
#[derive(Clone)]
pub enum Source {
    /// With their paths.
    Files(Vec<(String, File)>),
    Sample(&'static Sample),
}

impl Source {
    /// What the worker needs to open it.
    pub fn input(&self) -> (Input, JsValue) {
        match self {
            Self::Files(files) => {
                let (paths, blobs) = (files.iter().map(|(path, _)| path.clone()), files.iter().map(|(_, file)| file));
                (Input::Files(paths.collect()), blobs.collect::<Array>().into())
            }
            Self::Sample(sample) => (Input::Hosted(vec![sample.url()]), JsValue::UNDEFINED),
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
        }
    }
}
