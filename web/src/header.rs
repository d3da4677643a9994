//! The bar at the top of the page.

use crate::app::{App, use_app};
use crate::comparison::{CompareMenu, ComparisonBar};
use crate::controls::{Menu, later, on_shortcut};
use crate::export::ExportMenu;
use crate::help::Help;
use crate::open_trace::use_trace;
use crate::opening::{RunTitle, ServedRunsButton, choose_files, choose_folder};
use crate::search::SearchBox;
use crate::share::Share;
use leptos::prelude::*;
use rankline_protocol::{Outline, units};
use rankline_trace::TrackKind;
use rankline_view::Phase;
use std::collections::BTreeSet;

#[component]
pub fn Header() -> impl IntoView {
    let app = use_app();
    on_shortcut("o", choose_files);
    Effect::new(move || {
        let trace = app.trace.get();
        match trace.phase.get() {
            Phase::Open => document().set_title(&format!("{} · Rankline", trace.name.get())),
            _ if app.compared.is_shown.get() => document().set_title("Comparison · Rankline"),
            _ => document().set_title("Rankline"),
        }
    });
    view! {
        <header>
            <h1>"Rankline"</h1>
            {while_open(app, || view! { <RunTitle /> <Facts /> }.into_any())}
            <span class="grow" />
            {while_open(app, || later(|| SearchBox().into_any()).into_any())}
            <Menu label="Open" attr:hidden=move || app.compared.is_shown.get()>
                <ServedRunsButton class="item" />
                <button class="item" on:click=|_| choose_files()>"Files…"</button>
                <button class="item" on:click=|_| choose_folder()>"Folder…"</button>
                <button class="item" title="Close the trace and forget all files" on:click=move |_| app.start_afresh()>
                    "Start afresh"
                </button>
            </Menu>
            {while_open(app, || later(|| view! { <CompareMenu /> <ExportMenu /> <Share /> }.into_any()).into_any())}
            {move || app.compared.is_shown.get().then(ComparisonBar)}
            <Help />
        </header>
    }
}

/// Shows a part while the trace on the screen is open, with that trace in its context.
fn while_open(app: App, part: fn() -> AnyView) -> impl IntoView {
    move || {
        let trace = app.trace.get();
        provide_context(trace);
        (trace.phase.get() == Phase::Open).then(|| untrack(part))
    }
}

#[component]
fn Facts() -> impl IntoView {
    let outline = use_trace().outline;
    let words = Memo::new(move |_| facts(&outline.read()));
    view! { <span class="facts" title=words>{words}</span> }
}

fn facts(outline: &Outline) -> String {
    let threads = outline.tracks.iter().filter(|track| matches!(track.kind, TrackKind::Thread | TrackKind::Helper));
    let of_threads: BTreeSet<u32> = threads.clone().map(|track| track.key.process).collect();
    let threads = threads.count();
    let streams = outline.tracks.iter().filter(|track| track.kind == TrackKind::Stream).count();
    let mut facts = vec![outline.about.format_name.clone()];
    if !of_threads.is_empty() {
        facts.push(units::counted(of_threads.len() as u64, "rank"));
    }
    if threads > of_threads.len() {
        facts.push(units::counted(threads as u64, "thread"));
    }
    if streams > 0 {
        facts.push(units::counted(streams as u64, "device stream"));
    }
    let length = outline.held().length();
    if length > 0 {
        facts.push(units::duration(length));
    }
    facts.join(", ")
}
