//! The browser's history, whose entries are links.

use crate::source::site;
use leptos::prelude::window;
use rankline_view::link::{LinkError, PageLink};
use wasm_bindgen::JsValue;

/// Which entry of the history an address is written to.
#[derive(Clone, Copy)]
pub enum Entry {
    New,
    /// What a link has opened takes that link's entry, or going back would lead forward again.
    Same,
    /// The same entry if that names the same trace, and else a new one.
    SameForSameTrace,
}

pub fn addressed_link() -> Result<Option<PageLink>, LinkError> {
    PageLink::read(&window().location().hash().unwrap_or_default())
}

/// Without a link, this writes the address of the start page. It tells whether the address has changed.
pub fn write_address(link: Option<PageLink>, entry: Entry) -> bool {
    let Ok(history) = window().history() else { return false };
    let addressed = addressed_link();
    if addressed.as_ref() == Ok(&link) {
        return false;
    }
    let is_same_trace = match (&addressed, &link) {
        (Ok(Some(old)), Some(new)) => new.continues(old),
        _ => false,
    };
    let replaces = match entry {
        Entry::New => false,
        Entry::Same => true,
        Entry::SameForSameTrace => is_same_trace,
    };
    let address = site() + &link.map(|link| link.spell()).unwrap_or_default();
    // A browser refuses if this comes too often, and then the next change catches up.
    let written = if replaces {
        let state = history.state().ok().filter(|_| is_same_trace).unwrap_or(JsValue::NULL);
        history.replace_state_with_url(&state, "", Some(&address))
    } else {
        // The state says whether the entry before is an earlier view of the same trace.
        history.push_state_with_url(&is_same_trace.into(), "", Some(&address))
    };
    written.is_ok()
}

/// Goes to the view before the present one, and never away from the trace.
pub fn go_back() {
    if let Ok(history) = window().history()
        && history.state().is_ok_and(|has_earlier_view| has_earlier_view.is_truthy())
    {
        _ = history.back();
    }
}

pub fn go_forward() {
    if let Ok(history) = window().history() {
        _ = history.forward();
    }
}
