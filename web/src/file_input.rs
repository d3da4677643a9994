//! The hidden inputs through which the user chooses files or a folder.

use crate::app::use_app;
use crate::opening::{files_of, list};
use crate::source::Files;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlElement, HtmlInputElement};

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
    let app = use_app();
    let on_change = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let files = files_of(input.files());
        // Otherwise the same files could not be chosen twice running.
        input.set_value("");
        if !files.is_empty() {
            list(app, files, on_chosen);
        }
    };
    let folder = view! { <input type="file" id=folder_id data-testid=folder_id hidden on:change=on_change /> };
    view! {
        <input type="file" multiple id=files_id data-testid=files_id hidden on:change=on_change />
        {folder.attr("webkitdirectory", "")}
    }
}
