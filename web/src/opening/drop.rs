//! Takes files and folders, dropped anywhere on the page or chosen in a dialog.

use crate::app::{App, use_app};
use futures::future::join_all;
use gloo::events::{EventListener, EventListenerOptions};
use js_sys::{Array, Function, Promise, Reflect};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, DragEvent, Event, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
    HtmlElement, HtmlInputElement,
};

type OnDrag = dyn Fn(&DragEvent, DataTransfer);

pub fn choose_files() {
    click("open-files");
}

pub fn choose_folder() {
    click("open-folder");
}

fn click(id: &str) {
    document().get_element_by_id(id).iter().for_each(|input| input.unchecked_ref::<HtmlElement>().click());
}

#[component]
pub fn DropZone() -> impl IntoView {
    let (app, is_over) = (use_app(), RwSignal::new(false));
    let on_drag = |name: &'static str, hear: Box<OnDrag>| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&window(), name, options, move |event| {
            let event: &DragEvent = event.unchecked_ref();
            if let Some(data) = event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                hear(event, data);
            }
        });
        listener.forget();
    };
    on_drag("dragover", Box::new(move |_, _| is_over.set(true)));
    on_drag("dragleave", Box::new(move |event, _| is_over.set(event.related_target().is_some())));
    on_drag(
        "drop",
        Box::new(move |_, data| {
            is_over.set(false);
            take_drop(app, &data);
        }),
    );
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let files = listed(input.files());
        // Otherwise the same files could not be chosen twice running.
        input.set_value("");
        if !files.is_empty() {
            app.open_files(files);
        }
    };
    let folder = view! { <input type="file" id="open-folder" data-testid="open-folder" hidden on:change=chosen /> };
    view! {
        <input type="file" multiple id="open-files" data-testid="open-files" hidden on:change=chosen />
        {folder.attr("webkitdirectory", "")}
        <div class="drop-veil" hidden=move || !is_over.get()>"Drop to open"</div>
    }
}

fn listed(list: Option<FileList>) -> Vec<(String, File)> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    let path = |file: &File| Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string();
    files.map(|file| (path(&file).filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file)).collect()
}

fn take_drop(app: App, data: &DataTransfer) {
    let items = data.items();
    let entry = |index: u32| items.get(index)?.webkit_get_as_entry().ok()?;
    let entries: Vec<FileSystemEntry> = (0..items.length()).filter_map(entry).collect();
    if !entries.iter().any(FileSystemEntry::is_directory) {
        return app.open_files(listed(data.files()));
    }
    let name = entries[0].name();
    spawn_local(async move {
        match walk(entries).await {
            Ok(files) if files.is_empty() => app.fail(format!("{name}: the folder holds no files"), false),
            Ok(files) => app.open_files(files),
            Err(error) => app.fail(format!("{name}: {}", error.unchecked_into::<js_sys::Error>().message()), false),
        }
    });
}

async fn walk(mut entries: Vec<FileSystemEntry>) -> Result<Vec<(String, File)>, JsValue> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_file() {
            let path = entry.full_path().trim_start_matches('/').to_owned();
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file = called_back(|done, failed| entry.file_with_callback_and_callback(done, failed));
            files.push(async move { Ok((path, file.await?.unchecked_into())) });
            continue;
        }
        // A reader hands a folder over in batches, and then an empty one.
        let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        loop {
            let batch = called_back(|done, failed| drop(reader.read_entries_with_callback_and_callback(done, failed)));
            let batch: Array = batch.await?.unchecked_into();
            if batch.length() == 0 {
                break;
            }
            entries.extend(batch.into_iter().map(JsCast::unchecked_into));
        }
    }
    join_all(files).await.into_iter().collect()
}

fn called_back(start: impl Fn(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, failed| start(&done, &failed)).into()
}
