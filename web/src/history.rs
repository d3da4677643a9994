//! The browser's history, whose entries are links.

use crate::source::site;
use leptos::prelude::window;
use rankline_view::link::{Link, LinkError};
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

pub fn addressed_link() -> Result<Option<Link>, LinkError> {
    Link::read(&window().location().hash().unwrap_or_default())
}

/// Without a link, this writes the address of the start page.
pub fn write_address(link: Option<Link>, entry: Entry) {
    let Ok(history) = window().history() else { return };
    let addressed = addressed_link();
    if addressed.as_ref() == Ok(&link) {
        return;
    }
    let is_same_trace = match (&addressed, &link) {
        // An entry that names no run yet is that of the choice among them.
        (Ok(Some(old)), Some(new)) => old.place == new.place && (old.run == new.run || old.run.is_none()),
        _ => false,
    };
    let replaces = match entry {
        Entry::New => false,
        Entry::Same => true,
        Entry::SameForSameTrace => is_same_trace,
    };
    let address = site() + &link.map(|link| link.spell()).unwrap_or_default();
    // A browser refuses if this comes too often, and then the next change catches up.
    let _ = if replaces {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&address))
    } else {
        // The state says whether the entry before is an earlier view of the same trace.
        history.push_state_with_url(&is_same_trace.into(), "", Some(&address))
    };
}

/// Goes to the view before the `present` one, even if that has not settled yet, and never away from the trace.
pub fn go_back(present: Option<Link>) {
    write_address(present, Entry::New);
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
