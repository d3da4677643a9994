//! Lists the files in dropped folders. An entry that cannot be read is noted and passed over.

use super::listing::Unlisted;
use futures::future::join_all;
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

/// Asking for all files at once would block the page.
const FILES_AT_ONCE: usize = 256;

#[derive(Default)]
pub struct Contents {
    pub files: Unlisted,
    /// The path of each entry that could not be read, with the cause.
    pub skipped: Vec<String>,
}

pub async fn walk(mut entries: Vec<FileSystemEntry>) -> Contents {
    let mut contents = Contents::default();
    let mut file_entries: Vec<FileSystemFileEntry> = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_file() {
            file_entries.push(entry.unchecked_into());
        } else if let Err(error) = list_folder(entry.unchecked_ref(), &mut entries).await {
            contents.skipped.push(describe(&entry, error));
        }
    }
    let get_file =
        |entry: &FileSystemFileEntry| called_back(|done, failed| entry.file_with_callback_and_callback(done, failed));
    for batch in file_entries.chunks(FILES_AT_ONCE) {
        for (entry, file) in batch.iter().zip(join_all(batch.iter().map(get_file)).await) {
            match file {
                Ok(file) => contents.files.push((path_of(entry), file.unchecked_into())),
                Err(error) => contents.skipped.push(describe(entry, error)),
            }
        }
    }
    contents
}

/// A reader hands a folder over in batches, and then an empty one.
async fn list_folder(folder: &FileSystemDirectoryEntry, entries: &mut Vec<FileSystemEntry>) -> Result<(), JsValue> {
    let reader = folder.create_reader();
    loop {
        let batch = called_back(|done, failed| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(done, failed) {
                _ = failed.call1(&JsValue::UNDEFINED, &error);
            }
        });
        let batch: Array = batch.await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(());
        }
        entries.extend(batch.into_iter().map(JsCast::unchecked_into));
    }
}

fn path_of(entry: &FileSystemEntry) -> String {
    entry.full_path().trim_start_matches('/').into()
}

fn describe(entry: &FileSystemEntry, error: JsValue) -> String {
    format!("{}: {}", path_of(entry), error.unchecked_into::<js_sys::Error>().message())
}

/// Awaits a call that reports through one of two callbacks, for success and for failure.
fn called_back(start: impl Fn(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, failed| start(&done, &failed)).into()
}
