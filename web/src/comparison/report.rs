//! Saves the report on the open trace, or on the runs that are compared.

use super::asking::{Interview, gather_figures};
use crate::app::{App, use_app};
use crate::controls::download;
use gloo::file::Blob;
use leptos::prelude::*;
use rankline_compare::Scaling;
use rankline_protocol::QueryError;
use rankline_report::{Options, ReportedRun, report};
use std::sync::Arc;
use wasm_bindgen_futures::spawn_local;

/// The items of an Export menu. `is_writing` is true from the click until the file is saved.
#[component]
pub fn ReportItems(is_writing: RwSignal<bool>) -> impl IntoView {
    let app = use_app();
    let save = move |shows_identities| {
        is_writing.set(true);
        spawn_local(async move {
            if let Err(error) = save_report(app, shows_identities).await {
                app.refusal.set(Some(format!("The report could not be written. {error}")));
            }
            is_writing.try_set(false);
        });
    };
    let is_unready = move || is_writing.get() || (app.compared.is_shown.get() && app.compared.result.read().is_none());
    view! {
        <button
            class="item"
            title="Host names, users and command lines are left out"
            disabled=is_unready
            on:click=move |_| save(false)
        >
            "Report as HTML"
        </button>
        <button class="item" disabled=is_unready on:click=move |_| save(true)>"Report with hosts and users"</button>
    }
}

async fn save_report(app: App, shows_identities: bool) -> Result<(), QueryError> {
    let mut subjects = Vec::new();
    for run in app.compared.runs.get_untracked() {
        if let Some(figures) = untrack(|| run.figures()) {
            subjects.push((Interview::of(run.trace), figures.clone()));
        }
    }
    let mut name = "comparison".to_owned();
    if subjects.is_empty() {
        let trace = app.trace.get_untracked();
        let figures = gather_figures(trace).await?;
        name.clone_from(&figures.name);
        subjects.push((Interview::of(trace), Arc::new(figures)));
    }
    let mut runs = Vec::new();
    for (engine, figures) in &subjects {
        runs.push(ReportedRun { figures: figures.clone(), engine, clocks: engine.presentation.clocks.clone() });
    }
    let scaling = if app.compared.view.read_untracked().is_weak { Scaling::Weak } else { Scaling::Strong };
    let html = report(&runs, Options { scaling, shows_identities }).await?;
    download(&format!("{name}-report.html"), Blob::new_with_options(html.as_str(), Some("text/html")));
    Ok(())
}
