//! Whether `rankline serve` is behind this page, and the secret that it asks for.
//!
//! The secret is kept in the origin's web storage, so that a reload and a link in a new tab work. A cookie would also
//! go to every other port of `localhost`, where other people's servers may listen.

use super::site;
use leptos::prelude::{document, window};
use rankline_protocol::line::SECRET_KEY;
use wasm_bindgen::JsValue;
use web_sys::{Element, Storage};

const STORAGE_KEY: &str = "rankline secret";

pub fn is_served() -> bool {
    server_mark().is_some()
}

/// Moves a secret from the address into storage, and tells whether there was one. A link may follow it after a `#`.
pub fn take_secret_from_address() -> bool {
    let fragment = window().location().hash().unwrap_or_default();
    let Some((mark, given)) = server_mark().zip(fragment.strip_prefix(SECRET_KEY)) else { return false };
    let (secret, rest) = given.split_at(given.find(|letter: char| !letter.is_ascii_hexdigit()).unwrap_or(given.len()));
    // Where the browser allows no storage, the secret lasts as long as the page.
    if storage().is_none_or(|storage| storage.set_item(STORAGE_KEY, secret).is_err()) {
        _ = mark.set_attribute("content", secret);
    }
    let link = rest.strip_prefix(['#', '&']).map(|link| format!("#{link}")).unwrap_or_default();
    _ = window().history().map(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&(site() + &link))));
    true
}

pub fn secret() -> Option<String> {
    let stored = || storage()?.get_item(STORAGE_KEY).ok()?;
    server_mark()?.get_attribute("content").or_else(stored).filter(|secret| !secret.is_empty())
}

/// What a page with no server says of a link to a server's run.
pub fn needs_server(run: Option<&str>) -> String {
    format!(
        "This link shows {} through rankline serve, and this page has no such server. Start one where the run lies, \
         open the address that it prints, and then put the link's part from # onwards after that page's address.",
        run.unwrap_or("a list of runs")
    )
}

/// The server puts this element into the page.
fn server_mark() -> Option<Element> {
    document().get_element_by_id("server")
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
