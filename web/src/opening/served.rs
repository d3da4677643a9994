//! What only a page has that `rankline serve` is behind: the way to its runs, and the word of a lost connection.

use super::load::open;
use super::progress_screen::in_words;
use crate::app::{App, use_app};
use crate::connection::Outage;
use crate::source::{Source, is_served};
use leptos::prelude::*;
use rankline_view::View;

/// Lists the server's runs, or opens its only one.
pub fn open_served(app: App) {
    open(app, Source::Served, None, View::default());
}

#[component]
pub fn ServedRunsButton(class: &'static str) -> impl IntoView {
    let app = use_app();
    is_served().then(|| view! { <button class=class on:click=move |_| open_served(app)>"Runs on the server"</button> })
}

#[component]
pub fn OutageNotice() -> impl IntoView {
    let app = use_app();
    let outage = Memo::new(move |_| app.shown_traces().iter().find_map(|trace| trace.outage.get()));
    let words = move || match outage.get()? {
        Outage::Unreachable => Some(
            "The connection to the server is lost. Check your SSH tunnel, and that rankline serve still runs. This \
             page keeps trying, and will go on with the same view."
                .into(),
        ),
        Outage::Locked => Some(
            "The server has been started anew, with another secret. Open the address that it printed, in this tab or \
             another, and this page will go on with the same view."
                .into(),
        ),
        Outage::Reopening(progress) => Some(format!("The server is opening the run again. {}", in_words(&progress))),
    };
    view! {
        <Show when=move || outage.read().is_some()>
            <div class="notice caution"><p role="status" data-testid="connection">{words}</p></div>
        </Show>
    }
}
