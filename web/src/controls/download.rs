use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use web_sys::HtmlAnchorElement;

/// Some browsers look a download's URL up only a while after the click.
const URL_LIFETIME_MS: u32 = 60_000;

/// Has the browser save a blob as a file.
pub fn download(name: &str, blob: impl Into<Blob>) {
    let url = ObjectUrl::from(blob.into());
    let anchor: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(URL_LIFETIME_MS, move || drop(url)).forget();
}
