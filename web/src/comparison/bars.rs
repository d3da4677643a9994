//! The ways into a comparison, and what the bar at the top of the page has during one.

use super::load::{add_files, compare_runs};
use super::report::ReportItems;
use crate::app::{App, use_app};
use crate::controls::{Dialog, Menu};
use crate::file_input::{FileInputs, click};
use crate::open_trace::{OpenTrace, use_trace};
use crate::share::LinkField;
use crate::source::{is_served, site};
use leptos::prelude::*;
use rankline_protocol::messages::RunChoice;
use rankline_view::MOST_COMPARED;

const FILES_INPUT: &str = "compare-files";
const FOLDER_INPUT: &str = "compare-folder";
/// So many of the other runs among the files are offered. A server's runs cannot be dropped instead, so more of them are.
const MOST_OFFERED: usize = 20;
const MOST_OFFERED_OF_SERVER: usize = 1000;

#[component]
pub fn CompareInputs() -> impl IntoView {
    let app = use_app();
    view! { <FileInputs files_id=FILES_INPUT folder_id=FOLDER_INPUT on_chosen=move |files| add_files(app, files) /> }
}

#[component]
fn AddItems() -> impl IntoView {
    view! {
        <button class="item" on:click=|_| click(FILES_INPUT)>"Another run's files…"</button>
        <button class="item" on:click=|_| click(FOLDER_INPUT)>"Another run's folder…"</button>
    }
}

/// An item for each run in a trace's survey but those that are `taken`.
fn other_runs(app: App, trace: OpenTrace, taken: &[String]) -> impl IntoView + use<> {
    let item = move |run: RunChoice| {
        let name = format!("With {}", run.name);
        let compare = move |_| {
            if let Some(source) = trace.source() {
                compare_runs(app, &source, std::slice::from_ref(&run));
            }
        };
        view! { <button class="item clipped" on:click=compare>{name}</button> }
    };
    let most = if trace.is_on_server() { MOST_OFFERED_OF_SERVER } else { MOST_OFFERED };
    let runs = trace.survey.get().runs.clone();
    runs.into_iter().filter(|run| !taken.contains(&run.name)).take(most).map(item).collect_view()
}

/// Offers to compare the open trace with another. An excerpt has no critical path, and so gets no offer.
#[component]
pub fn CompareMenu() -> impl IntoView {
    let app = use_app();
    let trace = use_trace();
    let others = move || other_runs(app, trace, &[trace.name.get()]);
    trace
        .outline
        .read_untracked()
        .about
        .excerpt
        .is_none()
        .then(|| view! { <Menu label="Compare">{others} <AddItems /></Menu> })
}

/// Offers to compare all the runs among which the user is asked to choose.
#[component]
pub fn CompareAll() -> impl IntoView {
    let app = use_app();
    let trace = use_trace();
    let survey = trace.survey.get_untracked();
    let count = survey.runs.len();
    let compare = move |_| {
        if let Some(source) = trace.source() {
            compare_runs(app, &source, &survey.runs);
        }
    };
    (2..=MOST_COMPARED).contains(&count).then(|| {
        view! {
            <p class="row">
                <button class="primary" on:click=compare>
                    {if count == 2 { "Compare both".into() } else { format!("Compare all {count}") }}
                </button>
                <span class="faint">"See what changed from one to the next, or how the program scales."</span>
            </p>
        }
    })
}

#[component]
pub fn ComparisonBar() -> impl IntoView {
    let app = use_app();
    let compared = app.compared;
    let is_writing = RwSignal::new(false);
    let is_sharing = RwSignal::new(false);
    let link = Memo::new(move |_| compared.link.get().map(|link| site() + &link.spell()).unwrap_or_default());
    let served_runs = move || {
        let traces = app.shown_traces();
        let taken: Vec<String> = traces.iter().map(|trace| trace.name.get()).collect();
        traces.into_iter().find(|trace| trace.is_on_server()).map(|trace| other_runs(app, trace, &taken))
    };
    view! {
        <span class="faint" hidden=move || !is_writing.get()>"Writing the report…"</span>
        <button title="Close all runs and forget all files" on:click=move |_| app.start_afresh()>"Start afresh"</button>
        <Menu label="Add">{served_runs} <AddItems /></Menu>
        <Menu label="Export"><ReportItems is_writing /></Menu>
        <button data-testid="share" on:click=move |_| is_sharing.set(true)>"Share"</button>
        <Dialog title="Share this comparison" is_open=is_sharing>
            <section class="share">
                <p>
                    "The link holds this view and says where each run is, but holds no trace. Its reader is asked for \
                     any files that are on your machine. To pass on the results alone, export the report."
                    {is_served().then_some(" The server's runs need a rankline serve that has them. Its secret is not in the link.")}
                </p>
                <LinkField id="view-link" label="Link to the comparison" link />
            </section>
        </Dialog>
    }
}
