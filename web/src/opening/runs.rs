//! The runs that the files hold: as a screen to choose from, and as a menu under the title.

use super::load::switch_run;
use crate::app::use_app;
use crate::comparison::CompareAll;
use crate::controls::Menu;
use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::messages::{RunChoice, Survey, Unreadable};
use rankline_protocol::units;

const MOST_LISTED: usize = 1000;

#[component]
pub fn RunChooser() -> impl IntoView {
    let trace = use_trace();
    let runs = units::counted(trace.survey.read_untracked().runs.len() as u64, "run");
    let place = match trace.survey.read_untracked().shared_folder() {
        "" => String::new(),
        folder => format!(" in {folder}"),
    };
    let holder = if trace.is_on_server() { "The server has" } else { "These files hold" };
    let missing = trace.peek(|state| state.run.clone()).map(|run| {
        let words = format!("The link's run, {run}, is not among them. The one that you choose gets its view.");
        view! { <div class="alert"><p role="alert">{words}</p></div> }
    });
    view! {
        <main class="screen">
            <h2>{format!("{holder} {runs}{place}. Which one?")}</h2>
            {missing}
            <RunCards />
            <CompareAll />
        </main>
    }
}

#[component]
pub fn RunCards() -> impl IntoView {
    let survey = use_trace().survey.get_untracked();
    view! {
        <div class="cards" data-testid="runs">{run_buttons(&survey, "card", None)}</div>
        {unlisted(survey.runs.len())}
        {unreadable_runs(&survey.unreadable)}
    }
}

/// The name of the open run. If the files hold others, it unfolds to a list of all.
#[component]
pub fn RunTitle() -> impl IntoView {
    let trace = use_trace();
    move || {
        let survey = trace.survey.get();
        if survey.runs.len() + survey.unreadable.len() <= 1 {
            return view! { <span class="run" title=trace.name>{trace.name}</span> }.into_any();
        }
        let name = trace.name.get();
        let label = name.strip_prefix(survey.shared_folder()).unwrap_or(&name).to_owned();
        view! {
            <span class="run-menu" data-testid="run-menu" title=name>
                <Menu label=label>
                    <RunList />
                </Menu>
            </span>
            <span class="run-count">{count_of_runs(&survey)}</span>
        }
        .into_any()
    }
}

#[component]
fn RunList() -> impl IntoView {
    let trace = use_trace();
    let survey = trace.survey.get_untracked();
    view! {
        {run_buttons(&survey, "item", Some(&trace.name.get_untracked()))}
        {unlisted(survey.runs.len())}
        {unreadable_runs(&survey.unreadable)}
    }
}

/// `3 runs`, or `3 runs + 1 unreadable`.
fn count_of_runs(survey: &Survey) -> String {
    let readable = units::counted(survey.runs.len() as u64, "run");
    match survey.unreadable.len() {
        0 => readable,
        unreadable => format!("{readable} + {} unreadable", units::count(unreadable as u64)),
    }
}

fn run_buttons(survey: &Survey, class: &'static str, open_run: Option<&str>) -> AnyView {
    let app = use_app();
    let folder = survey.shared_folder();
    let button = |run: &RunChoice| {
        let name = run.name.clone();
        let is_open = open_run == Some(&run.name);
        let size = format!("{}, {}, {}", run.format, units::counted(run.files as u64, "file"), units::bytes(run.bytes));
        let on_click = move |_| {
            if !is_open {
                switch_run(app, name.clone());
            }
        };
        view! {
            <button class=class aria-current=is_open.then_some("true") on:click=on_click>
                <strong>{run.name[folder.len()..].to_owned()}</strong>
                <span>{size}</span>
            </button>
        }
    };
    survey.runs.iter().take(MOST_LISTED).map(button).collect_view().into_any()
}

fn unreadable_runs(runs: &[Unreadable]) -> Option<AnyView> {
    let entry = |run: &Unreadable| view! { <li><strong>{run.name.clone()}</strong> ": " {run.cause.clone()}</li> };
    (!runs.is_empty()).then(|| {
        view! {
            <section class="unreadable" data-testid="unreadable">
                <h3>"Cannot be read"</h3>
                <ul>{runs.iter().take(MOST_LISTED).map(entry).collect_view()}</ul>
                {unlisted(runs.len())}
            </section>
        }
        .into_any()
    })
}

fn unlisted(count: usize) -> Option<impl IntoView> {
    let words =
        format!("The first {} are listed. For another, give only its own files.", units::count(MOST_LISTED as u64));
    (count > MOST_LISTED).then(|| view! { <p class="faint">{words}</p> })
}
