//! Takes files and folders, dropped anywhere on the page or chosen in a dialog.

use super::folders::walk;
use super::listing::{Unlisted, files_of, list, with_path};
use super::load::{add_files, refuse_drop};
use crate::app::{App, use_app};
use crate::comparison;
use crate::file_input::{FileInputs, click};
use crate::source::Files;
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use std::collections::BTreeSet;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DataTransfer, DragEvent, FileSystemEntry};

const FILES_INPUT: &str = "open-files";
const FOLDER_INPUT: &str = "open-folder";
/// In a drop of more items than this, not each is asked whether it is a folder.
const MANY_ITEMS: u32 = 500;

pub fn choose_files() {
    click(FILES_INPUT);
}

pub fn choose_folder() {
    click(FOLDER_INPUT);
}

#[component]
pub fn DropZone() -> impl IntoView {
    let app = use_app();
    let is_over = RwSignal::new(false);
    on_file_drag("dragover", move |_, _| is_over.set(true));
    on_file_drag("dragleave", move |event, _| is_over.set(event.related_target().is_some()));
    on_file_drag("drop", move |_, data| {
        is_over.set(false);
        take_drop(app, &data);
    });
    let invitation = move || match app.dropped.read().is_empty() {
        _ if app.compared.is_shown.get() => "Drop to compare",
        true => "Drop to open",
        false => "Drop to add",
    };
    view! {
        <FileInputs files_id=FILES_INPUT folder_id=FOLDER_INPUT on_chosen=move |files| take_files(app, files) />
        <div class="drop-veil" hidden=move || !is_over.get()>{invitation}</div>
    }
}

/// Listens, for as long as the page lives, to drags that carry files.
fn on_file_drag(event_name: &'static str, hear: impl Fn(&DragEvent, DataTransfer) + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    let listener = EventListener::new_with_options(&window(), event_name, options, move |event| {
        let event: &DragEvent = event.unchecked_ref();
        if let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            hear(event, data);
        }
    });
    listener.forget();
}

fn take_files(app: App, files: Files) {
    if !files.is_empty() {
        app.skipped.set(Vec::new());
        add(app, files);
    }
}

/// During a comparison, further files are further runs.
fn add(app: App, files: Files) {
    if app.compared.is_shown.get_untracked() { comparison::add_files(app, files) } else { add_files(app, files) }
}

fn take_drop(app: App, data: &DataTransfer) {
    let (entries, plain_files) = sort_items(data);
    if !entries.iter().any(FileSystemEntry::is_directory) {
        return list(app, files_of(data.files()), move |files| take_files(app, files));
    }
    let name = entries[0].name();
    spawn_local(async move {
        let mut contents = walk(entries).await;
        contents.files.extend(plain_files);
        if !contents.files.is_empty() {
            list(app, contents.files, move |files| add(app, files));
        } else if contents.skipped.is_empty() {
            refuse_drop(app, format!("{name}: the folder holds no files"));
        } else {
            refuse_drop(app, format!("{name}: the folder holds no files that can be read"));
        }
        app.skipped.set(contents.skipped);
    });
}

/// The entries of the items that may be folders, and the other items.
///
/// An entry can be had only during the drop, and Chromium blocks the page while it asks the disk for each. So among
/// many items, one file with an extension stands for all with that extension. Should one of them be a folder after
/// all, it is reported as a file that cannot be read.
fn sort_items(data: &DataTransfer) -> (Vec<FileSystemEntry>, Unlisted) {
    let items = data.items();
    let are_many = items.length() > MANY_ITEMS;
    let mut extensions_of_files = BTreeSet::new();
    let mut entries = Vec::new();
    let mut plain_files = Unlisted::new();
    for item in (0..items.length()).filter_map(|index| items.get(index)) {
        let file = item.get_as_file().ok().flatten().filter(|_| are_many);
        let extension = file.as_ref().and_then(|file| Some(file.name().rsplit_once('.')?.1.to_owned()));
        if extension.as_ref().is_some_and(|extension| extensions_of_files.contains(extension)) {
            plain_files.extend(file.map(with_path));
        } else if let Ok(Some(entry)) = item.webkit_get_as_entry() {
            extensions_of_files.extend(extension.filter(|_| entry.is_file()));
            entries.push(entry);
        }
    }
    (entries, plain_files)
}
