//! What the page shows while no trace is open.

use super::samples::{SAMPLES, Sample};
use super::{Source, choose_files, choose_folder};
use crate::app::{Trouble, use_app};
use crate::preview::EarlyPreview;
use crate::share::UrlField;
use leptos::prelude::*;
use rankline_protocol::messages::{Progress, RunChoice};
use rankline_protocol::units;
use rankline_view::View;

const MOST_RUNS: usize = 1000;

#[component]
pub fn Welcome(failure: Option<Trouble>) -> impl IntoView {
    let app = use_app();
    let alert = |Trouble { message, can_reopen }| {
        view! {
            <div class="alert">
                <p role="alert">{message}</p>
                {can_reopen.then(|| view! { <button on:click=move |_| app.reopen(None)>"Open again"</button> })}
            </div>
        }
    };
    let sample = move |sample: &'static Sample| {
        view! {
            <button class="card" on:click=move |_| app.open(Source::Sample(sample), None, View::default())>
                <strong>{sample.format}</strong>
                <span>{sample.about}</span>
            </button>
        }
    };
    view! {
        <main class="screen">
            {failure.map(alert)}
            <section class="invitation">
                <h2>"Drop a trace here"</h2>
                <p>"See where the time went, and who made the others wait."</p>
                <div class="row">
                    <button class="primary" on:click=|_| choose_files()>"Choose files"</button>
                    <button on:click=|_| choose_folder()>"Choose a folder"</button>
                </div>
                <UrlField />
                <p class="faint">
                    "OTF2, TAU, SLOG-1, SLOG-2, CLOG, CLOG2, ALOG, LAM/MPI or Pablo SDDF, as files, folders or archives."
                    <br />
                    "Nothing needs merging or converting, and nothing leaves this browser."
                </p>
            </section>
            <h3>"Or try a sample"</h3>
            <div class="cards" data-testid="samples">{SAMPLES.iter().map(sample).collect_view()}</div>
        </main>
    }
}

#[component]
pub fn Loading() -> impl IntoView {
    let app = use_app();
    let done = move || app.progress.with(|now| (now.total > 0).then(|| now.bytes as f64 / now.total as f64));
    let words = move || match app.progress.get() {
        Progress { bytes: 0, activity, .. } => format!("{activity}…"),
        Progress { activity, bytes, total: 0 } => format!("{activity} {}", units::bytes(bytes)),
        Progress { activity, bytes, total } => {
            format!("{activity} {} of {}", units::bytes(bytes.min(total)), units::bytes(total))
        }
    };
    view! {
        <EarlyPreview />
        <main class="screen">
            <section class="invitation loading">
                <h2>{app.title}</h2>
                <progress aria-label="Loading" value=done />
                <p>{words}</p>
                <button on:click=move |_| app.close()>"Cancel"</button>
            </section>
        </main>
    }
}

#[component]
pub fn RunChooser(runs: Vec<RunChoice>) -> impl IntoView {
    let app = use_app();
    let heading = format!("These files hold {}. Which one?", units::counted(runs.len() as u64, "run"));
    let cut = (runs.len() > MOST_RUNS)
        .then(|| format!("The first {} are listed. For another, drop fewer files.", units::count(MOST_RUNS as u64)));
    let card = move |RunChoice { name, format, files, bytes, .. }| {
        let shown = name.clone();
        view! {
            <button class="card" on:click=move |_| app.reopen(Some(name.clone()))>
                <strong>{shown}</strong>
                <span>{format!("{format}, {}, {}", units::counted(files as u64, "file"), units::bytes(bytes))}</span>
            </button>
        }
    };
    view! {
        <main class="screen">
            <h2>{heading}</h2>
            {cut.map(|words| view! { <p>{words}</p> })}
            <div class="cards" data-testid="runs">{runs.into_iter().take(MOST_RUNS).map(card).collect_view()}</div>
        </main>
    }
}
