//! Takes files and folders, dropped anywhere on the page or chosen in a dialog.

use super::folders::walk;
use super::load::{add_files, refuse_drop};
use crate::app::{App, use_app};
use crate::comparison;
use crate::file_input::{FileInputs, click, listed};
use crate::source::Files;
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DataTransfer, DragEvent, FileSystemEntry};

const FILES_INPUT: &str = "open-files";
const FOLDER_INPUT: &str = "open-folder";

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
    let items = data.items();
    let entry = |index: u32| items.get(index)?.webkit_get_as_entry().ok()?;
    let entries: Vec<FileSystemEntry> = (0..items.length()).filter_map(entry).collect();
    if !entries.iter().any(FileSystemEntry::is_directory) {
        return take_files(app, listed(data.files()));
    }
    let name = entries[0].name();
    spawn_local(async move {
        let contents = walk(entries).await;
        if !contents.files.is_empty() {
            add(app, contents.files);
        } else if contents.skipped.is_empty() {
            refuse_drop(app, format!("{name}: the folder holds no files"));
        } else {
            refuse_drop(app, format!("{name}: the folder holds no files that can be read"));
        }
        app.skipped.set(contents.skipped);
    });
}
