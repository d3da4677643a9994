//! What the page says of a drop while it is looked through, and afterwards.

use super::progress_screen::fraction_done;
use super::served::OutageNotice;
use crate::app::{App, use_app};
use crate::open_trace::OpenTrace;
use leptos::prelude::*;
use rankline_protocol::units;

/// How many of the entries that were skipped are named.
const MOST_SKIPPED: usize = 5;

/// Floats over the page, so that the trace beneath keeps its place.
#[component]
pub fn DropNotices() -> impl IntoView {
    let app = use_app();
    view! {
        <div class="drop-notices">
            {move || listing(app.unlisted.get())}
            <OutageNotice />
            {move || app.incoming.get().map(|incoming| looking_through(app, incoming))}
            {move || app.refusal.get().map(|message| refusal(app, message))}
            {move || skipped(app, &app.skipped.read())}
        </div>
    }
}

fn listing(left: usize) -> Option<impl IntoView> {
    let words = format!("Listing the files: {} to go", units::count(left as u64));
    (left > 0).then(|| view! { <div class="notice"><p>{words}</p></div> })
}

fn looking_through(app: App, incoming: OpenTrace) -> impl IntoView {
    let progress = incoming.watch_state(|state| state.progress.clone());
    let cancel = move |_| {
        app.dropped.write().take_back();
        app.close_incoming();
    };
    view! {
        <div class="notice">
            <p>"Looking through " {incoming.name}</p>
            <progress aria-label="Looking through the drop" value=move || fraction_done(&progress.read()) />
            <button on:click=cancel>"Cancel"</button>
        </div>
    }
}

fn refusal(app: App, message: String) -> impl IntoView {
    view! {
        <div class="notice alert">
            <p role="alert">{message}</p>
            <button on:click=move |_| app.refusal.set(None)>"Dismiss"</button>
        </div>
    }
}

fn skipped(app: App, entries: &[String]) -> Option<impl IntoView + use<>> {
    if entries.is_empty() {
        return None;
    }
    let mut lines = vec!["The browser could not read these, so they are left out:".to_owned()];
    lines.extend(entries.iter().take(MOST_SKIPPED).cloned());
    if entries.len() > MOST_SKIPPED {
        lines.push(format!("and {} more", units::count((entries.len() - MOST_SKIPPED) as u64)));
    }
    Some(view! {
        <div class="notice caution">
            <p role="status" data-testid="skipped">{lines.join("\n")}</p>
            <button on:click=move |_| app.skipped.set(Vec::new())>"Dismiss"</button>
        </div>
    })
}
