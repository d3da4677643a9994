//! URLs of traces: which may be fetched at all, and which only once the user has agreed.

use super::address::site;
use crate::app::{App, use_app};
use crate::opening::Source;
use leptos::prelude::*;
use rankline_view::View;
use std::cell::RefCell;
use std::collections::BTreeSet;
use web_sys::{SubmitEvent, Url};

thread_local! {
    /// Origins to which the user has agreed since the page was loaded.
    static AGREED: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
}

#[derive(Clone)]
pub struct Hosted {
    pub given: Vec<String>,
    pub absolute: Vec<String>,
    origins: BTreeSet<String>,
}

impl Hosted {
    /// Fails with a message for the user.
    pub(super) fn new(given: Vec<String>) -> Result<Self, String> {
        let (mut absolute, mut seen, mut origins) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for text in &given {
            let url = fetchable(text).map_err(|cause| format!("{text}: {cause}"))?;
            origins.insert(url.origin());
            absolute.extend(seen.insert(url.href()).then(|| url.href()));
        }
        Ok(Self { given, absolute, origins })
    }

    /// The origins that are not the page's own and that the user has not agreed to.
    pub(super) fn strangers(&self) -> Vec<String> {
        let is_known =
            |origin: &String| *origin == window().origin() || AGREED.with_borrow(|agreed| agreed.contains(origin));
        self.origins.iter().filter(|origin| !is_known(origin)).cloned().collect()
    }

    pub(super) fn agree_and_open(self, app: App, run: Option<String>, view: View) {
        AGREED.with_borrow_mut(|agreed| agreed.extend(self.origins.clone()));
        app.open(Source::Hosted(self), run, view);
    }

    pub fn name(&self) -> String {
        match self.given.as_slice() {
            [first, others @ ..] if !others.is_empty() => format!("{first} and {} more", others.len()),
            only => only.concat(),
        }
    }
}

fn fetchable(text: &str) -> Result<Url, &'static str> {
    let url = Url::new_with_base(text, &site()).ok().filter(|_| !text.trim().is_empty());
    let url = url.ok_or("this is no URL. Give the address of a trace, such as https://host/run.tar.gz.")?;
    match url.protocol().as_str() {
        "http:" if site().starts_with("https:") && !is_loopback(&url.hostname()) => Err(
            "a page on https may not fetch from plain http (mixed content). Use an https address, open Rankline over \
             http, or download the file and drop it here.",
        ),
        "http:" | "https:" if url.username().is_empty() && url.password().is_empty() => Ok(url),
        "http:" | "https:" => Err("Rankline sends no passwords. Download the file and drop it here."),
        _ => Err("only http and https addresses can be opened. A file on this machine can be dropped here."),
    }
}

pub(super) fn is_loopback(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]")
}

#[component]
pub fn UrlField() -> impl IntoView {
    let (app, text) = (use_app(), RwSignal::new(String::new()));
    if let Some(Source::Hosted(failed)) = app.source.get_untracked() {
        text.set(failed.given.join(" "));
    }
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match Hosted::new(text.read_untracked().split_whitespace().map(String::from).collect()) {
            // Whoever types an address has named the site and made the click.
            Ok(hosted) => hosted.agree_and_open(app, None, View::default()),
            Err(message) => app.refuse_link(message),
        }
    };
    view! {
        <form class="row url-field" on:submit=submit>
            <input
                class="grow"
                aria-label="URL of a trace"
                placeholder="https://host/run.tar.gz, or several URLs"
                spellcheck="false"
                prop:value=text
                on:input=move |event| text.set(event_target_value(&event))
            />
            <button disabled=move || text.read().trim().is_empty()>"Open URL"</button>
        </form>
    }
}
