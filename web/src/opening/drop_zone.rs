//! Takes files and folders, dropped anywhere on the page or chosen in a dialog.

use super::folders::{dropped_file, walk};
use super::load::{add_files, refuse_drop};
use crate::app::{App, use_app};
use crate::source::Files;
use gloo::events::{EventListener, EventListenerOptions};
use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DataTransfer, DragEvent, Event, File, FileList, FileSystemEntry, HtmlElement, HtmlInputElement};

const FILES_INPUT: &str = "open-files";
const FOLDER_INPUT: &str = "open-folder";

pub fn choose_files() {
    click(FILES_INPUT);
}

pub fn choose_folder() {
    click(FOLDER_INPUT);
}

fn click(id: &str) {
    if let Some(input) = document().get_element_by_id(id) {
        input.unchecked_ref::<HtmlElement>().click();
    }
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
    let on_chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let files = listed(input.files());
        // Otherwise the same files could not be chosen twice running.
        input.set_value("");
        take_files(app, files);
    };
    let invitation = move || if app.dropped.read().is_empty() { "Drop to open" } else { "Drop to add" };
    let folder = view! { <input type="file" id=FOLDER_INPUT data-testid=FOLDER_INPUT hidden on:change=on_chosen /> };
    view! {
        <input type="file" multiple id=FILES_INPUT data-testid=FILES_INPUT hidden on:change=on_chosen />
        {folder.attr("webkitdirectory", "")}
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

fn listed(list: Option<FileList>) -> Files {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    files.map(|file| dropped_file(path_in_chosen_folder(&file).unwrap_or_else(|| file.name()), file)).collect()
}

fn path_in_chosen_folder(file: &File) -> Option<String> {
    Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string().filter(|path| !path.is_empty())
}

fn take_files(app: App, files: Files) {
    if !files.is_empty() {
        app.skipped.set(Vec::new());
        add_files(app, files);
    }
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
            add_files(app, contents.files);
        } else if contents.skipped.is_empty() {
            refuse_drop(app, format!("{name}: the folder holds no files"));
        } else {
            refuse_drop(app, format!("{name}: the folder holds no files that can be read"));
        }
        app.skipped.set(contents.skipped);
    });
}
