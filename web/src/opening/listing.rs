//! Learns the sizes and dates of the files that the user gives.
//!
//! Chromium asks the disk for those when a script first wants them, or sends the file to a worker, and blocks the page
//! for up to a millisecond meanwhile. So many files are gone through in slices, between which the page goes on.

use crate::app::App;
use crate::source::{Files, dropped_file};
use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Reflect};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{File, FileList};

/// So few files are gone through at once.
const FEW_FILES: usize = 32;
const SLICE_MS: f64 = 25.0;

/// Files with their paths within the drop.
pub type Unlisted = Vec<(String, File)>;

pub fn files_of(list: Option<FileList>) -> Unlisted {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).map(with_path).collect()
}

pub fn with_path(file: File) -> (String, File) {
    let in_folder = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
    (in_folder.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)
}

pub fn list(app: App, files: Unlisted, on_listed: impl FnOnce(Files) + 'static) {
    let count = files.len();
    let mut described = files.into_iter().map(|(path, file)| dropped_file(path, file));
    if count <= FEW_FILES {
        return on_listed(described.collect());
    }
    *app.unlisted.write() += count;
    spawn_local(async move {
        let mut listed = Files::with_capacity(count);
        let mut counted = 0;
        let mut slice_end = Date::now() + SLICE_MS;
        for file in &mut described {
            if Date::now() >= slice_end {
                *app.unlisted.write() -= listed.len() - counted;
                counted = listed.len();
                TimeoutFuture::new(0).await;
                slice_end = Date::now() + SLICE_MS;
            }
            listed.push(file);
        }
        on_listed(listed);
        *app.unlisted.write() -= count - counted;
    });
}
