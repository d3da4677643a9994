//! URLs of traces: which may be fetched at all, and which only once the user has agreed.

use leptos::prelude::window;
use std::collections::BTreeSet;
use web_sys::Url;

#[derive(Clone)]
pub struct Hosted {
    pub given: Vec<String>,
    /// Each file is here once, however often it was given.
    pub absolute: Vec<String>,
    pub origins: BTreeSet<String>,
}

impl Hosted {
    /// Fails with a message for the user.
    pub fn new(given: Vec<String>) -> Result<Self, String> {
        let mut absolute = Vec::new();
        let mut seen = BTreeSet::new();
        let mut origins = BTreeSet::new();
        for text in &given {
            let url = fetchable(text).map_err(|cause| format!("{text}: {cause}"))?;
            origins.insert(url.origin());
            if seen.insert(url.href()) {
                absolute.push(url.href());
            }
        }
        Ok(Self { given, absolute, origins })
    }

    /// The origins that are neither the page's own nor among those that the user has agreed to.
    pub fn unagreed_origins(&self, agreed: &BTreeSet<String>) -> Vec<String> {
        self.origins.difference(agreed).filter(|&origin| *origin != window().origin()).cloned().collect()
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

/// The page's own address, without a fragment.
pub fn site() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().into()
}

pub fn is_loopback(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "[::1]")
}
