//! The hidden inputs through which the user chooses files or a folder.

use crate::source::{Files, dropped_file};
use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Event, File, FileList, HtmlElement, HtmlInputElement};

/// Opens the browser's dialog for one of the inputs.
pub fn click(id: &str) {
    if let Some(input) = document().get_element_by_id(id) {
        input.unchecked_ref::<HtmlElement>().click();
    }
}

/// `on_chosen` is given at least one file.
#[component]
pub fn FileInputs(
    files_id: &'static str,
    folder_id: &'static str,
    on_chosen: impl Fn(Files) + Copy + 'static,
) -> impl IntoView {
    let on_change = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let files = listed(input.files());
        // Otherwise the same files could not be chosen twice running.
        input.set_value("");
        if !files.is_empty() {
            on_chosen(files);
        }
    };
    let folder = view! { <input type="file" id=folder_id data-testid=folder_id hidden on:change=on_change /> };
    view! {
        <input type="file" multiple id=files_id data-testid=files_id hidden on:change=on_change />
        {folder.attr("webkitdirectory", "")}
    }
}

pub fn listed(list: Option<FileList>) -> Files {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    files.map(|file| dropped_file(path_in_chosen_folder(&file).unwrap_or_else(|| file.name()), file)).collect()
}

fn path_in_chosen_folder(file: &File) -> Option<String> {
    Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string().filter(|path| !path.is_empty())
}
